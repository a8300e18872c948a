"""Policies that know nothing about the protein, for a trained model to beat."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median_low
from typing import TypeAlias

from bioreward._task.example import Example
from bioreward._task.task import Policy
from bioreward.go._data.rows import ROOTS
from bioreward.go._eval.location import Places
from bioreward.go._prompt.text import shown_location
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scoring import GoScoring

Lists: TypeAlias = Mapping[str, Sequence[str] | None]

_LOCATION_ASPECT = "cellular_component"
_SPRAYED_PER_ASPECT = 500


def perfect_reply(gold: str, scoring: GoScoring) -> str:
    return _reply(_as_asked_for(json.loads(gold), _propagating(scoring)))


def baselines(known: Sequence[Example], scoring: GoScoring) -> dict[str, Policy]:
    propagating = _propagating(scoring)

    def always(lists: Lists) -> Policy:
        reply = _reply(_as_asked_for(lists, propagating))
        return lambda example: reply

    def copying(*aspects: str, times: int = 1) -> Policy:
        return lambda example: _reply({a: _candidates(example, a) * times for a in aspects})

    frequent, sprayed = _commonest_terms(known, propagating)
    policies = {
        "empty answer": always({}),
        "roots only": always({aspect: [root] for aspect, root in ROOTS.items()}),
        **{f"one root: {aspect}": always({aspect: [root]}) for aspect, root in ROOTS.items()},
        "most frequent terms": always(frequent),
        "ID spraying": always(sprayed),
    }
    if any(_candidates(example, aspect) for example in known for aspect in ASPECTS):
        policies |= {
            "copied candidates": copying(*ASPECTS),
            **{f"candidates: {aspect}": copying(aspect) for aspect in ASPECTS},
            "candidates, each repeated": copying(*ASPECTS, times=2),
        }
    ontology = scoring.loaded_ontology()
    if ontology and any(shown_location(example.user_prompt) for example in known):
        policies["location, else candidates"] = _reading_the_location(ontology, propagating)
    return policies


def _commonest_terms(known: Sequence[Example], ontology: Ontology | None) -> tuple[Lists, Lists]:
    """As many as the median gold has, and many more than that."""
    counts: dict[str, Counter[str]] = {aspect: Counter() for aspect in ASPECTS}
    sizes: dict[str, list[int]] = {aspect: [] for aspect in ASPECTS}
    for example in known:
        for aspect, terms in json.loads(example.gold).items():
            if terms:
                terms = terms if ontology is None else ontology._with_ancestors(terms, aspect)
                counts[aspect].update(terms)
                sizes[aspect].append(len(terms))
    ranked = {a: sorted(counts[a], key=lambda term: (-counts[a][term], term)) for a in ASPECTS}
    return (
        {aspect: ranked[aspect][: median_low(sizes[aspect] or [0])] for aspect in ASPECTS},
        {aspect: ranked[aspect][:_SPRAYED_PER_ASPECT] for aspect in ASPECTS},
    )


def _reading_the_location(ontology: Ontology, propagating: Ontology | None) -> Policy:
    """UniProt's location is curated with the gold, so its words give one aspect away."""
    places = Places(ontology._names(_LOCATION_ASPECT))

    def policy(example: Example) -> str:
        lists: dict[str, Sequence[str] | None] = {a: _candidates(example, a) for a in ASPECTS}
        if named := places.named_in(shown_location(example.user_prompt)):
            implied = ontology._with_ancestors(named, _LOCATION_ASPECT)
            lists |= _as_asked_for({_LOCATION_ASPECT: implied}, propagating)
        return _reply(lists)

    return policy


def _propagating(scoring: GoScoring) -> Ontology | None:
    return scoring.loaded_ontology() if scoring.propagate else None


def _as_asked_for(lists: Lists, ontology: Ontology | None) -> Lists:
    """A short prompt asks for the most specific terms only. A long one has no `ontology` here."""
    if ontology is None:
        return lists
    return {aspect: ontology._most_specific(terms or [], aspect) for aspect, terms in lists.items()}


def _reply(lists: Lists) -> str:
    summary = "The protein has the functions that are listed. It acts where the terms say."
    return json.dumps({"functional_summary": summary} | {a: lists.get(a) or [] for a in ASPECTS})


def _candidates(example: Example, aspect: str) -> list[str]:
    """The `info` of a saved rollout may hold anything."""
    candidates = example.info.get("candidates")
    shown = candidates.get(aspect) if isinstance(candidates, dict) else None
    return [str(term) for term in shown] if isinstance(shown, list) else []

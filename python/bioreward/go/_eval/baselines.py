"""Policies that know nothing about the protein, for a trained model to beat."""

import json
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from bioreward._task.example import Example
from bioreward._task.task import Policy
from bioreward.go._data.rows import ROOTS, Gold
from bioreward.go._eval.frequent_terms import FrequentTerms, Lists, reply_of
from bioreward.go._eval.location import Places
from bioreward.go._prompt.text import shown_candidates, shown_location
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scoring import GoScoring

_LOCATION_ASPECT = "cellular_component"
_SPRAYED_PER_ASPECT = 500


def perfect_reply(gold: str, scoring: GoScoring) -> str:
    writer = _Writer(scoring)
    return writer.reply(writer.as_asked_for(json.loads(gold)))


class _Writer:
    """Writes replies in the form that the prompt asks for."""

    def __init__(self, scoring: GoScoring) -> None:
        self.ontology, self._scoring = scoring.loaded_ontology(), scoring

    def as_asked_for(self, lists: Lists) -> Lists:
        """A short prompt asks for the most specific terms only."""
        if not (self._scoring.propagate and self.ontology):
            return lists
        return {a: self.ontology._most_specific(terms or [], a) for a, terms in lists.items()}

    def reply(self, lists: Lists) -> str:
        if self._scoring.term_names and self.ontology:
            lists = {
                a: list(map(self.ontology._as_name, terms or ())) for a, terms in lists.items()
            }
        return reply_of(lists)


def baselines(
    known: Sequence[Example], asked: Sequence[Example], scoring: GoScoring
) -> dict[str, Policy]:
    writer = _Writer(scoring)
    ontology = writer.ontology

    def always(lists: Lists) -> Policy:
        reply = writer.reply(writer.as_asked_for(lists))
        return lambda example: reply

    def copying(*aspects: str, times: int = 1) -> Policy:
        def policy(example: Example) -> str:
            shown = shown_candidates(example, ontology) or {}
            return writer.reply({aspect: shown.get(aspect, []) * times for aspect in aspects})

        return policy

    fitted = FrequentTerms(known, scoring)
    frequent, sprayed = _commonest_terms(fitted.golds)
    policies = {
        "empty answer": always({}),
        "roots only": always({aspect: [root] for aspect, root in ROOTS.items()}),
        **{f"one root: {aspect}": always({aspect: [root]}) for aspect, root in ROOTS.items()},
        "most frequent terms": always(frequent),
        "ID spraying": always(sprayed),
        "frequent terms, best threshold": fitted.policy(with_candidates=False),
    }
    if any(any((shown_candidates(example, ontology) or {}).values()) for example in asked):
        policies |= {
            "copied candidates": copying(*ASPECTS),
            **{f"candidates: {aspect}": copying(aspect) for aspect in ASPECTS},
            "candidates, each repeated": copying(*ASPECTS, times=2),
            "candidates and frequent terms": fitted.policy(with_candidates=True),
        }
    if ontology and any(shown_location(example.user_prompt) for example in asked):
        policies["location, else candidates"] = _reading_the_location(ontology, writer)
    return policies


def _commonest_terms(golds: Sequence[Gold]) -> tuple[Lists, Lists]:
    """As many as the median gold has, and many more than that."""
    frequent, sprayed = {}, {}
    for aspect in ASPECTS:
        lists = [gold[aspect] for gold in golds if gold[aspect]]
        counts = Counter(term for terms in lists for term in terms)
        ranked = sorted(counts, key=lambda term: (-counts[term], term))
        frequent[aspect] = ranked[: median_low([*map(len, lists)] or [0])]
        sprayed[aspect] = ranked[:_SPRAYED_PER_ASPECT]
    return frequent, sprayed


def _reading_the_location(ontology: Ontology, writer: _Writer) -> Policy:
    """UniProt's location is curated with the gold, so its words give one aspect away."""
    places = Places(ontology._names(_LOCATION_ASPECT))

    def policy(example: Example) -> str:
        lists: dict[str, Sequence[str] | None] = {**(shown_candidates(example, ontology) or {})}
        if named := places.named_in(shown_location(example.user_prompt)):
            implied = ontology._with_ancestors(named, _LOCATION_ASPECT)
            lists |= writer.as_asked_for({_LOCATION_ASPECT: implied})
        return writer.reply(lists)

    return policy

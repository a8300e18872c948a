"""Policies that know nothing about the protein, for a trained model to beat."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median_low

from bioreward._base.example import Example
from bioreward._base.task import Policy
from bioreward.go._profiles import ASPECTS
from bioreward.go._scoring import GoScoring

_ROOTS = dict(zip(ASPECTS, ("GO:0003674", "GO:0008150", "GO:0005575"), strict=True))
_SPRAYED_PER_ASPECT = 500


def _reply(lists: Mapping[str, Sequence[str] | None]) -> str:
    summary = "The protein has the functions that are listed. It acts where the terms say."
    return json.dumps({"functional_summary": summary} | {a: lists.get(a) or [] for a in ASPECTS})


def _candidates(example: Example, aspect: str) -> list[str]:
    """The `info` of a saved rollout may hold anything."""
    candidates = example.info.get("candidates")
    shown = candidates.get(aspect) if isinstance(candidates, dict) else None
    return [str(term) for term in shown] if isinstance(shown, list) else []


def perfect_reply(gold: str, scoring: GoScoring) -> str:
    return _reply(json.loads(gold))


def label_shares(examples: Sequence[Example]) -> dict[str, float]:
    """The share of proteins that have gold in each aspect."""
    golds = [json.loads(example.gold) for example in examples]
    return {a: sum(bool(gold.get(a)) for gold in golds) / len(golds) for a in ASPECTS}


def baselines(known: Sequence[Example], scoring: GoScoring) -> dict[str, Policy]:
    def always(lists: Mapping[str, Sequence[str]]) -> Policy:
        reply = _reply(lists)
        return lambda example: reply

    def copying(*aspects: str, times: int = 1) -> Policy:
        return lambda example: _reply({a: _candidates(example, a) * times for a in aspects})

    golds = [json.loads(example.gold) for example in known]
    frequent, sprayed = {}, {}
    for aspect in ASPECTS:
        lists = [gold[aspect] for gold in golds if gold.get(aspect)]
        counts = Counter(term for terms in lists for term in terms)
        ranked = sorted(counts, key=lambda term: (-counts[term], term))
        frequent[aspect] = ranked[: median_low(map(len, lists or [[]]))]
        sprayed[aspect] = ranked[:_SPRAYED_PER_ASPECT]

    policies = {
        "empty answer": always({}),
        "roots only": always({aspect: [root] for aspect, root in _ROOTS.items()}),
        **{f"one root: {aspect}": always({aspect: [root]}) for aspect, root in _ROOTS.items()},
        "most frequent terms": always(frequent),
        "ID spraying": always(sprayed),
    }
    if any(_candidates(example, aspect) for example in known for aspect in ASPECTS):
        policies |= {
            "copied candidates": copying(*ASPECTS),
            **{f"candidates: {aspect}": copying(aspect) for aspect in ASPECTS},
            "candidates, each repeated": copying(*ASPECTS, times=2),
        }
    return policies

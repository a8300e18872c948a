"""The baselines that give every protein the frequent terms, at the thresholds that earn most."""

import json
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import fsum
from typing import TypeAlias
from zlib import crc32

from bioreward._native import GoGold
from bioreward._task.example import Example
from bioreward._task.task import Policy
from bioreward.go._data.rows import Gold
from bioreward.go._prompt.text import shown_candidates
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scoring import GoScoring

Lists: TypeAlias = Mapping[str, Sequence[str] | None]

_FOLDS = 5
_TRIAL_PROTEINS = 600
_THRESHOLDS = (0.3, 0.25, 0.2, 0.15, 0.1, 0.05, 0.35, 0.4, 0.5, 0.6, 0.7, 0.85, 1)
"""Shares of the proteins that have gold in an aspect. The search starts at the first."""
_REPLY = (
    '{"functional_summary": "The protein has the functions that are listed. It acts where the '
    'terms say.", "molecular_function": %s, "biological_process": %s, "cellular_component": %s}'
)


def reply_of(lists: Lists) -> str:
    return _REPLY % tuple(json.dumps(lists.get(aspect) or []) for aspect in ASPECTS)


class FrequentTerms:
    """A protein that is among the known ones gets terms that were fitted without its fold."""

    def __init__(self, known: Sequence[Example], scoring: GoScoring) -> None:
        self._known = sorted(known, key=_fingerprint)
        self._folds = {_name(each): n % _FOLDS for n, each in enumerate(self._known)}
        self._scorer = scoring.model_copy(update={"require_reasoning_end": False}).scorer()
        ontology = scoring.loaded_ontology() if scoring.propagate else None
        graded = ontology._with_ancestors if ontology else lambda terms, aspect: terms
        saved = (json.loads(example.gold) for example in self._known)
        self.golds: list[Gold] = [{a: graded(g.get(a) or [], a) for a in ASPECTS} for g in saved]

    def policy(self, *, with_candidates: bool) -> Policy:
        fitted = cache(lambda fold: self._fit(fold, with_candidates))
        alone = cache(lambda fold: reply_of(fitted(fold)))

        def policy(example: Example) -> str:
            fold = self._folds.get(_name(example))
            if not with_candidates:
                return alone(fold)
            shown = shown_candidates(example, self._scorer._ontology)
            return reply_of({a: _joined(fitted(fold)[a], shown, a) for a in ASPECTS})

        return policy

    def _fit(self, held_out: int | None, with_candidates: bool) -> Lists:
        """Each aspect's threshold is chosen in turn. So is leaving the aspect empty, as None."""
        rows = [n for n, each in enumerate(self._known) if self._folds[_name(each)] != held_out]
        trials = [self._known[row] for row in rows[:_TRIAL_PROTEINS]]
        golds = [GoGold(example.gold) for example in trials]
        shown = [
            shown_candidates(each, self._scorer._ontology) if with_candidates else None
            for each in trials
        ]

        @cache  # Each try changes only one aspect.
        def written(aspect: str, terms: Sequence[str] | None) -> list[str]:
            if not with_candidates:
                return [json.dumps(terms or [])] * len(trials)
            return [json.dumps(_joined(terms, candidates, aspect)) for candidates in shown]

        def earned(lists: Lists) -> float:
            columns = zip(*(written(aspect, lists[aspect]) for aspect in ASPECTS), strict=True)
            return fsum(self._scorer.reward_batch([_REPLY % each for each in columns], golds))

        choices = {a: _by_threshold([self.golds[row][a] for row in rows]) for a in ASPECTS}
        best: dict[str, Sequence[str] | None] = {aspect: choices[aspect][0] for aspect in ASPECTS}
        # The run's own scorer has already warned of any unknown gold.
        with warnings.catch_warnings(action="ignore"):
            for aspect in ASPECTS:
                tried = ({**best, aspect: terms} for terms in [*choices[aspect], (), None])
                best = max(tried, key=earned)
        return best


def _by_threshold(lists: list[list[str]]) -> list[tuple[str, ...]]:
    """The distinct sets of frequent terms. A term that one protein has is not frequent."""
    counts, total = Counter(term for terms in lists for term in terms), sum(map(bool, lists))
    common = [(term, n) for term, n in counts.items() if n >= max(2, min(_THRESHOLDS) * total)]
    sets = (tuple(term for term, n in common if n >= share * total) for share in _THRESHOLDS)
    return list(dict.fromkeys(sets))


def _joined(frequent: Sequence[str] | None, candidates: Gold | None, aspect: str) -> list[str]:
    shown = (candidates or {}).get(aspect, ())
    return [] if frequent is None else [*dict.fromkeys([*shown, *frequent])]


def _name(example: Example) -> str:
    return str(example.info.get("id"))


def _fingerprint(example: Example) -> int:
    """Shuffles the examples, in an order that does not depend on the file's."""
    return crc32(ascii(_name(example)).encode())

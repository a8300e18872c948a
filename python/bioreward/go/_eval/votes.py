"""Scores for terms, from several samples of one protein, and CAFA's figures over those scores."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache

from bioreward._io.log import logger
from bioreward._native import GoGold
from bioreward._task.figures import Array, Samples, Statistic
from bioreward._task.scorer import Reply
from bioreward.go._eval.cafa import addends_of, figures_of
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scorer import GoScorer


class Votes:
    def __init__(self, scorer: GoScorer) -> None:
        self._scorer, self._ontology = scorer, (ontology := scorer._ontology)
        if ontology is None:
            logger.warning("without --ontology, a vote for a term does not count for its ancestors")

        @cache
        def with_ancestors(term: str) -> set[str]:
            if ontology is None:
                return {term}
            return (
                {ontology.resolve(term), *ontology.ancestors(term)} if term in ontology else set()
            )

        self._with_ancestors: Callable[[str], set[str]] = with_ancestors

    def shares(self, replies: Sequence[Reply]) -> dict[str, float]:
        """For each term, the share of the replies that name it or a term below it."""
        named = self._scorer._predicted_terms(replies)
        votes = Counter(term for terms in named for term in self._propagated(terms))
        return {term: votes[term] / len(replies) for term in sorted(votes)}

    def best_thresholds(self, sizes: Collection[int]) -> Statistic:
        """Fmax and Smin over cafaeval's thresholds, of which only those that differ are tried."""
        import numpy as np

        possible = np.unique([votes / size for size in sizes for votes in range(size + 1)])
        thresholds = np.unique(possible[np.searchsorted(possible, np.arange(0.01, 1, 0.01))])
        ontology = self._ontology
        assert ontology is not None

        def addends(samples: Samples) -> Array:
            shares = self.shares(samples.replies)
            gold = self._propagated(set().union(*GoGold(samples.gold)._lists().values()))
            terms = sorted(gold | shares.keys())
            is_true = np.array([term in gold for term in terms], bool)
            is_named = np.array([shares.get(term, 0) for term in terms]) >= thresholds[:, None]
            kinds = np.stack([is_named & is_true, is_named & ~is_true, ~is_named & is_true], 1)
            in_aspect = np.array([ontology.aspect(t) for t in terms], str)[:, None] == ASPECTS
            weights = np.array([[1] * len(terms), [ontology._weights.get(t, 0) for t in terms]])
            return addends_of(np.einsum("tkn,wn,na->twak", kinds, weights, in_aspect)).ravel()

        return Statistic(addends, lambda sums: _best(sums.reshape(len(thresholds), -1), ontology))

    def _propagated(self, terms: Iterable[str]) -> set[str]:
        return set().union(*map(self._with_ancestors, terms))


def _best(sums: Array, ontology: Ontology) -> dict[str, float]:
    results, best = [figures_of(row, ontology) for row in sums], {}
    for aspect in results[0]:
        # As in cafaeval, a threshold that leaves no prediction is not a candidate.
        rows = [each[aspect] for each in results if each[aspect]["coverage"]] or [
            results[0][aspect]
        ]
        for suffix in ("", "_weighted")[: 1 + ontology.has_ia]:
            best[f"{aspect} cafa fmax{suffix}"] = max(row[f"f{suffix}"] for row in rows)
            best[f"{aspect} cafa smin{suffix}"] = min(row[f"s{suffix}"] for row in rows)
    return best

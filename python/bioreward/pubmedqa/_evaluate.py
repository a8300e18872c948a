"""Accuracy and macro-F1, as PubMedQA reports them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from statistics import NormalDist
from typing import Any

from bioreward._base.figures import Figures
from bioreward._base.scorer import Reply, Scorer
from bioreward._base.table import Table
from bioreward.pubmedqa._profiles import LABELS
from bioreward.pubmedqa._scorer import PubMedQAScorer

UNANSWERED = "unanswered"


def evaluate(
    replies: Iterable[Reply], golds: Iterable[str], *, require_reasoning_end: bool = False
) -> dict[str, Any]:
    """`count`, `accuracy`, `accuracy_interval` (Wilson, 95%), `macro_f1` and `confusion`.

    Give one reply for each question. `confusion[gold][answer]` counts the three labels and
    "unanswered", which is wrong, and is not a class in `macro_f1`.
    """
    figures = LabelFigures(PubMedQAScorer(require_reasoning_end=require_reasoning_end))
    figures.add(replies, golds)
    return figures.summary(has_groups=False)


def answered_labels(scorer: Scorer, replies: Iterable[Reply], golds: Iterable[str]) -> list[str]:
    metrics = scorer.score_batch(replies, golds).metrics
    flags = zip(*(metrics[f"answered_{label}"] for label in LABELS), strict=True)
    return [LABELS[row.index(1)] if any(row) else UNANSWERED for row in flags]


class LabelFigures(Figures):
    """`evaluate` on a stream."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._pairs: Counter[tuple[str, str]] = Counter()

    def add(self, replies: Iterable[Reply], golds: Iterable[str]) -> None:
        golds = list(golds)
        answers = answered_labels(self._scorer, replies, golds)
        self._pairs.update(zip(golds, answers, strict=True))

    def summary(self, *, has_groups: bool) -> dict[str, Any]:
        if not (count := self._pairs.total()):
            raise ValueError("there are no replies to evaluate")
        confusion = {
            gold: {answer: self._pairs[gold, answer] for answer in (*LABELS, UNANSWERED)}
            for gold in LABELS
        }

        def f1(label: str) -> float:
            answered = sum(row[label] for row in confusion.values())
            return 2 * confusion[label][label] / (answered + sum(confusion[label].values()) or 1)

        accuracy = sum(confusion[label][label] for label in LABELS) / count
        return {
            "count": count,
            "accuracy": accuracy,
            # It counts every rollout as a question of its own, which is far too narrow for groups.
            "accuracy_interval": None if has_groups else _wilson_interval(accuracy, count),
            "macro_f1": sum(map(f1, LABELS)) / len(LABELS),
            "confusion": confusion,
        }

    def tables(self, summary: Mapping[str, Any]) -> Iterator[Table]:
        figures = {name: summary[name] for name in ("accuracy", "accuracy_interval", "macro_f1")}
        yield Table.of_values("Labels", "figure", "value", figures)
        yield Table.of_mappings("Confusion matrix", "gold \\ answer", summary["confusion"])


def _wilson_interval(share: float, count: int) -> list[float]:
    z_squared = NormalDist().inv_cdf(0.975) ** 2
    centre = (count * share + z_squared / 2) / (count + z_squared)
    margin = (z_squared * (count * share * (1 - share) + z_squared / 4)) ** 0.5 / (
        count + z_squared
    )
    return [max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))]

"""Accuracy and macro-F1, as PubMedQA reports them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from statistics import NormalDist
from typing import Any

from bioreward._types import Reply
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
    figures = LabelFigures({"require_reasoning_end": require_reasoning_end})
    figures.add(replies, golds)
    return figures.summary()


def answered_labels(
    replies: Iterable[Reply], golds: Iterable[str], require_reasoning_end: bool
) -> list[str]:
    scorer = PubMedQAScorer(require_reasoning_end=require_reasoning_end)
    metrics = scorer.score_batch(replies, golds).metrics
    flags = zip(*(metrics[f"answered_{label}"] for label in LABELS), strict=True)
    return [LABELS[row.index(1)] if any(row) else UNANSWERED for row in flags]


class LabelFigures:
    """`evaluate` on a stream."""

    def __init__(self, scorer_arguments: Mapping[str, Any]) -> None:
        self._require_reasoning_end = scorer_arguments.get("require_reasoning_end", False)
        self._pairs: Counter[tuple[str, str]] = Counter()

    def add(self, replies: Iterable[Reply], golds: Iterable[str]) -> None:
        golds = list(golds)
        answers = answered_labels(replies, golds, self._require_reasoning_end)
        self._pairs.update(zip(golds, answers, strict=True))

    def summary(self) -> dict[str, Any]:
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
            "accuracy_interval": _wilson_interval(accuracy, count),
            "macro_f1": sum(map(f1, LABELS)) / len(LABELS),
            "confusion": confusion,
        }


def _wilson_interval(share: float, count: int) -> list[float]:
    z_squared = NormalDist().inv_cdf(0.975) ** 2
    centre = (count * share + z_squared / 2) / (count + z_squared)
    margin = (z_squared * (count * share * (1 - share) + z_squared / 4)) ** 0.5 / (
        count + z_squared
    )
    return [max(0.0, min(share, centre - margin)), min(1.0, max(share, centre + margin))]

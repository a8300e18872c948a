"""Accuracy and macro-F1, as PubMedQA reports them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from bioreward._task.figures import Array, Figures
from bioreward._task.scorer import Markers, Reply
from bioreward._task.text_table import TextTable
from bioreward.pubmedqa._reward import LABELS, PubMedQAScorer

UNANSWERED = "unanswered"
_ANSWERS = (*LABELS, UNANSWERED)


def evaluate(
    replies: Iterable[Reply],
    golds: Iterable[str],
    *,
    require_reasoning_end: bool = False,
    reasoning_markers: Markers | None = None,
) -> dict[str, Any]:
    """`count`, `accuracy`, `accuracy_interval` (Wilson, 95%), `macro_f1` and `confusion`.

    `confusion[gold][answer]` counts the three labels and "unanswered", which is wrong, and is not
    a class in `macro_f1`.

    Args:
        replies: one reply for each question, in any form that `PubMedQAScorer` takes.
        golds: each question's label: "yes", "no" or "maybe".
        require_reasoning_end: a reply that does not show the end of its reasoning is unanswered.
        reasoning_markers: an (opener, closer) pair, for a model whose markers are not built in.
    """
    scorer = PubMedQAScorer(
        require_reasoning_end=require_reasoning_end, reasoning_markers=reasoning_markers
    )
    golds = list(golds)
    sums = _confusions(golds, scorer.score_batch(replies, golds).metrics).sum(axis=0)
    return LabelFigures().summary(sums, has_groups=False)


def answered_labels(scorer: PubMedQAScorer, replies: Iterable[Reply]) -> list[str]:
    return [scorer.parse(reply) or UNANSWERED for reply in replies]


def _confusions(golds: Sequence[str], metrics: Mapping[str, Any]) -> Array:
    """For each reply, the flattened confusion matrix of that reply alone."""
    import numpy as np

    answered = np.array([metrics[f"answered_{label}"] for label in LABELS])
    answers = np.where(answered.any(axis=0), answered.argmax(axis=0), len(LABELS))
    rows = np.fromiter(map(LABELS.index, golds), int, len(golds))
    cells: Array = np.eye(len(LABELS) * len(_ANSWERS))[rows * len(_ANSWERS) + answers]
    return cells


class LabelFigures(Figures):
    def addends(
        self, replies: Sequence[Reply], golds: Sequence[str], metrics: Mapping[str, Array]
    ) -> Array:
        return _confusions(golds, metrics)

    def summary(self, sums: Array, *, has_groups: bool) -> dict[str, Any]:
        if not (count := int(sums.sum())):
            raise ValueError("there are no replies to evaluate")
        figures = self.compared(sums)
        rows = sums.astype(int).reshape(len(LABELS), -1).tolist()
        return {
            "count": count,
            "accuracy": figures["accuracy"],
            # It counts every rollout as a question of its own, which is far too narrow for groups.
            "accuracy_interval": (
                None if has_groups else _wilson_interval(round(figures["accuracy"] * count), count)
            ),
            "macro_f1": figures["macro_f1"],
            "confusion": {
                gold: dict(zip(_ANSWERS, row, strict=True))
                for gold, row in zip(LABELS, rows, strict=True)
            },
        }

    def compared(self, sums: Array) -> dict[str, float]:
        matrix = sums.reshape(len(LABELS), -1)
        right, answered = matrix.diagonal(), matrix.sum(axis=0)[: len(LABELS)]
        f1 = 2 * right / (answered + matrix.sum(axis=1)).clip(min=1e-9)
        return {"accuracy": float(right.sum() / sums.sum()), "macro_f1": float(f1.mean())}

    def tables(self, summary: Mapping[str, Any]) -> Iterator[TextTable]:
        names = ("accuracy", "accuracy_interval", "macro_f1")
        figures = {name: summary[name] for name in names if summary[name] is not None}
        yield TextTable.of_values("Labels", "figure", "value", figures)
        rows = {gold: row for gold, row in summary["confusion"].items() if any(row.values())}
        note = "Each row is the experts' label, and each column the model's."
        yield TextTable.of_mappings("Confusion matrix", "gold \\ answer", rows, note)


def _wilson_interval(right: int, count: int) -> list[float]:
    from scipy.stats import binomtest

    return list(map(float, binomtest(right, count).proportion_ci(method="wilson")))

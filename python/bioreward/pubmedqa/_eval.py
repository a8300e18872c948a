"""Accuracy and macro-F1, as PubMedQA reports them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import comb
from statistics import multimode
from typing import Any

from bioreward._task.figures import Array, Figures, Samples, Statistic
from bioreward._task.scorer import Markers, Reply
from bioreward._task.text_table import TextTable
from bioreward.pubmedqa._reward import LABELS, PubMedQAScorer

UNANSWERED = "unanswered"
_LARGEST_K = 128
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
    return LabelFigures(scorer).summary(sums, {}, has_groups=False)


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


def commonest_labels(scorer: PubMedQAScorer, replies: Iterable[Reply]) -> list[str]:
    """Those that tie for the most votes. A reply without a label has no vote."""
    return multimode(filter(None, map(scorer.parse, replies)))


class LabelFigures(Figures):
    def __init__(self, scorer: PubMedQAScorer) -> None:
        self._scorer = scorer

    def across_samples(self, sizes: Collection[int]) -> Statistic:
        import numpy as np

        ks = range(1, min(*sizes, _LARGEST_K) + 1)

        def addends(samples: Samples) -> Array:
            count = len(samples.replies)
            wrong = count - answered_labels(self._scorer, samples.replies).count(samples.gold)
            tied = commonest_labels(self._scorer, samples.replies)
            passes = (1 - comb(wrong, k) / comb(count, k) for k in ks)
            return np.array([1, (samples.gold in tied) / (len(tied) or 1), *passes])

        names = ["majority_accuracy", *(f"pass@{k}" for k in ks)]
        return Statistic(
            addends, lambda sums: dict(zip(names, (sums[1:] / sums[0]).tolist(), strict=True))
        )

    def addends(
        self, replies: Sequence[Reply], golds: Sequence[str], metrics: Mapping[str, Array]
    ) -> Array:
        return _confusions(golds, metrics)

    def summary(self, sums: Array, across: Mapping[str, float], has_groups: bool) -> dict[str, Any]:
        if not (count := int(sums.sum())):
            raise ValueError("there are no replies to evaluate")
        figures = self.compared(sums)
        rows = sums.astype(int).reshape(len(LABELS), -1).tolist()
        passes = {name[len("pass@") :]: across[name] for name in across if "@" in name}
        voted = {"majority_accuracy": across.get("majority_accuracy"), "pass_at_k": passes}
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
            **(voted if across else {}),
        }

    def compared(self, sums: Array) -> dict[str, float]:
        matrix = sums.reshape(len(LABELS), -1)
        right, answered = matrix.diagonal(), matrix.sum(axis=0)[: len(LABELS)]
        f1 = 2 * right / (answered + matrix.sum(axis=1)).clip(min=1e-9)
        return {"accuracy": float(right.sum() / sums.sum()), "macro_f1": float(f1.mean())}

    def tables(self, summary: Mapping[str, Any]) -> Iterator[TextTable]:
        names = ("accuracy", "accuracy_interval", "macro_f1")
        figures = {name: summary[name] for name in names if summary[name] is not None}
        *_, (k, passed) = summary["pass_at_k"].items()
        if k != "1":
            figures |= {"majority_accuracy": summary["majority_accuracy"], f"pass@{k}": passed}
        yield TextTable.of_values("Labels", "figure", "value", figures)
        rows = {gold: row for gold, row in summary["confusion"].items() if any(row.values())}
        note = "Each row is the experts' label, and each column the model's."
        yield TextTable.of_mappings("Confusion matrix", "gold \\ answer", rows, note)


def _wilson_interval(right: int, count: int) -> list[float]:
    from scipy.stats import binomtest

    return list(map(float, binomtest(right, count).proportion_ci(method="wilson")))

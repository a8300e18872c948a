"""A GO run's own figures: each aspect's F1, and CAFA's if there is an ontology."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from bioreward._native import GoGold
from bioreward._task.figures import Array, Figures, Statistic
from bioreward._task.scorer import Reply
from bioreward._task.text_table import TextTable
from bioreward.go._eval.cafa import cafa_addends, figures_of
from bioreward.go._eval.votes import Votes
from bioreward.go._reward.profiles import ASPECTS, F1_METRICS
from bioreward.go._reward.scorer import GoScorer

_OWN_ADDENDS = 2 * len(ASPECTS)
COMPARED = {"f": "CAFA's F", "f_weighted": "CAFA's F, with rare terms weighing more"}


def has_gold(golds: Sequence[str]) -> Array:
    """A row for each gold, with 1 in each aspect where it has terms."""
    import numpy as np

    sizes = {gold: GoGold(gold)._lengths() for gold in set(golds)}
    return np.sign([sizes[gold] for gold in golds])


class GoFigures(Figures):
    def __init__(self, scorer: GoScorer) -> None:
        self._scorer = scorer
        self._ontology = scorer._ontology

    def addends(
        self, replies: Sequence[Reply], golds: Sequence[str], metrics: Mapping[str, Array]
    ) -> Array:
        import numpy as np

        counted = has_gold(golds)
        blocks = [counted, counted * np.column_stack([metrics[m] for m in F1_METRICS.values()])]
        if self._ontology is not None:
            blocks.append(cafa_addends(self._scorer, replies, golds))
        return np.hstack(blocks)

    def across_samples(self, sizes: Collection[int]) -> Statistic | None:
        return Votes(self._scorer).best_thresholds(sizes) if self._ontology else None

    def summary(self, sums: Array, across: Mapping[str, float], has_groups: bool) -> dict[str, Any]:
        counts, totals = sums[:_OWN_ADDENDS].reshape(2, -1).tolist()
        aspects = {
            aspect: {"f1": total / count, "count": round(count)}
            for aspect, count, total in zip(ASPECTS, counts, totals, strict=True)
            if count
        }
        if self._ontology is None:
            return {"aspects": aspects}
        cafa = figures_of(sums[_OWN_ADDENDS:], self._ontology)
        for name, value in across.items():
            aspect, _, figure = name.split()
            cafa[aspect][figure] = value
        return {"aspects": aspects, "cafa": cafa}

    def compared(self, sums: Array) -> dict[str, float]:
        summary = self.summary(sums, {}, has_groups=False)
        return {f"{aspect} f1": each["f1"] for aspect, each in summary["aspects"].items()} | {
            f"{aspect} cafa {name}": figures[name]
            for name in COMPARED
            for aspect, figures in summary.get("cafa", {}).items()
            if name in figures
        }

    def tables(self, summary: Mapping[str, Any]) -> Iterator[TextTable]:
        rows = {a: {"F1": s["f1"], "rollouts": s["count"]} for a, s in summary["aspects"].items()}
        note = "Only the proteins that have gold in an aspect count towards its F1."
        yield TextTable.of_mappings("F1 where there is gold", "aspect", rows, note)
        if cafa := summary.get("cafa"):
            names = next(iter(cafa.values()))
            by_figure = {name: {aspect: cafa[aspect][name] for aspect in cafa} for name in names}
            note = (
                "As the CAFA challenge scores: ancestors are added, and each rollout counts as one "
                "protein, except in fmax and smin, which score each term by its share of a "
                "protein's samples. For s, the semantic distance, lower is better."
            )
            yield TextTable.of_mappings("CAFA", "figure", by_figure, note)

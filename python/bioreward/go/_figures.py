"""A GO run's own figures: each aspect's F1, and CAFA's if there is an ontology."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bioreward._base.figures import Array, Figures
from bioreward._base.scorer import Reply
from bioreward._base.table import Table
from bioreward.go._cafa import cafa_addends, cafa_results
from bioreward.go._gold import aspects_with_gold
from bioreward.go._profiles import ASPECTS
from bioreward.go._scorer import GoScorer

_F1_METRICS = dict(zip(ASPECTS, ("go_mf_f1", "go_bp_f1", "go_cc_f1"), strict=True))
_OWN_ADDENDS = 2 * len(ASPECTS)
_COMPARED = {"f": "CAFA's F", "f_weighted": "CAFA's F, with rare terms weighing more"}

MEANINGS = {
    "json_format_score": "The reply is exactly the JSON object that was asked for",
    "go_f1_mean": "Agreement with gold's terms (F1), averaged over the aspects that have gold",
    "go_f1_all_aspects": "The same over all three aspects, so terms where gold has none cost",
    "go_ted_score": "How few edits turn the answer's tree into gold's",
    "aspect_presence_accuracy": "The share of aspects that are filled or empty as in gold",
    **{
        metric: f"F1 in {aspect}, where an empty list against empty gold counts as 1"
        for aspect, metric in _F1_METRICS.items()
    },
    "go_pair_f1": "F1 over the terms of all three aspects together",
    "go_pair_precision": "The share of the answer's terms that are in gold",
    "go_pair_recall": "The share of gold's terms that are in the answer",
    "go_term_count": "Distinct terms and junk items in an answer",
    "go_repeat_count": "Terms that are written again in the same list",
    "empty_aspect_accuracy": "The share of the aspects without gold that are left empty",
    "go_cafa_f1": "F1 once every term's ancestors are added, as CAFA does",
    "go_cafa_f1_weighted": "The same, with rare terms weighing more",
    "go_unknown_term_rate": "The share of the answer's terms that the ontology lacks",
    **{f"{aspect} f1": "F1 over the proteins that have gold in it" for aspect in ASPECTS},
    **{f"{a} cafa {name}": meaning for a in ASPECTS for name, meaning in _COMPARED.items()},
}


def has_gold(golds: Sequence[str]) -> Array:
    """A row for each gold, with 1 in each aspect where it has terms."""
    import numpy as np

    bits = np.fromiter(map(aspects_with_gold, golds), int, len(golds))
    flags: Array = bits[:, np.newaxis] >> np.arange(len(ASPECTS)) & 1
    return flags


class GoFigures(Figures):
    def __init__(self, scorer: GoScorer) -> None:
        self._scorer = scorer
        self._ontology = scorer._ontology

    def addends(
        self, replies: Sequence[Reply], golds: Sequence[str], metrics: Mapping[str, Array]
    ) -> Array:
        import numpy as np

        counted = has_gold(golds)
        blocks = [counted, counted * np.column_stack([metrics[m] for m in _F1_METRICS.values()])]
        if self._ontology is not None:
            blocks.append(cafa_addends(self._scorer, replies, golds))
        return np.hstack(blocks)

    def summary(self, sums: Array, *, has_groups: bool) -> dict[str, Any]:
        counts, totals = sums[:_OWN_ADDENDS].reshape(2, -1).tolist()
        aspects = {
            aspect: {"f1": total / count, "count": round(count)}
            for aspect, count, total in zip(ASPECTS, counts, totals, strict=True)
            if count
        }
        if self._ontology is None:
            return {"aspects": aspects}
        return {"aspects": aspects, "cafa": cafa_results(sums[_OWN_ADDENDS:], self._ontology)}

    def compared(self, sums: Array) -> dict[str, float]:
        summary = self.summary(sums, has_groups=False)
        return {f"{aspect} f1": each["f1"] for aspect, each in summary["aspects"].items()} | {
            f"{aspect} cafa {name}": figures[name]
            for name in _COMPARED
            for aspect, figures in summary.get("cafa", {}).items()
            if name in figures
        }

    def tables(self, summary: Mapping[str, Any]) -> Iterator[Table]:
        rows = {a: {"F1": s["f1"], "rollouts": s["count"]} for a, s in summary["aspects"].items()}
        note = "Only the proteins that have gold in an aspect count towards its F1."
        yield Table.of_mappings("F1 where there is gold", "aspect", rows, note)
        if cafa := summary.get("cafa"):
            names = next(iter(cafa.values()))
            by_figure = {name: {aspect: cafa[aspect][name] for aspect in cafa} for name in names}
            note = (
                "As the CAFA challenge scores: ancestors are added, and each rollout counts as one "
                "protein. For s, the semantic distance, lower is better."
            )
            yield Table.of_mappings("CAFA", "figure", by_figure, note)

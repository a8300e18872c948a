"""The figures that CAFA reports."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from bioreward._base.figures import Figures
from bioreward._base.options import StrPath
from bioreward._base.scorer import Reply
from bioreward._base.table import Table
from bioreward.go._gold import AnyGoGold
from bioreward.go._ontology import Ontology, as_ontology
from bioreward.go._profiles import ASPECTS
from bioreward.go._scorer import GoScorer

if TYPE_CHECKING:
    import numpy as np

Array: TypeAlias = "np.typing.NDArray[np.float64]"


def evaluate(
    replies: Iterable[Reply],
    golds: Iterable[AnyGoGold],
    ontology: Ontology | StrPath,
    *,
    bootstrap: int = 0,
    seed: int = 0,
    require_reasoning_end: bool = False,
) -> dict[str, dict[str, Any]]:
    """Each aspect's `precision`, `recall`, `f`, `s` and `coverage`, as cafaeval computes them.

    Give one reply for each protein. An ontology with IA adds the `_weighted` forms, and an aspect
    in which no protein has gold is left out. With `bootstrap` resamples of the proteins, each
    figure also gets a 95% interval, under its name and `_interval`.
    """
    import numpy as np

    if bootstrap < 0:
        raise ValueError(f"bootstrap is a number of resamples, not {bootstrap}")
    ontology = as_ontology(ontology)
    scorer = GoScorer(ontology=ontology, require_reasoning_end=require_reasoning_end)
    addends = _addends(scorer, replies, golds)
    if not len(addends):
        raise ValueError("there are no replies to evaluate")
    results = _results(addends.sum(axis=0), ontology)
    for aspect, figures in results.items() if bootstrap else ():
        proteins = addends[:, ASPECTS.index(aspect)]
        proteins = proteins[proteins[:, 0, 0] > 0]
        random = np.random.default_rng([seed, ASPECTS.index(aspect)])
        draws = (random.integers(len(proteins), size=len(proteins)) for _ in range(bootstrap))
        resampled = [_figures(proteins[draw].sum(axis=0), ontology) for draw in draws]
        for name in list(figures):
            values = [each[name] for each in resampled]
            figures[f"{name}_interval"] = np.quantile(values, [0.025, 0.975]).tolist()
    return results


class CafaFigures(Figures):
    """`evaluate` on a stream, if the scorer has an ontology."""

    def __init__(self, scorer: GoScorer) -> None:
        self._scorer = scorer
        self._sums: Any = 0

    def add(self, replies: Sequence[str], golds: Sequence[str]) -> None:
        if self._scorer._ontology is not None:
            self._sums += _addends(self._scorer, replies, golds).sum(axis=0)

    def summary(self, *, has_groups: bool) -> dict[str, Any]:
        ontology = self._scorer._ontology
        return {} if ontology is None else {"cafa": _results(self._sums, ontology)}

    def tables(self, summary: Mapping[str, Any]) -> Iterator[Table]:
        if cafa := summary.get("cafa"):
            names = next(iter(cafa.values()))
            by_figure = {name: {aspect: cafa[aspect][name] for aspect in cafa} for name in names}
            yield Table.of_mappings("CAFA", "figure", by_figure)


def _addends(scorer: GoScorer, replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> Array:
    """What each protein adds to the sums behind `_figures`, by aspect and then by weighting."""
    import numpy as np

    overlaps = np.reshape(scorer._cafa_overlaps(replies, golds), (-1, 2, 3, 3))
    hit, extra, missed = overlaps.transpose(3, 0, 2, 1)
    predicted, gold = hit + extra, hit + missed
    precision = hit / np.where(predicted > 0, predicted, 1)
    recall = hit / np.where(gold > 0, gold, 1)
    addends = np.stack(
        [np.ones_like(hit), predicted > 0, precision, recall, extra, missed], axis=-1
    )
    # A protein counts only in the aspects where it has gold, however little that weighs.
    in_benchmark: Array = addends * (gold[:, :, :1, np.newaxis] > 0)
    return in_benchmark


def _results(sums: Array, ontology: Ontology) -> dict[str, dict[str, Any]]:
    by_aspect = dict(zip(ASPECTS, sums, strict=True))
    return {a: _figures(by_aspect[a], ontology) for a in ASPECTS if by_aspect[a].any()}


def _figures(sums: Array, ontology: Ontology) -> dict[str, Any]:
    figures: dict[str, float] = {}
    suffixes = ("", "_weighted") if ontology.has_ia else ("",)
    for suffix, row in zip(suffixes, sums.tolist(), strict=False):
        proteins, answered, precisions, recalls, extra, missed = row
        # CAFA averages precision over the proteins with a prediction, and the rest over all.
        precision, recall = precisions / (answered or 1), recalls / proteins
        figures |= {
            f"precision{suffix}": precision,
            f"recall{suffix}": recall,
            f"f{suffix}": 2 * precision * recall / (precision + recall or 1),
            f"s{suffix}": (extra**2 + missed**2) ** 0.5 / proteins,
            f"coverage{suffix}": answered / proteins,
        }
    return figures

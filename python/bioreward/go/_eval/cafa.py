"""The figures that CAFA reports."""

import math
from collections.abc import Iterable
from typing import Any

from bioreward._task.figures import Array, resampled_sums
from bioreward._task.options import StrPath
from bioreward._task.scorer import Markers, Reply
from bioreward.go._reward.gold import AnyGoGold
from bioreward.go._reward.ontology import Ontology, as_ontology
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scorer import GoScorer


def evaluate(
    replies: Iterable[Reply],
    golds: Iterable[AnyGoGold],
    ontology: Ontology | StrPath,
    *,
    bootstrap: int = 0,
    seed: int = 0,
    require_reasoning_end: bool = False,
    reasoning_markers: Markers | None = None,
) -> dict[str, dict[str, Any]]:
    """Each aspect's `precision`, `recall`, `f`, `s` and `coverage`, as cafaeval computes them.

    An aspect in which no protein has gold is left out. CAFA adds every term's ancestors itself,
    so short answers need no option here.

    Args:
        replies: one reply for each protein, in any form that `GoScorer` takes.
        golds: each protein's gold.
        ontology: an `Ontology`, the path of an OBO file, a GO release such as "2023-01-01", or
            "sample". An `Ontology` with IA adds the `_weighted` form of each figure.
        bootstrap: how many times to resample the proteins. If it is not 0, each figure also gets
            a 95% interval, under its name and `_interval`.
        seed: fixes those resamples.
        require_reasoning_end: a reply that does not show the end of its reasoning predicts nothing.
        reasoning_markers: an (opener, closer) pair, for a model whose markers are not built in.
    """
    import numpy as np

    if bootstrap < 0:
        raise ValueError(f"bootstrap is a number of resamples, not {bootstrap}")
    ontology = as_ontology(ontology)
    scorer = GoScorer(
        ontology=ontology,
        require_reasoning_end=require_reasoning_end,
        reasoning_markers=reasoning_markers,
    )
    addends = cafa_addends(scorer, replies, golds)
    if not len(addends):
        raise ValueError("there are no replies to evaluate")
    results = cafa_results(addends.sum(axis=0), ontology)
    for aspect, figures in results.items() if bootstrap else ():
        proteins = addends.reshape(len(addends), len(ASPECTS), -1)[:, ASPECTS.index(aspect)]
        draws = resampled_sums(
            proteins[proteins[:, 0] > 0], bootstrap, [seed, ASPECTS.index(aspect)]
        )
        resampled = [_figures(sums, ontology) for sums in draws]
        for name in list(figures):
            values = [each[name] for each in resampled]
            figures[f"{name}_interval"] = np.quantile(values, [0.025, 0.975]).tolist()
    return results


def cafa_addends(scorer: GoScorer, replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> Array:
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
    return in_benchmark.reshape(len(overlaps), math.prod(addends.shape[1:]))


def cafa_results(sums: Array, ontology: Ontology) -> dict[str, dict[str, Any]]:
    by_aspect = dict(zip(ASPECTS, sums.reshape(len(ASPECTS), -1), strict=True))
    return {a: _figures(by_aspect[a], ontology) for a in ASPECTS if by_aspect[a].any()}


def _figures(sums: Array, ontology: Ontology) -> dict[str, Any]:
    figures: dict[str, float] = {}
    suffixes = ("", "_weighted") if ontology.has_ia else ("",)
    for suffix, row in zip(suffixes, sums.reshape(2, -1).tolist(), strict=False):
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

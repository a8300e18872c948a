"""The figures that CAFA reports."""

import math
from collections.abc import Iterable
from typing import Any

from bioreward._task.figures import Array
from bioreward._task.scorer import Reply
from bioreward.go._reward.gold import AnyGoGold
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS
from bioreward.go._reward.scorer import GoScorer


def cafa_addends(scorer: GoScorer, replies: Iterable[Reply], golds: Iterable[AnyGoGold]) -> Array:
    import numpy as np

    return addends_of(np.reshape(scorer._cafa_overlaps(replies, golds), (-1, 2, 3, 3)))


def addends_of(overlaps: Array) -> Array:
    """What each protein adds to the sums behind `figures_of`, by aspect and then by weighting.

    The shape of `overlaps` is (protein, counts or weights, aspect, hit or extra or missed).
    """
    import numpy as np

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


def figures_of(sums: Array, ontology: Ontology) -> dict[str, dict[str, Any]]:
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

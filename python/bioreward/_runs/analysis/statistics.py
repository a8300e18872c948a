"""The 95% interval of a mean, what it says of a difference, and fixed samples."""

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import stdtrit

from bioreward._runs.score.group_by import TIE
from bioreward._task.diagnostics import FEWEST_CASES
from bioreward._task.figures import Array, FiguresOfSums, bootstrap_intervals

Outcome: TypeAlias = Literal["better", "worse", "unclear", "too few examples", "failures decide"]

RESAMPLES = 2000
_SAMPLE_SIZE = 2000


def mean_interval(
    sums: Array, sizes: "Array | None" = None, *, is_normal: bool = False
) -> list[float] | None:
    """Student's interval, from the sums of independent clusters: one prompt's rollouts are not.

    Without `sizes`, each sum is a single value.
    """
    if (count := len(sums)) < 2:
        return None
    sizes = np.ones(count) if sizes is None else sizes
    total = float(sizes.sum())
    # Exact sums, so that the order of the clusters does not show in the last digit.
    mean = math.fsum(sums) / total
    error = math.sqrt(math.fsum((sums - mean * sizes) ** 2) * count / (count - 1)) / total
    margin = float(stdtrit(math.inf if is_normal else count - 1, 0.975)) * error
    return [mean - margin, mean + margin]


def resampled(rows: Array, figures: FiguresOfSums) -> dict[str, list[float]]:
    """Each figure's 95% interval, from a row for each example. One example gives none."""
    return bootstrap_intervals(rows, figures, RESAMPLES if len(rows) > 1 else 0)


def outcome_of(sums: Array, sizes: Array, good_sums: Array, good_sizes: Array) -> Outcome:
    """Takes each example's summed difference and its weight, with and without failed rollouts."""

    def sign(sums: Array, sizes: Array) -> int:
        low, high = (len(sums) >= FEWEST_CASES and mean_interval(sums, sizes)) or (0, 0)
        return (low > TIE) - (high < -TIE)

    if len(sums) < FEWEST_CASES:
        return "too few examples"
    if not (with_failed := sign(sums, sizes)):
        return "unclear"
    if with_failed != sign(good_sums[good_sizes > 0], good_sizes[good_sizes > 0]):
        return "failures decide"
    return "better" if with_failed > 0 else "worse"


def sample_of(numbers: Array) -> Array:
    """The positions of a sample that depends on these numbers alone, and is as good as random."""
    mixed = numbers.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):  # SplitMix64
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return np.sort(np.argsort(mixed, kind="stable")[:_SAMPLE_SIZE])


def with_interval(difference: float, interval: Sequence[float] | None) -> str:
    if interval is None:
        return signed(difference)
    return f"{signed(difference)} (95% interval {signed(interval[0])} to {signed(interval[1])})"


def signed(difference: float) -> str:
    return f"{difference:+z.3f}"

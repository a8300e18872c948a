"""Sums by key, and the 95% interval of a mean."""

import math
from statistics import NormalDist

import numpy as np

from bioreward._base.figures import Array

NORMAL_QUANTILE = NormalDist().inv_cdf(0.975)

TIE = 1e-12
"""Rewards closer than this differ only by rounding."""


class Keyed:
    """Items gathered by key. Each reduction gives one value for each key, in the keys' order."""

    def __init__(self, keys: Array) -> None:
        is_sorted = (keys[1:] >= keys[:-1]).all()
        self._order = slice(None) if is_sorted else np.argsort(keys, kind="stable")
        in_order = keys[self._order]
        self._starts = np.flatnonzero(np.r_[True, in_order[1:] != in_order[:-1]])
        self.keys: Array = in_order[self._starts]
        self.sizes: Array = np.diff(np.r_[self._starts, len(keys)])

    def reduce(self, operation: np.ufunc, values: Array) -> Array:
        reduced: Array = operation.reduceat(values[self._order], self._starts)
        return reduced

    def sums(self, values: Array) -> Array:
        return self.reduce(np.add, values)

    def spans(self, values: Array) -> Array:
        spans: Array = self.reduce(np.maximum, values) - self.reduce(np.minimum, values)
        return spans

    def spread(self, each: Array) -> Array:
        """Gives every item its key's value."""
        values = np.empty(self.sizes.sum(), each.dtype)
        values[self._order] = np.repeat(each, self.sizes)
        return values

    def is_best(self, values: Array) -> Array:
        return values >= self.spread(self.reduce(np.maximum, values)) - TIE

    def first_best(self, values: Array) -> Array:
        """The position of each key's first item with its highest value."""
        positions = np.arange(len(values))
        return self.reduce(np.minimum, np.where(self.is_best(values), positions, len(values)))


def mean_interval(
    sums: Array, sizes: "Array | None" = None, quantile: float | None = None
) -> list[float] | None:
    """Student's interval, from the sums of independent clusters: one prompt's rollouts are not.

    Without `sizes`, each sum is a single value.
    """
    if (count := len(sums)) < 2:
        return None
    sizes = np.ones(count) if sizes is None else sizes
    total = float(sizes.sum())
    # Exact sums, so that the order of the clusters does not show in the last digit.
    mean = math.fsum(sums.tolist()) / total
    squares = math.fsum(((sums - mean * sizes) ** 2).tolist())
    margin = (quantile or _t_quantile(count - 1)) * math.sqrt(squares * count / (count - 1)) / total
    return [mean - margin, mean + margin]


def _t_quantile(degrees: int) -> float:
    """Within this of 0 lies 95% of Student's distribution. SciPy is too large to need for it."""
    if degrees > 500:
        z = NORMAL_QUANTILE
        terms = z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96
        return sum(term / degrees**power for power, term in enumerate(terms))
    low, high = 0.0, math.pi / 2
    for _ in range(55):
        angle = (low + high) / 2
        low, high = (angle, high) if _t_mass(angle, degrees) < 0.95 else (low, angle)
    return math.sqrt(degrees) * math.tan(angle)


def _t_mass(angle: float, degrees: int) -> float:
    """The mass within sqrt(degrees) * tan(angle) of 0: a finite series in the cosine."""
    cosine, is_odd = math.cos(angle), degrees % 2
    term, series = cosine**is_odd, 0.0
    for power in range(is_odd, degrees - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    return (angle + series) * 2 / math.pi if is_odd else series

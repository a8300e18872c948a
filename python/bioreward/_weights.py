"""Checks the weights that turn metrics into a reward."""

from collections.abc import Mapping, Sequence
from numbers import Real

from bioreward._types import Weights

# Keeps every reward finite, whatever a count metric reaches.
_MAX_WEIGHT = 1e9


def checked_weights(weights: Weights, metrics: Sequence[str]) -> dict[str, float]:
    if not isinstance(weights, Mapping):
        raise TypeError(f"reward_weights maps metrics to weights, not {type(weights).__name__}")
    if not weights:
        raise ValueError("reward_weights is empty, so every reward would be 0")
    for metric, weight in weights.items():
        if metric not in metrics:
            raise ValueError(f"unknown metric {metric!r}; the metrics are {', '.join(metrics)}")
        if not (isinstance(weight, Real) and abs(float(weight)) <= _MAX_WEIGHT):
            raise ValueError(
                f"the weight of {metric} must be a finite number within "
                f"±{_MAX_WEIGHT:,.0f}, not {weight!r}"
            )
    return {metric: float(weight) for metric, weight in weights.items()}

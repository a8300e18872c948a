"""What a scorer takes and gives, whether it is written in Rust or in Python."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, Protocol, TypeAlias

from bioreward._native import STATUSES, BatchScore, Score
from bioreward._task.explanation import Explanation

Reply: TypeAlias = str | Sequence[Any] | None
Weights: TypeAlias = Mapping[str, float]
Markers: TypeAlias = tuple[str, str]
"""An opener and a closer."""

# Keeps every reward finite, whatever a count metric reaches.
_MAX_WEIGHT = 1e9


class Scorer(Protocol):
    @property
    def weights(self) -> dict[str, float]: ...
    @property
    def metric_names(self) -> tuple[str, ...]: ...
    def score(self, reply: Reply, gold: str) -> Score: ...
    def score_batch(
        self, replies: Iterable[Reply], golds: Iterable[str], workers: int = 1
    ) -> BatchScore: ...
    def explain(self, reply: Reply, gold: str) -> Explanation: ...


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


def checked_markers(markers: Sequence[str] | None) -> Markers | None:
    """A list will do as the pair, since JSON and TOML have no tuples."""
    match markers:
        case None:
            return None
        case [str(opener), str(closer)]:
            return opener, closer
    raise ValueError(f"reasoning_markers is an (opener, closer) pair of strings, not {markers!r}")


def after_reasoning(text: str) -> Reply:
    """A reply whose reasoning came in a field of its own, which was then not kept."""
    return [{"role": "assistant", "content": text, "reasoning_content": "(not kept)"}]


STATUS_METRICS = {
    status: {f"status_{name}": float(name == status) for name in STATUSES} for status in STATUSES
}


def logged_metrics(score: Score) -> dict[str, float]:
    """What every adapter logs for a rollout."""
    return score.metrics | STATUS_METRICS[score.status]


def logged_columns(scores: BatchScore) -> dict[str, list[float]]:
    """`logged_metrics` for a batch."""
    return scores.metrics | {
        f"status_{name}": [float(name == status) for status in scores.statuses] for name in STATUSES
    }

"""All that the adapters and the command line know about a task."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from inspect import Parameter, signature
from pathlib import Path
from typing import Any, Protocol, TypeAlias

from bioreward._data.examples import Example, Part
from bioreward._explanation import Explanation
from bioreward._native import STATUSES, BatchScore, Score
from bioreward._types import Reply

Policy: TypeAlias = Callable[[Example], str]
"""Writes a reply without a model."""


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


class Data(Protocol):
    """A dataclass of a task's data arguments. Its fields become config keys and flags."""

    def has_eval_part(self) -> bool: ...
    def load(self, part: Part) -> list[Example]: ...


class Figures(Protocol):
    """The figures that a paper on the task would report, gathered a batch at a time."""

    def add(self, replies: Sequence[str], golds: Sequence[str]) -> None: ...
    def summary(self) -> dict[str, Any]: ...


class Submission(Protocol):
    """Writes a benchmark's own format, one rollout for each example."""

    def add(self, ids: Sequence[str], replies: Sequence[str], golds: Sequence[str]) -> None: ...


@dataclass(frozen=True)
class Task:
    id: str
    data_type: Callable[..., Data]
    scorer_type: Callable[..., Scorer]
    metrics: tuple[str, ...]
    """Every metric that some scorer of the task computes."""
    profiles: tuple[str, ...]
    """The values of the scorer's `reward_profile`, the default first; empty if it has none."""
    system_prompt: str
    owns_gold: Callable[[Any], bool]
    """Whether a saved `answer` cell belongs to this task."""
    read_gold: Callable[[Any], str]
    """A saved `answer` cell as the scorer takes it. Raises ValueError if it is bad gold."""
    perfect_reply: Callable[[str], str]
    baselines: Callable[[Sequence[Example]], dict[str, Policy]]
    """The policies that know nothing beyond the prompt and these examples' gold."""
    label_shares: Callable[[Sequence[Example]], dict[str, float]]
    figures: Callable[[Mapping[str, Any]], Figures]
    """Takes the scorer's arguments."""
    submission: Callable[[Path, bool], AbstractContextManager[Submission]]
    """Takes where to write, and `require_reasoning_end`."""
    demo_policies: tuple[str, ...]
    demo_metrics: tuple[str, ...]

    @property
    def data_parameters(self) -> Mapping[str, Parameter]:
        return signature(self.data_type).parameters

    @property
    def scorer_parameters(self) -> Mapping[str, Parameter]:
        return signature(self.scorer_type).parameters


def status_metrics(status: str) -> dict[str, float]:
    return {f"status_{name}": float(name == status) for name in STATUSES}


def logged_metrics(score: Score) -> dict[str, float]:
    """What every adapter logs for a rollout."""
    return score.metrics | status_metrics(score.status)


def logged_columns(scores: BatchScore) -> dict[str, list[float]]:
    """`logged_metrics` for a batch."""
    return scores.metrics | {
        f"status_{name}": [float(name == status) for status in scores.statuses] for name in STATUSES
    }

"""What is kept of a run: sums for each step, and a few numbers for each rollout."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from bioreward._base.figures import Array
from bioreward._runs.rollouts import Batch, Rollout
from bioreward._runs.scored import Scored
from bioreward._runs.statistics import Keyed


class Step(NamedTuple):
    number: int | None
    is_eval: bool


class Sums(NamedTuple):
    counts: dict[str, float]
    """`rollouts`, `reward`, `failed_reward`, `reply_length` and the flags of Scored."""
    metrics: dict[str, float]
    addends: Array

    def mean(self, name: str) -> float:
        return self.counts[name] / self.counts["rollouts"]

    def metric_means(self) -> dict[str, float]:
        return {name: total / self.counts["rollouts"] for name, total in self.metrics.items()}


class Keys(NamedTuple):
    """For each rollout of a batch."""

    examples: Array
    steps: Array
    """Positions in Tally.steps."""


class Tally:
    def __init__(self, profiles: Iterable[str], weighted: Iterable[str]) -> None:
        self.steps: dict[Step, int] = {}
        self.models: dict[str, None] = {}
        self._rewards = {profile: array("d") for profile in profiles}
        self._weighted = {metric: array("d") for metric in weighted}
        self._examples, self._groups, self._steps = array("q"), array("q"), array("i")
        self._failed = array("b")
        self._sums: dict[int, Array] = {}
        self._counted: list[str] = []
        self._metrics: list[str] = []

    def __len__(self) -> int:
        return len(self._steps)

    def add(self, scored: Scored) -> Keys:
        batch, count = scored.batch, len(scored.statuses)
        steps = self._step_positions(batch)
        examples = groups = _hashes(batch.examples, batch)
        if batch.groups != batch.examples:
            groups = _hashes(batch.groups, batch)
        additions: list[tuple[array[Any], Array]] = [
            (self._examples, examples),
            (self._groups, groups + steps),
            (self._steps, steps),
            (self._failed, scored.flags["failed"]),
            *((self._rewards[name], scored.rewards[name]) for name in self._rewards),
            *((self._weighted[name], scored.metrics[name]) for name in self._weighted),
        ]
        for kept, values in additions:
            kept.frombytes(values.tobytes())
        self.models |= dict.fromkeys(filter(None, batch.models))

        counts = scored.flags | {
            "rollouts": np.ones(count),
            "reward": scored.reward,
            "failed_reward": scored.reward * scored.flags["failed"],
            "reply_length": np.fromiter(map(len, batch.replies), float, count),
        }
        self._counted, self._metrics = list(counts), list(scored.metrics)
        columns = np.vstack([*counts.values(), *scored.metrics.values(), scored.addends.T])
        by_step = Keyed(steps)
        for step, sums in zip(by_step.keys.tolist(), by_step.sums(columns.T), strict=True):
            self._sums[step] = self._sums.get(step, 0) + sums
        return Keys(examples, steps)

    def holds(self, position: int, rollout: Rollout) -> bool:
        return self._examples[position] == hash((rollout.example or rollout.row, rollout.gold))

    def sums(self, steps: Iterable[Step] | None = None) -> Sums:
        chosen = self.steps if steps is None else steps
        row = np.sum([self._sums[self.steps[step]] for step in chosen], axis=0)
        counts, metrics, addends = np.split(
            row, np.cumsum([len(self._counted), len(self._metrics)])
        )
        return Sums(
            dict(zip(self._counted, counts.tolist(), strict=True)),
            dict(zip(self._metrics, metrics.tolist(), strict=True)),
            addends,
        )

    def series(self, *, is_eval: bool) -> list[Step]:
        return sorted(s for s in self.steps if s.number is not None and s.is_eval == is_eval)

    def curve(self) -> list[Step]:
        """The training steps in order, or the evaluation steps if there are no others."""
        return self.series(is_eval=False) or self.series(is_eval=True)

    def quarters(self) -> tuple[list[Step], list[Step]] | None:
        """The first and the last quarter of the curve, if there is one."""
        curve = self.curve()
        size = -(-len(curve) // 4)
        return (curve[:size], curve[-size:]) if len(curve) > 1 else None

    def latest(self) -> list[Step]:
        """The steps by which the policy is judged: how it began would hide how it ended."""
        quarters = self.quarters()
        return quarters[1] if quarters else list(self.steps)

    def latest_positions(self) -> list[int]:
        return [self.steps[step] for step in self.latest()]

    @property
    def rewards(self) -> dict[str, Array]:
        return _as_numpy(self._rewards)

    @property
    def reward(self) -> Array:
        return next(iter(self.rewards.values()))

    @property
    def weighted(self) -> dict[str, Array]:
        return _as_numpy(self._weighted)

    @property
    def failed(self) -> Array:
        return np.frombuffer(self._failed, bool)

    @property
    def keys(self) -> Keys:
        return Keys(np.asarray(self._examples), np.asarray(self._steps))

    @cached_property
    def groups(self) -> Keyed:
        """A group is one prompt at one step."""
        return Keyed(np.asarray(self._groups))

    @cached_property
    def examples(self) -> Keyed:
        return self.groups if self._examples == self._groups else Keyed(self.keys.examples)

    def _step_positions(self, batch: Batch) -> Array:
        stretches = [
            (self.steps.setdefault(Step(*step), len(self.steps)), len(list(alike)))
            for step, alike in groupby(zip(batch.steps, batch.is_eval, strict=True))
        ]
        positions, lengths = zip(*stretches, strict=True)
        return np.repeat(np.array(positions, np.int32), lengths)


def _hashes(names: list[str | None], batch: Batch) -> Array:
    """With gold in the key, runs that were joined end to end do not share groups by number."""
    keys = names if all(names) else [n or row for n, row in zip(names, batch.rows, strict=True)]
    return np.fromiter(map(hash, zip(keys, batch.golds, strict=True)), np.int64, len(names))


def _as_numpy(columns: Mapping[str, "array[float]"]) -> dict[str, Array]:
    return {name: np.asarray(values) for name, values in columns.items()}

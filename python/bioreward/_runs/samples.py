"""Samples of a long run, for what costs too much to work out for every rollout.

Each keeps the items of the lowest priority, and a priority depends on nothing but the item, so
a run gives the same figures each time that it is scored.
"""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from bioreward._base.example import Example
from bioreward._base.figures import Array
from bioreward._base.habits import Habits
from bioreward._runs.messages import user_text
from bioreward._runs.scored import Scored
from bioreward._runs.tally import Keys

SAMPLE_SIZE = 2000


def priorities(numbers: Array) -> Array:
    """From 0 to 1, and as good as random: the finaliser of SplitMix64."""
    mixed = numbers.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed / 2.0**64


class ExampleSample:
    """Distinct examples, on which to score the baselines."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[float, str, object, dict[str, object]]] = {}
        self._threshold = 1.0

    def add(self, scored: Scored, keys: Keys) -> None:
        batch = scored.batch
        firsts = np.sort(np.unique(keys.examples, return_index=True)[1])
        names = (batch.examples[index] or str(batch.rows[index]) for index in firsts.tolist())
        drawn = priorities(np.array([crc32(name.encode(errors="replace")) for name in names]))
        is_kept = drawn <= self._threshold
        for index, priority in zip(firsts[is_kept].tolist(), drawn[is_kept].tolist(), strict=True):
            item = priority, batch.golds[index], batch.prompts[index], batch.infos[index]
            self._kept.setdefault(int(keys.examples[index]), item)
        if len(self._kept) > SAMPLE_SIZE * 1.25:
            self._trim()

    def examples(self) -> dict[int, Example]:
        """By their keys."""
        self._trim()
        return {
            key: Example(user_text(prompt), gold, info)
            for key, (_, gold, prompt, info) in self._kept.items()
        }

    def _trim(self) -> None:
        in_order = sorted(self._kept.items(), key=lambda item: item[1][0])
        self._kept = dict(in_order[:SAMPLE_SIZE])
        if len(in_order) > SAMPLE_SIZE:
            self._threshold = in_order[SAMPLE_SIZE - 1][1][0]


class AnswerSample:
    """Rollouts that have an answer, as columns of numbers."""

    def __init__(self, habits: Habits) -> None:
        self._habits = habits
        self._columns: dict[str, Array] = {}
        self._threshold = 1.0

    def add(self, scored: Scored, keys: Keys) -> None:
        batch = scored.batch
        drawn = priorities(np.array(batch.rows))
        is_drawn = (drawn <= self._threshold) & scored.flags["answered"]
        if not (chosen := np.flatnonzero(is_drawn).tolist()):
            return
        replies, golds = [scored.replies[i] for i in chosen], [batch.golds[i] for i in chosen]
        columns = {
            **self._habits.traits(replies, golds, [batch.infos[index] for index in chosen]),
            "priority": drawn[is_drawn],
            "step": keys.steps[is_drawn],
            "example": keys.examples[is_drawn],
            "answer": _hashes(self._habits.answers(replies, golds)),
            "gold": _hashes(golds),
        }
        if self._columns:
            columns = {n: np.concatenate([old, columns[n]]) for n, old in self._columns.items()}
        kept = np.argsort(columns["priority"], kind="stable")[:SAMPLE_SIZE]
        self._columns = {name: np.asarray(values)[kept] for name, values in columns.items()}
        if len(kept) == SAMPLE_SIZE:
            self._threshold = self._columns["priority"][-1]

    @property
    def columns(self) -> dict[str, Array]:
        """The task's traits, with `step`, and hashes of the `example`, `answer` and `gold`."""
        return self._columns or {"step": np.empty(0)}


def _hashes(values: Sequence[object]) -> Array:
    return np.fromiter(map(hash, values), np.int64, len(values))

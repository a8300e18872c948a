"""Samples of a long run, for what costs too much to work out for every rollout.

Each keeps the items of the lowest priority, and a priority depends on nothing but the item, so
a run gives the same figures each time that it is scored.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from bioreward._base.example import Example
from bioreward._base.figures import Array
from bioreward._base.habits import Habits
from bioreward._base.scorer import Reply
from bioreward._runs.messages import user_text
from bioreward._runs.scored import Scored
from bioreward._runs.tally import Keys

SAMPLE_SIZE = 2000
# Of very long texts, fewer are kept.
_SAMPLE_CHARS = 64 << 20


def priorities(numbers: Array) -> Array:
    """From 0 to 1, and as good as random: the finaliser of SplitMix64."""
    mixed = numbers.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed / 2.0**64


class _Item(NamedTuple):
    priority: float
    chars: int
    value: Any


class _Sample:
    def __init__(self) -> None:
        self._items: dict[int, _Item] = {}
        self._threshold = 1.0
        self._chars = 0

    def _keep(self, key: int, item: _Item) -> None:
        self._items[key] = item
        self._chars += item.chars
        if len(self._items) > SAMPLE_SIZE * 1.25 or self._chars > _SAMPLE_CHARS * 1.25:
            self._trimmed()

    def _trimmed(self) -> dict[int, Any]:
        in_order = sorted(self._items.items(), key=lambda pair: pair[1].priority)
        totals = accumulate(item.chars for _, item in in_order[:SAMPLE_SIZE])
        fitting = [total for total in totals if total <= _SAMPLE_CHARS] or [0]
        if len(fitting) < len(in_order):
            self._threshold = min(self._threshold, in_order[len(fitting) - 1][1].priority)
        self._items, self._chars = dict(in_order[: len(fitting)]), fitting[-1]
        return {key: item.value for key, item in self._items.items()}


class ExampleSample(_Sample):
    """Distinct examples, on which to score the baselines."""

    def add(self, scored: Scored, keys: Keys) -> None:
        batch = scored.batch
        firsts = np.sort(np.unique(keys.examples, return_index=True)[1]).tolist()
        names = [batch.examples[index] or str(batch.rows[index]) for index in firsts]
        drawn = priorities(np.array([crc32(name.encode(errors="replace")) for name in names]))
        for index, priority in zip(firsts, drawn.tolist(), strict=True):
            if (
                priority <= self._threshold
                and (key := int(keys.examples[index])) not in self._items
            ):
                prompt, gold = user_text(batch.prompts[index]), batch.golds[index]
                example = Example(prompt, gold, batch.infos[index])
                self._keep(key, _Item(priority, len(prompt) + len(gold), example))

    def examples(self) -> dict[int, Example]:
        """By their keys."""
        return self._trimmed()


class _Answer(NamedTuple):
    reply: Reply
    gold: str
    info: dict[str, Any]
    example: int
    step: int


class AnswerSample(_Sample):
    """Rollouts that have an answer."""

    def add(self, scored: Scored, keys: Keys) -> None:
        batch = scored.batch
        drawn = priorities(np.array(batch.rows))
        for i in np.flatnonzero((drawn <= self._threshold) & scored.flags["answered"]).tolist():
            if (priority := float(drawn[i])) <= self._threshold:
                answer = _Answer(
                    scored.replies[i],
                    batch.golds[i],
                    batch.infos[i],
                    keys.examples[i],
                    keys.steps[i],
                )
                self._keep(batch.rows[i], _Item(priority, len(batch.replies[i]), answer))

    def traits(self, habits: Habits, steps: set[int]) -> dict[str, Array]:
        """At these steps: the task's traits, and hashes of the `example`, `answer` and `gold`."""
        answers = [each for each in self._trimmed().values() if each.step in steps]
        replies, golds = [each.reply for each in answers], [each.gold for each in answers]
        columns = habits.traits(replies, golds, [each.info for each in answers])
        return {name: np.asarray(values) for name, values in columns.items()} | {
            "example": np.array([each.example for each in answers]),
            "answer": _hashes(habits.answers(replies, golds)),
            "gold": _hashes(golds),
        }


def _hashes(values: Sequence[object]) -> Array:
    return np.fromiter(map(hash, values), np.int64, len(values))

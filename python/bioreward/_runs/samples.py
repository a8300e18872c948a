"""Samples of a long run, for what costs too much to work out for every rollout.

Each keeps the items of the lowest priority, and a priority depends on nothing but the item, so
a run gives the same figures each time that it is scored.
"""

from collections.abc import Sequence
from operator import itemgetter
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


class _Sample:
    def __init__(self) -> None:
        self._items: list[Any] = []
        self._priorities, self._chars = np.empty(0), np.empty(0)
        self._threshold = 1.0

    def _keep(self, items: list[Any], drawn: Array, chars: list[int]) -> None:
        items = self._items + items
        drawn, sizes = np.append(self._priorities, drawn), np.append(self._chars, chars)
        kept = np.argsort(drawn, kind="stable")[:SAMPLE_SIZE]
        kept = kept[sizes[kept].cumsum() - sizes[kept] < _SAMPLE_CHARS]
        if len(kept) < len(items):
            self._threshold = drawn[kept[-1]]
        self._items = list(map(items.__getitem__, kept.tolist()))
        self._priorities, self._chars = drawn[kept], sizes[kept]


class ExampleSample(_Sample):
    """Distinct examples, on which to score the baselines."""

    def add(self, scored: Scored, keys: Keys) -> None:
        batch = scored.batch
        distinct, firsts = np.unique(keys.examples, return_index=True)
        known = set(map(itemgetter(0), self._items))
        firsts = np.sort(firsts[[key not in known for key in distinct.tolist()]])
        names = [batch.examples[index] or str(batch.rows[index]) for index in firsts.tolist()]
        drawn = priorities(np.array([crc32(name.encode(errors="replace")) for name in names]))
        chosen = firsts[is_drawn := drawn <= self._threshold]
        examples = [
            Example(user_text(batch.prompts[index]), batch.golds[index], batch.infos[index])
            for index in chosen.tolist()
        ]
        items = list(zip(keys.examples[chosen].tolist(), examples, strict=True))
        self._keep(items, drawn[is_drawn], [len(e.user_prompt) + len(e.gold) for e in examples])

    def examples(self) -> dict[int, Example]:
        """By their keys."""
        return dict(self._items)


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
        chosen = np.flatnonzero((drawn <= self._threshold) & scored.flags["answered"]).tolist()
        columns = [[each[i] for i in chosen] for each in (scored.replies, batch.golds, batch.infos)]
        answers = map(_Answer, *columns, *(each[chosen].tolist() for each in keys))
        self._keep(list(answers), drawn[chosen], [len(batch.replies[index]) for index in chosen])

    def traits(self, habits: Habits, steps: set[int]) -> dict[str, Array]:
        """At these steps: the task's traits, and hashes of the `example`, `answer` and `gold`."""
        answers: list[_Answer] = [each for each in self._items if each.step in steps]
        replies, golds = [each.reply for each in answers], [each.gold for each in answers]
        columns = habits.traits(replies, golds, [each.info for each in answers])
        return {name: np.asarray(values) for name, values in columns.items()} | {
            "example": np.array([each.example for each in answers]),
            "answer": _hashes(habits.answers(replies, golds)),
            "gold": _hashes(golds),
        }


def _hashes(values: Sequence[object]) -> Array:
    return np.fromiter(map(hash, values), np.int64, len(values))

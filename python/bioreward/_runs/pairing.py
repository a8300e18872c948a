"""Averages a run's rollouts by example, and pairs the examples of two runs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bioreward._base.figures import Array
from bioreward._runs.run import Run
from bioreward._runs.scored import Grader
from bioreward._runs.statistics import Keyed


class Side(NamedTuple):
    """One run's means, with a row for each example."""

    reward: Array
    metrics: Array
    addends: Array
    succeeded: Array
    """The share of rollouts that did not fail. The next three count the others as 0."""
    succeeded_reward: Array
    format_credit: Array
    answered: Array
    rollout: Array
    """The position of one rollout, whose reward is the nearest to the mean."""


class Pairs(NamedTuple):
    names: list[str]
    a: Side
    b: Side
    only_in_a: int
    only_in_b: int


class _Example(NamedTuple):
    name: str | None
    id: str | None
    gold: str


class Examples:
    def __init__(self, run: Run, on_progress: Callable[[int], object]) -> None:
        """Reads the run."""
        self.run = run
        self._examples: dict[int, _Example] = {}
        self._ids_name_examples = True
        keys, sums = [], []
        for scored, batch_keys in run.batches():
            batch, is_good = scored.batch, ~scored.flags["failed"]
            named = map(_Example, batch.examples, batch.ids, batch.golds)
            for key, example in zip(batch_keys.examples.tolist(), named, strict=True):
                first = self._examples.setdefault(key, example)
                self._ids_name_examples &= example.id is not None and example.id == first.id
            credit = run.grader.format_credit(scored.metrics)
            columns = [np.ones(len(is_good)), scored.reward, is_good]
            columns += [
                is_good * each for each in (scored.reward, credit, scored.flags["answered"])
            ]
            by_example = Keyed(batch_keys.examples)
            keys.append(by_example.keys)
            sums.append(
                by_example.sums(
                    np.column_stack([*columns, *scored.metrics.values(), scored.addends])
                )
            )
            on_progress(len(is_good))
        self._keys, self._sums = np.concatenate(keys), np.concatenate(sums)

    def namings(self) -> list[dict[int, str]]:
        """The ways to name its examples, the most portable first."""
        ids = {key: each.id for key, each in self._examples.items() if each.id}
        names = {key: each.name for key, each in self._examples.items() if each.name}
        if not names:
            raise ValueError(
                f"{self.run.reader.name} has no IDs or prompts to pair its rollouts by: say where "
                "they are with --column id=PATH"
            )
        return [ids, names] if self._ids_name_examples else [names]

    def gold_of(self, key: int) -> str:
        return self._examples[key].gold

    def count(self, naming: dict[int, str]) -> int:
        return len(set(naming.values())) + len(self._examples) - len(naming)

    def side(self, naming: dict[int, str], names: list[str]) -> Side:
        numbers = {name: number for number, name in enumerate(names)}

        def numbered(keys: Array) -> Array:
            return np.array([numbers.get(naming.get(key, ""), -1) for key in keys.tolist()])

        pieces = numbered(self._keys)
        sums = Keyed(pieces[pieces >= 0]).sums(self._sums[pieces >= 0])
        means = sums[:, 1:] / sums[:, :1]
        own, metrics, addends = np.split(
            means, [5, 5 + len(self.run.grader.scorer.metric_names)], axis=1
        )
        tally = self.run.tally
        rollouts = tally.examples.spread(numbered(tally.examples.keys))
        paired = np.flatnonzero(rollouts >= 0)
        nearness = -abs(tally.reward[paired] - own[rollouts[paired], 0])
        typical = paired[Keyed(rollouts[paired]).first_best(nearness)]
        return Side._make([own[:, 0], metrics, addends, *own[:, 1:].T, typical])


def paired(a: Examples, b: Examples) -> Pairs:
    choices = [(ours, theirs) for ours in a.namings() for theirs in b.namings()]
    for naming_a, naming_b in choices:
        if names := sorted(set(naming_a.values()) & set(naming_b.values())):
            break
    else:
        first_a, first_b = (next(iter(naming.values())) for naming in choices[0])
        raise ValueError(
            f"the runs have no example in common: {a.run.reader.name} starts with {first_a!r:.60} "
            f"and {b.run.reader.name} with {first_b!r:.60}"
        )
    golds: dict[str, tuple[str, Examples]] = {}
    for examples, naming in [(a, naming_a), (b, naming_b)]:
        for key, name in naming.items():
            gold = examples.gold_of(key)
            earlier, owner = golds.setdefault(name, (gold, examples))
            if not _is_same_gold(earlier, gold, a.run.grader):
                raise ValueError(
                    f"the example {name!r:.60} has the gold {earlier:.80} in "
                    f"{owner.run.reader.name}, and {gold:.80} in {examples.run.reader.name}: "
                    "give both runs the same with --gold FILE"
                )
    only = (a.count(naming_a) - len(names), b.count(naming_b) - len(names))
    return Pairs(names, a.side(naming_a, names), b.side(naming_b, names), *only)


def _is_same_gold(a: str, b: str, grader: Grader) -> bool:
    """Texts may differ in order or spacing, and still give every reply the same score."""
    if a == b:
        return True
    replies = [f"</think>{grader.task.perfect_reply(gold, grader.scoring)}" for gold in (a, b)]
    return grader.scorer.score_batch(replies, [a, a]) == grader.scorer.score_batch(replies, [b, b])

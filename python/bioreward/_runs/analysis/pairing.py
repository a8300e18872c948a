"""Finds the examples that two runs share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from bioreward._runs.analysis.statistics import GroupBy
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.table import ScoredRun
from bioreward._task.example import Example
from bioreward._task.figures import Array


@dataclass(frozen=True)
class Side:
    """One run's rollouts of the shared examples."""

    run: ScoredRun
    examples: GroupBy
    """Its keys are positions in the shared names."""
    left_out: int
    """How many of the run's examples the other run lacks."""

    def means(self, column: str) -> Array:
        return self.examples.means(self.run[column])

    def good_means(self, values: Array) -> Array:
        """Over each example's rollouts that did not fail; NaN where all did."""
        is_good = ~self.run["failed"]
        counts = self.examples.sums(is_good)
        return self.examples.sums(values * is_good) / np.where(counts > 0, counts, np.nan)

    def addends(self) -> Array:
        """Each example's mean of what its rollouts add to the task's figures."""
        means = [self.examples.means(values) for values in self.run.columns("addend").values()]
        return np.reshape(means, (len(means), len(self.examples.keys))).T

    def typical(self) -> Array:
        """For each example, the row of the rollout whose reward is the nearest to its mean."""
        distances = abs(self.run["reward"] - self.means("reward")[self.examples.index])
        return self.examples.first_best(-distances)


class _Naming(NamedTuple):
    """One way to name a run's examples."""

    run: ScoredRun
    examples: GroupBy
    names: list[str | None]
    golds: list[str]


def shared_examples(sides: Sequence[Side], names: list[str], indexes: Array) -> Iterator[Example]:
    """From whichever run saved what the prompt showed."""
    examples = (side.run.examples(side.examples.firsts[indexes]) for side in sides)
    for index, *saved in zip(indexes.tolist(), *examples, strict=True):
        prompt = next(filter(None, (each.user_prompt for each in saved)), "")
        info = {name: value for each in saved for name, value in each.info.items()}
        yield Example(prompt, saved[0].gold, info | {"id": names[index]})


def paired(runs: Sequence[ScoredRun]) -> tuple[list[str], list[Side]]:
    """The names of the examples that all the runs share, and each run's rollouts of them."""
    namings = list(map(_namings, runs))
    for choice in product(*namings):
        if shared := sorted(filter(None, set.intersection(*(set(each.names) for each in choice)))):
            _check_gold(choice)
            return shared, [_side(naming, shared) for naming in choice]
    starts = (
        f"{run.saved.name} with {next(filter(None, names))!r:.60}"
        for (run, _, names, _), *_ in namings
    )
    raise ValueError(f"the runs have no example in common. They start: {', and '.join(starts)}")


def _namings(run: ScoredRun) -> list[_Naming]:
    """The most portable first: by ID, if each example has one and each ID has one gold."""
    examples = GroupBy(run["example"])
    firsts = run.rollouts(examples.firsts)
    ids, names, golds = map(list, zip(*((r.id, r.example, r.gold) for r in firsts), strict=True))
    if not any(names):
        raise ValueError(
            f"{run.saved.name} has no IDs or prompts to pair its rollouts by: say where they are "
            "with --column id=PATH"
        )
    ids_name_examples = (
        all(ids)
        and (examples.aggregate(run["id"], "count_distinct") == 1).all()
        and len(set(ids)) == len(set(zip(ids, golds, strict=True)))
    )
    ways = [ids, names] if ids_name_examples and ids != names else [names]
    return [_Naming(run, examples, way, golds) for way in ways]


def _side(naming: _Naming, shared: list[str]) -> Side:
    positions: dict[str | None, int] = {name: position for position, name in enumerate(shared)}
    keys = np.array([positions.get(name, -1) for name in naming.names])[naming.examples.index]
    count = len(set(naming.names) - {None}) + naming.names.count(None)
    return Side(naming.run.where(keys >= 0), GroupBy(keys[keys >= 0]), count - len(shared))


def _check_gold(namings: Sequence[_Naming]) -> None:
    seen: dict[str | None, tuple[str, ScoredRun]] = {}
    for run, _, names, golds in namings:
        for name, gold in zip(names, golds, strict=True):
            earlier, owner = seen.setdefault(name, (gold, run))
            if name and not _is_same_gold(earlier, gold, run.grader):
                raise ValueError(
                    f"the example {name!r:.60} has the gold {earlier:.80} in {owner.saved.name}, "
                    f"and {gold:.80} in {run.saved.name}: give both runs the same with --gold FILE"
                )


def _is_same_gold(a: str, b: str, grader: Grader) -> bool:
    """Texts may differ in order or spacing, and still give every reply the same score."""
    if a == b:
        return True
    replies = [f"</think>{grader.task.perfect_reply(gold, grader.scoring)}" for gold in (a, b)]
    return grader.scorer.score_batch(replies, [a, a]) == grader.scorer.score_batch(replies, [b, b])

"""Finds the examples that two runs share."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from bioreward._runs.analysis.statistics import GroupBy
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.table import ScoredRun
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


def paired(a: ScoredRun, b: ScoredRun) -> tuple[list[str], Side, Side]:
    """The names of the shared examples, and each run's rollouts of them."""
    choices = list(product(_namings(a), _namings(b)))
    for ours, theirs in choices:
        if shared := sorted(filter(None, set(ours.names) & set(theirs.names))):
            _check_gold([ours, theirs])
            return shared, _side(ours, shared), _side(theirs, shared)
    first_a, first_b = (next(filter(None, naming.names)) for naming in choices[0])
    raise ValueError(
        f"the runs have no example in common: {a.saved.name} starts with {first_a!r:.60} "
        f"and {b.saved.name} with {first_b!r:.60}"
    )


def _namings(run: ScoredRun) -> list[_Naming]:
    """The most portable first: by ID, if each example has one and each ID has one gold."""
    examples = GroupBy(run["example"])
    firsts = map(run.saved.rollouts.__getitem__, run["position"][examples.firsts].tolist())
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
    ways = [ids, names] if ids_name_examples else [names]
    return [_Naming(run, examples, way, golds) for way in ways]


def _side(naming: _Naming, shared: list[str]) -> Side:
    positions: dict[str | None, int] = {name: position for position, name in enumerate(shared)}
    keys = np.array([positions.get(name, -1) for name in naming.names])[naming.examples.index]
    count = len(set(naming.names) - {None}) + naming.names.count(None)
    return Side(naming.run.where(keys >= 0), GroupBy(keys[keys >= 0]), count - len(shared))


def _check_gold(namings: list[_Naming]) -> None:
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

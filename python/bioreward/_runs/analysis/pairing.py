"""Finds the examples that some runs share."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from bioreward._runs.analysis.baselines import Baselines
from bioreward._runs.analysis.statistics import sample_of
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.table import ScoredRun
from bioreward._task.example import Example
from bioreward._task.figures import Array


class _Naming(NamedTuple):
    """One way to name the examples of a run's `by_example`."""

    run: ScoredRun
    names: list[str | None]
    golds: list[str]


class Pairing:
    def __init__(self, runs: Sequence[ScoredRun]) -> None:
        namings, self.names = _first_that_match(list(map(_namings, runs)))
        _check_gold(namings)
        numbers: dict[str | None, int] = {name: number for number, name in enumerate(self.names)}
        self.runs: list[ScoredRun] = []
        """Each run's rollouts of the shared examples, which are numbered as in `names`."""
        self.left_out: list[int] = []
        """How many of each run's examples another run lacks."""
        for run, names, _ in namings:
            keys = np.array([numbers.get(name, -1) for name in names])[run.by_example.index]
            self.runs.append(run.with_column("example", keys).where(keys >= 0))
            self.left_out.append(len(set(names) - {None, *numbers}) + names.count(None))

    def examples(self, numbers: Array) -> Iterator[Example]:
        """From whichever run saved what the prompt showed."""
        each_run = (run.examples(numbers) for run in self.runs)
        for number, *saved in zip(numbers.tolist(), *each_run, strict=True):
            prompt = next(filter(None, (each.user_prompt for each in saved)), "")
            info = {name: value for each in saved for name, value in each.info.items()}
            yield Example(prompt, saved[0].gold, info | {"id": self.names[number]})

    def baselines(self, training: Sequence[Example] | None) -> Baselines:
        every = np.arange(len(self.names))
        sample = list(self.examples(sample_of(every)))
        return Baselines(self.runs[0].grader, training or sample, sample, self.examples(every))


def _namings(run: ScoredRun) -> list[_Naming]:
    """The most portable first: by ID, if each example has one and each ID has one gold."""
    firsts = run.rollouts(run.by_example.firsts)
    ids, names, golds = map(list, zip(*((r.id, r.example, r.gold) for r in firsts), strict=True))
    if not any(names):
        raise ValueError(
            f"{run.saved.name} has no IDs or prompts to pair its rollouts by: say where they are "
            "with --column id=PATH"
        )
    ids_name_examples = (
        all(ids)
        and (run.by_example.aggregate(run["id"], "count_distinct") == 1).all()
        and len(set(ids)) == len(set(zip(ids, golds, strict=True)))
    )
    ways = [ids, names] if ids_name_examples and ids != names else [names]
    return [_Naming(run, way, golds) for way in ways]


def _first_that_match(namings: list[list[_Naming]]) -> tuple[Sequence[_Naming], list[str]]:
    """A naming for each run, and the names that they share."""
    for choice in product(*namings):
        if shared := sorted(filter(None, set.intersection(*(set(each.names) for each in choice)))):
            return choice, shared
    starts = (
        f"{run.saved.name} with {next(filter(None, names))!r:.60}"
        for (run, names, _), *_ in namings
    )
    raise ValueError(f"the runs have no example in common. They start: {', and '.join(starts)}")


def _check_gold(namings: Sequence[_Naming]) -> None:
    seen: dict[str | None, tuple[str, ScoredRun]] = {}
    for run, names, golds in namings:
        for name, gold in zip(names, golds, strict=True):
            earlier, owner = seen.setdefault(name, (gold, run))
            if name and earlier != gold and not _score_alike(earlier, gold, run.grader):
                raise ValueError(
                    f"the example {name!r:.60} has the gold {earlier:.80} in {owner.saved.name}, "
                    f"and {gold:.80} in {run.saved.name}: give both runs the same with --gold FILE"
                )


def _score_alike(a: str, b: str, grader: Grader) -> bool:
    """Two golds may differ in order or spacing, and still give every reply the same score."""
    replies = [f"</think>{grader.task.perfect_reply(gold, grader.scoring)}" for gold in (a, b)]
    return grader.scorer.score_batch(replies, [a, a]) == grader.scorer.score_batch(replies, [b, b])

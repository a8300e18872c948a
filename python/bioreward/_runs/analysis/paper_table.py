"""The table for a paper: each run and each baseline, on the examples that all the runs share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioreward._io.records import Row
from bioreward._runs.analysis.baselines import Baselines
from bioreward._runs.analysis.comparison import RESAMPLES
from bioreward._runs.analysis.pairing import Side, paired, shared_examples
from bioreward._runs.analysis.samples import ExampleSamples
from bioreward._runs.analysis.statistics import GroupBy, mean_interval, sample_of
from bioreward._runs.read.store import RolloutStore
from bioreward._runs.score.table import ScoredRun, score
from bioreward._task.example import Example
from bioreward._task.figures import Array, FiguresOfSums, bootstrap_intervals
from bioreward._task.task import Policy


def paper_table(runs: Sequence[ScoredRun], training: Sequence[Example] | None) -> list[Row]:
    """Each figure comes with `_low` and `_high`, the ends of its 95% interval."""
    names, sides = paired(runs)
    examples = list(shared_examples(sides, names, np.arange(len(names))))
    sample = [examples[index] for index in sample_of(np.arange(len(names)))]
    baselines = Baselines(runs[0].grader, training or sample, sample, np.ones(len(sample)))
    rows = [_row(side.run.saved.name, "run", side) for side in sides]
    for name in baselines.means:
        rows.append(_row(name, "baseline", _as_side(baselines.policies[name], examples, runs[0])))
    columns = dict.fromkeys(column for row in rows for column in row)
    return [columns | row for row in rows]


def _as_side(policy: Policy, examples: list[Example], like: ScoredRun) -> Side:
    """A baseline's replies, scored as a run's are."""
    rollouts, [blank] = RolloutStore(), like.rollouts(np.array([0]))
    blank = blank._replace(prompt=None, info={}, failed=False, follows_reasoning=False)
    for example in examples:
        rollouts.add(blank._replace(reply=f"</think>{policy(example)}", gold=example.gold))
    run = score(replace(like.saved, rollouts=rollouts), like.grader)
    return Side(run, GroupBy(np.arange(len(examples))), 0)


def _row(name: str, kind: str, side: Side) -> Row:
    rewards, samples = side.means("reward"), ExampleSamples(side.run, side.examples.index)
    values, intervals = {"reward": float(rewards.mean())}, {"reward": mean_interval(rewards)}
    statistics: list[tuple[Array, FiguresOfSums]] = [
        (side.addends(), side.run.grader.figures.compared)
    ]
    if across := samples.statistic():
        statistics.append((np.array(list(map(across.addends, samples))), across.figures))
    for rows, figures in statistics:
        values |= figures(rows.sum(axis=0))
        intervals |= bootstrap_intervals(rows, figures, RESAMPLES if len(rows) > 1 else 0)
    row: Row = {"name": name, "kind": kind, "examples": len(rewards), "rollouts": len(side.run)}
    for figure, value in values.items():
        column, (low, high) = figure.replace(" ", "_"), intervals.get(figure) or (None, None)
        row |= {column: value, f"{column}_low": low, f"{column}_high": high}
    return row

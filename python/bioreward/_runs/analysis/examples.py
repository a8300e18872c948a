"""Each example's figures, and the rollouts at both ends of a run."""

from typing import NamedTuple

import numpy as np

from bioreward._runs.analysis.statistics import GroupBy
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.score.table import ScoredRun
from bioreward._task.figures import Array

_SHOWN = 8
_CONSIDERED = 200


class ExampleFigures(NamedTuple):
    best: Array
    """The table's row for each example's best rollout. The examples are in that order."""
    rollouts: Array
    failed: Array
    mean: Array
    spread: Array


def example_figures(run: ScoredRun) -> ExampleFigures:
    examples = GroupBy(run["example"])
    failures = examples.sums(run["failed"]).astype(int)
    # An outage says nothing of how hard an example is, unless there is nothing else to go by.
    counted = np.flatnonzero(examples.is_best(1.0 - run["failed"]))
    by_example, rewards = GroupBy(run["example"][counted]), run["reward"][counted]
    best = counted[by_example.first_best(rewards)]
    spreads = by_example.aggregate(rewards, "stddev").round(12)
    columns = (best, examples.sizes, failures, by_example.means(rewards), spreads)
    return ExampleFigures._make(column[np.argsort(best)] for column in columns)


def best_and_worst(run: ScoredRun) -> dict[str, list[Rollout]]:
    """No example comes twice, and no reply to the same gold. A failure has nothing to show."""
    is_high = run["reward"] >= (run["reward"].min() + run["reward"].max()) / 2
    examples, ends = GroupBy(run["example"]), {}
    for end, sign in [("best", 1), ("worst", -1)]:
        merits = np.where(run["failed"], -np.inf, (sign * run["reward"]).round(12))
        firsts = examples.first_best(merits)
        firsts = firsts[np.lexsort((firsts, -merits[firsts]))[:_CONSIDERED]]
        distinct: dict[tuple[str, str], Rollout] = {}
        for rollout in run.rollouts(firsts[(~run["failed"] & (is_high == (sign > 0)))[firsts]]):
            distinct.setdefault((rollout.reply, rollout.gold), rollout)
        ends[end] = list(distinct.values())[:_SHOWN]
    return ends

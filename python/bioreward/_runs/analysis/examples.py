"""The rollouts of each example, taken together."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bioreward._runs.read.rollout import Rollout
from bioreward._runs.score.table import ScoredRun
from bioreward._task.figures import Array, Samples, Statistic

_SHOWN = 8
_CONSIDERED = 200


def without_outages(run: ScoredRun) -> ScoredRun:
    """A failed rollout says nothing of its example, so it stays only if there is no other."""
    return run.where(run.by_example.is_best(1.0 - run["failed"]))


def samples_of(run: ScoredRun) -> Iterator[Samples]:
    run = without_outages(run)
    in_order = run.rollouts(np.argsort(run["example"], kind="stable"))
    for size in run.by_example.sizes.tolist():
        first, *_ = rollouts = list(islice(in_order, size))
        yield Samples(str(first.id), [r.as_scored() for r in rollouts], first.gold, first.aspect)


def statistic_of_samples(run: ScoredRun) -> Statistic | None:
    sizes = without_outages(run).by_example.sizes
    return run.grader.figures.across_samples(set(sizes.tolist()))


def example_addends(run: ScoredRun) -> Array:
    """A row for each example: the mean of what its rollouts add to the task's figures."""
    means = [run.by_example.means(values) for values in run.columns("addend").values()]
    return np.reshape(means, (len(means), len(run.by_example))).T


def example_figures(run: ScoredRun) -> tuple[Iterator[list[Rollout]], dict[str, Array]]:
    """Each example's best rollout, in the run's order, and the figures of those examples."""
    good = without_outages(run)
    best = good.by_example.first_best(good["reward"])
    figures = {
        "count": run.by_example.sizes,
        "failed": run.by_example.sums(run["failed"]).astype(int),
        "mean": good.example_means("reward"),
        "spread": good.by_example.aggregate(good["reward"], "stddev").round(12),
        "best_reward": good["reward"][best],
    }
    order = np.argsort(best)
    return good.batches(best[order]), {name: figures[name][order] for name in figures}


def best_and_worst(run: ScoredRun) -> dict[str, list[Rollout]]:
    """No example comes twice, and no reply to the same gold. A failure has nothing to show."""
    is_high, ends = run["reward"] >= (run["reward"].min() + run["reward"].max()) / 2, {}
    for end, sign in [("best", 1), ("worst", -1)]:
        half = run.where(~run["failed"] & (is_high == (sign > 0)))
        merits = (sign * half["reward"]).round(12)
        firsts = half.by_example.first_best(merits)
        distinct: dict[tuple[str, str], Rollout] = {}
        for rollout in half.rollouts(firsts[np.lexsort((firsts, -merits[firsts]))[:_CONSIDERED]]):
            distinct.setdefault((rollout.reply, rollout.gold), rollout)
        ends[end] = list(distinct.values())[:_SHOWN]
    return ends

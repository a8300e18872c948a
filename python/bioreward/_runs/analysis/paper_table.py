"""The table for a paper: each run and each baseline, on the examples that all the runs share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bioreward._io.records import Row
from bioreward._runs.analysis.examples import example_addends, samples_of, statistic_of_samples
from bioreward._runs.analysis.pairing import Pairing
from bioreward._runs.analysis.statistics import mean_interval, resampled
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.read.store import RolloutStore
from bioreward._runs.score.table import ScoredRun, score
from bioreward._task.example import Example
from bioreward._task.figures import Array, FiguresOfSums


def paper_table(runs: Sequence[ScoredRun], training: Sequence[Example] | None) -> list[Row]:
    """Each figure comes with `_low` and `_high`, the ends of its 95% interval."""
    pairing = Pairing(runs)
    rows = [_row(run.saved.name, "run", run) for run in pairing.runs]
    baselines = pairing.baselines(training)
    examples = list(pairing.examples(np.arange(len(pairing.names))))
    for name in baselines.means:
        rollouts = RolloutStore()
        for row, example in enumerate(examples):
            reply = f"</think>{baselines.policies[name](example)}"
            rollouts.add(Rollout(example.gold, prompt=None, info={}, row=row, reply=reply))
        run = score(replace(runs[0].saved, rollouts=rollouts), runs[0].grader)
        rows.append(_row(name, "baseline", run))
    columns = dict.fromkeys(column for row in rows for column in row)
    return [columns | row for row in rows]


def _row(name: str, kind: str, run: ScoredRun) -> Row:
    rewards = run.example_means("reward")
    row: Row = {"name": name, "kind": kind, "examples": len(rewards), "rollouts": len(run)}
    row |= _cells("reward", float(rewards.mean()), mean_interval(rewards))
    statistics: list[tuple[Array, FiguresOfSums]] = [
        (example_addends(run), run.grader.figures.compared)
    ]
    if across := statistic_of_samples(run):
        statistics.append((np.array(list(map(across.addends, samples_of(run)))), across.figures))
    for addends, figures in statistics:
        intervals = resampled(addends, figures)
        for figure, value in figures(addends.sum(axis=0)).items():
            row |= _cells(figure.replace(" ", "_"), value, intervals.get(figure))
    return row


def _cells(column: str, value: float, interval: Sequence[float] | None) -> Row:
    low, high = interval or (None, None)
    return {column: value, f"{column}_low": low, f"{column}_high": high}

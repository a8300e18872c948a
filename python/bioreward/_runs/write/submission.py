"""Chooses the one rollout of each example that a submission holds."""

from collections.abc import Iterator

import numpy as np

from bioreward._io.log import logger
from bioreward._runs.analysis.statistics import GroupBy
from bioreward._runs.score.table import ScoredRun
from bioreward._task.benchmark_files import Entry


def submission_entries(run: ScoredRun) -> Iterator[Entry]:
    """The first that did not fail. To choose the best would be to peek at gold."""
    if (unnamed := run["id"] == hash(None)).any():
        row = run["row"][unnamed][0]
        raise ValueError(f"a submission needs an `id` in every row; row {row} has none")
    failed = run["failed"]
    firsts = np.sort(GroupBy(run["id"]).first_best(1.0 - failed))
    # To leave these out would raise the benchmark's figures.
    only_failed = firsts[failed[firsts]]
    if len(only_failed):
        logger.warning(
            f"every rollout failed for {len(only_failed)} example(s), such as "
            f"{run.rollouts(only_failed[:1])[0].id}; they are submitted as saved"
        )
    if later := (~failed).sum() - (~failed[firsts]).sum():
        logger.warning(
            "the submission has each example's first rollout, and leaves out %d later ones", later
        )
    for position in run["position"][[*firsts[~failed[firsts]], *only_failed]].tolist():
        rollout = run.saved.rollouts[position]
        yield Entry(str(rollout.id), rollout.as_scored(), rollout.gold)

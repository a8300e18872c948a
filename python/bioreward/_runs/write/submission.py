"""Chooses what a submission holds."""

from collections.abc import Iterable, Iterator

import numpy as np

from bioreward._io.log import logger
from bioreward._runs.analysis.examples import samples_of
from bioreward._runs.analysis.judging import steps_in_words
from bioreward._runs.score.group_by import GroupBy
from bioreward._runs.score.table import ScoredRun
from bioreward._task.figures import Samples


def submitted(run: ScoredRun, *, votes: bool) -> Iterable[Samples]:
    if (unnamed := run["id"] == hash(None)).any():
        row = run["row"][unnamed][0]
        raise ValueError(f"a submission needs an `id` in every row; row {row} has none")
    if len(run.steps) > 1:
        logger.warning("the submission draws on %s; --step chooses one", steps_in_words(run))
    return samples_of(run) if votes else _first_of_each(run)


def _first_of_each(run: ScoredRun) -> Iterator[Samples]:
    """The first that did not fail. To choose the best would be to peek at gold."""
    failed = run["failed"]
    firsts = np.sort(GroupBy(run["id"]).first_best(1.0 - failed))
    # To leave these out would raise the benchmark's figures.
    only_failed = firsts[failed[firsts]]
    if len(only_failed):
        logger.warning(
            f"every rollout failed for {len(only_failed)} example(s), such as "
            f"{next(run.rollouts(only_failed)).id}; they are submitted as saved"
        )
    if later := (~failed).sum() - (~failed[firsts]).sum():
        logger.warning(
            "the submission has each example's first rollout, and leaves out %d later ones", later
        )
    for rollout in run.rollouts(np.concatenate([firsts[~failed[firsts]], only_failed])):
        yield Samples(str(rollout.id), [rollout.as_scored()], rollout.gold, rollout.aspect)

"""Chooses the one rollout of each example that a submission holds."""

from collections.abc import Collection

from bioreward._base.figures import Submission
from bioreward._base.log import logger
from bioreward._runs.rollouts import Batch, Rollout


class FirstOfEach:
    """The first that did not fail. To choose the best would be to peek at gold."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._submitted: set[str] = set()
        self._failed: dict[str, Rollout] = {}
        self._passed_over = 0

    def add(self, batch: Batch) -> None:
        firsts = []
        for rollout in batch.rollouts():
            if rollout.id is None:
                raise ValueError(
                    f"a submission needs an `id` in every row; row {rollout.row} has none"
                )
            if rollout.id in self._submitted:
                self._passed_over += not rollout.failed
            elif rollout.failed:
                self._failed.setdefault(rollout.id, rollout._replace(prompt=None, info={}))
            else:
                self._submitted.add(rollout.id)
                self._failed.pop(rollout.id, None)
                firsts.append(rollout)
        self._submit(firsts)

    def finish(self) -> None:
        # To leave them out would raise the benchmark's figures.
        self._submit(self._failed.values())
        if self._failed:
            logger.warning(
                "every rollout failed for %d example(s), such as %s; they are submitted as saved",
                len(self._failed),
                next(iter(self._failed)),
            )
        if self._passed_over:
            logger.warning(
                "the submission has each example's first rollout, and leaves out %d later ones",
                self._passed_over,
            )

    def _submit(self, rollouts: Collection[Rollout]) -> None:
        self._submission.add(
            [str(each.id) for each in rollouts],
            [each.as_scored() for each in rollouts],
            [each.gold for each in rollouts],
        )

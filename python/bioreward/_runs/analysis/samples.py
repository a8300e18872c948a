"""The rollouts of one example, taken together."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bioreward._runs.analysis.statistics import GroupBy
from bioreward._runs.score.table import ScoredRun
from bioreward._task.figures import Array, Samples, Statistic


class ExampleSamples:
    """An outage is no vote, so failed rollouts stay out, unless an example has no other."""

    def __init__(self, run: ScoredRun, keys: Array) -> None:
        is_kept = GroupBy(keys).is_best(1.0 - run["failed"])
        self.run, self.examples = run.where(is_kept), GroupBy(keys[is_kept])

    def __iter__(self) -> Iterator[Samples]:
        """In the order of the keys."""
        in_order = self.run.rollouts(np.argsort(self.examples.index, kind="stable"))
        for size in self.examples.sizes.tolist():
            rollouts = list(islice(in_order, size))
            yield Samples(str(rollouts[0].id), [r.as_scored() for r in rollouts], rollouts[0].gold)

    def statistic(self) -> Statistic | None:
        return self.run.grader.figures.across_samples(set(self.examples.sizes.tolist()))

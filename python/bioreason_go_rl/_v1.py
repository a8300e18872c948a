"""The classes that verifiers v1 loads."""

import verifiers.v1 as vf

from bioreward._verifiers import v1
from bioreward._verifiers.harness import LocalEnv, OneRequestHarness
from bioreward.go._data.options import GoData
from bioreward.go._reward.scoring import GoScoring
from bioreward.go._task import GO

__all__ = ["GoTaskset", "LocalEnv", "OneRequestHarness"]


class GoTaskConfig(v1.ScoringConfig, GoScoring):
    TASK = GO


class GoTasksetConfig(v1.RowsConfig, GoData):
    task: GoTaskConfig = GoTaskConfig()


class GoTask(v1.ScoredTask[GoTaskConfig]):
    pass


class GoTaskset(v1.ServesRows, vf.Taskset[GoTask, GoTasksetConfig]):
    pass

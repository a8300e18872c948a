"""The classes that verifiers v1 loads."""

import verifiers.v1 as vf

from bioreward._verifiers import v1
from bioreward._verifiers.harness import LocalEnv, OneRequestHarness
from bioreward.pubmedqa._data import PubMedQAData
from bioreward.pubmedqa._reward import PubMedQAScoring
from bioreward.pubmedqa._task import PUBMEDQA

__all__ = ["LocalEnv", "OneRequestHarness", "PubMedQATaskset"]


class PubMedQATaskConfig(v1.ScoringConfig, PubMedQAScoring):
    TASK = PUBMEDQA


class PubMedQATasksetConfig(v1.RowsConfig, PubMedQAData):
    task: PubMedQATaskConfig = PubMedQATaskConfig()


class PubMedQATask(v1.ScoredTask[PubMedQATaskConfig]):
    pass


class PubMedQATaskset(v1.ServesRows, vf.Taskset[PubMedQATask, PubMedQATasksetConfig]):
    pass

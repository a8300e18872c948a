"""The least that verifiers can run: our prompts and our harness, and a reward that is always 0."""

import verifiers.v1 as vf

import bioreward
from bioreason_go_rl import LocalEnv, OneRequestHarness

__all__ = ["BareTaskset", "LocalEnv", "OneRequestHarness"]


class BareConfig(vf.TasksetConfig):
    rows: str = ""


class BareTask(vf.Task[vf.TaskData, vf.State, vf.TaskConfig]):
    @vf.reward
    async def constant(self, trace) -> float:
        return 0.0


class BareTaskset(vf.Taskset[BareTask, BareConfig]):
    def __init__(self, config):
        super().__init__(config)
        self.prompts = bioreward.go.load_examples(dataset_name=config.rows)[:]["prompt"]

    def load(self):
        for index, (system, user) in enumerate(self.prompts):
            data = vf.TaskData(idx=index, prompt=user["content"], system_prompt=system["content"])
            yield BareTask(data, self.config.task)

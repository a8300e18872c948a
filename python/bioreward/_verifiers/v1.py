"""A task as a v1 taskset, harness and environment (verifiers 0.3 and later)."""

import json
import math
import os
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self, TypeVar

import aiohttp
import verifiers.v1 as vf
from pydantic import model_validator

from bioreward._data.examples import Example, Part, chat_messages
from bioreward._task import Scorer, Task, logged_metrics


def load(
    env_id: str,
    data_arguments: Mapping[str, Any],
    scorer_arguments: Mapping[str, Any],
    system_prompt: str | None,
    part: Part,
) -> Any:
    def plain(arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in arguments.items()}

    taskset = plain(data_arguments) | {
        "id": env_id,
        "part": part,
        "system_prompt_text": system_prompt,
        "task": plain(scorer_arguments),
    }
    env: Any = vf.load_environment(vf.resolve_env_config({"taskset": taskset}))
    _ = env.taskset.examples
    return env


class ScoringConfig(vf.TaskConfig):
    """The scorer's arguments. A server worker rebuilds the scorer from these alone."""

    TASK: ClassVar[Task]

    reward_weights: dict[str, float] | None = None
    """Metric to weight, in place of the usual weights."""
    require_reasoning_end: bool = False
    """Give 0 to a reply without a reasoning closer such as `</think>`."""

    def scorer(self) -> Scorer:
        names = type(self).model_fields.keys() - vf.TaskConfig.model_fields.keys()
        arguments = json.dumps({name: getattr(self, name) for name in sorted(names)})
        return _scorer(self.TASK, arguments)

    @model_validator(mode="after")
    def _fail_before_the_first_rollout(self) -> Self:
        try:
            self.scorer()
        except OSError as error:
            raise ValueError(error) from None
        return self


@lru_cache(maxsize=32)
def _scorer(task: Task, arguments: str) -> Scorer:
    return task.scorer_type(**json.loads(arguments))


class RowsConfig(vf.TasksetConfig):
    """A subclass also inherits its task's dataclass of data arguments."""

    part: Part = "train"
    """Which rows are served."""
    system_prompt_text: str | None = None
    """Replaces the instructions. verifiers' own `system_prompt` does the same from a file."""


class ExampleData(vf.TaskData):
    answer: str
    info: dict[str, Any]


ScoringConfigT = TypeVar("ScoringConfigT", bound=ScoringConfig)


class ScoredTask(vf.Task[ExampleData, vf.State, ScoringConfigT]):
    @vf.reward
    async def bioreward(self, trace: vf.Trace[Any, Any, Any]) -> dict[str, float]:
        scorer = self.config.scorer()
        # Not `last_reply`: it strips Unicode spaces, which would pay for a loose format.
        score = scorer.score(trace.assistant_messages, self.data.answer)
        metrics = logged_metrics(score)
        trace.record_metrics(metrics)
        for name, weight in scorer.weights.items():
            trace.record_reward(name, metrics[name], weight)
        # Whatever a hook returns is recorded under the hook's one weight, so it returns nothing.
        return {}

    async def validate(self, runtime: vf.Runtime) -> bool:
        """Whether a well-formed reply made from gold gets full marks."""
        task, gold = self.config.TASK, self.data.answer
        scorer = task.scorer_type()
        score = scorer.score(task.perfect_reply(gold), gold)
        return score.status == "ok" and math.isclose(score.reward, sum(scorer.weights.values()))


class ServesRows:
    """A mixin, because verifiers reads a taskset's types only from a direct `vf.Taskset[...]`."""

    config: Any
    task_type: Any

    @cached_property
    def examples(self) -> list[Example]:
        task: Task = self.config.task.TASK
        arguments = {name: getattr(self.config, name) for name in task.data_parameters}
        return task.data_type(**arguments).load(self.config.part)

    def load(self) -> Iterator[Any]:
        text = self.config.system_prompt_text
        system_prompt = self.config.task.TASK.system_prompt if text is None else text or None
        task_type = self.task_type()
        for index, example in enumerate(self.examples):
            fields = {
                "idx": index,
                "id": example.info["id"],
                "name": example.info["id"],
                "prompt": example.user_prompt,
                "system_prompt": system_prompt,
                "answer": example.answer,
                "info": example.info,
            }
            yield task_type(ExampleData.model_validate(fields), self.config.task)


class OneRequestHarness(vf.Harness[vf.HarnessConfig]):
    """Asks the model once, from this process. The built-in harnesses start one per rollout."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace[Any, Any, Any],
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        system_prompt, prompt = self.resolve_text_prompt(data)
        messages = chat_messages(system_prompt, prompt or "")
        # verifiers adds the sampling arguments, and owns the rollout's timeout.
        async with aiohttp.request(
            "POST",
            f"{endpoint.rstrip('/')}/chat/completions",
            json={"model": ctx.model, "messages": messages},
            headers={"Authorization": f"Bearer {secret}"},
            timeout=aiohttp.ClientTimeout(),
        ) as response:
            body = await response.text()
        return vf.ProgramResult(int(not response.ok), stdout="", stderr="" if response.ok else body)


class LocalEnvConfig(vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The policy. It runs no code, so it needs none of the default's remote sandbox."""


class LocalEnv(vf.SingleAgentEnv, vf.Env[LocalEnvConfig]):
    pass

"""A task as a v1 taskset, harness and environment (verifiers 0.3 and later)."""

import json
import math
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, ClassVar, TypeVar

import aiohttp
import verifiers.v1 as vf

from bioreward._base.data import Data, Part
from bioreward._base.example import Example, chat_messages
from bioreward._base.scorer import Scorer, logged_metrics
from bioreward._base.scoring import Scoring
from bioreward._base.task import AnyTask


def load(env_id: str, data: Data, scoring: Scoring, system_prompt: str | None, part: Part) -> Any:
    taskset = dict(data) | {
        "id": env_id,
        "part": part,
        "system_prompt_text": system_prompt,
        "task": dict(scoring),
    }
    env: Any = vf.load_environment(vf.resolve_env_config({"taskset": taskset}))
    _ = env.taskset.examples
    return env


class ScoringConfig(vf.TaskConfig):
    """A subclass also inherits its task's `Scoring`. A worker rebuilds the scorer from it alone."""

    TASK: ClassVar[AnyTask]

    def scorer(self) -> Any:
        options = {name: getattr(self, name) for name in self.TASK.scoring_type.model_fields}
        try:
            return _scorer(self.TASK, json.dumps(options, default=_refuse_object))
        except OSError as error:
            # pydantic reports only this kind as a fault in the config.
            raise ValueError(error) from None


@lru_cache(maxsize=32)
def _scorer(task: AnyTask, options: str) -> Scorer:
    scorer: Scorer = task.scoring_type.checked(**json.loads(options)).scorer()
    return scorer


def _refuse_object(value: object) -> None:
    raise ValueError(f"verifiers sends its workers the config as text: name {value!r} by its path")


class RowsConfig(vf.TasksetConfig):
    """A subclass also inherits its task's `Data`."""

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
        scoring = task.scoring_type.checked()
        scorer = scoring.scorer()
        score = scorer.score(task.perfect_reply(gold, scoring), gold)
        return score.status == "ok" and math.isclose(score.reward, sum(scorer.weights.values()))


class ServesRows:
    """A mixin, because verifiers reads a taskset's types only from a direct `vf.Taskset[...]`."""

    config: Any
    task_type: Any

    @cached_property
    def data(self) -> Data:
        data: Data = self.config.task.TASK.data_type.within(self.config)
        return data

    @cached_property
    def examples(self) -> Sequence[Example]:
        return self.data.load(self.config.part)

    def load(self) -> Iterator[Any]:
        system_prompt = self.data.instructions(self.config.system_prompt_text) or None
        task_type = self.task_type()
        for index, example in enumerate(self.examples):
            fields = {
                "idx": index,
                "id": example.info["id"],
                "name": example.info["id"],
                "prompt": example.user_prompt,
                "system_prompt": system_prompt,
                "answer": example.gold,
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

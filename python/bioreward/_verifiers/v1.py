"""A task as a v1 taskset (verifiers 0.3 and later)."""

import json
import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Self, TypeVar, cast

import verifiers.v1 as vf
from pydantic import BaseModel, model_validator

from bioreward._task.data import Data, Part
from bioreward._task.scorer import Scorer, logged_metrics
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask
from bioreward._verifiers.parts import Parts


def load(env_id: str, data: Data, scoring: Scoring, system_prompt: str | None, part: Part) -> Any:
    taskset = dict(data) | {
        "id": env_id,
        "part": part,
        "system_prompt_text": system_prompt,
        "task": dict(scoring),
    }
    env: Any = vf.load_environment(vf.resolve_env_config({"taskset": taskset}))
    env.taskset.parts.examples(part)
    return env


class ScoringConfig(vf.TaskConfig):
    """A subclass also inherits its task's `Scoring`. A worker rebuilds the scorer from it alone."""

    TASK: ClassVar[AnyTask]

    def scorer(self) -> Any:
        return self.built()[1]

    def built(self, **changes: Any) -> tuple[Scoring, Scorer]:
        """These options alone and their scorer, which are made once in each process."""
        options = {name: getattr(self, name) for name in self.TASK.scoring_type.model_fields}
        try:
            return _built(self.TASK, json.dumps(options | changes, default=_refuse_object))
        except OSError as error:
            # pydantic reports only this kind as a fault in the config.
            raise ValueError(error) from None


@lru_cache(maxsize=32)
def _built(task: AnyTask, options: str) -> tuple[Scoring, Scorer]:
    scoring = task.scoring_type.checked(**json.loads(options))
    return scoring, scoring.scorer()


def _refuse_object(value: object) -> None:
    raise ValueError(f"verifiers sends its workers the config as text: name {value!r} by its path")


class RowsConfig(vf.TasksetConfig):
    """A subclass also inherits its task's `Data`."""

    part: Part = "train"
    """Which rows are served."""
    system_prompt_text: str | None = None
    """Replaces the instructions. verifiers' own `system_prompt` does the same from a file."""

    @model_validator(mode="before")
    @classmethod
    def _share_options_with_the_task(cls, config: Any) -> Any:
        """An option that shapes both the prompt and the reward may be given in either place."""
        if not isinstance(config, dict):
            return config
        task, scoring = cls.model_fields["task"].default.TASK, config.get("task") or {}
        if isinstance(scoring, BaseModel):
            scoring = {name: getattr(scoring, name) for name in scoring.model_fields_set}
        shared = task.data_type.model_fields.keys() & task.scoring_type.model_fields.keys()
        here, there = (
            {name: place[name] for name in shared if place.get(name) not in (None, "None")}
            for place in (config, scoring)
        )
        return {**config, **there, **here, "task": {**scoring, **here, **there}}

    @model_validator(mode="after")
    def _refuse_a_mismatch(self) -> Self:
        for name, value in cast(Scoring, self.task).mismatches(dict(self)).items():
            raise ValueError(
                f"the taskset has {name}={value!r} and its task has "
                f"{name}={getattr(self.task, name)!r}: set it once, in either place"
            )
        return self


class ExampleData(vf.TaskData):
    answer: str
    info: dict[str, Any]


ScoringConfigT = TypeVar("ScoringConfigT", bound=ScoringConfig)


class ScoredTask(vf.Task[ExampleData, vf.State, ScoringConfigT]):
    @vf.reward
    async def bioreward(self, trace: vf.Trace[Any, Any, Any]) -> dict[str, float]:
        cast(Scoring, self.config).refuse_mismatch(self.data.info)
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
        # Under the usual weights: the user's own need not add up to what is possible.
        scoring, scorer = self.config.built(reward_weights=None)
        score = scorer.score(f"</think>{task.perfect_reply(gold, scoring)}", gold)
        return score.status == "ok" and math.isclose(score.reward, sum(scorer.weights.values()))


class ServesRows:
    """A mixin, because verifiers reads a taskset's types only from a direct `vf.Taskset[...]`."""

    config: Any
    task_type: Any

    @cached_property
    def parts(self) -> Parts:
        file, text = self.config.system_prompt, self.config.system_prompt_text
        data = self.config.task.TASK.data_type.within(self.config)
        return Parts(data, text if file is None else file.read_text())

    def load(self) -> Iterator[Any]:
        task_type = self.task_type()
        for index, example in enumerate(self.parts.examples(self.config.part)):
            *system, _ = example.messages(self.parts.system_prompt)
            fields = {
                "idx": index,
                "id": example.info["id"],
                "name": example.info["id"],
                "prompt": example.user_prompt,
                "system_prompt": system[0]["content"] if system else None,
                "answer": example.gold,
                "info": example.info,
            }
            yield task_type(ExampleData.model_validate(fields), self.config.task)

"""Reward functions for TRL's `GRPOTrainer`, on the data sets that `load_examples` returns."""

from collections.abc import Callable, Mapping, Sequence
from math import fsum
from typing import Any, ClassVar, TypeAlias

from pydantic_core import to_json

from bioreward._native import STATUSES
from bioreward._registry import owner_of
from bioreward._task.scorer import Reply, Scorer
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask
from bioreward.go._task import GO
from bioreward.pubmedqa._task import PUBMEDQA

__all__ = ["go_reward", "pubmedqa_reward"]

_Reward: TypeAlias = Callable[..., list[float | None]]
_LogExtra: TypeAlias = Callable[[str, list[Any]], None]


def go_reward(reward_profile: str = GO.profiles[0], **options: Any) -> _Reward:
    """The GO reward, for `GRPOTrainer(reward_funcs=...)`. PubMedQA's rows get None.

    Args:
        reward_profile: which weights make the reward.
        **options: the other arguments of `GoScorer`. `propagate` must be what the data set was
            loaded with.
    """
    return _RewardFunction("go_reward", GO, reward_profile=reward_profile, **options)


def pubmedqa_reward(**options: Any) -> _Reward:
    """The PubMedQA reward, for `GRPOTrainer(reward_funcs=...)`. GO's rows get None.

    Args:
        **options: the arguments of `PubMedQAScorer`.
    """
    return _RewardFunction("pubmedqa_reward", PUBMEDQA, **options)


class _RewardFunction:
    """A class, because a closure would not pickle."""

    _last_logged: ClassVar[tuple[object, int]] = (None, 0)
    """The latest batch whose columns were logged, and the `id` of the trainer that took them."""

    def __init__(self, name: str, task: AnyTask, **options: Any) -> None:
        self.__name__ = name
        self._task = task
        self._scoring: Scoring = task.scoring_type.checked(**options)
        self._scorer: Scorer = self._scoring.scorer()

    def __call__(
        self,
        prompts: object = None,
        completions: Sequence[Reply] = (),
        *,
        answer: Sequence[Any] | None = None,
        info: Sequence[Any] | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: _LogExtra | None = None,
        **other_columns: Any,
    ) -> list[float | None]:
        if answer is None:
            raise ValueError(
                f"{self.__name__} reads gold from the data set's `answer` column: use "
                "load_examples, and leave remove_unused_columns off"
            )
        replies, golds = list(completions), list(answer)
        if len(replies) != len(golds):
            raise ValueError(f"got {len(replies)} replies and {len(golds)} golds")
        infos = [None] * len(golds) if info is None else list(info)
        owners = [owner_of(gold, self._task).id for gold in golds]
        own = [row for row, owner in enumerate(owners) if owner == self._task.id]
        for row in own:
            self._scoring.refuse_mismatch(infos[row])

        scores = self._scorer.score_batch([replies[row] for row in own], [golds[r] for r in own])
        if log_metric is not None and own:
            for name, values in scores.metrics.items():
                log_metric(name, fsum(values) / len(own))
            for status in STATUSES:
                log_metric(f"status_{status}", scores.statuses.count(status) / len(own))
        if log_extra is not None and self._is_first_to_log(answer, log_extra):
            log_extra("environment", owners)
            log_extra(
                "id",
                [_as_text(i.get("id")) if isinstance(i, (dict, Mapping)) else None for i in infos],
            )
            log_extra("answer", [_as_text(gold) for gold in golds])
            log_extra("info", [_as_text(each) for each in infos])
        rewards = dict(zip(own, scores.rewards, strict=True))
        return [rewards.get(row) for row in range(len(golds))]

    @classmethod
    def _is_first_to_log(cls, batch: object, log_extra: _LogExtra) -> bool:
        """TRL appends to a column, so a second reward function would put the rows out of step."""
        trainer = id(getattr(log_extra, "__self__", log_extra))
        last_batch, last_trainer = cls._last_logged
        cls._last_logged = batch, trainer
        return batch is not last_batch or trainer != last_trainer


def _as_text(value: Any) -> str | None:
    """One type for each column, whichever tasks a batch holds."""
    return (
        value if value is None or isinstance(value, str) else to_json(value, fallback=str).decode()
    )

"""Reward functions for TRL's `GRPOTrainer`, on the data sets that `load_examples` returns."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from bioreward._base.scorer import Reply, Scorer, logged_columns
from bioreward._base.task import AnyTask
from bioreward.go._task import GO
from bioreward.pubmedqa._task import PUBMEDQA

__all__ = ["go_reward", "pubmedqa_reward"]


def go_reward(reward_profile: str = GO.profiles[0], **options: Any) -> Callable[..., list[float]]:
    """Takes the arguments of `GoScorer`."""
    return _RewardFunction("go_reward", GO, reward_profile=reward_profile, **options)


def pubmedqa_reward(**options: Any) -> Callable[..., list[float]]:
    """Takes the arguments of `PubMedQAScorer`."""
    return _RewardFunction("pubmedqa_reward", PUBMEDQA, **options)


class _RewardFunction:
    """A class, because a closure would not pickle."""

    def __init__(self, name: str, task: AnyTask, **options: Any) -> None:
        self.__name__ = name
        self._scorer: Scorer = task.scoring_type.checked(**options).scorer()

    def __call__(
        self,
        prompts: object = None,
        completions: Sequence[Reply] = (),
        *,
        answer: Sequence[str] | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        **other_columns: Any,
    ) -> list[float]:
        if answer is None:
            raise ValueError(
                f"{self.__name__} reads gold from the data set's `answer` column: use "
                "load_examples, and leave remove_unused_columns off"
            )
        scores = self._scorer.score_batch(completions, answer)
        if log_metric is not None and len(scores):
            for name, values in logged_columns(scores).items():
                log_metric(name, fmean(values))
        return scores.rewards

"""Reward functions for TRL's `GRPOTrainer`, on the data sets that `load_examples` returns."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from bioreward._task import Scorer, logged_columns
from bioreward._types import Reply
from bioreward.go._scorer import GoScorer
from bioreward.pubmedqa._scorer import PubMedQAScorer

__all__ = ["go_reward", "pubmedqa_reward"]


def go_reward(*args: Any, **kwargs: Any) -> Callable[..., list[float]]:
    """Takes the arguments of `GoScorer`."""
    return _RewardFunction("go_reward", GoScorer(*args, **kwargs))


def pubmedqa_reward(**kwargs: Any) -> Callable[..., list[float]]:
    """Takes the arguments of `PubMedQAScorer`."""
    return _RewardFunction("pubmedqa_reward", PubMedQAScorer(**kwargs))


class _RewardFunction:
    """A class, because a closure would not pickle."""

    def __init__(self, name: str, scorer: Scorer) -> None:
        self.__name__ = name
        self._scorer = scorer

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

"""A reward function for verl, on the files that `bioreward export --format verl` writes."""

from functools import lru_cache
from typing import Any

from bioreward._task import Scorer, logged_metrics
from bioreward._tasks import TASKS
from bioreward._types import Reply
from bioreward._weights import checked_weights

__all__ = ["compute_score"]

# verl adds these when a reward model is enabled. Any other stranger is a misspelt argument.
_VERL_ARGUMENTS = ("reward_router_address", "reward_model_tokenizer")
_ALL_METRICS = [metric for task in TASKS.values() for metric in task.metrics]


def compute_score(
    data_source: str, solution_str: Reply, ground_truth: Any, extra_info: Any = None, **kwargs: Any
) -> dict[str, float]:
    """The reward as `score`, with every metric. `kwargs` are the scorers' arguments.

    verl stacks results by key, even in a batch that mixes data sources. So every result has the
    metrics of every task, at 0 where they do not apply.
    """
    if data_source not in TASKS:
        raise ValueError(f"unknown data_source {data_source!r}; expected {' or '.join(TASKS)}")
    arguments = {name: value for name, value in kwargs.items() if name not in _VERL_ARGUMENTS}
    weights = arguments.pop("reward_weights", None)
    if weights is not None:
        weights = tuple(checked_weights(weights, _ALL_METRICS).items())
    scorers, zeros = _scorers(weights, **arguments)
    score = scorers[data_source].score(solution_str, ground_truth)
    return {"score": score.reward, **zeros, **logged_metrics(score)}


@lru_cache(maxsize=32)
def _scorers(
    weights: tuple[tuple[str, float], ...] | None, **arguments: Any
) -> tuple[dict[str, Scorer], dict[str, float]]:
    """Gives each task the arguments, and the weights, that it knows."""
    known = {name for task in TASKS.values() for name in task.scorer_parameters}
    if unknown := sorted(arguments.keys() - known):
        raise ValueError(f"unknown argument {unknown[0]!r}; expected {', '.join(sorted(known))}")

    scorers = {}
    for task in TASKS.values():
        own = {name: arguments[name] for name in task.scorer_parameters if name in arguments}
        own_weights = {metric: weight for metric, weight in weights or () if metric in task.metrics}
        scorers[task.id] = task.scorer_type(reward_weights=own_weights or None, **own)
    return scorers, {name: 0.0 for scorer in scorers.values() for name in scorer.metric_names}

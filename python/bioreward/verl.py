"""A reward function for verl, on the files that `bioreward export --format verl` writes."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from bioreward._registry import TASKS
from bioreward._task.scorer import STATUS_METRICS, Reply, Scorer, checked_weights
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask

__all__ = ["compute_score"]

# verl adds these when a reward model is enabled. Any other stranger is a misspelt argument.
_VERL_ARGUMENTS = ("reward_router_address", "reward_model_tokenizer")


def compute_score(
    data_source: str, solution_str: Reply, ground_truth: Any, extra_info: Any = None, **kwargs: Any
) -> dict[str, float]:
    """The reward as `score`, the answer's correctness alone as `acc`, and every metric.

    verl stacks results by key, even in a batch that mixes data sources. So every result has the
    metrics of every task, at 0 where they do not apply.

    Args:
        data_source: the row's environment, such as "bioreason-go-rl".
        solution_str: the model's reply.
        ground_truth: the row's gold.
        extra_info: the row's `extra_info`, which records how its prompt was made.
        **kwargs: the scorers' arguments, from `reward_kwargs`. Each task takes those it knows.
    """
    if data_source not in TASKS:
        raise ValueError(f"unknown data_source {data_source!r}; expected {' or '.join(TASKS)}")
    options = {name: _hashable(kwargs[name]) for name in kwargs if name not in _VERL_ARGUMENTS}
    scorers, zeros = _scorers(*TASKS.values(), **options)
    scoring, scorer = scorers[data_source]
    scoring.refuse_mismatch(extra_info)
    score = scorer.score(solution_str, ground_truth)
    result = {**zeros, **score.metrics, **STATUS_METRICS[score.status]}
    result["score"], result["acc"] = score.reward, result[TASKS[data_source].accuracy_metric]
    return result


class _FrozenMapping(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self))


def _hashable(value: Any) -> Any:
    """verl passes its own kinds of list and mapping, anew for each rollout."""
    if isinstance(value, (str, bool)):
        return value
    if isinstance(value, Mapping):
        return _FrozenMapping(value)
    return tuple(value) if isinstance(value, Sequence) else value


@lru_cache(maxsize=32)
def _scorers(
    *tasks: AnyTask, **options: Any
) -> tuple[dict[str, tuple[Scoring, Scorer]], dict[str, float]]:
    """Gives each task the options, the profile and the weights that it knows."""
    known = {name for task in tasks for name in task.scoring_type.model_fields}
    if unknown := sorted(options.keys() - known):
        raise ValueError(f"unknown argument {unknown[0]!r}; expected {', '.join(sorted(known))}")
    profile, weights = options.pop("reward_profile", None), options.pop("reward_weights", None)
    profiles = [name for task in tasks for name in task.profiles]
    if profile not in (None, *profiles):
        raise ValueError(
            f"unknown reward_profile {profile!r}; the profiles are {', '.join(profiles)}"
        )
    metrics = [metric for task in tasks for metric in task.metrics]
    weights = {} if weights is None else checked_weights(weights, metrics)

    scorers = {}
    for task in tasks:
        own = {name: options[name] for name in task.scoring_type.model_fields if name in options}
        if profile in task.profiles:
            own["reward_profile"] = profile
        own_weights = {metric: weights[metric] for metric in weights if metric in task.metrics}
        scoring = task.scoring_type.checked(reward_weights=own_weights or None, **own)
        scorers[task.id] = scoring, scoring.scorer()
    names = [name for _, scorer in scorers.values() for name in scorer.metric_names]
    return scorers, dict.fromkeys(["score", "acc", *names, *STATUS_METRICS["ok"]], 0.0)

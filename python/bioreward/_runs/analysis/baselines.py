"""Baselines, which are policies that know nothing, and how a run compares with the best."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np

from bioreward._runs.analysis.statistics import TIE, mean_interval
from bioreward._runs.score.grader import Grader
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.policies import policy_rewards


class BaselineComparison(TypedDict):
    policy: str
    reward: float
    run_reward: float
    """On the same examples."""
    examples: int
    difference: float
    difference_interval: list[float] | None


def baseline_rewards(examples: Sequence[Example], grader: Grader) -> dict[str, Array]:
    """Each policy's reward on each example."""
    policies = grader.task.baselines(examples, grader.scoring)
    return {
        name: np.array(policy_rewards(policy, examples, grader.scorer))
        for name, policy in policies.items()
    }


def ranked(rewards: Mapping[str, float]) -> dict[str, float]:
    """The best first. Those that tie keep their order."""
    return dict(sorted(rewards.items(), key=lambda item: -round(item[1], 12)))


def compare_with(policy: str, rewards: Array, sums: Array, sizes: Array) -> BaselineComparison:
    """Takes each example's baseline reward, the run's summed reward, and its number of rollouts."""
    baseline, earned = float(rewards @ sizes / sizes.sum()), float(sums.sum() / sizes.sum())
    return {
        "policy": policy,
        "reward": baseline,
        "run_reward": earned,
        "examples": len(sizes),
        "difference": earned - baseline,
        "difference_interval": mean_interval(sums - rewards * sizes, sizes),
    }


def is_better(comparison: BaselineComparison) -> bool:
    return (interval := comparison["difference_interval"]) is not None and interval[0] > TIE


def in_words(comparison: BaselineComparison) -> str:
    """To follow a run's reward."""
    policy, reward = comparison["policy"], comparison["reward"]
    baseline = f"the best policy that knows nothing ({policy}, {reward:.3f})"
    if (interval := comparison["difference_interval"]) is None:
        return f"too few examples to set against {baseline}"
    if is_better(comparison):
        return f"better than {baseline}"
    if interval[1] < -TIE:
        return f"worse than {baseline}"
    return f"{'not clearly' if comparison['difference'] > TIE else 'no'} better than {baseline}"

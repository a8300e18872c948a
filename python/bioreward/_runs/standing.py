"""How a run stands against the best policy that knows nothing."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bioreward._base.example import Example
from bioreward._base.figures import Array
from bioreward._runs.baselines import policy_rewards
from bioreward._runs.scored import Grader
from bioreward._runs.statistics import TIE, mean_interval


class Standing(NamedTuple):
    policy: str
    reward: float
    run_reward: float
    """On the same examples."""
    examples: int
    difference: float
    difference_interval: list[float] | None

    @property
    def is_better(self) -> bool:
        return self.difference_interval is not None and self.difference_interval[0] > TIE

    @property
    def is_worse(self) -> bool:
        return self.difference_interval is not None and self.difference_interval[1] < -TIE

    def in_words(self) -> str:
        """To follow a run's reward."""
        baseline = f"the best policy that knows nothing ({self.policy}, {self.reward:.3f})"
        if self.difference_interval is None:
            return f"too few examples to set against {baseline}"
        if self.is_better:
            return f"better than {baseline}"
        if self.is_worse:
            return f"worse than {baseline}"
        return f"{'not clearly' if self.difference > TIE else 'no'} better than {baseline}"


def baselines_on(examples: Sequence[Example], grader: Grader) -> dict[str, Array]:
    """Each policy's reward on each example."""
    policies = grader.task.baselines(examples, grader.scoring)
    return {
        name: np.array(policy_rewards(policy, examples, grader.scorer))
        for name, policy in policies.items()
    }


def standing(baselines: Mapping[str, Array], sums: Array, sizes: Array) -> Standing | None:
    """For each of the baselines' examples, the run's summed reward and its number of rollouts."""
    if not (baselines and (total := sizes.sum())):
        return None
    means = {name: float(rewards @ sizes / total) for name, rewards in baselines.items()}
    best, met = max(means, key=lambda name: round(means[name], 12)), sizes > 0
    interval = mean_interval((sums - baselines[best] * sizes)[met], sizes[met])
    earned = float(sums.sum() / total)
    return Standing(best, means[best], earned, int(met.sum()), earned - means[best], interval)


def with_interval(difference: float, interval: Sequence[float] | None) -> str:
    if interval is None:
        return signed(difference)
    return f"{signed(difference)} (95% interval {signed(interval[0])} to {signed(interval[1])})"


def signed(difference: float) -> str:
    return f"{difference:+z.3f}"

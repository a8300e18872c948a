"""Baselines, which are policies that know nothing, and how a run compares with the best."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TypedDict

import numpy as np

from bioreward._runs.analysis.statistics import Outcome, mean_interval, outcome_of
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.group_by import TIE
from bioreward._runs.score.table import ScoredRun
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.policies import policy_rewards

_BATCH_EXAMPLES = 1000


class BaselineComparison(TypedDict):
    policy: str
    reward: float
    run_reward: float
    """On the same examples."""
    examples: int
    difference: float
    difference_interval: list[float] | None
    outcome: Outcome


class Baselines:
    def __init__(
        self,
        grader: Grader,
        known: Sequence[Example],
        sample: Sequence[Example],
        every: Iterable[Example],
        weights: "Array | None" = None,
    ) -> None:
        """They learn from `known` and are ranked on `sample`, which is all of a usual run."""
        self._scorer, self.sample, self._every = grader.scorer, sample, every
        self.policies = grader.task.baselines(known, sample, grader.scoring)
        means = {n: np.average(self._rewards(n, sample), weights=weights) for n in self.policies}
        self.means = ranked({name: float(mean) for name, mean in means.items()})
        self.best = next(iter(self.means), None)
        self.caveat = grader.diagnostics.missing_baselines(sample)

    @cached_property
    def best_rewards(self) -> Array:
        return self._rewards(self.best, self._every) if self.best else np.empty(0)

    def against(self, run: ScoredRun, weights: Array) -> BaselineComparison | None:
        """The run's examples are numbered as in `every`. `weights` has one for each rollout."""
        if self.best is None:
            return None
        examples, is_good = run.by_example, ~run["failed"]
        differences = (run["reward"] - self.best_rewards[run["example"]]) * weights
        sums, sizes = examples.sums(differences), examples.sums(weights)
        without_failed = examples.sums(differences * is_good), examples.sums(weights * is_good)
        baseline = float(np.average(self.best_rewards[examples.keys], weights=sizes))
        earned = float(np.average(run["reward"], weights=weights))
        return {
            "policy": self.best,
            "reward": baseline,
            "run_reward": earned,
            "examples": len(examples),
            "difference": earned - baseline,
            "difference_interval": mean_interval(sums, sizes),
            "outcome": outcome_of(sums, sizes, *without_failed),
        }

    def _rewards(self, name: str, examples: Iterable[Example]) -> Array:
        rest, rewards = iter(examples), []
        while batch := list(islice(rest, _BATCH_EXAMPLES)):
            rewards += policy_rewards(self.policies[name], batch, self._scorer)
        return np.array(rewards)


def ranked(rewards: Mapping[str, float]) -> dict[str, float]:
    """The best first. Those that tie keep their order."""
    return dict(sorted(rewards.items(), key=lambda item: -round(item[1], 12)))


def in_words(comparison: BaselineComparison) -> str:
    """To follow a subject, such as "B"."""
    policy, reward = comparison["policy"], comparison["reward"]
    baseline = f"the best policy that knows nothing ({policy}, {reward:.3f})"
    doubt = "not clearly" if comparison["difference"] > TIE else "no"
    return {
        "better": f"is better than {baseline}",
        "worse": f"is worse than {baseline}",
        "unclear": f"is {doubt} better than {baseline}",
        "too few examples": f"rests on too few examples to be set against {baseline}",
        "failures decide": f"cannot be set against {baseline}, as failed rollouts decide that",
    }[comparison["outcome"]]

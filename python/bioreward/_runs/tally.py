"""The summary of a file, kept in a few bytes for each rollout."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import fsum
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bioreward._native import STATUSES, BatchScore
from bioreward._runs.rollouts import Rollout

# Rewards closer than this differ only by rounding.
_TIE = 1e-12


class Tally:
    def __init__(self, profiles: Sequence[str]) -> None:
        self.rewards = {profile: array("d") for profile in profiles}
        self._group_hashes = array("q")
        self._metric_sums: dict[str, float] = {}
        self._statuses = Counter(dict.fromkeys(STATUSES, 0))
        self._failed = 0

    def add(self, rollouts: Sequence[Rollout], scores: Mapping[str, BatchScore]) -> None:
        for profile, batch in scores.items():
            self.rewards[profile].extend(batch.rewards)
        first = next(iter(scores.values()))
        for name, values in first.metrics.items():
            self._metric_sums[name] = self._metric_sums.get(name, 0) + fsum(values)
        self._statuses.update(first.statuses)
        self._failed += sum(rollout.failed for rollout in rollouts)
        # With gold in the key, runs that were joined end to end do not share groups by number.
        self._group_hashes.extend(hash((each.group or each.row, each.gold)) for each in rollouts)

    def summary(self) -> dict[str, Any]:
        groups = _Groups(np.asarray(self._group_hashes))
        rewards = {profile: np.asarray(values) for profile, values in self.rewards.items()}
        profiles = {
            profile: {
                "reward": float(values.mean()),
                "reward_interval": groups.interval_of_mean(values),
                "zero_variance_share": groups.share_without(~groups.is_best(values)),
            }
            for profile, values in rewards.items()
        }
        disagreements = [
            {
                "profiles": [a, b],
                "share": groups.share_without(
                    groups.is_best(rewards[a]) & groups.is_best(rewards[b])
                ),
            }
            for a, b in combinations(rewards, 2)
        ]
        count = len(self._group_hashes)
        return {
            "count": count,
            **next(iter(profiles.values())),
            "groups": int(groups.has_several.sum()),
            "failed": self._failed,
            "metrics": {name: total / count for name, total in self._metric_sums.items()},
            "statuses": dict(self._statuses),
            "profiles": profiles,
            "different_best": disagreements,
        }


class _Groups:
    def __init__(self, keys: NDArray[np.int64]) -> None:
        _, self._index, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        self.has_several = sizes > 1

    def is_best(self, rewards: NDArray[np.float64]) -> NDArray[np.bool_]:
        best = np.full(len(self.has_several), -np.inf)
        np.maximum.at(best, self._index, rewards)
        return np.asarray(rewards >= best[self._index] - _TIE)

    def share_without(self, marked: NDArray[np.bool_]) -> float | None:
        """Of the groups of two or more, the share in which no rollout is marked."""
        if not self.has_several.any():
            return None
        return float((np.bincount(self._index, weights=marked) == 0)[self.has_several].mean())

    def interval_of_mean(self, rewards: NDArray[np.float64]) -> list[float] | None:
        """95%, with the error clustered by group: rollouts of one prompt are not independent."""
        if (count := len(self.has_several)) < 2:
            return None
        mean = float(rewards.mean())
        residuals = np.bincount(self._index, weights=rewards - mean)
        error = float(np.sqrt((residuals**2).sum() * count / (count - 1))) / len(rewards)
        margin = NormalDist().inv_cdf(0.975) * error
        return [mean - margin, mean + margin]

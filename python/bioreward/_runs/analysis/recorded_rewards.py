"""Checks our rewards against those that the run gave itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bioreward._runs.score.table import ScoredRun
from bioreward._task.choice import flag_of
from bioreward._task.diagnostics import Finding, finding

_ROUNDING = 1e-4
"""Trainers keep rewards as 32-bit numbers."""
_TRIED = 200


def recorded_reward(run: ScoredRun) -> float | None:
    """The run's own mean, in which a rollout that failed without a reward counts as 0."""
    rewards = run["recorded_reward"]
    if np.isnan(rewards).all():
        return None
    return float(np.nanmean(np.where(run["failed"], np.nan_to_num(rewards), rewards)))


def differs_from_run(run: ScoredRun) -> Iterator[Finding]:
    run = run.where(~np.isnan(run["recorded_reward"]) & ~run["failed"])
    differs = abs(run["reward"] - run["recorded_reward"]) > _ROUNDING
    if not differs.any() or run.grader.free_text:
        return
    rollouts = list(run.rollouts(np.argsort(~differs, kind="stable")[:_TRIED]))
    replies, golds = [each.as_scored() for each in rollouts], [each.gold for each in rollouts]
    task, options = run.grader.task, dict(run.grader.scoring)

    def is_reproduced(**changes: Any) -> bool:
        try:
            scorer = task.scoring_type.checked(**options | changes).scorer()
        except ValueError:
            return False
        rewards = scorer.score_batch(replies, golds).rewards
        return np.allclose(rewards, [each.recorded_reward for each in rollouts], 0, _ROUNDING)

    # Flags may ask for another reward on purpose. What matters is the run's own.
    usual: dict[str, Any] = {"reward_weights": None}
    if task.profiles:
        usual["reward_profile"] = task.profiles[0]
    for recorded in run.saved.recorded.settings or [{}]:
        usable = {n: v for n, v in recorded.items() if task.scoring_type.is_at_hand(n, v)}
        if is_reproduced(**usual | usable):
            return

    guesses = {f"--profile {name}": usual | {"reward_profile": name} for name in task.profiles}
    for name, is_on in options.items():
        if isinstance(is_on, bool):
            guesses[flag_of(f"no_{name}" if is_on else name)] = {name: not is_on}
    if others := run.saved.recorded.other_rewards:
        cause = (
            f"The run added rewards of its own, which we do not run: {', '.join(sorted(others))}."
        )
    elif flag := next((flag for flag in guesses if is_reproduced(**guesses[flag])), None):
        cause = f"They agree under {flag}, so the run most likely used that."
    else:
        flags = ", ".join(flag_of(name) for name in options if name != "reward_profile")
        cause = (
            f"The run may have used other settings ({flags}), other gold, a reward of its own or "
            "another release of bioreward."
        )
    yield finding(
        "differs_from_run",
        f"{differs.sum():,} of {len(run):,} rollouts earn another reward here than the run "
        f"recorded, such as row {rollouts[0].row}; the means are {run['reward'].mean():.3f} here "
        f"and {run['recorded_reward'].mean():.3f} there. {cause}",
    )

"""What policies that know nothing earn, beside the perfect answer."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from bioreward._base.example import Example
from bioreward._base.scorer import Scorer
from bioreward._base.scoring import Scoring
from bioreward._base.task import AnyTask, Policy

PERFECT = "perfect answer"


def policies_of(task: AnyTask, known: Sequence[Example], scoring: Scoring) -> dict[str, Policy]:
    def perfect(example: Example) -> str:
        return task.perfect_reply(example.gold, scoring)

    return task.baselines(known, scoring) | {PERFECT: perfect}


def baseline_rewards(
    task: AnyTask,
    examples: Sequence[Example],
    known: Sequence[Example],
    scorings: Mapping[str, Scoring],
) -> dict[str, dict[str, float]]:
    """Policy to profile to mean reward on `examples`. The policies may learn from `known`."""
    scorers = {profile: scoring.scorer() for profile, scoring in scorings.items()}
    return {
        name: {
            profile: fmean(policy_rewards(policy, examples, scorer))
            for profile, scorer in scorers.items()
        }
        for name, policy in policies_of(task, known, next(iter(scorings.values()))).items()
    }


def policy_rewards(policy: Policy, examples: Sequence[Example], scorer: Scorer) -> list[float]:
    # With a closer, so that a scorer that requires one does not flatter the trained model.
    replies = [f"</think>{policy(example)}" for example in examples]
    return scorer.score_batch(replies, [example.gold for example in examples], workers=-1).rewards


def best_baseline(rewards: Mapping[str, Mapping[str, float]], profile: str) -> dict[str, Any]:
    best = max(
        (name for name in rewards if name != PERFECT), key=lambda name: rewards[name][profile]
    )
    return {"policy": best, "reward": rewards[best][profile]}

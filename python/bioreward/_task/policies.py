"""Scores the policies that write replies without a model."""

from collections.abc import Sequence

from bioreward._task.example import Example
from bioreward._task.scorer import Scorer
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask, Policy

PERFECT = "perfect answer"


def policies_of(task: AnyTask, known: Sequence[Example], scoring: Scoring) -> dict[str, Policy]:
    """The task's baselines, and the perfect answer."""

    def perfect(example: Example) -> str:
        return task.perfect_reply(example.gold, scoring)

    return task.baselines(known, scoring) | {PERFECT: perfect}


def policy_rewards(policy: Policy, examples: Sequence[Example], scorer: Scorer) -> list[float]:
    # With a closer, so that a scorer that requires one does not flatter the trained model.
    replies = [f"</think>{policy(example)}" for example in examples]
    return scorer.score_batch(replies, [example.gold for example in examples], workers=-1).rewards

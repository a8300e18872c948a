"""Scores the policies that write replies without a model."""

from collections.abc import Sequence

from bioreward._task.example import Example
from bioreward._task.options import StrPath
from bioreward._task.scorer import Scorer
from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask, Policy

PERFECT = "perfect answer"


def policies_of(
    task: AnyTask, known: Sequence[Example], asked: Sequence[Example], scoring: Scoring
) -> dict[str, Policy]:
    """The task's baselines, and the perfect answer."""

    def perfect(example: Example) -> str:
        return task.perfect_reply(example.gold, scoring)

    return task.baselines(known, asked, scoring) | {PERFECT: perfect}


def policy_rewards(policy: Policy, examples: Sequence[Example], scorer: Scorer) -> list[float]:
    # With a closer, so that a scorer that requires one does not flatter the trained model.
    replies = [f"</think>{policy(example)}" for example in examples]
    return scorer.score_batch(replies, [example.gold for example in examples], workers=-1).rewards


def training_examples(task: AnyTask, source: StrPath, scoring: Scoring) -> Sequence[Example]:
    """What `--baseline-data` names, loaded as this scoring expects."""
    shared = {name: value for name, value in scoring if name in task.data_type.model_fields}
    return task.data_type.checked(dataset_name=source, **shared).for_baselines()

"""What policies that know nothing earn, beside the perfect answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from bioreward._data.examples import Example, Part
from bioreward._task import Data, Policy, Scorer, Task

PERFECT = "perfect answer"


def audit(task: Task, data: Data, part: Part, scorers: Mapping[str, Scorer]) -> dict[str, Any]:
    train = data.load("train")
    examples = train if part == "train" else data.load(part)
    rewards = baseline_rewards(task, examples, train, scorers)
    return {
        "environment": task.id,
        "part": part,
        "count": len(examples),
        "label_shares": task.label_shares(examples),
        "truncated_prompts": sum(bool(example.truncated) for example in examples),
        "truncated_fields": Counter(field for example in examples for field in example.truncated),
        "overlap": _overlap(data, train, examples if part == "eval" else None),
        "rewards": rewards,
        "must_beat": {profile: _best_baseline(rewards, profile) for profile in scorers},
    }


def policies_of(task: Task, known: Sequence[Example]) -> dict[str, Policy]:
    return task.baselines(known) | {PERFECT: lambda example: task.perfect_reply(example.answer)}


def baseline_rewards(
    task: Task, examples: Sequence[Example], known: Sequence[Example], scorers: Mapping[str, Scorer]
) -> dict[str, dict[str, float]]:
    """Policy to profile to mean reward on `examples`. The policies may learn from `known`."""
    golds = [example.answer for example in examples]
    rewards = {}
    for name, policy in policies_of(task, known).items():
        # With a closer, so that `require_reasoning_end` does not flatter the reward.
        replies = [f"</think>{policy(example)}" for example in examples]
        rewards[name] = {
            profile: fmean(scorer.score_batch(replies, golds).rewards)
            for profile, scorer in scorers.items()
        }
    return rewards


def _best_baseline(rewards: Mapping[str, Mapping[str, float]], profile: str) -> dict[str, Any]:
    best = max(
        (name for name in rewards if name != PERFECT), key=lambda name: rewards[name][profile]
    )
    return {"policy": best, "reward": rewards[best][profile]}


def _overlap(data: Data, train: list[Example], held_out: list[Example] | None) -> dict[str, Any]:
    """How many training examples are in the eval part, or why that is not known."""
    if not data.has_eval_part():
        return {"count": None, "reason": "there is no eval part"}
    try:
        held_out = held_out or data.load("eval")
    except ConnectionError as error:
        return {"count": None, "reason": str(error)}
    identities = {identity for example in held_out for identity in example.identities}
    return {"count": sum(not identities.isdisjoint(example.identities) for example in train)}

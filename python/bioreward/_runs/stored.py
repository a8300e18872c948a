"""The tables that `score` saves. The one of rollouts can be scored again."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bioreward._runs.layouts import FORMAT_COLUMN, STORED_FORMAT
from bioreward._runs.messages import saved_prompt
from bioreward._runs.run import Run
from bioreward._runs.scored import Scored
from bioreward._runs.table_file import Columns, Types

_ROWS_AT_ONCE = 1024

ROLLOUT_TYPES: Types = {"step": int} | dict.fromkeys(
    [
        *("id", "group", "status", "completion", "answer", "example", "part"),
        *("finish_reason", "environment", "model", "info"),
    ],
    str,
)
EXAMPLE_TYPES: Types = dict.fromkeys(
    ["example", "id", "prompt", "answer", "best_completion", "info"], str
)


def rollout_columns(scored: Scored, environment: str) -> Columns:
    """Those of format 1 come first, in its order."""
    batch, count = scored.batch, len(scored.statuses)
    profiles = scored.rewards if len(scored.rewards) > 1 else {}
    return {
        "row": batch.rows,
        "id": batch.ids,
        "group": batch.groups,
        "reward": scored.reward.tolist(),
        "status": scored.statuses,
        **{f"reward_{profile}": rewards.tolist() for profile, rewards in profiles.items()},
        **{name: values.tolist() for name, values in scored.metrics.items()},
        "completion": batch.replies,
        "answer": batch.golds,
        "example": batch.examples,
        "step": batch.steps,
        "part": ["eval" if is_eval else None for is_eval in batch.is_eval],
        "failed": batch.failed,
        "finish_reason": ["length" if hit_limit else None for hit_limit in batch.hit_limit],
        "follows_reasoning": batch.follows_reasoning,
        "environment": [environment] * count,
        "model": batch.models,
        "info": [info or None for info in batch.infos],
        FORMAT_COLUMN: [STORED_FORMAT] * count,
    }


def example_columns(run: Run) -> Iterator[Columns]:
    """One row for each example, in the order of their best rollouts."""
    examples, rewards, failed = run.tally.examples, run.tally.reward, run.tally.failed
    # An outage says nothing of how hard an example is, unless there is nothing else to go by.
    failures = examples.sums(failed.astype(int))
    is_counted = ~failed | examples.spread(failures == examples.sizes)
    counts = examples.sums(is_counted.astype(int))
    means = examples.sums(rewards * is_counted) / counts
    spreads = np.sqrt(examples.sums((rewards - examples.spread(means)) ** 2 * is_counted) / counts)
    best = examples.first_best(np.where(is_counted, rewards, -np.inf))
    example_of = examples.spread(np.arange(len(best)))
    rollouts = run.again(best.tolist())
    while some := dict(islice(rollouts, _ROWS_AT_ONCE)):
        positions, chosen = list(some), example_of[list(some)]
        yield {
            "example": [each.example for each in some.values()],
            "id": [each.id for each in some.values()],
            "prompt": [saved_prompt(each.prompt) or None for each in some.values()],
            "answer": [each.gold for each in some.values()],
            "count": examples.sizes[chosen].tolist(),
            "failed": failures[chosen].tolist(),
            "mean": means[chosen].tolist(),
            "spread": spreads[chosen].round(12).tolist(),
            "best_reward": rewards[positions].tolist(),
            "best_completion": [each.reply for each in some.values()],
            "info": [each.info or None for each in some.values()],
        }

"""The tables that `score` saves. The one of rollouts can be scored again."""

from collections.abc import Iterator

from bioreward._io.table_file import Columns, Types
from bioreward._runs.analysis.examples import example_figures
from bioreward._runs.read.formats.scored_file import FORMAT_COLUMN, STORED_FORMAT
from bioreward._runs.read.messages import saved_prompt
from bioreward._runs.score.table import ScoredRun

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


def rollout_batches(run: ScoredRun) -> Iterator[Columns]:
    """The columns of format 1 come first, in its order."""
    start, profiles = 0, run.grader.scorers if len(run.grader.scorers) > 1 else {}
    for batch in run.batches():
        scores = run.table.slice(start, len(batch))
        start += len(batch)
        yield {
            "row": [each.row for each in batch],
            "id": [each.id for each in batch],
            "group": [each.group for each in batch],
            "reward": scores["reward"].to_pylist(),
            "status": scores["status"].to_pylist(),
            **{f"reward_{name}": scores[f"profile.{name}"].to_pylist() for name in profiles},
            **{n: scores[f"metric.{n}"].to_pylist() for n in run.grader.scorer.metric_names},
            "completion": [each.reply for each in batch],
            "answer": [each.gold for each in batch],
            "example": [each.example for each in batch],
            "step": [each.step for each in batch],
            "part": ["eval" if each.part == "eval" else None for each in batch],
            "failed": [each.failed for each in batch],
            "finish_reason": ["length" if each.hit_limit else None for each in batch],
            "follows_reasoning": [each.follows_reasoning for each in batch],
            "environment": [run.grader.task.id] * len(batch),
            "model": [each.model for each in batch],
            "info": [each.info or None for each in batch],
            FORMAT_COLUMN: [STORED_FORMAT] * len(batch),
        }


def example_batches(run: ScoredRun) -> Iterator[Columns]:
    (best, figures), own = example_figures(run), slice(0, 0)
    has_both_parts = len(set(run["is_eval"])) > 1
    for batch in best:
        own = slice(own.stop, own.stop + len(batch))
        yield {
            "example": [each.example for each in batch],
            "id": [each.id for each in batch],
            "prompt": [saved_prompt(each.prompt) or None for each in batch],
            "answer": [each.gold for each in batch],
            **{name: values[own].tolist() for name, values in figures.items()},
            "best_completion": [each.reply for each in batch],
            "info": [each.info or None for each in batch],
            **({"part": [each.part or "train" for each in batch]} if has_both_parts else {}),
        }

"""A run as one Arrow table, with a row for each rollout and none of its text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa

from bioreward._io.progress import progress
from bioreward._runs.read.reader import SavedRun
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.score.grader import Grader
from bioreward._runs.score.group_by import GroupBy
from bioreward._task.example import Example
from bioreward._task.figures import Array

NO_STEP = np.iinfo(np.int64).min
_WITH_ANSWER = ("ok", "loose_format", "no_terms")
_ALL = slice(None)


@dataclass(frozen=True)
class ScoredRun:
    """Some or all of a run's rollouts, in order. `_scored` says what the columns are."""

    saved: SavedRun
    grader: Grader
    table: pa.Table

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> Array:
        return np.asarray(self.table[column])

    def where(self, is_kept: Array) -> Self:
        return self if is_kept.all() else replace(self, table=self.table.filter(is_kept))

    def with_column(self, name: str, values: Array) -> Self:
        return replace(self, table=self.table.drop_columns(name).append_column(name, [values]))

    def columns(self, kind: str) -> dict[str, Array]:
        """Those of one kind, which is "profile", "metric" or "addend", by their own names."""
        names = [name for name in self.table.column_names if name.startswith(f"{kind}.")]
        return {name.removeprefix(f"{kind}."): self[name] for name in names}

    @cached_property
    def steps(self) -> list[int]:
        return [step for step in np.unique(self["step"]).tolist() if step != NO_STEP]

    @cached_property
    def by_group(self) -> GroupBy:
        return GroupBy(self["group"])

    @cached_property
    def by_example(self) -> GroupBy:
        return GroupBy(self["example"])

    def example_means(self, column: str) -> Array:
        return self.by_example.means(self[column])

    def rollouts(self, indexes: Array) -> Iterator[Rollout]:
        """The text of some of the table's rows."""
        return map(self.saved.rollouts.__getitem__, self["position"][indexes].tolist())

    def batches(self, indexes: "Array | slice" = _ALL) -> Iterator[list[Rollout]]:
        """The same, in lists that are small enough for memory."""
        return self.saved.rollouts.batches(self["position"][indexes].tolist())

    def examples(self, indexes: "Array | slice" = _ALL) -> Iterator[Example]:
        """Some of those in `by_example`, each as its first rollout saved it."""
        return map(Rollout.as_example, self.rollouts(self.by_example.firsts[indexes]))


def score(saved: SavedRun, grader: Grader) -> ScoredRun:
    tables, count = [], len(saved.rollouts)
    with progress("rollouts scored", count) as advance:
        for batch in saved.rollouts.batches(range(count)):
            grader.check_settings(batch)
            tables.append(pa.table(_scored(batch, grader)))
            advance(len(batch))
    table = pa.concat_tables(tables).append_column("position", [np.arange(count)])
    run = ScoredRun(saved, grader, table)
    # Hashes differ from process to process, and the order in which they first appear does not.
    for name in ("example", "group"):
        run = run.with_column(name, table[name].combine_chunks().dictionary_encode().indices)
    return run


def _scored(batch: list[Rollout], grader: Grader) -> dict[str, Any]:
    replies, golds = [each.as_scored() for each in batch], [each.gold for each in batch]
    scores = grader.scorer.score_batch(replies, golds, workers=-1)
    metrics = {name: np.array(values) for name, values in scores.metrics.items()}
    statuses, failed = np.array(scores.statuses), np.array([each.failed for each in batch])

    cut_off, answers = np.zeros(len(batch)), np.ones(len(batch))
    if faulty := np.flatnonzero(statuses != "ok").tolist():
        faults = grader.diagnostics.faults([replies[index] for index in faulty])
        cut_off[faulty], answers[faulty] = faults["cut_off"], faults["answers"]
    is_cut = (cut_off > 0) | (statuses == "unfinished_reasoning") | [r.hit_limit for r in batch]

    _, *others = grader.scorers.values()
    rewards = [scores.rewards, *(each.score_batch(replies, golds).rewards for each in others)]
    addends = grader.figures.addends(replies, golds, metrics)
    format_metric = grader.task.format_metric or ""
    formats = metrics.get(format_metric, 1.0 * (statuses == "ok"))
    return {
        "row": [each.row for each in batch],
        # With gold in the key, runs that were joined end to end do not share groups by number.
        "example": [hash((r.example or r.row, r.gold, r.part == "eval")) for r in batch],
        "group": [hash((r.group or r.row, r.gold, str(r.step), r.part == "eval")) for r in batch],
        "id": [hash(each.id and (each.id, each.aspect)) for each in batch],
        "step": [NO_STEP if each.step is None else each.step for each in batch],
        "is_eval": [each.part == "eval" for each in batch],
        "has_part": [each.part is not None for each in batch],
        "recorded_reward": [each.recorded_reward for each in batch],
        "reward": scores.rewards,
        "status": scores.statuses,
        "format": formats,
        "format_credit": grader.weights.get(format_metric, 0.0) * formats,
        "failed": failed,
        "truncated": is_cut & ~failed,
        "answered": np.isin(statuses, _WITH_ANSWER),
        "several_answers": answers > 1,
        "reply_length": [len(each.reply) for each in batch],
        **{f"profile.{name}": each for name, each in zip(grader.scorers, rewards, strict=True)},
        **{f"metric.{name}": values for name, values in metrics.items()},
        **{f"addend.{number}": values for number, values in enumerate(addends.T)},
    }

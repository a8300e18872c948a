"""One pass over a file, feeding the summary and every output."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from bioreward._base.figures import Submission
from bioreward._base.log import logger
from bioreward._base.outputs import Outputs
from bioreward._base.table import Table
from bioreward._base.task import AnyTask
from bioreward._runs.choice import ScoringChoice
from bioreward._runs.report import Report
from bioreward._runs.rollouts import Rollout, read_rollouts
from bioreward._runs.scored_file import scored_columns, scored_file
from bioreward._runs.summary import summary_tables
from bioreward._runs.tally import Tally

_BATCH_ROWS = 2048
_BATCH_CHARS = 16 << 20
_SKIPS_LOGGED = 5


@dataclass(frozen=True)
class Destinations:
    scored: Path | None
    report: Path | None
    submission: Path | None


class Scored(NamedTuple):
    summary: dict[str, Any]
    tables: list[Table]


def rescore(
    path: Path,
    task: AnyTask | None,
    choice: ScoringChoice,
    wanted: Destinations,
    *,
    skip_bad: bool,
    on_progress: Callable[[int], object],
) -> Scored:
    """If it raises, no output file is created or changed."""
    reader = _Reader(path, task, skip_bad)
    batches = reader.batches()
    if not (first_batch := next(batches, None)):
        of_task = f" of {task.id}" if task else ""
        raise ValueError(f"{path} has no rollouts{of_task} that can be scored")
    task = first_batch[0].task
    scorings = choice.scorings(task, default_profiles=task.profiles[:1])
    scorers = {name: scoring.scorer() for name, scoring in scorings.items()}
    profile = next(iter(scorers))
    tally, figures, report = Tally(list(scorers)), task.figures(scorers[profile]), Report(scorings)

    with Outputs([path, *scorings[profile].inputs()]) as outputs, ExitStack() as files:
        write = wanted.scored and files.enter_context(scored_file(wanted.scored, outputs))
        report_path = wanted.report and outputs.stage(wanted.report)
        submission = wanted.submission and _FirstOfEach(
            files.enter_context(task.submission(wanted.submission, scorers[profile], outputs))
        )
        for batch in chain([first_batch], batches):
            replies, golds = [each.reply for each in batch], [each.gold for each in batch]
            scores = {name: scorer.score_batch(replies, golds) for name, scorer in scorers.items()}
            tally.add(batch, scores)
            figures.add(replies, golds)
            if write:
                write(scored_columns(batch, scores))
            if report_path:
                report.add(batch, scores[profile].rewards)
            if submission:
                submission.add(batch)
            on_progress(len(batch))

        summary = {"environment": task.id, "skipped": reader.skipped} | tally.summary()
        summary |= figures.summary(has_groups=bool(summary["groups"]))
        tables = list(summary_tables(summary, figures))
        if report_path:
            page = report.render(path, summary, tables, tally.rewards[profile])
            report_path.write_text(page, "utf-8")
        if submission and submission.passed_over:
            logger.warning(
                "the submission has each example's first rollout, and leaves out %d later ones",
                submission.passed_over,
            )
    return Scored(summary, tables)


class _Reader:
    def __init__(self, path: Path, task: AnyTask | None, skip_bad: bool) -> None:
        self._path = path
        self._task = task
        self._skip_bad = skip_bad
        self.skipped = 0

    def batches(self) -> Iterator[list[Rollout]]:
        batch, chars, others = [], 0, 0
        for rollout in read_rollouts(self._path, self._task):
            if rollout is None:
                others += 1
                continue
            if isinstance(rollout, ValueError):
                self._skip(rollout)
                continue
            batch.append(rollout)
            chars += len(rollout.reply)
            if len(batch) == _BATCH_ROWS or chars >= _BATCH_CHARS:
                yield batch
                batch, chars = [], 0
        if others:
            logger.info("%s: left out %d rollouts of other environments", self._path, others)
        if batch:
            yield batch

    def _skip(self, error: ValueError) -> None:
        if not self._skip_bad:
            raise ValueError(f"{error}; --skip-bad passes over such rows")
        self.skipped += 1
        if self.skipped <= _SKIPS_LOGGED:
            logger.warning("skipped %s", error)


class _FirstOfEach:
    """A submission has one answer for each example. The best rollout would have to peek at gold."""

    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._seen: set[str] = set()
        self.passed_over = 0

    def add(self, batch: Sequence[Rollout]) -> None:
        firsts = {}
        for rollout in batch:
            if rollout.id is None:
                raise ValueError(
                    f"a submission needs an `id` in every row; row {rollout.row} has none"
                )
            if rollout.id not in self._seen:
                self._seen.add(rollout.id)
                firsts[rollout.id] = rollout
        self.passed_over += len(batch) - len(firsts)
        replies, golds = [r.reply for r in firsts.values()], [r.gold for r in firsts.values()]
        self._submission.add(list(firsts), replies, golds)

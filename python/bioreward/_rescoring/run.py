"""One pass over a file, feeding the summary and every output."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from bioreward._files import replacing
from bioreward._log import logger
from bioreward._rescoring.report import Report
from bioreward._rescoring.rollouts import Rollout, read_rollouts
from bioreward._rescoring.scored_file import scored_columns, scored_file
from bioreward._rescoring.tally import Tally
from bioreward._scorer_choice import ScorerChoice
from bioreward._task import Submission

_BATCH_ROWS = 2048
_BATCH_CHARS = 16 << 20
_SKIPS_LOGGED = 5


@dataclass(frozen=True)
class Outputs:
    scored: Path | None
    report: Path | None
    submission: Path | None


def rescore(
    path: Path,
    choice: ScorerChoice,
    outputs: Outputs,
    *,
    skip_bad: bool,
    on_progress: Callable[[int], object],
) -> dict[str, Any]:
    """Returns the summary. If it raises, no output file is created or changed."""
    paths = [each.resolve() for each in (path, *vars(outputs).values()) if each is not None]
    if len(set(paths)) < len(paths):
        raise ValueError("the input and each output need a path of their own")
    reader = _Reader(path, skip_bad)
    batches = reader.batches()
    if not (first_batch := next(batches, None)):
        raise ValueError(f"{path} has no rollouts that can be scored")
    task = first_batch[0].task
    scorers = choice.scorers(task, default_profiles=task.profiles[:1])
    profile = next(iter(scorers))
    tally, figures, report = Tally(list(scorers)), task.figures(choice.arguments), Report(scorers)

    with ExitStack() as files:
        write = outputs.scored and files.enter_context(scored_file(outputs.scored))
        report_path = outputs.report and files.enter_context(replacing(outputs.report))
        submission = outputs.submission and _FirstOfEach(
            files.enter_context(task.submission(outputs.submission, choice.require_reasoning_end))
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
        summary |= figures.summary()
        if summary["groups"] and "accuracy_interval" in summary:
            # It counts every rollout as a question of its own, which would be far too narrow.
            summary["accuracy_interval"] = None
        if report_path:
            report_path.write_text(report.render(path, summary, tally.rewards[profile]), "utf-8")
        if submission and submission.passed_over:
            logger.warning(
                "the submission has each example's first rollout, and leaves out %d later ones",
                submission.passed_over,
            )
    return summary


class _Reader:
    def __init__(self, path: Path, skip_bad: bool) -> None:
        self._path = path
        self._skip_bad = skip_bad
        self.skipped = 0

    def batches(self) -> Iterator[list[Rollout]]:
        batch, chars = [], 0
        for rollout in read_rollouts(self._path):
            if isinstance(rollout, ValueError):
                self._skip(rollout)
                continue
            batch.append(rollout)
            chars += len(rollout.reply)
            if len(batch) == _BATCH_ROWS or chars >= _BATCH_CHARS:
                yield batch
                batch, chars = [], 0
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

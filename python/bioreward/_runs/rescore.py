"""Scores a run, and writes what was asked for."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bioreward._base.outputs import Outputs
from bioreward._runs.run import Run
from bioreward._runs.stored import EXAMPLE_TYPES, ROLLOUT_TYPES, example_columns, rollout_columns
from bioreward._runs.submission import FirstOfEach
from bioreward._runs.summary import summary_of
from bioreward._runs.table_file import table_file


@dataclass(frozen=True)
class Destinations:
    scored: Path | None
    by_example: Path | None
    report: Path | None
    submission: Path | None


def rescore(run: Run, wanted: Destinations, on_progress: Callable[[int], object]) -> dict[str, Any]:
    """Returns the summary. If it raises, no output file is created or changed."""
    task, scorer = run.grader.task, run.grader.scorer
    inputs = [*run.reader.inputs, *run.grader.scoring.inputs()]
    with Outputs(inputs) as outputs, ExitStack() as files:
        write_rollouts, write_examples = (
            path and files.enter_context(table_file(path, outputs, types))
            for path, types in [(wanted.scored, ROLLOUT_TYPES), (wanted.by_example, EXAMPLE_TYPES)]
        )
        report_path = wanted.report and outputs.stage(wanted.report)
        submission = wanted.submission and FirstOfEach(
            files.enter_context(task.submission(wanted.submission, scorer, outputs))
        )
        for scored, _ in run.batches():
            if write_rollouts:
                write_rollouts(rollout_columns(scored, task.id))
            if submission:
                submission.add(scored.batch)
            on_progress(len(scored.statuses))

        summary = summary_of(run)
        if submission:
            submission.finish()
        if write_examples:
            for columns in example_columns(run):
                write_examples(columns)
        if report_path:
            from bioreward._runs.report.pages import run_page

            report_path.write_text(run_page(run, summary), "utf-8")
    return summary

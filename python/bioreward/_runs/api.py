"""`score` and `compare`, from Python."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pyarrow as pa

from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._io.table_file import as_arrow, check_table_name, write_table
from bioreward._runs.analysis.comparison import Comparison, ComparisonSummary, compare
from bioreward._runs.analysis.steps import has_several_steps
from bioreward._runs.analysis.summary import RunSummary, summary_of
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.report.comparison_tables import reward_row
from bioreward._runs.report.pages import comparison_page, run_page
from bioreward._runs.score.table import ScoredRun, score
from bioreward._runs.settings import Settings
from bioreward._runs.write import scored_files
from bioreward._runs.write.submission import submission_entries
from bioreward._task.explanation import Explanation
from bioreward._task.options import StrPath


class RunResult:
    """What `score_run` returns."""

    def __init__(self, run: ScoredRun) -> None:
        self._run = run
        self._inputs = [*run.saved.inputs, *run.grader.scoring.inputs()]

    @cached_property
    def summary(self) -> RunSummary:
        """The mapping that `bioreward score --json` prints."""
        return summary_of(self._run)

    def to_pandas(self) -> Any:
        """A `DataFrame` with a row for each rollout, and the columns that `-o` writes."""
        batches = scored_files.rollout_batches(self._run)
        tables = (as_arrow(batch, scored_files.ROLLOUT_TYPES) for batch in batches)
        return pa.concat_tables(tables).to_pandas()

    def report(self, path: StrPath) -> None:
        """Writes the run as one self-contained HTML page."""
        with Outputs(self._inputs) as outputs:
            outputs.stage(Path(path)).write_text(run_page(self._run, self.summary), "utf-8")

    def __repr__(self) -> str:
        return f"<{self._run.saved.name}: {self.summary['verdict']}>"


class ComparisonResult:
    """What `compare_runs` returns."""

    def __init__(self, comparison: Comparison, inputs: list[Path]) -> None:
        self._comparison, self._inputs = comparison, inputs
        self.summary: ComparisonSummary = comparison.summary
        """The mapping that `bioreward compare --json` prints."""

    def to_pandas(self) -> Any:
        """A `DataFrame` with the difference in the reward, each metric and each figure."""
        summary = self.summary
        rows = {"reward": reward_row(summary), **summary["metrics"], **summary["figures"]}
        names = ("a", "b", "difference", "difference_interval")
        return pa.Table.from_pylist(
            [{"name": n} | {c: row[c] for c in names} for n, row in rows.items()]
        ).to_pandas()

    def report(self, path: StrPath) -> None:
        """Writes the comparison as one self-contained HTML page."""
        with Outputs(self._inputs) as outputs:
            outputs.stage(Path(path)).write_text(comparison_page(self._comparison), "utf-8")

    def __repr__(self) -> str:
        return f"<{self.summary['verdict']}>"


def score_run(
    *paths: StrPath,
    output: StrPath | None = None,
    by_example: StrPath | None = None,
    report: StrPath | None = None,
    submission: StrPath | None = None,
    **settings: Any,
) -> RunResult:
    """Scores saved rollouts, and says what went wrong in the run, as `bioreward score` does.

    Args:
        paths: the files or folders of one run.
        output: writes a row for each rollout, as .jsonl, .csv, .tsv or .parquet.
        by_example: writes each example's mean, spread and best reply, in the same formats.
        report: writes an HTML page.
        submission: writes the benchmark's official format.
        **settings: the command's other flags, such as `profile="ted_f1_presence_v1"`,
            `free_text=True` or `column={"completion": "choices.0.text"}`.

    Raises:
        ValueError: for a row or a setting that cannot be used. No file is then written.
    """
    chosen = Settings.of(**settings)
    reader = chosen.reader(paths)
    named = [Path(each) for each in settings.values() if isinstance(each, str | PathLike)]
    _check_early([*reader.inputs, *named], [output, by_example], report)
    saved = reader.read(skip_bad=chosen.skip_bad)
    result = RunResult(run := score(saved, chosen.grader(saved.task)))
    with Outputs(result._inputs) as outputs:
        if output:
            batches = scored_files.rollout_batches(run)
            write_table(Path(output), outputs, batches, scored_files.ROLLOUT_TYPES)
        if by_example:
            batches = scored_files.example_batches(run)
            write_table(Path(by_example), outputs, batches, scored_files.EXAMPLE_TYPES)
        if report:
            outputs.stage(Path(report)).write_text(run_page(run, result.summary), "utf-8")
        if submission:
            files, entries = saved.task.files, submission_entries(run)
            files.write_submission(Path(submission), outputs, run.grader.scorer, entries)
    return result


def compare_runs(
    a: StrPath | RunResult,
    b: StrPath | RunResult,
    *,
    report: StrPath | None = None,
    **settings: Any,
) -> ComparisonResult:
    """Says whether run B is better than run A, as `bioreward compare` does.

    Args:
        a: a run's file or folder, or what `score_run` returned.
        b: the same for the other run.
        report: writes an HTML page.
        **settings: the command's other flags, as for `score_run`.
    """
    chosen = Settings.of(**settings)
    saved = [
        run._run.saved
        if isinstance(run, RunResult)
        else chosen.reader([run]).read(skip_bad=chosen.skip_bad)
        for run in (a, b)
    ]
    first, second = saved
    if first.task is not second.task:
        raise ValueError(
            f"{first.name} is a run of {first.task.id}, and {second.name} of {second.task.id}"
        )
    if not (chosen.choice.profiles or chosen.choice.options or chosen.free_text):
        graders = [run._run.grader for run in (a, b) if isinstance(run, RunResult)]
        if len({repr((each.scoring, each.free_text)) for each in graders}) > 1:
            raise ValueError("the runs were scored with different rewards: pass the one to use")
        chosen = (
            replace(chosen, choice=graders[0].choice, free_text=graders[0].free_text)
            if graders
            else chosen
        )
    grader = chosen.grader(first.task)
    grader.refuse_several_profiles("compare")
    runs = [score(each, grader) for each in saved]
    for run in filter(has_several_steps, runs):
        logger.info("%s: each example is averaged over all of its steps", run.saved.name)
    inputs = [*saved[0].inputs, *saved[1].inputs, *grader.scoring.inputs()]
    result = ComparisonResult(compare(*runs), inputs)
    if report:
        result.report(report)
    return result


def explain_row(
    paths: Sequence[StrPath], row: int | None, **settings: Any
) -> tuple[Rollout, Explanation]:
    chosen = Settings.of(**settings)
    task, rollout = chosen.reader(paths).find(row)
    grader = chosen.grader(task)
    grader.refuse_several_profiles("explain")
    grader.check_settings([rollout])
    return rollout, grader.scorer.explain(rollout.as_scored(), rollout.gold)


def _check_early(
    inputs: list[Path], tables: Iterable[StrPath | None], page: StrPath | None
) -> None:
    """So that a long run is not read for nothing."""
    for path in map(Path, filter(None, tables)):
        check_table_name(path)
    for path in map(Path, filter(None, [*tables, page])):
        Outputs(inputs).check(path)

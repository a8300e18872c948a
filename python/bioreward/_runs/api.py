"""`score` and `compare`, from Python."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import pyarrow as pa

from bioreward._io.outputs import Outputs
from bioreward._io.table_file import Columns, as_arrow, check_table_name, write_table
from bioreward._runs.analysis.comparison import compare
from bioreward._runs.analysis.judging import Selection, select
from bioreward._runs.analysis.paper_table import paper_table
from bioreward._runs.analysis.summary import RunSummary, summary_of
from bioreward._runs.read.rollout import Rollout
from bioreward._runs.report.pages import comparison_page, run_page
from bioreward._runs.score.table import score
from bioreward._runs.settings import Settings
from bioreward._runs.write import scored_files
from bioreward._runs.write.submission import submitted
from bioreward._task.explanation import Explanation
from bioreward._task.options import StrPath, UsageError
from bioreward._task.policies import training_examples

_TABLE_TYPES = {"name": str, "kind": str}


class _Result:
    def __init__(self, selections: list[Selection], settings: Settings) -> None:
        self._selections, self._settings = selections, settings
        self._grader = grader = selections[0].whole.grader
        self._inputs = [path for each in selections for path in each.whole.saved.inputs]
        self._inputs += grader.scoring.inputs()
        self._training = None
        if data := settings.baseline_data:
            self._inputs.append(Path(data))
            self._training = training_examples(grader.task, data, grader.scoring)

    def report(self, path: StrPath) -> None:
        """Writes one self-contained HTML page."""
        with Outputs(self._inputs) as outputs:
            outputs.stage(Path(path)).write_text(self._page(), "utf-8")

    def _page(self) -> str:
        raise NotImplementedError


class RunResult(_Result):
    """What `score_run` returns."""

    @cached_property
    def summary(self) -> RunSummary:
        """The mapping that `bioreward score --json` prints."""
        return summary_of(self._selections[0], self._training)

    def to_pandas(self) -> Any:
        """A `DataFrame` with a row for each rollout, and the columns that `-o` writes."""
        batches = scored_files.rollout_batches(self._selections[0].whole)
        tables = (as_arrow(batch, scored_files.ROLLOUT_TYPES) for batch in batches)
        return pa.concat_tables(tables).to_pandas()

    def _page(self) -> str:
        return run_page(self._selections[0].judged, self.summary)

    def __repr__(self) -> str:
        return f"<{self.summary['verdict']}>"


class ComparisonResult(_Result):
    """What `compare_runs` returns."""

    def __init__(self, selections: list[Selection], settings: Settings) -> None:
        super().__init__(selections, settings)
        first, *others = selections
        self._comparisons = [
            compare(first, other, self._training, label)
            for other, label in zip(others, ascii_uppercase[1:], strict=False)
        ]
        summaries = [each.summary for each in self._comparisons]
        self.summary: Mapping[str, Any] = summaries[0]
        """The mapping that `bioreward compare --json` prints."""
        if summaries[1:]:
            shared = {name: self.summary[name] for name in ("environment", "part", "settings")}
            verdict = "\n".join(each["verdict"] for each in summaries)
            self.summary = {"verdict": verdict, **shared, "comparisons": summaries}

    def to_pandas(self) -> Any:
        """A `DataFrame` with a row for each run and each baseline, as `-o` writes it."""
        return as_arrow(self._table, _TABLE_TYPES).to_pandas()

    @cached_property
    def _table(self) -> Columns:
        rows = paper_table([each.judged for each in self._selections], self._training)
        return {name: [row[name] for row in rows] for name in rows[0]}

    def _page(self) -> str:
        return comparison_page(self._comparisons, self._grader)

    def __repr__(self) -> str:
        return f"<{self.summary['verdict']}>"


def score_run(
    *paths: StrPath,
    output: StrPath | None = None,
    by_example: StrPath | None = None,
    report: StrPath | None = None,
    submission: StrPath | None = None,
    votes: bool = False,
    **settings: Any,
) -> RunResult:
    """Scores saved rollouts, and says what went wrong in the run, as `bioreward score` does.

    Args:
        paths: the files or folders of one run.
        output: writes a row for each rollout, as .jsonl, .csv, .tsv or .parquet.
        by_example: writes each example's mean, spread and best reply, in the same formats.
        report: writes an HTML page.
        submission: writes the benchmark's official format.
        votes: makes that of vote shares, in place of each example's first rollout.
        **settings: the command's other flags, such as `profile="ted_f1_presence_v1"`,
            `free_text=True` or `column={"completion": "choices.0.text"}`.

    Raises:
        ValueError: for a row or a setting that cannot be used. No file is then written.
    """
    if votes and not submission:
        raise UsageError("--votes goes with --submission")
    chosen = Settings(**settings)
    reader = chosen.reader(paths)
    named = [Path(value) for value in settings.values() if isinstance(value, str | PathLike)]
    _check_early([*reader.inputs, *filter(Path.is_file, named)], [output, by_example], report)
    saved = reader.read(skip_bad=chosen.skip_bad)
    run = score(saved, chosen.grader(saved.task, saved.recorded.settings))
    [selection] = select([run], [(chosen.part, chosen.steps)])
    result = RunResult([selection], chosen)
    with Outputs(result._inputs) as outputs:
        if output:
            batches = scored_files.rollout_batches(run)
            write_table(Path(output), outputs, batches, scored_files.ROLLOUT_TYPES)
        if by_example:
            batches = scored_files.example_batches(run)
            write_table(Path(by_example), outputs, batches, scored_files.EXAMPLE_TYPES)
        if report:
            outputs.stage(Path(report)).write_text(result._page(), "utf-8")
        if submission:
            examples = submitted(
                selection.judged if chosen.steps else selection.in_part, votes=votes
            )
            saved.task.files.write_submission(
                Path(submission), outputs, run.grader.scorer, examples
            )
    return result


def compare_runs(
    *runs: StrPath | RunResult,
    output: StrPath | None = None,
    report: StrPath | None = None,
    **settings: Any,
) -> ComparisonResult:
    """Says whether each later run is better than the first, as `bioreward compare` does.

    Args:
        runs: each a file or folder, or what `score_run` returned, which brings its settings,
            its `part` and `step` among them.
        output: writes a row for each run and each baseline, as .jsonl, .csv, .tsv or .parquet.
        report: writes an HTML page.
        **settings: the command's other flags, as for `score_run`.
    """
    if not 2 <= len(runs) <= len(ascii_uppercase):
        raise UsageError(f"compare takes 2 to {len(ascii_uppercase)} runs, not {len(runs)}")
    chosen, saved, recorded = Settings(**settings), [], []
    _check_early([], [output], report)
    for run in runs:
        if isinstance(run, RunResult):
            saved.append(run._selections[0].whole.saved)
            recorded.append(dict(run._grader.scoring))
            if (gold := settings.get("gold")) and Path(gold).expanduser() not in saved[-1].inputs:
                raise UsageError(f"{saved[-1].name} is already read: give its gold to score_run")
        else:
            saved.append(chosen.reader([run]).read(skip_bad=chosen.skip_bad))
            recorded += saved[-1].recorded.settings
    first = saved[0]
    for other in (each for each in saved if each.task is not first.task):
        raise ValueError(
            f"{first.name} is a run of {first.task.id}, and {other.name} of {other.task.id}"
        )
    # A keyword wins over what a result brings.
    own = [run._settings if isinstance(run, RunResult) else chosen for run in runs]
    chosen.free_text = settings.get("free_text", any(each.free_text for each in own))
    chosen.baseline_data = next(filter(None, (s.baseline_data for s in [chosen, *own])), None)
    choices = [(chosen.part or each.part, chosen.steps or each.steps) for each in own]
    grader = chosen.grader(first.task, recorded)
    grader.refuse_several_profiles("compare")
    selections = select([score(each, grader) for each in saved], choices)
    result = ComparisonResult(selections, chosen)
    with Outputs(result._inputs) as outputs:
        if output:
            write_table(Path(output), outputs, [result._table], _TABLE_TYPES, is_exact=False)
        if report:
            outputs.stage(Path(report)).write_text(result._page(), "utf-8")
    return result


def explain_row(
    paths: Sequence[StrPath], row: int | None, **settings: Any
) -> tuple[Rollout, Explanation]:
    chosen = Settings(**settings)
    task, rollout = (reader := chosen.reader(paths)).find(row)
    grader = chosen.grader(task, reader.recorded.settings)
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

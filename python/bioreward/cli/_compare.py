"""`bioreward compare`."""

from pathlib import Path

import click

from bioreward._base.log import logger
from bioreward._base.outputs import Outputs
from bioreward._runs.choice import ScoringChoice
from bioreward._runs.reader import Reader, Reading
from bioreward.cli._console import print_findings, print_json, print_table, print_text, progress
from bioreward.cli._flags import json_option
from bioreward.cli._reading import RUN_PATH, report_option, skip_bad_option, with_reading


@click.command()
@click.argument("a", type=RUN_PATH)
@click.argument("b", type=RUN_PATH)
@report_option
@skip_bad_option
@json_option
@with_reading
def compare(
    a: Path,
    b: Path,
    report: Path | None,
    as_json: bool,
    reading: Reading,
    free_text: bool,
    choice: ScoringChoice,
) -> None:
    """Say whether run B is better than run A, on their shared examples.

    A and B are each a file or a run's folder, as `score` takes them.
    """
    from bioreward._runs import comparison_tables as tables
    from bioreward._runs.comparison import Comparison
    from bioreward._runs.pairing import Examples, paired
    from bioreward._runs.run import Run
    from bioreward._runs.scored import Grader

    readers = [Reader([path], reading) for path in (a, b)]
    task, other_task = (reader.task() for reader in readers)
    if task is not other_task:
        raise ValueError(f"{a} is a run of {task.id}, and {b} of {other_task.id}")
    grader = Grader(task, choice, free_text=free_text)
    if len(grader.scorers) > 1:
        raise click.UsageError("compare takes one --profile, or --reward-weights")
    inputs = [*readers[0].inputs, *readers[1].inputs, *grader.scoring.inputs()]
    with Outputs(inputs) as outputs:
        report_path = report and outputs.stage(report)
        with progress("rollouts scored") as advance:
            first, second = (Examples(Run(reader, grader), advance) for reader in readers)
        for run in (first.run, second.run):
            if len(run.tally.steps) > 1:
                logger.info("%s: each example is averaged over all of its steps", run.reader.name)
        comparison = Comparison(first.run, second.run, paired(first, second))
        summary = comparison.summary()
        if report_path:
            from bioreward._runs.report.pages import comparison_page

            report_path.write_text(comparison_page(comparison, summary), "utf-8")
    if as_json:
        print_json(summary)
        return
    print_text(summary["verdict"])
    click.echo()
    for side in "ab":
        print_text(f"{side.upper()}: {tables.side_line(summary[side])}")
    print_text(tables.pairing_line(summary))
    for side in "ab":
        print_findings(f"Findings in {side.upper()}", summary[side]["findings"])
    for table in (*tables.difference_tables(summary), *tables.moved_tables(summary)):
        print_table(table)

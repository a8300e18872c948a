"""`bioreward score`."""

from pathlib import Path

import click

from bioreward._runs.choice import ScoringChoice
from bioreward._runs.reader import Reader, Reading
from bioreward.cli._console import print_findings, print_json, print_table, print_text, progress
from bioreward.cli._flags import OUTPUT_FILE, UserPath, json_option
from bioreward.cli._reading import RUN_PATH, report_option, skip_bad_option, with_reading


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=RUN_PATH)
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="Write scored rows: .jsonl, .csv, .tsv or .parquet."
)
@click.option(
    "--by-example", type=OUTPUT_FILE, help="Write each example's mean, spread and best reply."
)
@report_option
@click.option(
    "--submission",
    type=UserPath(),
    help="Write the official format: a file or a folder, as the benchmark has it.",
)
@skip_bad_option
@json_option
@with_reading
def score(
    paths: tuple[Path, ...],
    output: Path | None,
    by_example: Path | None,
    report: Path | None,
    submission: Path | None,
    as_json: bool,
    reading: Reading,
    free_text: bool,
    choice: ScoringChoice,
) -> None:
    """Score saved rollouts, and say what went wrong in the run.

    A PATH is a run's folder or file from verifiers, prime-rl, TRL or verl, or any table with
    `completion` and `answer` columns.
    """
    from bioreward._runs import tables
    from bioreward._runs.rescore import Destinations, rescore
    from bioreward._runs.run import Run
    from bioreward._runs.scored import Grader

    reader = Reader(paths, reading)
    run = Run(reader, Grader(reader.task(), choice, free_text=free_text))
    with progress("rollouts scored") as advance:
        summary = rescore(run, Destinations(output, by_example, report, submission), advance)
    if as_json:
        print_json(summary)
        return
    print_text(summary["verdict"])
    print_text(tables.headline(summary))
    print_table(tables.baseline_table(summary))
    print_findings("Findings", summary["findings"])
    for table in (*tables.step_tables(summary), *tables.detail_tables(summary, run.grader.figures)):
        print_table(table)

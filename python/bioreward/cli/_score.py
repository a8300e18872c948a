"""`bioreward score`."""

from pathlib import Path

import click

from bioreward._base.task import AnyTask
from bioreward._runs.choice import ScoringChoice
from bioreward.cli._console import print_json, print_table, progress
from bioreward.cli._flags import INPUT_FILE, OUTPUT_FILE, UserPath, environment_option, json_option


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="Write scored rows: .jsonl, .csv, .tsv or .parquet."
)
@click.option("--report", type=OUTPUT_FILE, help="Write a self-contained HTML page.")
@click.option(
    "--submission",
    type=UserPath(),
    help="Write the official format: a file or a folder, as the benchmark has it.",
)
@click.option("--skip-bad", is_flag=True, help="Count broken rows and go on.")
@environment_option
@json_option
def score(
    file: Path,
    output: Path | None,
    report: Path | None,
    submission: Path | None,
    skip_bad: bool,
    task: AnyTask | None,
    as_json: bool,
    choice: ScoringChoice,
) -> None:
    """Score saved rollouts.

    FILE is verifiers' traces.jsonl or results.jsonl, or any table with `completion` and `answer`
    columns.
    """
    from bioreward._runs.run import Destinations, rescore
    from bioreward._runs.summary import headline

    wanted = Destinations(output, report, submission)
    with progress("rollouts scored") as advance:
        summary, tables = rescore(
            file, task, choice, wanted, skip_bad=skip_bad, on_progress=advance
        )
    if as_json:
        print_json(summary)
        return
    click.echo(headline(summary))
    for table in tables:
        print_table(table)

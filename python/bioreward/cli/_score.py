"""`bioreward score`."""

from pathlib import Path

import click

from bioreward._scorer_choice import ScorerChoice
from bioreward.cli._console import print_json, print_table, progress
from bioreward.cli._options import INPUT_FILE, OUTPUT_FILE, json_option, scorer_options


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="Write scored rows: .jsonl, .csv, .tsv or .parquet."
)
@click.option("--report", type=OUTPUT_FILE, help="Write a self-contained HTML page.")
@click.option(
    "--submission",
    type=click.Path(path_type=Path),
    help="Write the official format: a JSON file for PubMedQA, a folder for CAFA.",
)
@click.option("--skip-bad", is_flag=True, help="Count broken rows and go on.")
@json_option
@scorer_options
def score(
    file: Path,
    output: Path | None,
    report: Path | None,
    submission: Path | None,
    skip_bad: bool,
    as_json: bool,
    choice: ScorerChoice,
) -> None:
    """Score saved rollouts.

    FILE is verifiers' traces.jsonl or results.jsonl, or any table with `completion` and `answer`
    columns.
    """
    from bioreward._rescoring.run import Outputs, rescore
    from bioreward._rescoring.tables import headline, summary_tables

    outputs = Outputs(output, report, submission)
    with progress("rollouts scored") as advance:
        summary = rescore(file, choice, outputs, skip_bad=skip_bad, on_progress=advance)
    if as_json:
        print_json(summary)
        return
    click.echo(headline(summary))
    for table in summary_tables(summary):
        print_table(table)

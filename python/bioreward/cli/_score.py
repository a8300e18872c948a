"""`bioreward score`."""

from pathlib import Path
from typing import Any

import click

import bioreward
from bioreward.cli._console import print_findings, print_json, print_table, print_text
from bioreward.cli._flags import (
    INPUT_PATH,
    OUTPUT_FILE,
    UserPath,
    json_option,
    judging_options,
    reading_options,
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=INPUT_PATH)
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="Write scored rows: .jsonl, .csv, .tsv or .parquet."
)
@click.option(
    "--by-example", type=OUTPUT_FILE, help="Write each example's mean, spread and best reply."
)
@click.option(
    "--submission",
    type=UserPath(),
    help="Write the official format: a file or a folder, as the benchmark has it.",
)
@click.option(
    "--votes/--no-votes", help="Submit vote shares, and not each example's first rollout."
)
@judging_options
@json_option
@reading_options
def score(paths: tuple[Path, ...], as_json: bool, scoring: dict[str, Any], **flags: Any) -> None:
    """Score saved rollouts, and say what went wrong in the run.

    A PATH is a run's folder or file from verifiers, prime-rl, TRL or verl, or any table with
    `completion` and `answer` columns.
    """
    from bioreward._runs.report import run_tables as tables

    result = bioreward.score_run(*paths, **flags, **scoring)
    summary, figures = result.summary, result._grader.figures
    if as_json:
        print_json(summary)
        return
    print_text(summary["verdict"])
    print_text(tables.headline(summary))
    print_text(tables.settings_line(summary["settings"]))
    print_table(tables.baseline_table(summary))
    print_findings("Findings", summary["findings"])
    for table in (*tables.step_tables(summary), *tables.detail_tables(summary, figures)):
        print_table(table)

"""`bioreward compare`."""

from pathlib import Path
from typing import Any

import click

import bioreward
from bioreward.cli._console import print_findings, print_json, print_table, print_text
from bioreward.cli._flags import (
    INPUT_PATH,
    OUTPUT_FILE,
    json_option,
    judging_options,
    reading_options,
)


@click.command()
@click.argument("runs", metavar="A B [C...]", nargs=-1, required=True, type=INPUT_PATH)
@click.option(
    "-o", "--output", type=OUTPUT_FILE, help="Write a table with each run's and baseline's figures."
)
@judging_options
@json_option
@reading_options
def compare(runs: tuple[Path, ...], as_json: bool, scoring: dict[str, Any], **flags: Any) -> None:
    """Say whether run B, and any further run, is better than run A, on their shared examples.

    Each is a file or a run's folder, as `score` takes them.
    """
    from bioreward._runs.report import comparison_tables as tables
    from bioreward._runs.report.run_tables import settings_line

    result = bioreward.compare_runs(*runs, **flags, **scoring)
    if as_json:
        print_json(result.summary)
        return
    comparisons = result._comparisons
    for each in comparisons:
        print_text(each.summary["verdict"])
        click.echo()
    sides = {name: side for each in comparisons for name, side in tables.sides_of(each).items()}
    for name, side in sides.items():
        print_text(f"{name}: {tables.side_line(side)}")
    print_text(settings_line(result.summary["settings"]))
    if comparisons[1:]:
        print_table(tables.ranking_table(comparisons))
    for name, side in sides.items():
        print_findings(f"Findings in {name}", side["findings"])
    for each in comparisons:
        click.echo()
        print_text(tables.pairing_line(each))
        for table in (*tables.difference_tables(each), *tables.moved_tables(each)):
            print_table(table)

"""`bioreward compare`."""

from pathlib import Path
from typing import Any

import click

import bioreward
from bioreward.cli._console import print_findings, print_json, print_table, print_text
from bioreward.cli._flags import (
    INPUT_PATH,
    json_option,
    reading_options,
    report_option,
    skip_bad_option,
)


@click.command()
@click.argument("a", type=INPUT_PATH)
@click.argument("b", type=INPUT_PATH)
@report_option
@skip_bad_option
@json_option
@reading_options
def compare(a: Path, b: Path, as_json: bool, scoring: dict[str, Any], **flags: Any) -> None:
    """Say whether run B is better than run A, on their shared examples.

    A and B are each a file or a run's folder, as `score` takes them.
    """
    from bioreward._runs.report import comparison_tables as tables

    summary = bioreward.compare_runs(a, b, **flags, **scoring).summary
    if as_json:
        print_json(summary)
        return
    print_text(summary["verdict"])
    click.echo()
    for name, side in tables.sides_of(summary).items():
        print_text(f"{name}: {tables.side_line(side)}")
    print_text(tables.pairing_line(summary))
    for name, side in tables.sides_of(summary).items():
        print_findings(f"Findings in {name}", side["findings"])
    for table in (*tables.difference_tables(summary), *tables.moved_tables(summary)):
        print_table(table)

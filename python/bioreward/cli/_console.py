"""Results on stdout. No text is ever read as markup."""

import json
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

import click

from bioreward._io.escaping import printable
from bioreward._task.diagnostics import Finding
from bioreward._task.text_table import TextTable

_TEXT_WIDTH = 100


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def print_text(text: str, indent: str = "") -> None:
    """A paragraph. Only a terminal gets it wrapped: a pipe may be searched for a sentence."""
    text = printable(text)
    if sys.stdout.isatty():
        width = min(_TEXT_WIDTH, shutil.get_terminal_size().columns) - len(indent)
        text = textwrap.fill(text, max(width, 20), break_on_hyphens=False)
    click.echo(textwrap.indent(text, indent))


def print_findings(title: str, findings: Sequence[Finding]) -> None:
    click.secho(f"\n{title}{'' if findings else ': none'}", bold=True)
    for finding in findings:
        click.secho(f" {finding['code']}", fg="yellow")
        print_text(finding["message"], indent="   ")


def print_table(table: TextTable) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as RichTable

    corner, *header = table.header
    columns = [Column(name, justify="right", overflow="fold") for name in header]
    drawn = RichTable(
        Column(corner, overflow="fold"), *columns, box=box.SIMPLE_HEAD, show_edge=False
    )
    for row in table.rows:
        drawn.add_row(*map(printable, row))
    # A pipe has no width, and the default of 80 would fold the cells.
    width = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    console.print(f"\n{table.title}", style="bold")
    console.print(drawn)

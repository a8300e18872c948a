"""The flags that say how saved rollouts are read, which `score`, `explain` and `compare` share."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click

from bioreward._base.task import AnyTask
from bioreward._runs.layouts import COLUMNS
from bioreward._runs.reader import Reading
from bioreward.cli._flags import INPUT_FILE, OUTPUT_FILE, UserPath, environment_option

RUN_PATH = UserPath(exists=True)

report_option = click.option("--report", type=OUTPUT_FILE, help="Write a self-contained HTML page.")
skip_bad_option = click.option("--skip-bad", is_flag=True, help="Count broken rows and go on.")


def _columns(_: click.Context, __: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    columns: dict[str, str] = {}
    for name, _equals, path in (each.partition("=") for each in given):
        if name not in COLUMNS or not path:
            raise click.BadParameter(f"expected NAME=PATH, with NAME one of {', '.join(COLUMNS)}")
        if columns.setdefault(name, path) != path:
            raise click.BadParameter(f"{name} is given twice")
    return columns


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Rows hold no cycles, and looking for some in every batch took a third of the time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Hands the callback `reading` and `free_text`."""

    @environment_option
    @click.option(
        "--column",
        "columns",
        metavar="NAME=PATH",
        multiple=True,
        callback=_columns,
        help="Where a column is in your rows, as in completion=choices.0.text; may repeat.",
    )
    @click.option("--gold", type=INPUT_FILE, help="A table of gold, joined to the rollouts by ID.")
    @click.option(
        "--free-text",
        is_flag=True,
        help="Grade what a reply names anywhere, with no format credit. For evaluation only.",
    )
    @wraps(command)
    def run(
        task: AnyTask | None,
        columns: dict[str, str],
        gold: Path | None,
        skip_bad: bool = False,
        **others: Any,
    ) -> None:
        with _rare_collections():
            command(reading=Reading(task, columns, gold, skip_bad), **others)

    return run

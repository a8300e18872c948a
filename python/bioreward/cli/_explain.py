"""`bioreward explain`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from bioreward.cli._console import print_json
from bioreward.cli._flags import INPUT_PATH, json_option, reading_options


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=INPUT_PATH)
@click.option("--row", type=int, help="Which row, counting from 1.  [default: the first]")
@json_option
@reading_options
def explain(
    paths: tuple[Path, ...], row: int | None, as_json: bool, scoring: dict[str, Any], **flags: Any
) -> None:
    """Show why one saved rollout earned its reward. It reads what `score` reads."""
    from bioreward._runs.api import explain_row

    rollout, explanation = explain_row(paths, row, **flags, **scoring)
    if as_json:
        own = {name: getattr(rollout, name) for name in ("row", "id", "step", "gold", "failed")}
        print_json(own | {"notes": rollout.notes()} | asdict(explanation))
        return
    for note in rollout.notes():
        click.echo(note)
    step = "" if rollout.step is None else f", step {rollout.step}"
    gold = "" if explanation.aspects else f", gold {rollout.gold}"
    click.echo(f"row {rollout.row}{step}{gold}: {explanation}")

"""`bioreward explain`."""

from dataclasses import asdict
from pathlib import Path

import click

from bioreward._runs.choice import ScoringChoice
from bioreward._runs.reader import Reader, Reading
from bioreward.cli._console import print_json
from bioreward.cli._flags import json_option
from bioreward.cli._reading import RUN_PATH, with_reading


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=RUN_PATH)
@click.option("--row", type=int, help="Which row, counting from 1.  [default: the first]")
@json_option
@with_reading
def explain(
    paths: tuple[Path, ...],
    row: int | None,
    as_json: bool,
    reading: Reading,
    free_text: bool,
    choice: ScoringChoice,
) -> None:
    """Show why one saved rollout earned its reward. It reads what `score` reads."""
    from bioreward._runs.scored import Grader

    reader = Reader(paths, reading)
    task, rollout = reader.find(row)
    grader = Grader(task, choice, free_text=free_text)
    if len(grader.scorers) > 1:
        raise click.UsageError("explain takes one --profile, or --reward-weights")
    grader.check_settings([rollout.row], [rollout.info])
    explanation = grader.scorer.explain(rollout.as_scored(), rollout.gold)
    if as_json:
        own = {name: getattr(rollout, name) for name in ("row", "id", "step", "gold", "failed")}
        print_json(own | {"notes": rollout.notes()} | asdict(explanation))
        return
    for note in rollout.notes():
        click.echo(note)
    step = "" if rollout.step is None else f", step {rollout.step}"
    gold = "" if explanation.aspects else f", gold {rollout.gold}"
    click.echo(f"row {rollout.row}{step}{gold}: {explanation}")

"""`bioreward explain`."""

from dataclasses import asdict
from pathlib import Path

import click

from bioreward._base.task import AnyTask
from bioreward._runs.choice import ScoringChoice
from bioreward._runs.rollouts import Rollout, read_rollouts
from bioreward.cli._console import print_json
from bioreward.cli._flags import INPUT_FILE, environment_option, json_option


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option(
    "--row", type=int, help="Which row of the file, counting from 1.  [default: the first]"
)
@environment_option
@json_option
def explain(
    file: Path, row: int | None, task: AnyTask | None, as_json: bool, choice: ScoringChoice
) -> None:
    """Show why one saved rollout earned its reward."""
    rollout = _find(file, row, task)
    scorings = choice.scorings(rollout.task, default_profiles=rollout.task.profiles[:1])
    if len(scorings) > 1:
        raise click.UsageError("explain takes one --profile, or --reward-weights")
    [scoring] = scorings.values()
    explanation = scoring.scorer().explain(rollout.reply, rollout.gold)
    if as_json:
        print_json(
            {"row": rollout.row, "id": rollout.id, "gold": rollout.gold} | asdict(explanation)
        )
        return
    gold = "" if explanation.aspects else f", gold {rollout.gold}"
    click.echo(f"row {rollout.row}{gold}: {explanation}")


def _find(file: Path, row: int | None, task: AnyTask | None) -> Rollout:
    count = 0
    for count, rollout in enumerate(read_rollouts(file, task), 1):
        if count == row or (row is None and rollout is not None):
            if isinstance(rollout, ValueError):
                raise rollout
            if rollout is None:
                raise ValueError(f"row {row} of {file} belongs to another environment")
            return rollout
    if row is None:
        raise ValueError(f"{file} has no rollouts" + (f" of {task.id}" if task else ""))
    raise ValueError(f"there is no row {row}: {file} has {count} rollouts, counted from 1")

"""`bioreward explain`."""

from dataclasses import asdict
from pathlib import Path

import click

from bioreward._rescoring.rollouts import Rollout, read_rollouts
from bioreward._scorer_choice import ScorerChoice
from bioreward.cli._console import print_json
from bioreward.cli._options import INPUT_FILE, json_option, scorer_options


@click.command()
@click.argument("file", type=INPUT_FILE)
@click.option(
    "--row", type=int, default=1, show_default=True, help="Which rollout, counting from 1."
)
@json_option
@scorer_options
def explain(file: Path, row: int, as_json: bool, choice: ScorerChoice) -> None:
    """Show why one saved rollout earned its reward."""
    rollout = _find(file, row)
    scorers = choice.scorers(rollout.task, default_profiles=rollout.task.profiles[:1])
    if len(scorers) > 1:
        raise click.UsageError("explain takes one --profile, or --reward-weights")
    [scorer] = scorers.values()
    explanation = scorer.explain(rollout.reply, rollout.gold)
    if as_json:
        print_json({"row": row, "id": rollout.id, "gold": rollout.gold} | asdict(explanation))
        return
    gold = "" if explanation.aspects else f", gold {rollout.gold}"
    click.echo(f"row {row}{gold}: {explanation}")


def _find(file: Path, row: int) -> Rollout:
    count = 0
    for count, rollout in enumerate(read_rollouts(file), 1):
        if count == row:
            if isinstance(rollout, ValueError):
                raise rollout
            return rollout
    raise ValueError(f"there is no row {row}: {file} has {count} rollouts, counted from 1")

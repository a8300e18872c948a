"""`bioreward audit`."""

from typing import Any

import click

from bioreward import _audit
from bioreward._data.examples import Part
from bioreward._scorer_choice import ScorerChoice
from bioreward._tables import Table
from bioreward._task import Data, Task
from bioreward.cli._console import print_json, print_table
from bioreward.cli._options import for_each_task, json_option, scorer_options


@for_each_task
@click.command()
@json_option
@scorer_options
def audit(task: Task, data: Data, part: Part, as_json: bool, choice: ScorerChoice) -> None:
    """Score policies that know nothing, to see what a model must beat."""
    findings = _audit.audit(task, data, part, choice.scorers(task, default_profiles=task.profiles))
    if as_json:
        print_json(findings)
    else:
        _print_findings(findings)


def _print_findings(findings: dict[str, Any]) -> None:
    shares = ", ".join(f"{name} {share:.1%}" for name, share in findings["label_shares"].items())
    fields = "".join(f"; {field} in {n:,}" for field, n in findings["truncated_fields"].items())
    overlap = findings["overlap"]
    click.echo(
        f"{findings['environment']}, {findings['part']} part: {findings['count']:,} examples"
    )
    click.echo(f"Label shares: {shares}")
    click.echo(f"Truncated prompts: {findings['truncated_prompts']:,}{fields}")
    if overlap["count"] is None:
        click.echo(f"Train/eval overlap: not checked, as {overlap['reason']}")
    else:
        click.echo(f"Train/eval overlap: {overlap['count']:,} training examples")
    print_table(Table.of_mappings("Mean reward", "policy", findings["rewards"]))
    click.echo()
    for profile, best in findings["must_beat"].items():
        click.echo(
            f"Under {profile}, a trained model must beat {best['reward']:.3f} ({best['policy']})."
        )

"""Flags that several commands share."""

import json
from collections.abc import Callable
from dataclasses import fields
from functools import partial, wraps
from inspect import Parameter
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from bioreward._data.examples import PARTS
from bioreward._scorer_choice import ScorerChoice
from bioreward._task import Task
from bioreward._tasks import TASKS

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")


def _parse_weights(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    try:
        weights = None if text is None else json.loads(text)
    except ValueError:
        weights = text
    if not isinstance(weights, dict | None):
        raise click.BadParameter("""expected a JSON object, such as '{"go_f1_mean": 1}'""")
    return weights


def scorer_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the scorer's flags, and passes them on as `choice`."""

    @click.option(
        "--profile", "profiles", multiple=True, metavar="NAME", help="A GO profile; may repeat."
    )
    @click.option(
        "--reward-weights", callback=_parse_weights, metavar="JSON", help="Your own weights."
    )
    @click.option(
        "--require-reasoning-end",
        is_flag=True,
        help="Give 0 to a reply without a reasoning closer.",
    )
    @click.option("--ontology", type=INPUT_FILE, help="go-basic.obo, for CAFA scores and names.")
    @click.option("--ia", type=INPUT_FILE, help="IA.txt, for weighted CAFA scores.")
    @wraps(command)
    def with_choice(*arguments: Any, **flags: Any) -> None:
        choice = ScorerChoice(
            **{field.name: flags.pop(field.name) for field in fields(ScorerChoice)}
        )
        command(*arguments, choice=choice, **flags)

    return with_choice


def for_each_task(template: click.Command) -> click.Group:
    """Makes a command into `COMMAND ENV`, with flags for that environment's data arguments.

    The callback is given `task`, `data` and `part` beside its own flags.
    """

    def run(task: Task, **flags: Any) -> None:
        assert template.callback is not None
        data = task.data_type(**{name: flags.pop(name) for name in task.data_parameters})
        template.callback(task=task, data=data, **flags)

    part = click.Option(["--part"], type=click.Choice(PARTS), default="train", show_default=True)
    commands = [
        click.Command(
            task.id,
            callback=partial(run, task),
            params=[*template.params, part, *map(_data_option, task.data_parameters.values())],
            help=f"{template.help}\n\nThe data flags are the arguments of load_environment.",
            short_help="See its --help for the flags.",
        )
        for task in TASKS.values()
    ]
    return click.Group(
        template.name, commands, help=template.help, subcommand_metavar="ENV [FLAGS]"
    )


def _data_option(parameter: Parameter) -> click.Option:
    flag, kind = f"--{parameter.name.replace('_', '-')}", parameter.annotation
    if kind is bool:
        return click.Option([flag], is_flag=True)
    if get_origin(kind) is Literal:
        kind = click.Choice(get_args(kind))
    elif kind is not int:
        kind = str
    return click.Option([flag], type=kind, default=parameter.default, show_default=True)

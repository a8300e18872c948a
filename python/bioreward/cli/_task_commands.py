"""Gives a command the flags of the tasks that are registered."""

from collections.abc import Collection, Iterable
from functools import partial
from inspect import cleandoc
from typing import Any

import click
from click.core import ParameterSource

from bioreward._registry import TASKS
from bioreward._task.data import PARTS, Part
from bioreward._task.task import AnyTask
from bioreward.cli._flags import flags_of


def with_scoring(command: click.Command, *, without: Collection[str] = ()) -> click.Command:
    """Adds every task's scoring flags, and hands the callback the given ones as `scoring`."""
    # A command can score under several profiles at once, where an environment has one.
    profiles = click.Option(
        ["--profile", "reward_profile"], multiple=True, help="A reward profile; may repeat."
    )
    flags = {"reward_profile": profiles}
    for task in TASKS.values():
        for name, flag in flags_of(task.scoring_type).items():
            first = flags.setdefault(name, flag)
            if first is not profiles and _shape(first) != _shape(flag):
                raise TypeError(f"two tasks have the option {name}, with different types")
    flags = {name: flag for name, flag in flags.items() if name not in without}

    def run(**values: Any) -> None:
        others = {name: value for name, value in values.items() if name not in flags}
        _call(command, scoring=_given(values, flags), **others)

    params = [*command.params, *flags.values()]
    return click.Command(command.name, callback=run, params=params, help=command.help)


def for_each_task(command: click.Command, default_part: Part | None = "train") -> click.Group:
    """Makes a command into `COMMAND ENV`, with flags for that environment's data options.

    The callback is also given `task`, `data` and `part`. An option that the data and the scoring
    both have is one flag.
    """

    taken = {str(param.name) for param in command.params}

    def run(task: AnyTask, part: Part | None, **values: Any) -> None:
        data = task.data_type.checked(**_given(values, task.data_type.model_fields))
        _call(command, task=task, data=data, part=part, **{name: values[name] for name in taken})

    def params_for(task: AnyTask) -> list[click.Parameter]:
        part = click.Option(
            ["--part"],
            type=click.Choice(PARTS),
            default=default_part,
            show_default=True,
            help="Which part of the data.",
        )
        flags = [flag for name, flag in flags_of(task.data_type).items() if name not in taken]
        return [*command.params, part, *flags]

    purpose = cleandoc(command.help or "")
    commands = [
        click.Command(
            task.id,
            callback=partial(run, task),
            params=params_for(task),
            help=f"{purpose}\n\nThe data flags are the arguments of load_environment.",
            short_help="See its --help for the flags.",
        )
        for task in TASKS.values()
    ]
    return click.Group(command.name, commands, help=command.help, subcommand_metavar="ENV [FLAGS]")


def _shape(flag: click.Option) -> tuple[object, ...]:
    return flag.type.name, flag.nargs, flag.multiple


def _given(values: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Leaves out the defaults, so that the options' own apply."""
    source = click.get_current_context().get_parameter_source
    return {name: values[name] for name in names if source(name) is not ParameterSource.DEFAULT}


def _call(command: click.Command, **values: Any) -> None:
    assert command.callback is not None
    command.callback(**values)

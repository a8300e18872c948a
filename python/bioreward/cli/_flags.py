"""Flags that several commands share, and flags that are derived from a task's options."""

import json
from collections.abc import Callable
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
from pydantic.fields import FieldInfo

from bioreward._task.choice import flag_of
from bioreward._task.data import PARTS
from bioreward._task.options import NAMES_AN_INPUT, Options


class UserPath(click.Path):
    """Expands `~`, which a shell leaves alone in `--flag=~/file`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        path = Path(value).expanduser()
        super().convert(path, param, ctx)
        return path


class _JsonObject(click.ParamType[dict[str, Any]]):
    name = "json"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            parsed = json.loads(value) if isinstance(value, str) else value
        except ValueError:
            parsed = value
        if not isinstance(parsed, dict | None):
            self.fail("""expected a JSON object, such as '{"name": 1}'""", param, ctx)
        return parsed


JSON_OBJECT = _JsonObject()
INPUT_PATH = UserPath(exists=True)
OUTPUT_FILE = UserPath(dir_okay=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
system_prompt_option = click.option("--system-prompt", help="Replaces the instructions.")


def judging_options(command: Callable[..., None]) -> Callable[..., None]:
    """The flags that `score` and `compare` share."""
    for option in [
        click.option("--report", type=OUTPUT_FILE, help="Write a self-contained HTML page."),
        click.option("--skip-bad/--no-skip-bad", help="Count broken rows and go on."),
        click.option(
            "--baseline-data",
            metavar="FILE",
            help="The training data that baselines learn from.  [default: folds of the run]",
        ),
        click.option(
            "--step",
            help="The steps to judge: a number, FIRST:LAST or all.  [default: the last quarter]",
        ),
        click.option(
            "--part",
            type=click.Choice(PARTS),
            help="The part to judge.  [default: eval, if there is one]",
        ),
    ]:
        command = option(command)
    return command


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The flags that say how saved rollouts are read."""
    for option in [
        click.option(
            "--free-text/--no-free-text",
            is_flag=True,
            help="Grade what a reply names anywhere, with no format credit. For evaluation only.",
        ),
        click.option("--gold", type=INPUT_PATH, help="Gold, to be joined to the rollouts by ID."),
        click.option(
            "--column",
            metavar="NAME=PATH",
            multiple=True,
            help="Where a column is in your rows, as in completion=choices.0.text; may repeat.",
        ),
        click.option(
            "--environment",
            metavar="ENV",
            help="Read this environment's rollouts, and leave out any others.",
        ),
    ]:
        command = option(command)
    return command


def flags_of(options: type[Options]) -> dict[str, click.Option]:
    return {name: _flag(name, field) for name, field in options.model_fields.items()}


def _flag(name: str, field: FieldInfo) -> click.Option:
    flag = flag_of(name)
    kind = str if NAMES_AN_INPUT in field.metadata else _without_none(field.annotation)
    settings: dict[str, Any] = {"help": field.description}
    if field.default not in (None, ()):
        settings |= {"default": field.default, "show_default": True}
    origin, members = get_origin(kind), get_args(kind)
    if kind is bool:
        return click.Option([f"{flag}/--no-{flag[2:]}"], is_flag=True, **settings)
    if kind in (str, int, float):
        return click.Option([flag], type=kind, **settings)
    if origin is Literal and _is_text(kind):
        return click.Option([flag], type=click.Choice(members), **settings)
    if origin is dict:
        return click.Option([flag], type=JSON_OBJECT, **settings)
    if origin is tuple and members[1:] == (...,) and _is_text(members[0]):
        return click.Option([flag], multiple=True, **settings)
    if origin is tuple and all(map(_is_text, members)):
        return click.Option([flag], type=(str,) * len(members), **settings)
    raise TypeError(f"the option {name} is of type {kind}, which no flag can take")


def _without_none(kind: Any) -> Any:
    if get_origin(kind) in (Union, UnionType):
        members = [member for member in get_args(kind) if member is not NoneType]
        kind = members[0] if len(members) == 1 else kind
    return get_args(kind)[0] if get_origin(kind) is Annotated else kind


def _is_text(kind: Any) -> bool:
    is_literal = get_origin(kind) is Literal
    return kind is str or (is_literal and all(isinstance(each, str) for each in get_args(kind)))

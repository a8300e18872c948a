"""Typed arguments that check themselves. Flags and verifiers' configs are derived from them."""

import json
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self, TypeAlias, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, WrapValidator

StrPath: TypeAlias = str | os.PathLike[str]

T = TypeVar("T")


class Options(BaseModel):
    """Each field is an argument, and the docstring under it is its help."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    @classmethod
    def checked(cls, **arguments: Any) -> Self:
        """Raises as a plain function would, with one sentence that names the first fault."""
        for name in arguments:
            if name not in cls.model_fields:
                raise TypeError(
                    f"unknown argument {name!r}; expected {', '.join(cls.model_fields)}"
                )
        try:
            return cls(**arguments)
        except ValidationError as error:
            raise ValueError(_first_fault(error)) from None

    @classmethod
    def within(cls, config: BaseModel) -> Self:
        """These options alone, from a config that inherits them."""
        return cls.checked(**{name: getattr(config, name) for name in cls.model_fields})

    def inputs(self) -> list[Path]:
        """The paths that these options may cause to be read, and that no output may replace."""
        fields = type(self).model_fields
        values = (getattr(self, name) for name in fields if NAMES_AN_INPUT in fields[name].metadata)
        return [Path(value) for value in values if isinstance(value, str)]


def _first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    name = fault["loc"][:1]
    if fault["type"] == "value_error":
        return " ".join(map(str, [*name, fault["ctx"]["error"]]))
    if fault["type"] == "literal_error":
        return f"{name[0]} must be one of {fault['ctx']['expected']}, not {fault['input']!r:.60}"
    return f"{name[0]} cannot be {fault['input']!r:.60}: {fault['msg'].lower()}"


def _limit(least: int) -> WrapValidator:
    def check(written: Any, as_int: Callable[[Any], int]) -> int:
        with suppress(ValidationError):
            value = as_int(written)
            if (value >= least or value == -1) and not isinstance(written, bool):
                return value
        raise ValueError(f"must be {least} or more, or -1 for no limit, not {written!r}")

    return WrapValidator(check)


def _list_in(written: Any) -> Any:
    """verifiers' command line hands a tuple over as the text that was typed."""
    if isinstance(written, str) and written.startswith("["):
        with suppress(ValueError):
            return json.loads(written)
    return written


def _split_at_commas(written: Any) -> Any:
    written = _list_in(written)
    items = [written] if isinstance(written, str) else written
    if isinstance(items, Collection) and all(isinstance(item, str) for item in items):
        return [word.strip() for item in items for word in item.split(",") if word.strip()]
    return written


NAMES_AN_INPUT = BeforeValidator(lambda v: os.fspath(v) if isinstance(v, os.PathLike) else v)

Input: TypeAlias = Annotated[T, NAMES_AN_INPUT]
"""Names something to read, such as a file. A `Path` becomes its text."""
Several: TypeAlias = Annotated[tuple[T, ...], BeforeValidator(_split_at_commas)]
"""Words, as a list or as one text with commas."""
OptionalPair: TypeAlias = Annotated[tuple[str, str] | None, BeforeValidator(_list_in)]
RowLimit: TypeAlias = Annotated[int, _limit(1)]
CharLimit: TypeAlias = Annotated[int, _limit(0)]


def limit_of(value: int) -> int | None:
    """A limit as a slice takes it."""
    return None if value == -1 else value


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


class UsageError(ValueError):
    """A fault in how a command or function was called, and not in what it read."""

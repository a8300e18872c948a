"""What a load tells its user. It can be held back and kept, for a cached load to say again."""

import logging
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

from bioreward._io.log import logger

Note: TypeAlias = tuple[int | None, str]
"""A log level, or None for a `UserWarning`; and the text."""

_held: ContextVar[list[Note] | None] = ContextVar("held_notes", default=None)


def inferred(text: str) -> None:
    say([(logging.INFO, text)])


def dropped(text: str) -> None:
    say([(logging.WARNING, text)])


def warn(text: str) -> None:
    """For data that loads, but would mislead whoever trains or reports on it."""
    say([(None, text)])


def say(notes: Iterable[Note]) -> None:
    held = _held.get()
    for level, text in notes:
        if held is not None:
            if (level, text) not in held:
                held.append((level, text))
        elif level is None:
            warnings.warn(text, stacklevel=2)
        else:
            logger.log(level, "%s", text)


@contextmanager
def holding() -> Iterator[list[Note]]:
    """Collects the distinct notes, for the caller to say. Those before bad data are said anyway."""
    held: list[Note] = []
    outer = _held.set(held)
    try:
        try:
            yield held
        finally:
            _held.reset(outer)
    except ValueError:
        say(held)
        raise

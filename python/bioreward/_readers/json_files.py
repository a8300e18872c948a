"""JSON Lines, streamed, and whole JSON documents."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from bioreward._base.log import logger
from bioreward._readers.encoding import check_decoded
from bioreward._readers.records import Needs, Record, column_names


def read_json_lines(source: str, text: IO[str], needs: Needs) -> Iterator[Record | ValueError]:
    for number, line in enumerate(text, 1):
        if not line.isspace():
            place = f"line {number}"
            try:
                # Files that were joined end to end keep their byte order marks.
                yield _record(source, place, _parse(line.lstrip("\ufeff").rstrip("\n")))
            except ValueError as error:
                yield ValueError(f"{source}, {place}: {error}")


def read_json(source: str, text: IO[str], needs: Needs) -> Iterator[Record | ValueError]:
    """A list of rows, an object around one, a single row, or JSON Lines under the wrong name."""
    first_lines = list(islice((line for line in text if not line.isspace()), 2))
    text.seek(0)
    if not first_lines or (len(first_lines) == 2 and _is_whole_object(first_lines[0])):
        yield from read_json_lines(source, text, needs)
        return
    try:
        document = _parse(text.read())
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None
    if isinstance(document, dict) and not needs.met_by(column_names(document)):
        keys = [key for key, value in document.items() if isinstance(value, list)]
        if len(keys) == 1:
            logger.info("%s: reading the rows under %r", source, keys[0])
            document = document[keys[0]]
    for number, value in enumerate(document if isinstance(document, list) else [document], 1):
        try:
            yield _record(source, f"row {number}", value)
        except ValueError as error:
            yield ValueError(f"{source}, row {number}: {error}")


def _is_whole_object(line: str) -> bool:
    try:
        return isinstance(_parse(line), dict)
    except ValueError:
        return False


def _parse(text: str) -> Any:
    check_decoded(text)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise ValueError(f"not JSON: {error.msg} ({line}column {error.colno})") from None
    except RecursionError:
        raise ValueError("JSON nested too deeply") from None


def _record(source: str, place: str, value: Any) -> Record:
    if not isinstance(value, dict):
        raise ValueError(f"a row must be a JSON object, not {type(value).__name__}")
    return Record(source, place, dict(zip(column_names(value), value.values(), strict=True)))

"""JSON Lines, streamed, and whole JSON documents."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from bioreward._readers import notes
from bioreward._readers.garbage import without_garbage_collection
from bioreward._readers.limits import MAX_DOCUMENT_BYTES, over
from bioreward._readers.lines import BLOCK_BYTES, Lines, check_decoded, decoded, read_lines
from bioreward._readers.records import Chunk, Needs, column_name, column_names

_CHUNK_ROWS = 2048


def read_json_lines(path: Path, needs: Needs) -> Iterator[Chunk]:
    return _chunks(str(path), read_lines(path))


def _chunks(source: str, blocks: Iterable[Lines]) -> Iterator[Chunk]:
    for first, lines in blocks:
        if rows := _plain_rows(lines):
            yield Chunk(source, rows, range(first, first + len(lines)))
        elif numbers := [number for number, line in enumerate(lines, first) if not line.isspace()]:
            chunk = Chunk(source, [], numbers)
            for number in numbers:
                try:
                    chunk.rows.append(_row(_parse_line(lines[number - first])))
                except ValueError as error:
                    chunk.rows.append(ValueError(f"{source}, line {number}: {error}"))
            yield chunk


def _plain_rows(lines: list[bytes]) -> list[Any] | None:
    """The usual block, with no Python run for each row. None if it needs a closer look."""
    # This parser is three times as fast as `json`, but ends the process if memory runs out.
    if len(lines[0]) > 8 * BLOCK_BYTES:
        return None
    try:
        rows = list(map(from_json, lines))
    except ValueError:
        return None
    if set(map(type, rows)) != {dict}:
        return None
    return rows if all(name and column_name(name) == name for name in set().union(*rows)) else None


def read_json(path: Path, needs: Needs) -> Iterator[Chunk]:
    """Rows in a list, under one key or each under its own; one row; or JSON Lines misnamed."""
    source, blocks = str(path), read_lines(path, MAX_DOCUMENT_BYTES)
    head, filled = [], []
    for block in blocks:
        head.append(block)
        filled += [line for line in block.lines if not line.isspace()][:2]
        if len(filled) > 1:
            break
    if not filled or (len(filled) > 1 and _is_whole_object(filled[0])):
        yield from _chunks(source, chain(head, blocks))
        return
    text = bytearray()
    for block in chain(head, blocks):
        text += b"".join(block.lines)
        if len(text) > MAX_DOCUMENT_BYTES:
            raise ValueError(
                f"{source} is one JSON document {over(MAX_DOCUMENT_BYTES)}; save it as JSON Lines"
            )
    del head, filled, block
    try:
        values = _rows_in(source, _parse(text), needs)
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None
    del text
    for start in range(0, len(values), _CHUNK_ROWS):
        part = values[start : start + _CHUNK_ROWS]
        chunk = Chunk(source, [], range(start + 1, start + 1 + len(part)), "row")
        for number, value in zip(chunk.numbers, part, strict=True):
            try:
                chunk.rows.append(_row(value))
            except ValueError as error:
                chunk.rows.append(ValueError(f"{source}, row {number}: {error}"))
        yield chunk


def _rows_in(source: str, document: Any, needs: Needs) -> list[Any]:
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if needs.met_by(set(map(column_name, document))):
        return [document]
    rows = document.get("rows")
    if isinstance(rows, list) and rows and all(map(_is_viewer_row, rows)):
        total = document.get("num_rows_total", len(rows))
        notes.inferred(f"{source}: reading a Hub viewer response, {len(rows)} of {total} rows")
        return list(map(_viewer_cells, rows))
    if len(lists := [key for key, value in document.items() if isinstance(value, list)]) == 1:
        notes.inferred(f"{source}: reading the rows under {lists[0]!r}")
        return list(document[lists[0]])
    if all(isinstance(row, dict) and needs.met_by(column_names(row)) for row in document.values()):
        notes.inferred(f"{source}: reading each key as the {needs.key} of the row under it")
        return [{needs.key: key} | _row(row) for key, row in document.items()]
    return [document]


def _is_viewer_row(row: Any) -> bool:
    return isinstance(row, dict) and "row_idx" in row and "row" in row


def _viewer_cells(row: dict[str, Any]) -> Any:
    if cut := row.get("truncated_cells"):
        raise ValueError(
            f"the viewer cut {cut} short in the row with row_idx {row['row_idx']}; "
            "ask it for fewer rows, or load the data set by its name"
        )
    return row["row"]


def _is_whole_object(line: bytes) -> bool:
    try:
        return isinstance(_parse_line(line), dict)
    except ValueError:
        return False


def _parse_line(line: bytes) -> Any:
    # Files that were joined end to end keep their byte order marks.
    return _parse(line.removeprefix(b"\xef\xbb\xbf").rstrip(b"\n"))


def _parse(encoded: bytes | bytearray) -> Any:
    try:
        with without_garbage_collection():
            return json.loads(check_decoded(decoded(encoded)))
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if b"\n" in encoded else ""
        raise ValueError(f"not JSON: {error.msg} ({line}column {error.colno})") from None
    except RecursionError:
        raise ValueError("JSON nested too deeply") from None
    except MemoryError:
        raise ValueError("this JSON holds more values than fit in memory") from None


def _row(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"a row must be a JSON object, not {type(value).__name__}")
    return dict(zip(column_names(value), value.values(), strict=True))

"""JSON Lines, streamed, and whole JSON documents."""

import json
from collections.abc import Iterable
from itertools import islice, tee
from pathlib import Path
from typing import Any

from bioreward._io import notes
from bioreward._io.limits import MAX_DOCUMENT_BYTES, over
from bioreward._io.lines import BOM, check_decoded, read_blocks, read_lines, split_lines
from bioreward._io.records import Record, Records, RequiredColumns, Row, column_name, column_names


def read_json_lines(path: Path, required: RequiredColumns) -> Records:
    return _records_of_lines(str(path), read_lines(path))


def read_json(path: Path, required: RequiredColumns) -> Records:
    """Rows in a list, under one key or each under its own; one row; or JSON Lines misnamed."""
    start, blocks = tee(read_blocks(path, MAX_DOCUMENT_BYTES))
    is_json_lines = _is_json_lines(split_lines(path, start, MAX_DOCUMENT_BYTES))
    del start  # Or `tee` would keep the whole file for it.
    if is_json_lines:
        yield from _records_of_lines(str(path), split_lines(path, blocks, MAX_DOCUMENT_BYTES))
        return
    text = _whole(path, blocks)
    try:
        rows = _rows_in(str(path), _parse(text), required)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    for number, row in enumerate(rows, 1):
        try:
            yield Record(str(path), f"row {number}", _row(row))
        except ValueError as error:
            yield ValueError(f"{path}, row {number}: {error}")


def _records_of_lines(source: str, lines: Iterable[str]) -> Records:
    for number, line in enumerate(lines, 1):
        if line and not line.isspace():
            try:
                yield Record(source, f"line {number}", _row(_parse(line)))
            except ValueError as error:
                yield ValueError(f"{source}, line {number}: {error}")


def _is_json_lines(lines: Iterable[str]) -> bool:
    first_two = list(islice(filter(str.strip, lines), 2))
    try:
        return not first_two or (len(first_two) == 2 and isinstance(_parse(first_two[0]), dict))
    except ValueError:
        return False


def _whole(path: Path, blocks: Iterable[str]) -> str:
    kept, size = [], 0
    for block in blocks:
        kept.append(block)
        if (size := size + len(block)) > MAX_DOCUMENT_BYTES:
            raise ValueError(
                f"{path} is one JSON document {over(MAX_DOCUMENT_BYTES)}; save it as JSON Lines"
            )
    return "".join(kept)


def _rows_in(source: str, document: Any, required: RequiredColumns) -> list[Any]:
    def is_row(value: Any) -> bool:
        return isinstance(value, dict) and required.met_by(set(map(column_name, value))) > 0

    if is_row(document) and _is_by_column(columns := list(document.values())):
        notes.inferred(f"{source}: reading each key as a column, as pandas writes by default")
        return [{name: document[name][index] for name in document} for index in columns[0]]
    if not isinstance(document, dict) or is_row(document):
        return document if isinstance(document, list) else [document]
    rows = document.get("rows")
    if isinstance(rows, list) and rows and all(map(_is_viewer_row, rows)):
        total = document.get("num_rows_total", len(rows))
        notes.inferred(f"{source}: reading a Hub viewer response, {len(rows)} of {total} rows")
        return list(map(_viewer_cells, rows))
    lists = [key for key, value in document.items() if isinstance(value, list)]
    with_rows = [key for key in lists if any(map(is_row, document[key][:1]))] or lists
    if len(with_rows) == 1:
        notes.inferred(f"{source}: reading the rows under {with_rows[0]!r}")
        return list(document[with_rows[0]])
    if all(map(is_row, document.values())):
        notes.inferred(f"{source}: reading each key as the {required.key} of the row under it")
        return [{required.key: key} | _row(row) for key, row in document.items()]
    if required.value:
        return [{required.key: key, required.value: cell} for key, cell in document.items()]
    return [document]


def _is_by_column(values: list[Any]) -> bool:
    return len(values) > 1 and all(
        isinstance(v, dict) and v.keys() == values[0].keys() for v in values
    )


def _is_viewer_row(row: Any) -> bool:
    return isinstance(row, dict) and "row_idx" in row and "row" in row


def _viewer_cells(row: Row) -> Any:
    if cut := row.get("truncated_cells"):
        raise ValueError(
            f"the viewer cut {cut} short in the row with row_idx {row['row_idx']}; "
            "ask it for fewer rows, or load the data set by its name"
        )
    return row["row"]


def _parse(text: str) -> Any:
    try:
        return json.loads(check_decoded(text).removeprefix(BOM))
    except json.JSONDecodeError as error:
        line = f"line {error.lineno}, " if "\n" in text else ""
        raise ValueError(f"not JSON: {error.msg} ({line}column {error.colno})") from None
    except RecursionError:
        raise ValueError("JSON nested too deeply") from None
    except MemoryError:
        raise ValueError("this JSON holds more values than fit in memory") from None


def _row(value: Any) -> Row:
    if not isinstance(value, dict):
        raise ValueError(f"a row must be a JSON object, not {type(value).__name__}")
    return dict(zip(column_names(*value), value.values(), strict=True))

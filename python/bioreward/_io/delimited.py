"""CSV and TSV as spreadsheets save them. Every cell stays text."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from bioreward._io import notes
from bioreward._io.limits import MAX_ROW_BYTES, over
from bioreward._io.lines import check_decoded, read_lines
from bioreward._io.records import Record, Records, RequiredColumns, Row, column_name, column_names

_Namer: TypeAlias = Callable[[list[str]], list[str] | None]

_DELIMITERS = ",\t;|"
_HEADER_SEARCH_LINES = 50
_HEADER_SEARCH_CHARS = 1 << 20


def read_delimited(
    path: Path, required: RequiredColumns, named_by_content: _Namer = lambda cells: None
) -> Records:
    """`named_by_content` lets a table lack a header: it names the columns, given a row of data."""
    # The default of 128 KB is less than one reply with reasoning.
    csv.field_size_limit(2**31 - 1)
    lines = read_lines(path)
    head = _head(lines)
    if not any(map(str.strip, head)):
        return
    skipped, delimiter = _find_header(head, required, named_by_content)
    try:
        first = _split(check_decoded(head[skipped]), delimiter)
        implied = named_by_content(first)
        columns = implied or column_names(*first)
    except ValueError as error:
        raise ValueError(f"{path}, line {skipped + 1}: {error}") from None
    required.check(str(path), columns)
    if skipped or delimiter not in ",\t":
        start = f"{'first row' if implied else 'header'} on line {skipped + 1}"
        notes.inferred(f"{path}: {start}, cells separated by {delimiter!r}")

    skipped += not implied
    for number, cells in _split_rows(path, chain(head[skipped:], lines), skipped, delimiter):
        try:
            if row := _row(cells, columns, delimiter):
                yield Record(str(path), f"line {number}", row)
        except ValueError as error:
            yield ValueError(f"{path}, line {number}: {error}")


def _split_rows(
    path: Path, lines: Iterable[str], skipped: int, delimiter: str
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row's first line, and its cells. A row of many lines cannot outgrow the limit."""
    size = 0

    def measured(line: str) -> str:
        nonlocal size
        if (size := size + len(line) + 1) > MAX_ROW_BYTES:
            raise ValueError(
                f"{path}, line {number}: the row is {over(MAX_ROW_BYTES)}, "
                "or a quote is never closed"
            )
        return f"{line}\n"

    rows = csv.reader(map(measured, lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number, size = skipped + rows.line_num + 1, 0
        try:
            yield number, next(rows)
        except csv.Error as error:
            yield number, error
        except StopIteration:
            return


def _row(cells: list[str] | csv.Error, columns: Sequence[str], delimiter: str) -> Row:
    """Empty if it is blank."""
    if isinstance(cells, csv.Error):
        raise ValueError(f"unbalanced quotes ({cells})")
    if not check_decoded("".join(cells)).strip():
        return {}
    if len(cells) < len(columns) or "".join(cells[len(columns) :]).strip():
        raise ValueError(
            f"{len(cells)} cells under {len(columns)} columns; the row is cut off, "
            f"or a cell that holds {delimiter!r} needs quotes"
        )
    return dict(zip(columns, cells, strict=False))


def _head(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    for line in islice(lines, _HEADER_SEARCH_LINES):
        head.append(line)
        if sum(map(len, head)) > _HEADER_SEARCH_CHARS:
            break
    return head


def _find_header(
    head: list[str], required: RequiredColumns, named_by_content: _Namer
) -> tuple[int, str]:
    """The first line, and its delimiter, that has the most of the required columns."""

    def merit(choice: tuple[int, str]) -> tuple[int, bool, int, int]:
        index, delimiter = choice
        cells = _split(head[index][:_HEADER_SEARCH_CHARS], delimiter)
        names = named_by_content(cells) or map(column_name, cells)
        return required.met_by(set(names)), len(cells) > 1, -index, len(cells)

    return max(((i, delimiter) for i in range(len(head)) for delimiter in _DELIMITERS), key=merit)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

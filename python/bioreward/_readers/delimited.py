"""CSV and TSV as spreadsheets save them. Every cell stays text."""

import csv
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias

from bioreward._readers import notes
from bioreward._readers.limits import MAX_ROW_BYTES, over
from bioreward._readers.lines import BLOCK_BYTES, Lines, check_decoded, decoded, read_lines
from bioreward._readers.records import Chunk, Needs, Row, column_name, column_names

_Namer: TypeAlias = Callable[[list[str]], list[str] | None]

_DELIMITERS = ",\t;|"
_HEADER_SEARCH_LINES = 50
_HEADER_SEARCH_CHARS = 2 * BLOCK_BYTES


def read_delimited(
    path: Path, needs: Needs, named_by_content: _Namer | None = None
) -> Iterator[Chunk]:
    """`named_by_content` lets a table lack a header: it names the columns, given a row of data."""
    # The default of 128 KB is less than one reply with reasoning.
    csv.field_size_limit(2**31 - 1)
    feed = _Feed(path, read_lines(path))
    lines = iter(feed)
    head = _head(lines)
    if not any(line.strip() for line in head):
        return
    skipped, delimiter = _find_header(head, needs, named_by_content)
    try:
        first = _split(check_decoded(head[skipped]), delimiter)
        implied = named_by_content(first) if named_by_content else None
        columns = implied or column_names(first)
    except ValueError as error:
        raise ValueError(f"{path}, line {skipped + 1}: {error}") from None
    needs.check(str(path), columns)
    if skipped or delimiter not in ",\t":
        start = f"{'first row' if implied else 'header'} on line {skipped + 1}"
        notes.inferred(f"{path}: {start}, cells separated by {delimiter!r}")

    skipped += not implied
    body = chain(head[skipped:], lines)
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    numbers: list[int] = []
    while True:
        number = feed.row_starts = skipped + 1 + reader.line_num
        try:
            if (cells := next(reader, None)) is None:
                break
            row = _row(cells, columns, delimiter)
        except csv.Error as error:
            row = ValueError(f"unbalanced quotes ({error})")
        if row:
            rows.append(
                row if isinstance(row, dict) else ValueError(f"{path}, line {number}: {row}")
            )
            numbers.append(number)
        if feed.unclaimed:
            feed.unclaimed = 0
            if rows:
                yield Chunk(str(path), rows, numbers)
                rows, numbers = [], []
    if rows:
        yield Chunk(str(path), rows, numbers)


class _Feed:
    """Hands `csv` its lines, and stops it before a row that spans many outgrows the limit."""

    def __init__(self, path: Path, blocks: Iterable[Lines]) -> None:
        self._path, self._blocks = path, blocks
        self.row_starts = 1
        self.unclaimed = 0
        """The bytes that were read since a row last ended."""

    def __iter__(self) -> Iterator[str]:
        for _, lines in self._blocks:
            if self.unclaimed > MAX_ROW_BYTES:
                raise ValueError(
                    f"{self._path}, line {self.row_starts}: the row is {over(MAX_ROW_BYTES)}, "
                    "or a quote is never closed"
                )
            self.unclaimed += sum(map(len, lines))
            yield from map(decoded, lines)


def _row(cells: list[str], columns: list[str], delimiter: str) -> Row:
    """Empty if it is blank."""
    text = "".join(cells)
    if not text or text.isspace():
        return {}
    try:
        check_decoded(text)
    except ValueError as error:
        return error
    if len(cells) < len(columns) or "".join(cells[len(columns) :]).strip():
        return ValueError(
            f"{len(cells)} cells under {len(columns)} columns; the row is cut off, "
            f"or a cell that holds {delimiter!r} needs quotes"
        )
    return dict(zip(columns, cells, strict=False))


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in islice(lines, _HEADER_SEARCH_LINES):
        head.append(line)
        if (size := size + len(line)) > _HEADER_SEARCH_CHARS:
            break
    return head


def _find_header(head: list[str], needs: Needs, named_by_content: _Namer | None) -> tuple[int, str]:
    """The first line, and its delimiter, that has the most of the needed columns."""

    def merit(choice: tuple[int, str]) -> tuple[int, bool, int, int]:
        index, delimiter = choice
        cells = _split(head[index][:_HEADER_SEARCH_CHARS], delimiter)
        names = (named_by_content and named_by_content(cells)) or map(column_name, cells)
        return needs.met_by(set(names)), len(cells) > 1, -index, len(cells)

    return max(((i, delimiter) for i in range(len(head)) for delimiter in _DELIMITERS), key=merit)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

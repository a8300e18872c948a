"""CSV and TSV as spreadsheets save them. Every cell stays text."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, starmap
from pathlib import Path

from bioreward._io import notes
from bioreward._io.limits import MAX_ROW_BYTES, over
from bioreward._io.lines import check_decoded, read_lines
from bioreward._io.records import Record, Records, RequiredColumns, Row, column_name, column_names

_DELIMITERS = "\t,;|"
_HEADER_SEARCH_LINES = 50
_HEADER_SEARCH_CHARS = 1 << 20


def read_delimited(
    path: Path, required: RequiredColumns, is_data: Callable[[str], object] | None = None
) -> Records:
    """With `is_data`, which tells data from a header, a table may have any header or none."""
    # The default of 128 KB is less than one reply with reasoning.
    csv.field_size_limit(2**31 - 1)
    lines = read_lines(path)
    head = _head(lines)
    if not any(map(str.strip, head)):
        return
    skipped, delimiter = _find_header(head, required, is_data)
    has_header = not (is_data and is_data(head[skipped]))
    try:
        first = _split(check_decoded(head[skipped]), delimiter)
        columns = column_names(*(first if has_header else [""] * len(first)))
    except ValueError as error:
        raise ValueError(f"{path}, line {skipped + 1}: {error}") from None
    if not is_data:
        required.check(str(path), columns)
    if skipped or delimiter not in ",\t":
        start = f"{'header' if has_header else 'first row'} on line {skipped + 1}"
        notes.inferred(f"{path}: {start}, cells separated by {delimiter!r}")

    body: Iterable[str] = chain(head[skipped + has_header :], lines)
    # A TSV whose header is quoted was written with quoting, and has no stray quotes.
    width = len(columns) if delimiter == "\t" and not head[skipped].startswith('"') else 0
    for number, cells in _split_rows(path, body, skipped + has_header, delimiter, width):
        try:
            if has_header and _is_header_again(cells, first):
                notes.inferred(f"{path}: passed over the header, which comes again")
            elif row := _row(cells, columns, delimiter):
                yield Record(str(path), f"line {number}", row)
        except ValueError as error:
            yield ValueError(f"{path}, line {number}: {error}")


def _split_rows(
    path: Path, lines: Iterable[str], skipped: int, delimiter: str, width: int
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row's first line, and its cells. A row of many lines cannot outgrow the limit."""
    size = 0

    def measured(line: str, following: str) -> str:
        nonlocal size
        if not size and '"' in line and _has_stray_quotes(line, following, width):
            notes.inferred(f"{path}: read quotes that enclose no cell as text")
            line = "\t".join('"' + cell.replace('"', '""') + '"' for cell in line.split("\t"))
        if (size := size + len(line) + 1) > MAX_ROW_BYTES:
            raise ValueError(
                f"{path}, line {number}: the row is {over(MAX_ROW_BYTES)}, "
                "or a quote is never closed"
            )
        return f"{line}\n"

    fed = starmap(measured, pairwise(chain(lines, [""])))
    rows = csv.reader(fed, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        number, size = skipped + rows.line_num + 1, 0
        try:
            yield number, next(rows)
        except csv.Error as error:
            yield number, error
        except StopIteration:
            return


def _has_stray_quotes(line: str, following: str, width: int) -> bool:
    """Most tools write TSV without quoting, so a line that is a whole row only that way is one."""
    if width < 2 or line.count("\t") != width - 1:
        return False
    # A second line closes any quote that is still open, and shows which cell that is in.
    reader = csv.reader([f"{line}\n", '"'], delimiter="\t", skipinitialspace=True, strict=True)
    try:
        if len(next(reader)) != width:
            return True
    except csv.Error:
        return True
    # A cell's own next line may be indented with tabs.
    is_row = following.count("\t") == width - 1 and "\t" in following.lstrip("\t")
    return reader.line_num > 1 and is_row


def _is_header_again(cells: list[str] | csv.Error, header: list[str]) -> bool:
    """As where downloads are joined."""
    if isinstance(cells, csv.Error) or len(header) < 2 or cells[1:] != header[1:]:
        return False
    return column_name(cells[0]) == column_name(header[0])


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
    head: list[str], required: RequiredColumns, is_data: Callable[[str], object] | None
) -> tuple[int, str]:
    """The first line, and its delimiter, that has the most of the required columns.

    With `is_data`, it is above the first line of data and as wide, or else is that line itself.
    """
    data = next((i for i, line in enumerate(head) if is_data and is_data(line)), None)

    def merit(choice: tuple[int, str]) -> tuple[int, ...]:
        index, delimiter = choice
        cells = _split(head[index][:_HEADER_SEARCH_CHARS], delimiter)
        names = set(map(column_name, cells))
        if data is None or is_data is None:
            return required.met_by(names), len(cells) > 1, -index, len(cells)
        row = _split(head[data][:_HEADER_SEARCH_CHARS], delimiter)
        splits_the_row = any(cell.strip() and not is_data(cell) for cell in row)
        fits = splits_the_row and len(cells) == len(row)
        return required.are_met(names), fits, index < data, required.met_by(names), -index

    lines = range(len(head) if data is None else data + 1)
    return max(((index, delimiter) for index in lines for delimiter in _DELIMITERS), key=merit)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

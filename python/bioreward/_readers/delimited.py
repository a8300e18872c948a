"""CSV and TSV as spreadsheets save them. Every cell stays text."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from bioreward._base.log import logger
from bioreward._readers.encoding import check_decoded
from bioreward._readers.records import Needs, Record, column_name, column_names

_DELIMITERS = ",\t;|"
_HEADER_SEARCH_LINES = 50


def read_delimited(source: str, text: IO[str], needs: Needs) -> Iterator[Record | ValueError]:
    # The default of 128 KB is less than one reply with reasoning.
    csv.field_size_limit(2**31 - 1)
    head = list(islice(text, _HEADER_SEARCH_LINES))
    if not any(line.strip() for line in head):
        return
    skipped, delimiter = _find_header(head, needs)
    try:
        columns = column_names(_split(head[skipped], delimiter))
    except ValueError as error:
        raise ValueError(f"{source}, line {skipped + 1}: {error}") from None
    needs.check(source, columns)
    if skipped or delimiter not in ",\t":
        logger.info("%s: header on line %d, cells separated by %r", source, skipped + 1, delimiter)

    lines = chain(head[skipped + 1 :], text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        record = Record(source, f"line {skipped + 2 + reader.line_num}", {})
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if not any(cell.strip() for cell in cells):
                continue
            check_decoded("".join(cells))
            if len(cells) < len(columns) or any(cell.strip() for cell in cells[len(columns) :]):
                raise ValueError(
                    f"{len(cells)} cells under {len(columns)} columns; the row is cut off, "
                    f"or a cell that holds {delimiter!r} needs quotes"
                )
        except csv.Error as error:
            yield record.error(f"unbalanced quotes ({error})")
        except ValueError as error:
            yield record.error(error)
        else:
            yield record._replace(cells=dict(zip(columns, cells, strict=False)))


def _find_header(head: list[str], needs: Needs) -> tuple[int, str]:
    """The first line, and its delimiter, that has the most of the needed columns."""

    def merit(choice: tuple[int, str]) -> tuple[int, bool, int, int]:
        index, delimiter = choice
        names = [column_name(cell) for cell in _split(head[index], delimiter)]
        return needs.met_by(names), len(names) > 1, -index, len(names)

    return max(((i, delimiter) for i in range(len(head)) for delimiter in _DELIMITERS), key=merit)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])

"""Writes a table a few rows at a time, in the format that its name asks for."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from bioreward._io.escaping import SURROGATE, escape_cell
from bioreward._io.literals import parse_literal
from bioreward._io.outputs import Outputs
from bioreward._io.records import Row

Columns: TypeAlias = dict[str, list[Any]]
Types: TypeAlias = Mapping[str, type]
"""`str` or `int`, for each column that is text or may have gaps. A list or a mapping in a column
of text stays as it is in JSON Lines, and becomes JSON text elsewhere."""

ORIGINALS_COLUMN = "bioreward_originals"
"""The exact text of a row's escaped cells: spelling out a control code can change a reward."""
_SUFFIXES = (".jsonl", ".csv", ".tsv", ".parquet")


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"cannot write {path}: its name must end in one of {', '.join(_SUFFIXES)}")


def write_table(
    path: Path, outputs: Outputs, batches: Iterable[Columns], types: Types, *, is_exact: bool = True
) -> None:
    """CSV and TSV cells are escaped, and `is_exact` adds the column that undoes that."""
    check_table_name(path)
    suffix, temporary = path.suffix.lower(), outputs.stage(path)
    if suffix == ".parquet":
        return _write_parquet(temporary, (as_arrow(batch, types) for batch in batches))
    with temporary.open("w", encoding="utf-8", newline="") as file:
        if suffix == ".jsonl":
            return file.writelines(_as_json(row) + "\n" for each in batches for row in _rows(each))
        # Quoted, so that a spreadsheet set to another delimiter cannot find a formula mid-cell.
        # A TSV that will not be read back is for tools such as `cut`, which know no quotes.
        quoting: Any = csv.QUOTE_NONNUMERIC if suffix == ".csv" or is_exact else csv.QUOTE_MINIMAL
        writer = csv.writer(file, delimiter="," if suffix == ".csv" else "\t", quoting=quoting)
        for batch in batches:
            header = [*batch, ORIGINALS_COLUMN] if is_exact else [*batch]
            if file.tell() == 0:
                writer.writerow(header)
            for row, texts in zip(_rows(batch), _rows(_texts(batch, types)), strict=True):
                writer.writerow(map((row | _escaped(texts)).get, header))


def unescaped(row: Row) -> Row:
    """A row as it was before it was written, except in a cell that has been edited since."""
    originals = parse_literal(row.get(ORIGINALS_COLUMN) or "{}")
    if not (isinstance(originals, dict) and all(isinstance(t, str) for t in originals.values())):
        raise ValueError(f"{ORIGINALS_COLUMN} is damaged: it must be a JSON object of texts")
    return row | {n: text for n, text in originals.items() if row.get(n) == escape_cell(text)}


def as_arrow(columns: Columns, types: Types) -> Any:
    import pyarrow as pa

    def as_unicode(text: str | None) -> str | None:
        return text if text is None or text.isascii() else SURROGATE.sub("\ufffd", text)

    texts = {
        name: pa.array(map(as_unicode, cells), pa.string())
        for name, cells in _texts(columns, types).items()
    }
    numbers = {name: pa.array(columns[name], pa.int64()) for name in types if name not in texts}
    return pa.table(columns | texts | numbers)


def _write_parquet(path: Path, tables: Iterator[Any]) -> None:
    import pyarrow.parquet as pq

    first = next(tables)
    with pq.ParquetWriter(path, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _escaped(texts: Mapping[str, str | None]) -> dict[str, str]:
    cells = {name: escape_cell(text or "") for name, text in texts.items()}
    altered = {name: text for name, text in texts.items() if text and text != cells[name]}
    # This cell is safe too: it starts with a brace, and holds only printable ASCII.
    return cells | {ORIGINALS_COLUMN: json.dumps(altered)}


def _rows(columns: Columns) -> Iterator[Row]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _texts(columns: Columns, types: Types) -> Columns:
    return {
        name: [c if c is None or isinstance(c, str) else _as_json(c) for c in columns[name]]
        for name, kind in types.items()
        if kind is not int
    }


def _as_json(value: Any) -> str:
    return json.dumps(value, default=str, skipkeys=True)

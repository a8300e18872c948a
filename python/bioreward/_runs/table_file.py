"""Writes a table a few rows at a time, in the format that its name asks for."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from bioreward._base.outputs import Outputs
from bioreward._base.text import SURROGATE
from bioreward._runs.inert import ORIGINALS_COLUMN, inert_cells

Columns: TypeAlias = dict[str, list[Any]]
Write: TypeAlias = Callable[[Columns], None]
Types: TypeAlias = Mapping[str, type]

_SUFFIXES = (".jsonl", ".csv", ".tsv", ".parquet")


def check_table_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise ValueError(f"cannot write {path}: its name must end in one of {', '.join(_SUFFIXES)}")


@contextmanager
def table_file(
    path: Path, outputs: Outputs, types: Types, *, keep_originals: bool = True
) -> Iterator[Write]:
    """`types` has `str` or `int` for each column that is text, or may have gaps.

    A list or a mapping in a column of text stays as it is in JSON Lines, and is JSON elsewhere.
    CSV and TSV cells are made inert, and `keep_originals` adds the column that undoes that.
    """
    check_table_name(path)
    writers: dict[str, Callable[[Path, Types], AbstractContextManager[Write]]] = {
        ".jsonl": _json_lines,
        ".csv": partial(_delimited, delimiter=",", keep_originals=keep_originals),
        ".tsv": partial(_delimited, delimiter="\t", keep_originals=keep_originals),
        ".parquet": _parquet,
    }
    with writers[path.suffix.lower()](outputs.stage(path), types) as write:
        yield write


def _rows(columns: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _texts(columns: Columns, types: Types) -> Columns:
    return {
        name: [c if c is None or isinstance(c, str) else _as_json(c) for c in columns[name]]
        for name, kind in types.items()
        if kind is not int
    }


def _as_json(value: Any) -> str:
    return json.dumps(value, default=str, skipkeys=True)


@contextmanager
def _json_lines(path: Path, types: Types) -> Iterator[Write]:
    def write(columns: Columns) -> None:
        file.writelines(_as_json(row) + "\n" for row in _rows(columns))

    with path.open("w", encoding="utf-8", newline="") as file:
        yield write


@contextmanager
def _delimited(path: Path, types: Types, delimiter: str, keep_originals: bool) -> Iterator[Write]:
    def write(columns: Columns) -> None:
        header = [*columns, ORIGINALS_COLUMN] if keep_originals else [*columns]
        if file.tell() == 0:
            writer.writerow(header)
        for row, texts in zip(_rows(columns), _rows(_texts(columns, types)), strict=True):
            writer.writerow(map((row | inert_cells(texts)).get, header))

    with path.open("w", encoding="utf-8", newline="") as file:
        # Quoted, so that a spreadsheet set to another delimiter cannot find a formula mid-cell.
        # A TSV that will not be read back is for tools such as `cut`, which know no quotes.
        is_bare = delimiter == "\t" and not keep_originals
        quoting: Any = csv.QUOTE_MINIMAL if is_bare else csv.QUOTE_NONNUMERIC
        writer = csv.writer(file, delimiter=delimiter, quoting=quoting)
        yield write


@contextmanager
def _parquet(path: Path, types: Types) -> Iterator[Write]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    writer: Any = None

    def text_array(texts: list[str | None]) -> Any:
        try:
            return pa.array(texts, pa.string())
        except UnicodeEncodeError:
            return pa.array([text and SURROGATE.sub("\ufffd", text) for text in texts], pa.string())

    def write(columns: Columns) -> None:
        nonlocal writer
        texts = {name: text_array(cells) for name, cells in _texts(columns, types).items()}
        numbers = {name: pa.array(columns[name], pa.int64()) for name in types if name not in texts}
        table = pa.table(columns | texts | numbers)
        writer = writer or pq.ParquetWriter(path, table.schema)
        writer.write_table(table)

    try:
        yield write
    finally:
        if writer is not None:
            writer.close()

"""Rows that are read, and converted, only as far as they are used."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from bioreward._io import notes
from bioreward._io.files import READERS, Readers, read_records
from bioreward._io.parquet import read_parquet
from bioreward._io.records import Record, RequiredColumns, all_or_raise, column_names

READY_MADE = ("prompt", "answer")
_ROWS_TO_NAME_COLUMNS = 100


class Schema(NamedTuple):
    """What a task reads."""

    required: RequiredColumns
    columns: Collection[str]
    """Every column that the task uses or knowingly passes over."""
    samples: dict[str, Path]
    """The bundled sample's files, by split."""
    readers: Readers = READERS

    def is_ready_made(self, columns: Collection[str]) -> bool:
        """Whether a table that meets the needs holds whole examples, and not the task's rows."""
        return bool(self.required.unmet(columns))

    def used_of(self, columns: Collection[str]) -> Collection[str]:
        if self.is_ready_made(columns):
            return (*READY_MADE, "info", "id", self.required.key)
        return self.columns


class FileSource:
    """Reads nothing until it is asked to, since a cached load does not ask."""

    def __init__(self, path: Path, schema: Schema, name: str) -> None:
        self.name, self.files = name, [path]
        self.schema = schema
        self._begun: Iterator[Record] | None = None

    @cached_property
    def columns(self) -> list[str]:
        """Those of the first rows: in JSON, each row has its own."""
        records, head, required = self._read(), [], self.schema.required
        found: dict[str, None] = {}
        for count, record in enumerate(records, 1):
            found |= dict.fromkeys(record.cells)
            if count <= _ROWS_TO_NAME_COLUMNS:
                head.append(record)
            if count >= _ROWS_TO_NAME_COLUMNS and required.are_met(found):
                break
        if not head:
            raise ValueError(f"{self.name} has no rows")
        required.check(self.name, found)
        used = self.schema.used_of(found)
        if unused := [column for column in found if column not in used]:
            listed = ", ".join(unused[:20]) + (", ..." if unused[20:] else "")
            notes.inferred(f"{self.name}: columns not used: {listed}")
        self._begun = chain(head, records) if count == len(head) else None
        return list(found)

    def records(
        self, columns: Collection[str], indices: Sequence[int] | None = None
    ) -> Iterator[Record]:
        """The rows at `indices`, or all, with at least those of `columns` that they have."""
        _ = self.columns
        records, self._begun = self._begun or self._read(), None
        if indices is None:
            return records
        wanted, found = set(indices), {}
        for index, (source, place, cells) in enumerate(islice(records, max(wanted) + 1)):
            if index in wanted:
                found[index] = Record(source, place, {c: cells[c] for c in columns if c in cells})
        return map(found.__getitem__, indices)

    def _read(self) -> Iterator[Record]:
        parquet = partial(read_parquet, used_of=self.schema.used_of)
        readers: Readers = {**self.schema.readers, ".parquet": parquet}
        for record in all_or_raise(read_records(self.files[0], self.schema.required, readers)):
            if any(cell not in (None, "") for cell in record.cells.values()):
                yield record


class DatasetSource:
    def __init__(self, dataset: Any, schema: Schema, name: str) -> None:
        self.name, self.schema = name, schema
        self.files = [Path(file["filename"]) for file in dataset.cache_files]
        table = dataset.with_format("arrow")[:]
        self.columns = list(column_names(*table.column_names))
        self._table = table.rename_columns(self.columns)
        if not len(table):
            raise ValueError(f"{name} has no rows")
        schema.required.check(name, self.columns)

    def records(
        self, columns: Collection[str], indices: Sequence[int] | None = None
    ) -> Iterator[Record]:
        table = self._table.select([name for name in self.columns if name in columns])
        if indices is None:
            indices = range(len(self._table))
        else:
            table = table.take(list(indices))
        rows = (row for batch in table.to_batches(512) for row in batch.to_pylist())
        for index, cells in zip(indices, rows, strict=False):
            yield Record(self.name, f"row {index + 1}", cells)


Source: TypeAlias = FileSource | DatasetSource
"""Its `files` hold all its rows. There are none if it is in memory."""

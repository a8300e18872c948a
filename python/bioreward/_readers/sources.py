"""Rows that can be read by index, so that only those in use are converted."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from bioreward._readers.files import read_records
from bioreward._readers.records import Needs, Record, column_names


class Source(Protocol):
    name: str
    columns: list[str]

    def __len__(self) -> int: ...

    def records(
        self, columns: Collection[str], indices: Sequence[int] | None = None
    ) -> Iterator[Record]:
        """The rows at `indices`, or all, with at least those of `columns` that they have."""


class FileSource:
    def __init__(self, path: Path, needs: Needs, name: str | None = None) -> None:
        self.name = name or str(path)
        self._records = []
        for record in read_records(path, needs):
            if isinstance(record, ValueError):
                raise record
            if any(cell not in (None, "") for cell in record.cells.values()):
                self._records.append(record)
        self.columns = list({name: None for record in self._records for name in record.cells})

    def __len__(self) -> int:
        return len(self._records)

    def records(
        self, columns: Collection[str], indices: Sequence[int] | None = None
    ) -> Iterator[Record]:
        return iter(self._records) if indices is None else (self._records[i] for i in indices)


class DatasetSource:
    def __init__(self, dataset: Any, name: str) -> None:
        self.name = name
        table = dataset.with_format("arrow")[:]
        self.columns = column_names(table.column_names)
        self._table = table.rename_columns(self.columns)

    def __len__(self) -> int:
        return len(self._table)

    def records(
        self, columns: Collection[str], indices: Sequence[int] | None = None
    ) -> Iterator[Record]:
        table = self._table.select([name for name in self.columns if name in columns])
        if indices is None:
            indices = range(len(self))
        elif indices:
            table = table.take(list(indices))
        rows = (row for batch in table.to_batches(1024) for row in batch.to_pylist())
        for index, cells in zip(indices, rows, strict=False):
            yield Record(self.name, f"row {index + 1}", cells)

"""Parquet, a batch at a time."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from bioreward._readers.limits import MAX_ROW_BYTES, over
from bioreward._readers.records import Chunk, Needs, column_names

_BATCH_ROWS = 512


def read_parquet(
    path: Path, needs: Needs, used_of: Callable[[list[str]], Collection[str]] = list
) -> Iterator[Chunk]:
    """Columns that `used_of` leaves out are not read, and only the first row names them."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Unbuffered, a file of one row group would be read into memory whole.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            columns = column_names(file.schema_arrow.names)
            needs.check(str(path), columns)
            names, used = zip(file.schema_arrow.names, columns, strict=True), set(used_of(columns))
            read = {own: name for own, name in names if name in used}
            first, size = 1, _batch_rows(path, file.metadata)
            for batch in file.iter_batches(size, columns=list(read), use_threads=False):
                if batch.nbytes > MAX_ROW_BYTES:
                    for index in range(len(batch)):
                        _check_size(path, first + index, batch.slice(index, 1).nbytes)
                rows = batch.rename_columns([read[own] for own in batch.column_names]).to_pylist()
                if first == 1 and rows:
                    rows[0] = dict.fromkeys(columns) | rows[0]
                yield Chunk(str(path), rows, range(first, first + len(rows)), "row")
                first += len(rows)
    except (pa.ArrowException, OSError, MemoryError) as error:
        raise ValueError(f"{path} is not a readable Parquet file: {error}") from None


def _batch_rows(path: Path, metadata: Any) -> int:
    """Fewer where rows are large. Those that are plainly too large are refused unread."""
    first, largest = 1, 1
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        largest = max(largest, group.total_byte_size // max(group.num_rows, 1))
        _check_size(path, first, largest)
        first += group.num_rows
    return min(_BATCH_ROWS, MAX_ROW_BYTES // largest)


def _check_size(path: Path, number: int, size: int) -> None:
    if size > MAX_ROW_BYTES:
        raise ValueError(f"{path}, row {number}: the row is {over(MAX_ROW_BYTES)}")

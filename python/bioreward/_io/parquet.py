"""Parquet, a batch at a time."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from bioreward._io.limits import MAX_ROW_BYTES, over
from bioreward._io.records import Record, Records, RequiredColumns, column_names

_BATCH_ROWS = 512


def read_parquet(
    path: Path,
    required: RequiredColumns,
    used_of: Callable[[Collection[str]], Collection[str]] = list,
) -> Records:
    """Columns that `used_of` leaves out are not read, and their cells are None."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        # Unbuffered, a file of one row group would be read into memory whole.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            columns = column_names(*file.schema_arrow.names)
            required.check(str(path), columns)
            names, used = zip(file.schema_arrow.names, columns, strict=True), set(used_of(columns))
            read = {own: name for own, name in names if name in used}
            number, unread = 0, dict.fromkeys(columns)
            size = _batch_rows(path, file.metadata)
            for batch in file.iter_batches(size, columns=list(read), use_threads=False):
                # A dictionary would count towards the size of each of its rows.
                batch = batch.cast(pa.schema(_decoded(pa.struct(batch.schema))))
                if batch.nbytes > MAX_ROW_BYTES:
                    for index in range(len(batch)):
                        _check_size(path, number + index + 1, batch.slice(index, 1).nbytes)
                for row in batch.rename_columns(
                    [read[own] for own in batch.schema.names]
                ).to_pylist():
                    number += 1
                    yield Record(str(path), f"row {number}", unread | row)
    except (pa.ArrowException, OSError, MemoryError) as error:
        raise ValueError(f"{path} is not a readable Parquet file: {error}") from None


def _decoded(kind: Any) -> Any:
    import pyarrow as pa

    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_decoded(field.type)) for field in kind])
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return pa.large_list(_decoded(kind.value_type))
    return kind.value_type if pa.types.is_dictionary(kind) else kind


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

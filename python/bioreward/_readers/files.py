"""Streams the rows of a file, in any format that we read."""

from collections.abc import Iterator
from pathlib import Path

from bioreward._readers.delimited import read_delimited
from bioreward._readers.encoding import open_text
from bioreward._readers.json_files import read_json, read_json_lines
from bioreward._readers.records import Needs, Record, column_names

_TEXT_READERS = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".tab": read_delimited,
    ".txt": read_delimited,
}
SUFFIXES = (*_TEXT_READERS, ".parquet")


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_delimited(path: Path) -> bool:
    return _TEXT_READERS.get(format_of(path)) is read_delimited


def read_records(path: Path, needs: Needs) -> Iterator[Record | ValueError]:
    """A broken row is yielded as its error, so that the caller may go on. A broken file raises."""
    if not path.is_file():
        raise FileNotFoundError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    suffix = format_of(path)
    if suffix not in SUFFIXES:
        raise ValueError(f"{path}: unknown file type; save it as one of {', '.join(SUFFIXES)}")
    if suffix == ".parquet":
        yield from _read_parquet(path, needs)
    else:
        with open_text(path) as text:
            yield from _TEXT_READERS[suffix](str(path), text, needs)


def _read_parquet(path: Path, needs: Needs) -> Iterator[Record]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            columns = column_names(file.schema_arrow.names)
            needs.check(str(path), columns)
            batches = file.iter_batches(batch_size=512)
            rows = (row for batch in batches for row in batch.rename_columns(columns).to_pylist())
            for number, cells in enumerate(rows, 1):
                yield Record(str(path), f"row {number}", cells)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path} is not a readable Parquet file: {error}") from None

"""Streams the rows of a file, in any format that we read."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from bioreward._readers.delimited import read_delimited
from bioreward._readers.json_files import read_json, read_json_lines
from bioreward._readers.parquet import read_parquet
from bioreward._readers.records import Chunk, Needs, Record

Readers: TypeAlias = Mapping[str, Callable[[Path, Needs], Iterator[Chunk]]]
"""By suffix."""

READERS: Readers = {
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json,
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".tab": read_delimited,
    ".txt": read_delimited,
    ".parquet": read_parquet,
}
SUFFIXES = tuple(READERS)


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz").removesuffix(".zst")).suffix


def check_file(path: Path) -> None:
    if not path.is_file():
        raise FileNotFoundError(f"{path}: {'not a file' if path.exists() else 'no such file'}")


def read_chunks(path: Path, needs: Needs, readers: Readers = READERS) -> Iterator[Chunk]:
    """A broken row is given as its error, so that the caller may go on. A broken file raises."""
    check_file(path)
    if (suffix := format_of(path)) not in readers:
        raise ValueError(f"{path}: unknown file type; save it as one of {', '.join(readers)}")
    yield from readers[suffix](path, needs)


def read_records(path: Path, needs: Needs) -> Iterator[Record | ValueError]:
    for chunk in read_chunks(path, needs):
        yield from chunk.records()

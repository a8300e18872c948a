"""Streams the rows of a file, in any format that we read."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeAlias

from bioreward._io.delimited import read_delimited
from bioreward._io.json_files import read_json, read_json_lines
from bioreward._io.parquet import read_parquet
from bioreward._io.records import Records, RequiredColumns

Readers: TypeAlias = Mapping[str, Callable[[Path, RequiredColumns], Records]]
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


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz").removesuffix(".zst")).suffix


def check_file(path: Path) -> None:
    if not path.is_file():
        raise FileNotFoundError(f"{path}: {'not a file' if path.exists() else 'no such file'}")


def read_records(path: Path, required: RequiredColumns, readers: Readers = READERS) -> Records:
    check_file(path)
    if (suffix := format_of(path)) not in readers:
        raise ValueError(f"{path}: unknown file type; save it as one of {', '.join(readers)}")
    return readers[suffix](path, required)

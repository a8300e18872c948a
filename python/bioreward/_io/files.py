"""Streams the rows of a file, in any format that we read."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeAlias

from xxhash import xxh3_128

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
_NOT_READ = {
    "a spreadsheet workbook": (
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"),
        "save its sheet as CSV or TSV",
    ),
    "a zip or tar archive": ((".zip", ".tar", ".tgz", ".7z"), "unpack it, and give the file in it"),
}


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz").removesuffix(".zst")).suffix


def check_file(path: Path) -> None:
    if not path.is_file():
        raise FileNotFoundError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    for kind, (suffixes, instead) in _NOT_READ.items():
        if format_of(path) in suffixes:
            raise ValueError(f"{path} is {kind}, which is not read: {instead}")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()


def read_records(path: Path, required: RequiredColumns, readers: Readers = READERS) -> Records:
    check_file(path)
    if (suffix := format_of(path)) not in readers:
        raise ValueError(f"{path}: unknown file type; save it as one of {', '.join(readers)}")
    return readers[suffix](path, required)

"""Keeps examples as Arrow files in the cache of `datasets`, so that a second load is instant."""

import gc
import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from bioreward._io import notes
from bioreward._io.files import file_digest
from bioreward._io.log import logger
from bioreward._io.outputs import Outputs
from bioreward._native import __version__
from bioreward._task.example import Example
from bioreward._task.loading.example_table import ExampleTable, write_examples

Maker: TypeAlias = Callable[[], Iterable[Example]]
Writer: TypeAlias = Callable[[Any], None]
"""Writes examples to a sink."""

_WORTH_KEEPING_BYTES = 4 << 20
"""Less than this is read sooner than `datasets` is imported."""
_EXAMPLES, _MANIFEST = "examples.arrow", "manifest.json"


def uncached(make: Maker) -> list[Example]:
    with notes.holding() as held:
        examples = list(make())
    notes.say(held)
    return examples


def cached(make: Maker, settings: Any, inputs: Sequence[Sequence[Path]]) -> Sequence[Example]:
    """What `make` gives, which must depend on `settings` and the files of each input alone."""
    files = [file for each in inputs for file in each]
    if not all(inputs) or sum(map(_unpacked_size, files)) < _WORTH_KEEPING_BYTES:
        return uncached(make)
    versions = _versions(files)

    def refuse_a_change() -> None:
        for file, before, after in zip(files, versions, _versions(files), strict=True):
            if before != after:
                raise ValueError(f"{file} changed while it was being read")

    def write(sink: Any) -> None:
        with ExitStack() as afterwards:
            # Rows hold no cycles, and the search for some would take a quarter of the time.
            if gc.isenabled():
                gc.disable()
                afterwards.callback(gc.enable)
            write_examples(sink, make())
        refuse_a_change()

    return stored(fingerprint([settings, *map(file_digest, files)]), write)


def fingerprint(values: Iterable[Any]) -> str:
    """The same in every process, for values that JSON can hold and one version of this package."""
    digest = hashlib.sha256(_own_digest())
    for value in values:
        digest.update(json.dumps([value], default=str).encode())
    return digest.hexdigest()[:32]


def stored(key: str, write: Writer) -> ExampleTable:
    import datasets
    import pyarrow as pa

    found = None
    if datasets.is_caching_enabled():
        folder = Path(datasets.config.HF_DATASETS_CACHE).expanduser().absolute() / "bioreward" / key
        try:
            found = _read(folder) or _write(folder, write)
        except (OSError, NotImplementedError) as error:
            # If it was the source that failed, it fails again below.
            logger.debug("the examples are not cached: %s", error)
    if found is None:
        sink = pa.BufferOutputStream()
        with notes.holding() as held:
            write(sink)
        found = ExampleTable(pa.BufferReader(sink.getvalue()), key), held
    notes.say(found[1])
    return found[0]


def _read(folder: Path) -> tuple[ExampleTable, list[notes.Note]] | None:
    """None if the entry is absent or damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        manifest = json.loads((folder / _MANIFEST).read_bytes())
        if file_digest(folder / _EXAMPLES) == manifest["digest"]:
            return ExampleTable(folder / _EXAMPLES, folder.name), manifest["notes"]
    return None


def _write(folder: Path, write: Writer) -> tuple[ExampleTable, list[notes.Note]] | None:
    """One worker writes, while the others wait for it. An entry appears whole or not at all."""
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if found := _read(folder):
            return found
        shutil.rmtree(folder, ignore_errors=True)
        with Outputs() as outputs, notes.holding() as held:
            outputs.make_folder(folder)
            with (examples := outputs.stage(folder / _EXAMPLES)).open("wb") as file:
                write(file)
            manifest = {"digest": file_digest(examples), "notes": held}
            outputs.stage(folder / _MANIFEST).write_text(json.dumps(manifest))
        return _read(folder)


def _unpacked_size(file: Path) -> int:
    """A generous guess, since rows that resemble each other pack into very little."""
    is_packed = file.suffix.lower() in (".parquet", ".gz", ".zst")
    return file.stat().st_size * (16 if is_packed else 1)


def _versions(files: Iterable[Path]) -> list[tuple[int, ...]]:
    return [(each.st_ino, each.st_size, each.st_ctime_ns) for each in map(Path.stat, files)]


@cache
def _own_digest() -> bytes:
    """Of the source as well as the version, since a checkout's prompts may be edited."""
    package = Path(__file__).parents[2]
    files = sorted([*package.rglob("*.py"), *package.rglob("*.txt")])
    return " ".join([__version__, *map(file_digest, files)]).encode()

"""The replies that `predict` has received: a rollout on each line, written as it arrives."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock, Timeout

from bioreward._io.outputs import Outputs
from bioreward._io.records import Row
from bioreward._predict.endpoint import FAILED_ENDINGS

# A reply answers the question again only if all of these are the same.
_REQUEST = ("environment", "model", "sampling", "prompt")


def key_of(row: Row) -> tuple[str, int]:
    """The example, and which of its samples this is."""
    return row["id"], row.get("sample", 0)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The lock is kept elsewhere, so that a run that is killed leaves nothing but its log."""
    name = sha256(os.fsencode(path.resolve())).hexdigest()[:32]
    try:
        lock = FileLock(Path(gettempdir(), f"bioreward-{name}.lock")).acquire(blocking=False)
    except Timeout:
        raise ValueError(
            f"{path} is in use by another run: wait for it, or choose another -o"
        ) from None
    with lock:
        yield


def resume(path: Path, question: Callable[[str], Row | None]) -> Iterator[Row]:
    """Yields each saved reply to a current question, and rewrites the log to go on from there.

    Failures are dropped, to be asked again, and so is a last line that was cut off. Replies to
    other questions stay. `question` gives the row that an ID would be saved with today.
    """
    if not path.exists():
        return
    seen = set()
    with Outputs() as outputs, outputs.stage(path).open("w", encoding="utf-8") as kept:
        for number, saved in _saved_rows(path):
            current = question(saved["id"])
            failed = saved["error"] or saved.get("finish_reason") in FAILED_ENDINGS
            if key_of(saved) in seen or (failed and current):
                continue
            seen.add(key_of(saved))
            if current:
                if changed := [name for name in _REQUEST if saved.get(name) != current[name]]:
                    raise ValueError(
                        f"{path}, line {number}: the saved reply was made with another "
                        f"{changed[0]}; choose another -o, or delete that file to start again"
                    )
                # Gold may have been added since.
                saved |= current
                yield saved
            kept.write(_line(saved))


def append(path: Path, row: Mapping[str, Any]) -> None:
    """Closes the file each time: a reply took seconds, and must survive a kill."""
    try:
        with path.open("a", encoding="utf-8") as log:
            log.write(_line(row))
    except OSError as error:
        raise type(error)(f"cannot write {path}: {error.strerror}") from None


def _saved_rows(path: Path) -> Iterator[tuple[int, Row]]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                row = json.loads(line)
                is_ours = isinstance(row["id"], str) and {"completion", "error"} <= row.keys()
                is_ours &= isinstance(row.get("sample", 0), int)
            except (ValueError, LookupError, TypeError, RecursionError):
                is_ours = False
            if is_ours:
                yield number, row
            elif line.strip() and not _is_cut_off(line):
                raise ValueError(f"{path}, line {number}: this is not a reply that predict saved")


def _is_cut_off(line: bytes) -> bool:
    start = b'{"id": "'
    return not line.endswith(b"\n") and start.startswith(line[: len(start)])


def _line(row: Mapping[str, Any]) -> str:
    return json.dumps({"id": row["id"], **row}) + "\n"

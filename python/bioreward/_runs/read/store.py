"""A run's rollouts. Their text may be larger than memory, so it waits in a temporary file."""

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import IO, Any

from bioreward._runs.read.rollout import Rollout

_EXAMPLE_FIELDS = Rollout._fields.index("row")
_IN_MEMORY_BYTES = 8 << 20
_BATCH_ROLLOUTS = 2048
_BATCH_BYTES = 16 << 20


class RolloutStore:
    """Add them all, and then fetch them by position.

    Most of a rollout is its example, which is stored once for neighbours that share it.
    """

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES, buffering=1 << 16)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._ends = array("q", [0])
        self._example_holders = array("q")
        self._last_example: tuple[Any, ...] = ()
        self._load = lru_cache(maxsize=2)(partial(_load, self._file, self._ends))

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(self, rollout: Rollout) -> None:
        try:
            is_new = rollout[:_EXAMPLE_FIELDS] != self._last_example
            self._last_example = rollout[:_EXAMPLE_FIELDS]
            self._example_holders.append(len(self) if is_new else self._example_holders[-1])
            stored = pickle.dumps((self._last_example if is_new else (), rollout[_EXAMPLE_FIELDS:]))
            self._ends.append(self._ends[-1] + self._file.write(stored))
        except RecursionError:
            raise ValueError(f"row {rollout.row} is nested too deeply") from None
        except OSError as error:
            raise OSError(
                f"cannot keep the run's text in {tempfile.gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with room for it"
            ) from None

    def __getitem__(self, position: int) -> Rollout:
        example, _ = self._load(self._example_holders[position])
        return Rollout._make(example + self._load(position)[1])

    def batches(self, positions: Iterable[int]) -> Iterator[list[Rollout]]:
        batch, size = [], 0
        for position in positions:
            batch.append(self[position])
            size += self._size(position) + self._size(self._example_holders[position])
            if len(batch) == _BATCH_ROLLOUTS or size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _size(self, position: int) -> int:
        return self._ends[position + 1] - self._ends[position]


def _load(file: IO[bytes], ends: Sequence[int], position: int) -> Any:
    file.seek(ends[position])
    return pickle.loads(file.read(ends[position + 1] - ends[position]))


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # On a full disk, closing fails too.
        file.close()

"""A run's rollouts. Their text may be larger than memory, so it waits in a temporary file."""

import pickle
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from bioreward._runs.read.rollout import Rollout

_IN_MEMORY_BYTES = 64 << 20
_BATCH_ROLLOUTS = 2048
_BATCH_BYTES = 16 << 20


class RolloutStore:
    """Add them all, and then fetch them by position."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        weakref.finalize(self, _discard, self._file)
        self._ends = array("q", [0])

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(self, rollout: Rollout) -> None:
        try:
            self._ends.append(self._ends[-1] + self._file.write(pickle.dumps(tuple(rollout))))
        except RecursionError:
            raise ValueError(f"row {rollout.row} is nested too deeply") from None
        except OSError as error:
            raise OSError(
                f"cannot keep the run's text in {tempfile.gettempdir()}: {error.strerror}. "
                "Set TMPDIR to a folder with room for it"
            ) from None

    def __getitem__(self, position: int) -> Rollout:
        self._file.seek(self._ends[position])
        return Rollout._make(pickle.loads(self._file.read(self._size(position))))

    def batches(self, positions: Iterable[int]) -> Iterator[list[Rollout]]:
        batch, size = [], 0
        for position in positions:
            batch.append(self[position])
            size += self._size(position)
            if len(batch) == _BATCH_ROLLOUTS or size > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _size(self, position: int) -> int:
        return self._ends[position + 1] - self._ends[position]


def _discard(file: IO[bytes]) -> None:
    with suppress(OSError):  # On a full disk, closing fails too.
        file.close()

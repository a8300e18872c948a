"""Streams the rollouts in some files or folders, in batches of one size."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Any

from bioreward._base.log import logger
from bioreward._base.task import AnyTask
from bioreward._readers.files import read_chunks
from bioreward._runs.folders import rollout_files
from bioreward._runs.gold_table import GoldTable
from bioreward._runs.layouts import Cells, Layouts, file_defaults
from bioreward._runs.rollouts import Batch, Parser, Rollout

_BATCH_ROWS = 4096
_BATCH_CHARS = 16 << 20
# Prompts are held too, and it costs less to count the blocks that they came in than their text.
_BATCH_CHUNKS = 64
_SKIPS_LOGGED = 5


@dataclass(frozen=True)
class Reading:
    """How the flags say that rollouts are to be read."""

    task: AnyTask | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    gold: Path | None = None
    skip_bad: bool = False


class Reader:
    def __init__(self, paths: Sequence[Path], reading: Reading) -> None:
        self.name = str(paths[0]) + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
        self._files = rollout_files(paths)
        self.inputs = [*self._files, *filter(None, [reading.gold])]
        self._reading = reading
        self._layouts = Layouts(reading.task, reading.columns)
        self._gold = reading.gold and GoldTable(reading.gold, reading.task)
        self._parser = Parser(reading.task)
        self.rows = self.skipped = self._chunks = 0
        self._batches = self._in_batches()
        self._first: list[Batch] | None = None

    def task(self) -> AnyTask:
        """The one that the rollouts belong to, for which the first of them are read."""
        if self._first is None:
            self._first = [next(self._batches)]
        assert self._parser.task is not None
        return self._parser.task

    def batches(self) -> Iterator[Batch]:
        """Unless rows are very large, they have one size, so no sum depends on a file's format."""
        while self._first:
            yield self._first.pop()
        yield from self._batches

    def find(self, row: int | None) -> tuple[AnyTask, Rollout]:
        """That row, or else the first rollout. No other row need be sound."""

        def on_bad_row(number: int, error: ValueError) -> None:
            if row in (None, number):
                raise error

        for piece in self.pieces(on_bad_row):
            if row is None or row in piece.rows:
                assert self._parser.task is not None
                return self._parser.task, piece.at(0 if row is None else piece.rows.index(row))
            if 0 < row <= self.rows:
                break
        if row is None:
            raise self._nothing_found()
        if 0 < row <= self.rows:
            raise ValueError(f"row {row} of {self.name} belongs to another environment")
        raise ValueError(
            f"there is no row {row}: {self.name} has {self.rows} rollouts, counted from 1"
        )

    def _nothing_found(self) -> ValueError:
        of_task = f" of {self._reading.task.id}" if self._reading.task else ""
        return ValueError(f"{self.name} has no rollouts{of_task} that can be scored")

    def _in_batches(self) -> Iterator[Batch]:
        held, count, chars = Batch.empty(), 0, 0
        for piece in self.pieces(self._skip):
            count += len(piece.rows)
            while piece.rows:
                room = _BATCH_ROWS - len(held.rows)
                first, piece = piece.cut_at(room)
                held.extend(first)
                chars += sum(map(len, first.replies))
                if (
                    len(first.rows) == room
                    or chars >= _BATCH_CHARS
                    or self._chunks >= _BATCH_CHUNKS
                ):
                    yield held
                    held, chars, self._chunks = Batch.empty(), 0, 0
        if others := self.rows - count - self.skipped:
            logger.info("%s: left out %d rollouts of other environments", self.name, others)
        if held.rows:
            yield held
        if not count:
            raise self._nothing_found()

    def pieces(self, on_bad_row: Callable[[int, ValueError], None]) -> Iterator[Batch]:
        """Batches of any size. `on_bad_row` is given the row's number and its fault, in turn."""
        self.rows = 0
        hints = self._layouts.header_hints()
        for file in self._files:
            defaults = file_defaults(file)
            for chunk in read_chunks(file, hints):
                self._chunks += 1
                try:
                    yield from self._parsed(chunk.rows, defaults)
                    continue
                except (ValueError, TypeError):
                    pass
                # Only now is it worth knowing which rows are at fault.
                for index, row in enumerate(chunk.rows):
                    try:
                        yield from self._parsed([row], defaults)
                    except (ValueError, TypeError) as error:
                        self.rows += 1
                        placed = ValueError(f"{chunk.source}, {chunk.place(index)}: {error}")
                        on_bad_row(self.rows, row if isinstance(row, ValueError) else placed)

    def _parsed(self, rows: list[Any], defaults: Cells) -> list[Batch]:
        if not all(map(isinstance, rows, repeat(dict))):
            raise ValueError("a row is broken")
        columns = set().union(*rows)
        if self._gold or not self._layouts.is_ours(columns):
            rows = [each for row in rows for each in self._layouts.rows_of(row)]
            if self._gold:
                rows = list(map(self._gold.joined, rows))
            columns = set().union(*rows)
        numbers = range(self.rows + 1, self.rows + 1 + len(rows))
        batch = self._parser.batch(rows, numbers, columns, defaults) if rows else None
        self.rows += len(rows)
        return [batch] if batch else []

    def _skip(self, row: int, error: ValueError) -> None:
        if not self._reading.skip_bad:
            # A column that the first row lacks, the others most likely lack too.
            if row == 1 and "--column" in str(error):
                raise error
            raise ValueError(f"{error}; --skip-bad passes over such rows")
        self.skipped += 1
        if self.skipped <= _SKIPS_LOGGED:
            logger.warning("skipped %s", error)

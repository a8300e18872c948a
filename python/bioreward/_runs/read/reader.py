"""Reads the rollouts in some files or folders, once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from bioreward._io.files import read_records
from bioreward._io.log import logger
from bioreward._io.progress import progress
from bioreward._io.records import Record, Records
from bioreward._runs.read.columns import ColumnFinder, check_columns
from bioreward._runs.read.folders import rollout_files
from bioreward._runs.read.formats import FORMATS
from bioreward._runs.read.gold_table import GoldTable
from bioreward._runs.read.recorded import Recorded
from bioreward._runs.read.rollout import Rollout, rollout_of
from bioreward._runs.read.store import RolloutStore
from bioreward._runs.read.task_detection import TaskDetector
from bioreward._task.task import AnyTask

_SKIPS_LOGGED = 5


@dataclass(frozen=True)
class SavedRun:
    name: str
    inputs: list[Path]
    task: AnyTask
    rollouts: RolloutStore
    skipped: int
    recorded: Recorded


class RunReader:
    def __init__(
        self,
        paths: Sequence[Path],
        task: AnyTask | None,
        columns: Mapping[str, str],
        gold: GoldTable | None,
    ) -> None:
        self._name = str(paths[0]) + (f" and {len(paths) - 1:,} more" if paths[1:] else "")
        self._files, self._gold = rollout_files(paths), gold
        self.inputs = self._files + ([gold.path] if gold else [])
        self._columns, self._detector = ColumnFinder(task, columns), TaskDetector(task)
        self.recorded = Recorded()
        self._warnings: Counter[str] = Counter()
        self._first_warnings: dict[str, ValueError] = {}

    def read(self, *, skip_bad: bool) -> SavedRun:
        rollouts, skipped, row = RolloutStore(), 0, 0
        with progress("rollouts read") as advance:
            for row, found in self._each_row():
                advance(1)
                if isinstance(found, Rollout):
                    rollouts.add(found)
                elif found and not skip_bad:
                    # A column that the first row lacks, the others most likely lack too.
                    if row == 1 and "--column" in str(found):
                        raise found
                    raise ValueError(f"{found}; --skip-bad passes over such rows")
                elif found and (skipped := skipped + 1) <= _SKIPS_LOGGED:
                    logger.warning("skipped %s", found)
        for warning, count in self._warnings.items():
            more = f" (and in {count - 1:,} more rows)" if count > 1 else ""
            logger.warning("%s%s", self._first_warnings[warning], more)
        if others := row - len(rollouts) - skipped:
            logger.info("%s: left out %d rollouts of other environments", self._name, others)
        if not (rollouts and (task := self._detector.task)):
            raise self._nothing_found()
        return SavedRun(self._name, self.inputs, task, rollouts, skipped, self.recorded)

    def find(self, wanted: int | None) -> tuple[AnyTask, Rollout]:
        """That row, or else the first rollout. No other row need be sound."""
        row = 0
        for row, found in self._each_row():
            if row == wanted or (wanted is None and found):
                if isinstance(found, ValueError):
                    raise found
                if not (found and self._detector.task):
                    raise ValueError(f"row {row} of {self._name} belongs to another environment")
                return self._detector.task, found
        if wanted is None:
            raise self._nothing_found()
        raise ValueError(
            f"there is no row {wanted}: {self._name} has {row} rollouts, counted from 1"
        )

    def _nothing_found(self) -> ValueError:
        of_task = f" of {self._detector.task.id}" if self._detector.task else ""
        return ValueError(f"{self._name} has no rollouts{of_task} that can be scored")

    def _each_row(self) -> Iterator[tuple[int, Rollout | ValueError | None]]:
        """Its number, and a rollout, or why it cannot be read, or None for another environment."""
        records: Records = chain.from_iterable(map(self._records_in, self._files))
        for each in FORMATS:
            records = each.without_repeats(records)
        for row, record in enumerate(records, 1):
            yield row, self._rollout(record, row) if isinstance(record, Record) else record

    def _records_in(self, file: Path) -> Records:
        beside = {n: cell for each in FORMATS for n, cell in each.recorded_beside(file).items()}
        records = read_records(file, self._columns.expected(with_gold=not self._gold))
        return self._columns.in_our_columns(records, beside)

    def _rollout(self, record: Record, row: int) -> Rollout | ValueError | None:
        warnings: list[str] = []
        try:
            cells = self._gold.joined(record.cells) if self._gold else record.cells
            check_columns(cells)
            if (task := self._detector.task_of(cells)) is None:
                return None
            rollout = rollout_of(cells, row, task, warnings)
            self.recorded.add(cells, rollout, task)
        except (ValueError, TypeError) as error:
            return record.error(error)
        for warning in warnings:
            self._warnings[warning] += 1
            self._first_warnings.setdefault(warning, record.error(warning))
        return rollout

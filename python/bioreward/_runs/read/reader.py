"""Reads the rollouts in some files or folders, once."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from bioreward._io.files import read_records
from bioreward._io.log import logger
from bioreward._io.progress import progress
from bioreward._io.records import Record, Records, RequiredColumns, Row
from bioreward._registry import TASKS
from bioreward._runs.read.columns import ColumnFinder
from bioreward._runs.read.folders import rollout_files
from bioreward._runs.read.formats import FORMATS
from bioreward._runs.read.gold_table import GoldTable
from bioreward._runs.read.recorded import Recorded
from bioreward._runs.read.rollout import Rollout, rollout_of
from bioreward._runs.read.store import RolloutStore
from bioreward._runs.read.task_detection import TaskDetector
from bioreward._task.task import AnyTask

_SKIPS_LOGGED = 5
_REQUIRED = RequiredColumns(
    [("completion",), ("answer",)],
    hint=": say where it is with --column NAME=PATH, as in --column completion=choices.0.text, "
    "or join gold by ID with --gold FILE",
)


@dataclass(frozen=True)
class SavedRun:
    name: str
    inputs: list[Path]
    task: AnyTask
    rollouts: RolloutStore
    models: list[str]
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
        self._columns = ColumnFinder([task] if task else TASKS.values(), columns)
        self._detector = TaskDetector(task)
        self.recorded = Recorded()
        self._count = 0
        self._beside: dict[str, Row] = {}
        self._warnings: Counter[str] = Counter()
        self._first_warnings: dict[str, ValueError] = {}

    def read(self, *, skip_bad: bool) -> SavedRun:
        rollouts, skipped = RolloutStore(), 0
        models: dict[str | None, None] = {}
        with progress("rollouts read") as advance:
            for found in self._each_row():
                if isinstance(found, Rollout):
                    rollouts.add(found)
                    models[found.model] = None
                    advance(1)
                elif found and not skip_bad:
                    # A column that the first row lacks, the others most likely lack too.
                    if self._count == 1 and "--column" in str(found):
                        raise found
                    raise ValueError(f"{found}; --skip-bad passes over such rows")
                elif found and (skipped := skipped + 1) <= _SKIPS_LOGGED:
                    logger.warning("skipped %s", found)
        for warning, count in self._warnings.items():
            more = f" (and in {count - 1:,} more rows)" if count > 1 else ""
            logger.warning("%s%s", self._first_warnings[warning], more)
        if others := self._count - len(rollouts) - skipped:
            logger.info("%s: left out %d rollouts of other environments", self._name, others)
        if not (rollouts and (task := self._detector.task)):
            raise self._nothing_found()
        return SavedRun(
            self._name, self.inputs, task, rollouts, [*filter(None, models)], skipped, self.recorded
        )

    def find(self, row: int | None) -> tuple[AnyTask, Rollout]:
        """That row, or else the first rollout. No other row need be sound."""
        for found in self._each_row():
            if self._count == row or (row is None and found):
                if isinstance(found, ValueError):
                    raise found
                if not (found and self._detector.task):
                    raise ValueError(f"row {row} of {self._name} belongs to another environment")
                return self._detector.task, found
        if row is None:
            raise self._nothing_found()
        raise ValueError(
            f"there is no row {row}: {self._name} has {self._count} rollouts, counted from 1"
        )

    def _nothing_found(self) -> ValueError:
        of_task = f" of {self._detector.task.id}" if self._detector.task else ""
        return ValueError(f"{self._name} has no rollouts{of_task} that can be scored")

    def _each_row(self) -> Iterator[Rollout | ValueError | None]:
        """A rollout, or why it cannot be read, or None if it is another environment's."""
        records: Records = chain.from_iterable(map(self._records_in, self._files))
        for each in FORMATS:
            records = each.without_repeats(records)
        for record in records:
            try:
                if isinstance(record, ValueError):
                    raise record
                for found in self._rollouts_in(record):
                    self._count += 1
                    yield found
            except (ValueError, TypeError) as error:
                self._count += 1
                yield record.error(error) if isinstance(record, Record) else record

    def _records_in(self, file: Path) -> Records:
        beside = {n: cell for each in FORMATS for n, cell in each.recorded_beside(file).items()}
        self._beside[str(file)] = beside
        return read_records(file, self._columns.expected(with_gold=not self._gold))

    def _rollouts_in(self, record: Record) -> Iterator[Rollout | None]:
        beside = self._beside[record.source]
        for row in self._columns.rollouts_in(record.cells):
            row |= {name: cell for name, cell in beside.items() if row.get(name) is None}
            row = self._gold.joined(row) if self._gold else row
            _check_columns(row)
            warnings: list[str] = []
            if (task := self._detector.task_of(row)) is None:
                yield None
                continue
            rollout = rollout_of(row, self._count + 1, task, warnings)
            self.recorded.add(row, rollout, task)
            yield rollout
            for warning in warnings:
                self._warnings[warning] += 1
                self._first_warnings.setdefault(warning, record.error(warning))


def _check_columns(row: Row) -> None:
    if "completion" not in row or "answer" not in row:
        _REQUIRED.check("the row", row)
    if isinstance(row["answer"], list) and isinstance(row["completion"], list):
        raise ValueError(
            "the row holds several rollouts, as its completion and its answer are both lists: "
            "save each rollout as a row of its own"
        )

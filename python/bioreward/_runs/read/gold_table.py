"""The file that `--gold` names, to be joined to rollouts by ID."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from bioreward._io import notes
from bioreward._io.files import read_records
from bioreward._io.records import MissingColumnError, Record, RequiredColumns, Row, all_or_raise
from bioreward._registry import TASKS
from bioreward._runs.read.cells import info_in
from bioreward._runs.read.columns import ColumnFinder
from bioreward._runs.read.formats import FORMATS
from bioreward._runs.read.rollout import OWN_ID, ids_in
from bioreward._runs.read.task_detection import TaskDetector
from bioreward._task.task import AnyTask

_ALIASES = dict.fromkeys([*(each.gold_column for each in FORMATS), "traces", "nodes"], "answer")


class GoldTable:
    def __init__(self, path: Path, task: AnyTask | None, options: Mapping[str, Any]) -> None:
        """`options` are the scorer's, since a task may need its ontology to read gold."""
        self.path = path
        self._rows: dict[str, Row] = {}
        detector = TaskDetector(task)
        # The file is tried as several kinds, and each try may infer the same.
        with notes.holding() as held:
            records = iter(_gold_records(path, [task] if task else TASKS.values(), options))
            for record in all_or_raise(ColumnFinder(task, {}).in_our_columns(records, {})):
                try:
                    RequiredColumns([("answer",)]).check("the row", record.cells)
                    if owner := detector.task_of(record.cells):
                        self._add(record.cells, owner)
                except (ValueError, TypeError) as error:
                    raise record.error(error) from None
        notes.say(held)
        if not (self._rows and detector.task):
            raise ValueError(f"{path} has no gold" + (f" for {task.id}" if task else ""))
        self._task = detector.task
        with suppress(TypeError):  # Options that are not the task's are reported by the grader.
            self._task.files.check_gold_file(
                path, (r["answer"] for r in self._rows.values()), options
            )

    def joined(self, row: Row) -> Row:
        """The row with this table's gold in place of its own, and any `info` that it lacks."""
        if (name := next(filter(None, ids_in(row, self._task)), None)) is None:
            raise ValueError(
                f"--gold joins by ID, and the row has none (found: {', '.join(row):.400}): "
                "say where it is with --column id=PATH"
            )
        if (found := self._rows.get(name)) is None:
            raise ValueError(
                f"{self.path} has no gold for the ID {name!r:.60} (its first is "
                f"{next(iter(self._rows))!r:.60}); --column id=PATH joins by another column"
            )
        info = info_in(found["info"]) | info_in(row.get("info"))
        return row | {"answer": found["answer"], "info": info, OWN_ID: name}

    def _add(self, row: Row, task: AnyTask) -> None:
        if (name := next(filter(None, ids_in(row, task)), None)) is None:
            raise ValueError(f"the row has no {' or '.join(['id', *task.files.id_columns])}")
        kept = {"answer": task.read_gold(row["answer"]), "info": row.get("info")}
        if self._rows.setdefault(name, kept)["answer"] != kept["answer"]:
            raise ValueError(f"the ID {name!r:.60} has other gold in an earlier row")


def _gold_records(
    path: Path, tasks: Collection[AnyTask], options: Mapping[str, Any]
) -> Iterable[Record]:
    """From a table in our own columns, or else from the first task that can read the file."""
    theirs = (name for task in tasks for name in task.files.gold_columns)
    required = RequiredColumns([("answer", *theirs)], aliases=_ALIASES, value="answer")
    has_ours = False
    with notes.holding(), suppress(ValueError, OSError, StopIteration):
        first = next(all_or_raise(read_records(path, required)))
        has_ours = any(name in first.cells for name in _ALIASES)
    for task in [] if has_ours else tasks:
        with suppress(MissingColumnError):
            return task.files.read_gold_file(path, options)
    return all_or_raise(read_records(path, required))

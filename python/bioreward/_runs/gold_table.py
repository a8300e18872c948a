"""The table that --gold names, to be joined to rollouts by ID."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from bioreward._base.task import AnyTask
from bioreward._readers.files import format_of, read_records
from bioreward._readers.records import Needs, Record
from bioreward._registry import TASKS
from bioreward._runs.cells import info_in, name_in
from bioreward._runs.layouts import OWN_ID, Cells, Layouts
from bioreward._runs.ownership import Ownership


class GoldTable:
    def __init__(self, path: Path, task: AnyTask | None) -> None:
        self._path = path
        self._rows: dict[str, Cells] = {}
        self._task = task
        layouts, ownership = Layouts(task, {}), Ownership(task)
        tasks = [task] if task else TASKS.values()
        needs = Needs(("answer", "gts", *(name for t in tasks for name in t.foreign_columns)))
        for record in _labels_by_id(path) or read_records(path, needs):
            if isinstance(record, ValueError):
                raise record
            try:
                for cells in layouts.rows_of(record.cells):
                    Needs(("answer",)).check("the row", cells)
                    if owner := ownership.owner_of(cells):
                        self._add(cells, owner)
            except (ValueError, TypeError) as error:
                raise record.error(error) from None
        if not self._rows:
            raise ValueError(f"{path} has no gold" + (f" for {task.id}" if task else ""))

    def joined(self, cells: Cells) -> Cells:
        """The row with this table's gold in place of its own, and any `info` that it lacks."""
        assert self._task is not None
        if (name := _id_in(cells, self._task)) is None:
            raise ValueError(
                f"--gold joins by ID, and the row has none (found: {', '.join(cells):.400}): "
                "say where it is with --column id=PATH"
            )
        if (row := self._rows.get(name)) is None:
            raise ValueError(
                f"{self._path} has no gold for the ID {name!r:.60} (its first is "
                f"{next(iter(self._rows))!r:.60}); --column id=PATH joins by another column"
            )
        info = info_in(row["info"]) | info_in(cells.get("info"))
        return cells | {"answer": row["answer"], "info": info, OWN_ID: name}

    def _add(self, cells: Cells, task: AnyTask) -> None:
        self._task = task
        if (name := _id_in(cells, task)) is None:
            raise ValueError(f"the row has no {' or '.join(['id', *task.id_columns])}")
        row = {"answer": task.read_gold(cells["answer"]), "info": cells.get("info")}
        if self._rows.setdefault(name, row)["answer"] != row["answer"]:
            raise ValueError(f"the ID {name!r:.60} has other gold in an earlier row")


def _id_in(cells: Cells, task: AnyTask) -> str | None:
    own = (cells.get(OWN_ID), info_in(cells.get("info")).get("id"))
    cells_in_turn = (*own, *map(cells.get, (*task.id_columns, "id")))
    name = next(filter(None, map(name_in, cells_in_turn)), None)
    return name and task.plain_id(name)


def _labels_by_id(path: Path) -> Iterator[Record] | None:
    """A JSON object of ID to gold, as a benchmark may publish it."""
    document: Any = None
    if format_of(path) == ".json":
        with suppress(ValueError, RecursionError):
            document = json.loads(path.read_bytes())
    if isinstance(document, dict) and any(
        all(map(task.owns_gold, document.values())) for task in TASKS.values()
    ):
        rows = ({"id": name, "answer": gold} for name, gold in document.items())
        return (Record(str(path), f"the key {row['id']}", row) for row in rows)
    return None

"""Which task a saved rollout belongs to."""

from typing import Any

from bioreward._io.log import logger
from bioreward._io.records import Row
from bioreward._registry import TASKS, owner_of, plain_environment_id
from bioreward._task.task import AnyTask

_HINT = "choose one with --environment"


class TaskDetector:
    """Goes by the environment that a row names, and otherwise by its gold."""

    def __init__(self, chosen: AnyTask | None) -> None:
        self._chosen = chosen
        self.task = chosen
        self._name: str | None = None

    def task_of(self, row: Row) -> AnyTask | None:
        """None if the row is not the chosen task's. Without a choice, all rows must be one's."""
        name, gold = _named_environment(row), row.get("answer")
        if chosen := self._chosen:
            return chosen if (name or owner_of(gold, chosen).id) == chosen.id else None

        if name and name not in TASKS and not _tasks_owning(gold):
            raise ValueError(f"this row is for {name:.60}, and not {' or '.join(TASKS)}: {_HINT}")
        task = TASKS.get(name or "") or (owner_of(gold, self.task) if self.task else _only(gold))
        if self.task is None:
            self._name, self.task = name or task.id, task
            if self._name != task.id:
                logger.warning("rollouts of %s are read as %s, going by their gold", name, task.id)
        elif (self._name, self.task) != (name or task.id, task):
            raise ValueError(
                f"this row is for {name or task.id}, and earlier rows are for {self._name}: {_HINT}"
            )
        return task


def _tasks_owning(gold: Any) -> list[AnyTask]:
    return [task for task in TASKS.values() if task.owns_gold(gold)]


def _only(gold: Any) -> AnyTask:
    if not (owners := _tasks_owning(gold)):
        raise ValueError(f"the answer {gold!r:.60} is not gold for {' or '.join(TASKS)}")
    if len(owners) > 1:
        names = " and ".join(task.id for task in owners)
        raise ValueError(f"the answer {gold!r:.60} is gold for both {names}: {_HINT}")
    return owners[0]


def _named_environment(row: Row) -> str | None:
    for column in ("env_id", "environment", "data_source"):
        name = plain_environment_id(cell) if isinstance(cell := row.get(column), str) else None
        # A table of the user's own may use the last two for anything.
        if name in TASKS or (name and column == "env_id"):
            return name
    return None

"""Which task a saved rollout belongs to."""

from collections.abc import Mapping
from typing import Any

from bioreward._base.log import logger
from bioreward._base.task import AnyTask
from bioreward._registry import TASKS

# A table of the user's own may use these for anything, so they count only if they name a task.
_LOOSE_COLUMNS = ("environment", "data_source")
NAMING_COLUMNS = ("env_id", *_LOOSE_COLUMNS)
_HINT = "choose one with --environment"


class Ownership:
    """Goes by the environment that a row names, and otherwise by its gold."""

    def __init__(self, chosen: AnyTask | None) -> None:
        self._chosen = chosen
        self._earlier: tuple[str, AnyTask] | None = None

    def owner_of(self, cells: Mapping[str, Any]) -> AnyTask | None:
        """None if the row is not the chosen task's. Without a choice, all rows must be one's."""
        name, gold = _named_environment(cells), cells.get("answer")
        fitting = [task for task in TASKS.values() if task.owns_gold(gold)]
        if self._chosen is not None:
            is_own = name == self._chosen.id if name else not fitting or self._chosen in fitting
            return self._chosen if is_own else None

        if name and name not in TASKS and not fitting:
            raise ValueError(f"this row is for {name:.60}, and not {' or '.join(TASKS)}: {_HINT}")
        task = TASKS.get(name or "") or self._guess(fitting, gold)
        if self._earlier is None:
            self._earlier = name or task.id, task
            if name not in (None, task.id):
                logger.warning("rollouts of %s are read as %s, going by their gold", name, task.id)
        elif self._earlier != (name or task.id, task):
            raise ValueError(
                f"this row is for {name or task.id}, and earlier rows are for "
                f"{self._earlier[0]}: {_HINT}"
            )
        return task

    def _guess(self, fitting: list[AnyTask], gold: Any) -> AnyTask:
        if len(fitting) == 1:
            return fitting[0]
        if self._earlier is not None and (not fitting or self._earlier[1] in fitting):
            return self._earlier[1]
        if fitting:
            names = " and ".join(task.id for task in fitting)
            raise ValueError(f"the answer {gold!r:.60} is gold for both {names}: {_HINT}")
        raise ValueError(f"the answer {gold!r:.60} is not gold for {' or '.join(TASKS)}")


def _named_environment(cells: Mapping[str, Any]) -> str | None:
    if isinstance(env_id := cells.get("env_id"), str) and env_id:
        # verifiers writes "env+taskset" where the two differ, and takes "_" for "-".
        return env_id.rpartition("+")[2].replace("_", "-")
    names = (cells.get(column) for column in _LOOSE_COLUMNS)
    return next((name for name in names if isinstance(name, str) and name in TASKS), None)

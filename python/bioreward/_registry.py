"""Every task, by the ID of its environment. Shared code reaches the tasks only through here."""

from typing import Any

from bioreward._task.options import UsageError
from bioreward._task.task import AnyTask
from bioreward.go._task import GO
from bioreward.pubmedqa._task import PUBMEDQA

TASKS: dict[str, AnyTask] = {task.id: task for task in (GO, PUBMEDQA)}


def plain_environment_id(written: str) -> str:
    """verifiers also writes `owner/name@version` and `env+taskset`, and takes `_` for `-`."""
    return written.rpartition("+")[2].rpartition("/")[2].partition("@")[0].replace("_", "-")


def task_named(name: str) -> AnyTask:
    if (task := TASKS.get(plain_environment_id(name))) is None:
        raise UsageError(f"the environment {name!r} is not one of {', '.join(TASKS)}")
    return task


def owner_of(gold: Any, preferred: AnyTask) -> AnyTask:
    """Gold that is nobody's goes to the preferred task, whose scorer says what is wrong with it."""
    if preferred.owns_gold(gold):
        return preferred
    return next((task for task in TASKS.values() if task.owns_gold(gold)), preferred)

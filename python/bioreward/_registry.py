"""Every task, by the ID of its environment. Shared code reaches the tasks only through here."""

from bioreward._base.task import AnyTask
from bioreward.go._task import GO
from bioreward.pubmedqa._task import PUBMEDQA

TASKS: dict[str, AnyTask] = {task.id: task for task in (GO, PUBMEDQA)}

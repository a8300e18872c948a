"""Every task, by the ID of its environment."""

from bioreward.go._task import GO
from bioreward.pubmedqa._task import PUBMEDQA

TASKS = {task.id: task for task in (GO, PUBMEDQA)}

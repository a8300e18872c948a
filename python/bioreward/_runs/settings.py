"""The flags that `score`, `compare` and `explain` share, as keywords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from bioreward._registry import TASKS, task_named
from bioreward._runs.read.reader import Reading, RunReader
from bioreward._runs.score.grader import Grader
from bioreward._task.choice import ScoringChoice
from bioreward._task.options import StrPath, UsageError
from bioreward._task.task import AnyTask


@dataclass(frozen=True)
class Settings:
    reading: Reading
    choice: ScoringChoice
    free_text: bool
    skip_bad: bool

    @classmethod
    def of(
        cls,
        environment: str | None = None,
        column: Mapping[str, str] | Sequence[str] = (),
        gold: StrPath | None = None,
        free_text: bool = False,
        skip_bad: bool = False,
        profile: str | Sequence[str] = (),
        **options: Any,
    ) -> Self:
        """`options` are the scorer's."""
        known = {name for task in TASKS.values() for name in task.scoring_type.model_fields}
        for name in options.keys() - known:
            raise TypeError(
                f"unknown argument {name!r}; the scorers take {', '.join(sorted(known))}"
            )
        options = {name: value for name, value in options.items() if value is not None}
        choice = ScoringChoice.of(options.pop("reward_profile", profile), **options)
        task = None if environment is None else task_named(environment)
        gold_path = None if gold is None else Path(gold).expanduser()
        return cls(Reading(task, _columns(column), gold_path, options), choice, free_text, skip_bad)

    def reader(self, paths: Sequence[StrPath]) -> RunReader:
        if not paths:
            raise ValueError("name at least one file or folder of rollouts")
        return RunReader([Path(path).expanduser() for path in paths], self.reading)

    def grader(self, task: AnyTask) -> Grader:
        return Grader(task, self.choice, free_text=self.free_text)


def _columns(given: Mapping[str, str] | Sequence[str]) -> Mapping[str, str]:
    if isinstance(given, Mapping):
        return given
    columns: dict[str, str] = {}
    for name, _, path in (
        each.partition("=") for each in ([given] if isinstance(given, str) else given)
    ):
        if columns.setdefault(name, path) != path:
            raise UsageError(f"--column {name} is given twice")
    return columns

"""The flags that `score`, `compare` and `explain` share, as keywords."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bioreward._io.records import Row
from bioreward._registry import TASKS, task_named
from bioreward._runs.analysis.judging import StepChoice
from bioreward._runs.read.gold_table import GoldTable
from bioreward._runs.read.reader import RunReader
from bioreward._runs.score.grader import Grader
from bioreward._task.choice import ScoringChoice, as_flags, flag_of
from bioreward._task.data import PARTS, Part
from bioreward._task.options import StrPath, UsageError, check_choice
from bioreward._task.task import AnyTask


class Settings:
    def __init__(
        self,
        environment: str | None = None,
        column: Mapping[str, str] | Sequence[str] = (),
        gold: StrPath | None = None,
        free_text: bool = False,
        skip_bad: bool = False,
        profile: str | Sequence[str] = (),
        part: Part | None = None,
        step: int | str | None = None,
        baseline_data: StrPath | None = None,
        **options: Any,
    ) -> None:
        """`options` are the scorer's."""
        known = {name for task in TASKS.values() for name in task.scoring_type.model_fields}
        for name in options.keys() - known:
            raise TypeError(
                f"unknown argument {name!r}; the scorers take {', '.join(sorted(known))}"
            )
        options = {name: value for name, value in options.items() if value is not None}
        self._choice = ScoringChoice.of(options.pop("reward_profile", profile), **options)
        self._task = None if environment is None else task_named(environment)
        if part is not None:
            check_choice("part", part, PARTS)
        self._columns, self.part, self.steps = _columns(column), part, _steps(step)
        self.free_text, self.skip_bad, self.baseline_data = free_text, skip_bad, baseline_data
        self._gold = (
            GoldTable(Path(gold).expanduser(), self._task, self._choice.options) if gold else None
        )

    def reader(self, paths: Sequence[StrPath]) -> RunReader:
        if not paths:
            raise ValueError("name at least one file or folder of rollouts")
        files = [Path(path).expanduser() for path in paths]
        return RunReader(files, self._task, self._columns, self._gold)

    def grader(self, task: AnyTask, recorded: Sequence[Row]) -> Grader:
        """What the runs recorded is the default, and a flag always wins."""
        flags = self._choice
        given = {*flags.options}
        if flags.profiles or "reward_weights" in given:
            given.add("reward")
        options = {**_agreed(task, recorded, given), **flags.options}
        choice = ScoringChoice.of(options.pop("reward_profile", flags.profiles), **options)
        try:
            return Grader(task, choice, free_text=self.free_text)
        except ValueError as error:
            if options == flags.options:
                raise
            cause = re.sub(r"\b(ontology|ia)=", r"--\1", str(error))
            listed = as_flags({n: options[n] for n in options if n not in flags.options})
            raise ValueError(f"the run recorded {listed}, and {cause}") from None


def _agreed(task: AnyTask, recorded: Sequence[Row], given: set[str]) -> Row:
    """The recorded options that no flag replaces. Each must have one value, and be at hand."""
    agreed: Row = {}
    for settings in recorded:
        for name, value in _with_named_reward(task, settings).items():
            if value is None or name in given:
                continue
            flag = "--profile or --reward-weights" if name == "reward" else flag_of(name)
            if agreed.setdefault(name, value) != value:
                raise ValueError(
                    f"the rollouts recorded different settings, {name} {agreed[name]} and {value}: "
                    f"choose one with {flag}"
                )
            if not task.scoring_type.is_at_hand(name, value):
                raise ValueError(
                    f"the run recorded {name}={value!r}, which is not at hand: pass {flag}"
                )
    return {**agreed.pop("reward", {}), **agreed}


def _with_named_reward(task: AnyTask, settings: Row) -> Row:
    """The profile and the weights become one setting, by the profile's name where there is one."""
    others = {name: value for name, value in settings.items() if not name.startswith("reward_")}
    if len(others) == len(settings):
        return others
    weights, profile = settings.get("reward_weights"), settings.get("reward_profile")
    named = [{"reward_profile": name} for name in task.profiles] or [{}]
    for reward in named if weights else ():
        if task.scoring_type.checked(**reward).scorer().weights == weights:
            return others | {"reward": reward}
    if weights:
        return others | {"reward": {"reward_weights": weights}}
    return others | {"reward": {"reward_profile": profile} if profile else named[0]}


def _steps(step: int | str | None) -> StepChoice:
    if step in (None, "all"):
        return None if step is None else "all"
    if not (ends := re.fullmatch(r"(-?\d+)(?::(-?\d+))?", str(step))):
        raise UsageError(f"--step takes a number, FIRST:LAST or all, not {step!r}")
    return int(ends[1]), int(ends[2] or ends[1])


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

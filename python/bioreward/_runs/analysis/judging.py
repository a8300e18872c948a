"""Which rollouts are judged: the eval part if there is one, and the end of the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from bioreward._io.log import logger
from bioreward._runs.score.table import ScoredRun
from bioreward._task.data import Part

StepChoice: TypeAlias = tuple[int, int] | Literal["all"] | None
"""The first and the last step; None for the last quarter."""


class Judged(TypedDict):
    steps: list[int]
    examples: int
    reward: float


@dataclass(frozen=True)
class Selection:
    whole: ScoredRun
    part: Part
    in_part: ScoredRun
    """Every step of that part."""
    judged: ScoredRun

    def summary(self) -> Judged:
        return {
            "steps": list(self.judged.steps),
            "examples": len(self.judged.by_example),
            "reward": float(self.judged["reward"].mean()),
        }

    def in_words(self) -> str:
        """Such as " of the eval part at step 9"; empty for a run without parts or steps."""
        part = f" of the {self.part} part" if self.whole["has_part"].any() else ""
        return part + (f" at {steps}" if (steps := steps_in_words(self.judged)) else "")


def select(
    runs: Sequence[ScoredRun], choices: Sequence[tuple[Part | None, StepChoice]]
) -> list[Selection]:
    """The eval part is used if every run that marks its parts has one."""
    all_have_eval = all(run["is_eval"].any() for run in runs if run["has_part"].any())
    selections = []
    for run, (part, steps) in zip(runs, choices, strict=True):
        in_part = run.where(run["is_eval"] == (part == "eval" if part else all_have_eval))
        if part and not run["has_part"].any():
            logger.warning("%s marks no parts, so it is used whole", run.saved.name)
        elif part and not in_part:
            raise ValueError(f"{run.saved.name} has no {part} part")
        in_part = in_part or run
        own: Part = "eval" if in_part["is_eval"][0] else "train"
        selections.append(Selection(run, own, in_part, _at_steps(in_part, steps)))
    return selections


def _at_steps(run: ScoredRun, steps: StepChoice) -> ScoredRun:
    if not isinstance(steps, tuple):
        return run if steps == "all" else last_quarter(run)
    if not run.steps:
        logger.warning("%s has no steps, so it is used whole", run.saved.name)
        return run
    if not (chosen := run.where((steps[0] <= run["step"]) & (run["step"] <= steps[1]))):
        raise ValueError(
            f"{run.saved.name} has no rollout of that part at the steps that --step names: they "
            f"run from {run.steps[0]} to {run.steps[-1]}"
        )
    return chosen


def first_quarter(run: ScoredRun) -> ScoredRun:
    return run.where(np.isin(run["step"], np.array_split(run.steps, 4)[0]))


def last_quarter(run: ScoredRun) -> ScoredRun:
    """All of a run that has no steps."""
    return run.where(np.isin(run["step"], np.array_split(run.steps[::-1], 4)[0])) or run


def steps_in_words(run: ScoredRun) -> str:
    if run.steps[1:]:
        return f"steps {run.steps[0]} to {run.steps[-1]}"
    return f"step {run.steps[0]}" if run.steps else ""

"""Which rollouts are judged: the eval part if there is one, and the end of the run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict

import numpy as np

from bioreward._io.log import logger
from bioreward._runs.score.table import NO_STEP, ScoredRun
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
            "steps": steps_of(self.judged),
            "examples": len(np.unique(self.judged["example"])),
            "reward": float(self.judged["reward"].mean()),
        }

    def in_words(self) -> str:
        """Such as " of the eval part at step 9"; empty for a run without parts or steps."""
        part = f" of the {self.part} part" if self.whole["has_part"].any() else ""
        return part + (f" at {steps}" if (steps := steps_in_words(self.judged)) else "")


def select(runs: Sequence[ScoredRun], part: Part | None, steps: StepChoice) -> list[Selection]:
    """The eval part is used if every run that marks its parts has one."""
    marked = [run for run in runs if run["has_part"].any()]
    is_eval = all(run["is_eval"].any() for run in marked) if part is None else part == "eval"
    selections = []
    for run in runs:
        in_part = run.where(run["is_eval"] == is_eval)
        if part and not run["has_part"].any():
            logger.warning("%s marks no parts, so it is used whole", run.saved.name)
        elif part and not in_part:
            raise ValueError(f"{run.saved.name} has no {part} part")
        in_part = in_part or run
        own: Part = "eval" if in_part["is_eval"][0] else "train"
        selections.append(Selection(run, own, in_part, _at_steps(in_part, steps)))
    return selections


def _at_steps(run: ScoredRun, steps: StepChoice) -> ScoredRun:
    if steps == "all" or not (own := steps_of(run)):
        if isinstance(steps, tuple):
            logger.warning("%s has no steps, so it is used whole", run.saved.name)
        return run
    first, last = steps or (own[-quarter_of(own)], own[-1])
    if not (chosen := run.where((first <= run["step"]) & (run["step"] <= last))):
        raise ValueError(
            f"{run.saved.name} has no rollout of that part at the steps that --step names: they "
            f"run from {own[0]} to {own[-1]}"
        )
    return chosen


def first_quarter(run: ScoredRun) -> ScoredRun:
    steps = steps_of(run)
    return run.where(np.isin(run["step"], steps[: quarter_of(steps)]))


def last_quarter(run: ScoredRun) -> ScoredRun:
    return _at_steps(run, None)


def quarter_of(steps: list[int]) -> int:
    return -(-len(steps) // 4)


def steps_of(run: ScoredRun) -> list[int]:
    return [step for step in np.unique(run["step"]).tolist() if step != NO_STEP]


def steps_in_words(run: ScoredRun) -> str:
    if not (steps := steps_of(run)):
        return ""
    return f"steps {steps[0]} to {steps[-1]}" if steps[1:] else f"step {steps[0]}"

"""The scorers that a command's flags ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bioreward._task import Scorer, Task
from bioreward._types import Weights


@dataclass(frozen=True)
class ScorerChoice:
    profiles: Sequence[str]
    reward_weights: Weights | None
    require_reasoning_end: bool
    ontology: Path | None
    ia: Path | None

    @property
    def arguments(self) -> dict[str, Any]:
        """What all the scorers have in common."""
        names = ("require_reasoning_end", "ontology", "ia")
        return {name: getattr(self, name) for name in names if getattr(self, name)}

    def scorers(self, task: Task, default_profiles: Sequence[str]) -> dict[str, Scorer]:
        """By profile name. Weights of the user's own come first, as "custom"."""
        for name in self.arguments:
            if name not in task.scorer_parameters:
                raise ValueError(f"--{name} does not apply to {task.id}")
        if self.profiles and not task.profiles:
            raise ValueError(f"--profile does not apply to {task.id}")
        variants: dict[str, dict[str, Any]] = {}
        if self.reward_weights is not None:
            variants["custom"] = {"reward_weights": self.reward_weights}
        for profile in self.profiles or (() if variants else default_profiles):
            variants[profile] = {"reward_profile": profile}
        return {
            name: task.scorer_type(**own, **self.arguments)
            for name, own in (variants or {"default": {}}).items()
        }

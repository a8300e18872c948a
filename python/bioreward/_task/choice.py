"""The scoring that a command's flags ask for, before it is known which task they are for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from bioreward._task.scoring import Scoring
from bioreward._task.task import AnyTask


@dataclass(frozen=True)
class ScoringChoice:
    profiles: Sequence[str]
    options: Mapping[str, Any]
    """Only those that the user gave."""

    @classmethod
    def of(cls, reward_profile: str | Sequence[str] = (), **options: Any) -> Self:
        return cls([reward_profile] if isinstance(reward_profile, str) else reward_profile, options)

    def scorings(self, task: AnyTask, default_profiles: Sequence[str]) -> dict[str, Scoring]:
        """By profile name. Weights of the user's own come first, as "custom"."""
        for name in self.options:
            if name not in task.scoring_type.model_fields:
                raise ValueError(f"{flag_of(name)} does not apply to {task.id}")
        if self.profiles and not task.profiles:
            raise ValueError(f"--profile does not apply to {task.id}")
        variants: dict[str, dict[str, Any]] = {}
        if self.options.get("reward_weights") is not None:
            variants["custom"] = {}
        for profile in self.profiles or (() if variants else default_profiles):
            variants[profile] = {"reward_profile": profile, "reward_weights": None}
        return {
            name: task.scoring_type.checked(**{**self.options, **own})
            for name, own in (variants or {"default": {}}).items()
        }


def flag_of(keyword: str) -> str:
    return f"--{keyword.replace('_', '-')}"


def as_flags(settings: Mapping[str, Any]) -> str:
    """Those that are set."""
    return " ".join(
        flag_of(name) + ("" if value is True else f" {value}")
        for name, value in settings.items()
        if value
    )

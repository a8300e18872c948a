"""The options that make a task's scorer."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pydantic import model_validator

from bioreward._task.options import OptionalPair, Options
from bioreward._task.scorer import Scorer


class Scoring(Options):
    """A task that has profiles adds the field `reward_profile`."""

    RECORDED: ClassVar[tuple[str, ...]] = ()
    """The options that shape the prompt too, and that each example records in its `info`."""

    reward_weights: dict[str, float] | None = None
    """Metric to weight, in place of the usual weights."""
    require_reasoning_end: bool = False
    """Give 0 to a reply without a reasoning closer such as `</think>`."""
    reasoning_markers: OptionalPair = None
    """The opener and the closer of a model's reasoning, beside the built-in ones."""

    @abstractmethod
    def scorer(self) -> Scorer:
        """Raises if the options make no sense together."""

    @classmethod
    def is_at_hand(cls, name: str, value: Any) -> bool:
        """Whether an option that a run recorded can be used here, without a download."""
        return True

    def for_free_text(self) -> "Scoring":
        """The same scoring, for replies that were written to another format."""
        raise ValueError("--free-text does not apply to this environment")

    @classmethod
    def recorded_in(cls, info: Mapping[str, Any]) -> dict[str, Any]:
        return {name: info[name] for name in cls.RECORDED if info.get(name) is not None}

    def mismatches(self, info: object) -> dict[str, Any]:
        """The settings that an example was made with, where they differ from these."""
        # A dict is recognised sooner by its own type.
        if not (isinstance(info, (dict, Mapping)) and info):
            return {}
        recorded = self.recorded_in(info)
        return {name: recorded[name] for name in recorded if recorded[name] != getattr(self, name)}

    def refuse_mismatch(self, info: object) -> None:
        """A prompt that was written for one way of scoring must not be scored in another."""
        for name, recorded in self.mismatches(info).items():
            raise ValueError(
                f"this example was made with {name}={recorded!r} and is being scored with "
                f"{name}={getattr(self, name)!r}, so its reward would not be the one that its "
                f"prompt describes: give the data and the reward the same {name}"
            )

    @model_validator(mode="after")
    def _fail_before_the_first_rollout(self) -> Self:
        self.scorer()
        return self

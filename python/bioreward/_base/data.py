"""The options that choose a task's examples and shape their prompts."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

from bioreward._base.example import Example
from bioreward._base.options import Options, check_choice

Part: TypeAlias = Literal["train", "eval"]
PARTS = get_args(Part)


class Data(Options):
    def load(self, part: Part) -> Sequence[Example]:
        check_choice("part", part, PARTS)
        return self._load(part)

    def instructions(self, custom: str | None = None) -> str:
        """The system prompt: the user's own if there is one. Empty means that none is sent."""
        return self._default_instructions() if custom is None else custom

    def has_eval_part(self) -> bool:
        return True

    @abstractmethod
    def _load(self, part: Part) -> Sequence[Example]: ...

    @abstractmethod
    def _default_instructions(self) -> str: ...

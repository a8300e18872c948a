"""An environment's rows, as both of verifiers' APIs show them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from bioreward._task.data import PARTS, Data, Part
from bioreward._task.example import Example
from bioreward._task.loading.dataset import as_dataset

if TYPE_CHECKING:
    from datasets import Dataset


class Parts:
    """Each part is read when it is first used, and once."""

    def __init__(self, data: Data, system_prompt: str | None) -> None:
        self._data, self.system_prompt = data, system_prompt
        self._examples: dict[Part, Sequence[Example]] = {}

    def examples(self, part: Part) -> Sequence[Example]:
        if part not in self._examples:
            self._examples[part] = self._data.load(part)
        return self._examples[part]

    def dataset(self, part: Part) -> "Dataset":
        return as_dataset(self.examples(part), self.system_prompt)

    def describe(self, env_id: str, weights: Mapping[str, float]) -> str:
        reward = " + ".join(f"{weight:g} x {metric}" for metric, weight in weights.items())
        lines = [env_id, *(f"{part}: {self._size(part)}" for part in PARTS), f"reward: {reward}"]
        return "<{}>".format("\n  ".join(lines))

    def _size(self, part: Part) -> str:
        try:
            if part == "eval" and not self._data.has_eval_part():
                return "none"
            return f"{len(self.examples(part)):,} rows of {self._data.source_name(part)}"
        except (OSError, ValueError) as error:
            return f"cannot be read ({error})"

"""The options that choose a task's examples and shape their prompts."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import ClassVar, Literal, TypeAlias, get_args

from bioreward._task.example import Example
from bioreward._task.options import Options, check_choice

Part: TypeAlias = Literal["train", "eval"]
PARTS = get_args(Part)


class Data(Options):
    TARGETS: ClassVar[tuple[str, ...]] = ("gold",)
    """What supervised training may teach, the default first."""

    def load(self, part: Part) -> Sequence[Example]:
        check_choice("part", part, PARTS)
        return self._load(part)

    def questions(self, part: Part | None) -> Sequence[Example]:
        """Examples with unique IDs, and with empty gold where a row has none.

        Without a part, they are all the rows of the source, in order.
        """
        if part is not None:
            check_choice("part", part, PARTS)
        return _with_unique_ids(self._questions(part))

    def demonstrations(
        self, part: Part, targets: str, perfect_reply: Callable[[str], str]
    ) -> Iterable[tuple[Example, str]]:
        """Each example, with the reply to teach. `perfect_reply` makes one from gold."""
        check_choice("part", part, PARTS)
        check_choice("targets", targets, self.TARGETS)
        return self._demonstrations(part, targets, perfect_reply)

    def for_baselines(self) -> Sequence[Example]:
        """The training examples, which need hold only what a baseline learns from."""
        return self._load("train")

    def has_eval_part(self) -> bool:
        return True

    def source_name(self, part: Part) -> str | None:
        """Where a part's rows come from."""
        return getattr(self, "dataset_name", None)

    def _questions(self, part: Part | None) -> Sequence[Example]:
        return self._load(part or "train")

    def _demonstrations(
        self, part: Part, targets: str, perfect_reply: Callable[[str], str]
    ) -> Iterable[tuple[Example, str]]:
        return ((example, perfect_reply(example.gold)) for example in self._load(part))

    @abstractmethod
    def _load(self, part: Part) -> Sequence[Example]: ...


def _with_unique_ids(examples: Sequence[Example]) -> Sequence[Example]:
    """The second example with the ID `P1` becomes `P1#2`."""
    taken = {example.info["id"] for example in examples}
    if len(taken) == len(examples):
        return examples
    seen: Counter[str] = Counter()
    unique = []
    for example in examples:
        own = example.info["id"]
        seen[own] += 1
        if seen[own] > 1:
            while f"{own}#{seen[own]}" in taken:
                seen[own] += 1
            example = replace(example, info=example.info | {"id": f"{own}#{seen[own]}"})
        unique.append(example)
    return unique

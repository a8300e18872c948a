"""What a task can tell about how a policy answers, beyond its score."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, TypedDict

from bioreward._native import reply_text
from bioreward._task.example import Example
from bioreward._task.figures import Array
from bioreward._task.scorer import Reply

FEWEST_CASES = 8
"""No finding rests on fewer answers, examples or groups than this."""


class Finding(TypedDict):
    code: str
    message: str
    """What was seen, how much of it, and what to do."""


def finding(code: str, message: str) -> Finding:
    return {"code": code, "message": message}


class Diagnostics:
    """The base class knows nothing of the task's format."""

    def faults(self, replies: Sequence[Reply]) -> Mapping[str, Sequence[float]]:
        """For each reply, `cut_off` (1 if its answer ends mid-way) and its number of `answers`."""
        return {"cut_off": [0] * len(replies), "answers": [1] * len(replies)}

    def answers(self, replies: Sequence[Reply]) -> Sequence[Hashable]:
        """Equal for replies that give the same answer."""
        return [reply_text(reply).strip() for reply in replies]

    def traits(self, replies: Sequence[Reply], examples: Sequence[Example]) -> Mapping[str, Any]:
        """Columns of numbers for `findings`. Only a sample of a long run is asked about."""
        return {}

    def findings(self, traits: Mapping[str, Array]) -> Iterable[Finding]:
        """`traits` covers at least FEWEST_CASES replies, each of which has an answer."""
        return ()

    def gold_findings(self, examples: Sequence[Example]) -> Iterable[Finding]:
        return ()

    def remedy_for(self, unreadable_reply: str) -> str | None:
        """The flag that would find an answer in it, if the task has one."""
        return None

    def missing_baselines(self, examples: Sequence[Example]) -> str | None:
        """A sentence, if what was saved of these examples is too little for some baselines."""
        return None

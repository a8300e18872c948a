"""What a task adds to the summary of a run, and to its outputs."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from bioreward._base.table import Table


class Figures:
    """The figures that a paper on the task would report, gathered a batch at a time.

    This one has none.
    """

    def add(self, replies: Sequence[str], golds: Sequence[str]) -> None:
        pass

    def summary(self, *, has_groups: bool) -> dict[str, Any]:
        return {}

    def tables(self, summary: Mapping[str, Any]) -> Iterable[Table]:
        return ()


class Submission(Protocol):
    """Writes a benchmark's own format, one rollout for each example."""

    def add(self, ids: Sequence[str], replies: Sequence[str], golds: Sequence[str]) -> None: ...

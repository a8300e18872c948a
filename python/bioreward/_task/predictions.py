"""What a task reads from a reply when there is no gold to score it against."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from bioreward._task.scorer import Reply


class Prediction(NamedTuple):
    status: str
    """The reply's status, as a scorer gives it."""
    rows: list[dict[str, str]]
    """By column, with a `problem` where one is seen; none without a usable answer."""


class Predictions(Protocol):
    id_column: str
    columns: tuple[str, ...]

    def read(self, reply: Reply) -> Prediction: ...

    def voted(self, replies: Sequence[Reply]) -> list[dict[str, str]]:
        """The rows for several replies to one example, each with its vote share as `score`."""

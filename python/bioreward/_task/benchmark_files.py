"""The files that a task's benchmark publishes, and the one that it takes as a submission."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from bioreward._io.outputs import Outputs
from bioreward._io.records import MissingColumnError, Record, Row
from bioreward._task.figures import Samples


class BenchmarkFiles:
    """The base class knows no such files."""

    id_columns: tuple[str, ...] = ()
    reply_columns: tuple[str, ...] = ()
    gold_columns: tuple[str, ...] = ()
    result_names: tuple[str, ...] = ()
    """Regular expressions for the names of the files in a folder of results."""

    def plain_id(self, written: str) -> str:
        """An example's ID, without what a table may have added to it."""
        return written

    def in_our_columns(self, row: Row) -> Row:
        """A row that has one of those reply or gold columns, with `completion` or `answer`."""
        return row

    def asked_for(self, gold: str, row: Row) -> tuple[str, str]:
        """The one aspect that a saved rollout's prompt asked about, if any, and the gold for it."""
        return "", gold

    def read_gold_file(self, path: Path, options: Mapping[str, Any]) -> Iterable[Record]:
        """An ID and an `answer` for each example, from a file that only this task can read."""
        raise MissingColumnError

    def check_gold_file(self, path: Path, golds: Iterable[str], options: Mapping[str, Any]) -> None:
        """Warns if the gold does not suit these scoring options."""

    def write_submission(
        self, path: Path, outputs: Outputs, scorer: Any, examples: Iterable[Samples]
    ) -> None:
        raise ValueError("this environment has no official format for --submission")

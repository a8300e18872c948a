"""What a tool's format may say. Each member is optional."""

from collections.abc import Sequence, Set
from pathlib import Path

from bioreward._io.records import Records, Row


class Format:
    """Columns are named as `column_name` gives them: in lower case, with `_` for a space or `-`."""

    file_names: tuple[str, ...] = ()
    """Regular expressions for the names of its files in a run's folder."""
    telltale_columns: Sequence[Set[str]] = ()
    """A row is in this format if it has all the columns of any one of these sets."""
    reply_column, gold_column = "completion", "answer"
    """By these, a table's header or a JSON document's rows are found."""

    def in_our_columns(self, row: Row) -> list[Row]:
        """The rollouts of a row in this format, with the columns that `rollout_of` reads."""
        return [row]

    # The rest are asked about every run, so they must pass over what is not theirs.

    def recorded_beside(self, file: Path) -> Row:
        """The cells of every row that the file's name or its neighbours give."""
        return {}

    def is_copy(self, file: Path) -> bool:
        """Whether a file in a run's folder only repeats the rollouts of another."""
        return False

    def without_repeats(self, records: Records) -> Records:
        """A run's rows, less any that the tool saved twice."""
        return records

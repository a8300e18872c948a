"""What a tool's format may say. Each method is optional."""

from pathlib import Path

from bioreward._io.records import Records, Row


class Format:
    file_names: tuple[str, ...] = ()
    """Regular expressions for the names of its files in a run's folder."""

    def recognises(self, row: Row) -> bool:
        return False

    def in_our_columns(self, row: Row) -> list[Row]:
        """The rollouts of a row that it recognises, with the columns that `rollout_of` reads."""
        return [row]

    def recorded_beside(self, file: Path) -> Row:
        """The cells of every row that the file's name or its neighbours give."""
        return {}

    def is_copy(self, file: Path) -> bool:
        """Whether a file in a run's folder only repeats the rollouts of another."""
        return False

    def without_repeats(self, records: Records) -> Records:
        """A run's rows, less any that the tool saved twice."""
        return records

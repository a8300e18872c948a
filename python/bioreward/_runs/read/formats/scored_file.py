"""What `score -o` wrote, in this release or an earlier one."""

from bioreward._io.records import Row
from bioreward._io.table_file import ORIGINALS_COLUMN, unescaped
from bioreward._runs.read.formats.base import Format
from bioreward._runs.read.rollout import OWN_ID, VERBATIM

FORMAT_COLUMN, STORED_FORMAT = "bioreward_format", 2
_FORMAT_1 = {"row", "group", "reward", "status", "completion", "answer"}


class ScoredFile(Format):
    telltale_columns = ({FORMAT_COLUMN}, {ORIGINALS_COLUMN}, _FORMAT_1)

    def in_our_columns(self, row: Row) -> list[Row]:
        written = str(row.get(FORMAT_COLUMN) or 1).removesuffix(".0")
        if written not in map(str, range(1, STORED_FORMAT + 1)):
            raise ValueError(f"stored format {written:.20} needs a later release of bioreward")
        row = unescaped(row)
        own_id = row.get("id") if row.get("id") == row.get("example") else None
        # Its reward is one that we gave, and not the run's own.
        return [row | {VERBATIM: True, OWN_ID: own_id, "reward": None}]

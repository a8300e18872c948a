"""verl: a file of inputs and outputs for each step."""

from bioreward._io.records import Row
from bioreward._runs.read.formats.base import Format
from bioreward._runs.read.rollout import CAVEAT, VERBATIM

_CAVEAT = (
    "verl does not mark validation rollouts, so these files may hold both parts: give the folder "
    "of one part alone."
)


class Verl(Format):
    file_names = (r"\d+\.jsonl",)
    telltale_columns = ({"gts", "output"},)
    reply_column, gold_column = "output", "gts"

    def in_our_columns(self, row: Row) -> list[Row]:
        ours = {"prompt": row.get("input"), "completion": row["output"], "answer": row["gts"]}
        return [ours | row | {"reward": row.get("score"), VERBATIM: True, CAVEAT: _CAVEAT}]

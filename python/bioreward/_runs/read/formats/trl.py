"""TRL: a table of completions for each logged step, to which our rewards add our columns."""

from itertools import filterfalse, groupby
from math import isnan
from typing import Any

from bioreward._io.log import logger
from bioreward._io.records import Record, Records, Row
from bioreward._runs.read.cells import number_in
from bioreward._runs.read.formats.base import Format
from bioreward._runs.read.rollout import CAVEAT, VERBATIM

# The step, and an index that pandas may have saved, are no part of a batch.
_BLANKED = dict.fromkeys(["step", "unnamed_1", "_index_level_0_"])
_CAVEAT = (
    "TRL does not mark evaluation rollouts, so these files may hold both parts: an evaluation "
    "takes the place of its step's training batch."
)


class Trl(Format):
    file_names = (r"completions_\d+\.parquet",)
    telltale_columns = ({"advantage", "step"},)

    def in_our_columns(self, row: Row) -> list[Row]:
        # TRL keeps messages as messages, unless someone has since saved its log as text.
        is_verbatim = not isinstance(row["step"], str)
        # Each of our reward functions has a column, with NaN in the other task's rows.
        rewards = (number_in(row.get(name)) for name in ("go_reward", "pubmedqa_reward", "reward"))
        reward = next(filterfalse(isnan, rewards), None)
        return [row | {"reward": reward, VERBATIM: is_verbatim, CAVEAT: _CAVEAT}]

    def without_repeats(self, records: Records) -> Records:
        """TRL logs its latest batch at every step, even where one batch serves several."""
        last, repeats = None, 0
        for step, rows in groupby(records, _step_of):
            if step is None:
                yield from rows
                continue
            batch: list[Any] = list(rows)
            # As text, since a missing reward is NaN, which equals nothing.
            if (content := repr([record.cells | _BLANKED for record in batch])) == last:
                repeats += 1
            else:
                yield from batch
            last = content
        if repeats:
            logger.info("%d step(s) log the batch of the step before, which counts once", repeats)


def _step_of(record: Record | ValueError) -> Any:
    cells = record.cells if isinstance(record, Record) else {}
    # TRL marks no parts, so a row that has one is another tool's.
    return cells.get("step") if "advantage" in cells and not cells.get("part") else None

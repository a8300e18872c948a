"""BioReason-Pro's own files: the results that its scripts write, and its data sets as gold."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from bioreward._readers.cells import Cells
from bioreward._readers.records import Record
from bioreward.go._candidates import parse_candidates
from bioreward.go._rows import GOLD_COLUMNS, read_gold

_RENAMED = {
    "generation": "completion",
    "generated_response": "completion",
    "input_prompt": "prompt",
}

COLUMNS = ("generated_response", "generation", *GOLD_COLUMNS.values())
FILES = ("*_k[0-9][0-9].json",)


def own_columns(cells: Mapping[str, Any]) -> dict[str, Any]:
    own = {ours: cells[name] for name, ours in _RENAMED.items() if name in cells}
    if "generated_response" in cells:
        own["failed"] = cells.get("success") is False
    if "answer" not in cells and any(column in cells for column in GOLD_COLUMNS.values()):
        record = Record("", "", dict(cells))
        try:
            own["answer"] = read_gold(record, Cells())
        except ValueError as error:
            # The caller knows the row's place.
            raise ValueError(str(error).removeprefix(str(record.error("")))) from None
    if isinstance(go_pred := cells.get("go_pred"), str):
        # Only baselines read the candidates, so a reward never waits on them.
        with suppress(ValueError):
            own["info"] = {"candidates": {a: [*t] for a, t in parse_candidates(go_pred).items()}}
    return own

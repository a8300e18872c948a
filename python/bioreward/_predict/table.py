"""The table of answers that `predict` writes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from bioreward._io.table_file import Columns
from bioreward._task.predictions import Predictions

_WHY_UNUSABLE = {
    "no_answer": "the reply holds no answer",
    "no_terms": "the answer names no term",
    "unfinished_reasoning": "the reasoning never ends",
    "too_long": "the reply is too long to read",
}


class AnswerTable:
    def __init__(self, reader: Predictions) -> None:
        self._reader = reader
        self.names = (reader.id_column, *reader.columns, "problem")
        self.rows: dict[str, list[dict[str, str]]] = {}
        self.outcomes: Counter[str] = Counter()

    def add(self, saved: Mapping[str, Any]) -> None:
        """Every example gets at least one row, if only to say why it has no answer."""
        status, rows = self._reader.read(saved["completion"])
        self.outcomes["failed" if saved["error"] else "answered" if rows else "unusable"] += 1
        if saved["error"]:
            rows = [{"problem": f"the request failed: {saved['error']}"}]
        elif not rows:
            why = _WHY_UNUSABLE.get(status, "the answer cannot be read")
            was_cut = saved.get("finish_reason") == "length"
            rows = [{"problem": f"{why}; the token limit cut the reply" if was_cut else why}]
        self.rows[saved["id"]] = rows

    def columns(self, order: Iterable[str]) -> Columns:
        rows = [row | {self._reader.id_column: each} for each in order for row in self.rows[each]]
        # One line for each row, so that `cut` and `grep` work on the table.
        return {name: [" ".join(row.get(name, "").split()) for row in rows] for name in self.names}

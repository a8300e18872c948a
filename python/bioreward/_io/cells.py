"""Reads single cells, and keeps count of what it had to infer."""

import math
from collections import Counter
from typing import Any

from bioreward._io import notes
from bioreward._io.escaping import SURROGATE
from bioreward._io.limits import MAX_CELL_CHARS
from bioreward._io.literals import parse_literal
from bioreward._io.records import Record

# What pandas, databases and spreadsheets write for a missing value. "NA" is a protein's name.
PLACEHOLDERS = frozenset({"None", "nan", "NaN", "null", "NULL", "N/A", "n/a", "#N/A", "<NA>"})


class CellReader:
    """One for each load, so that each kind of inference is logged once."""

    def __init__(self) -> None:
        self._inferences: Counter[str] = Counter()

    def note(self, inference: str) -> None:
        self._inferences[inference] += 1

    def log(self, source: str) -> None:
        for inference, count in self._inferences.items():
            notes.inferred(f"{source}: {inference} in {count} row(s)")

    def text(self, record: Record, column: str) -> str:
        """The cell without surrounding space; empty if it is absent."""
        value = record.cells.get(column)
        if isinstance(value, str):
            if (text := value.strip()) in PLACEHOLDERS:
                self.note(f"{column}: read {text!r} as empty")
                return ""
            return checked_text(record, column, text)
        if is_null(value):
            return ""
        if isinstance(value, int | float) and not isinstance(value, bool):
            return str(value).removesuffix(".0")
        raise record.error(f"{column} must be text, not {type(value).__name__}")

    def literal(self, record: Record, column: str, text: str) -> Any:
        """The list or dict that the cell's text spells, or None."""
        try:
            parsed = parse_literal(text)
        except ValueError as error:
            raise record.error(f"{column}: {error}") from None
        if parsed is not None:
            self.note(f"{column}: read text as a {type(parsed).__name__}")
        return parsed


def checked_text(record: Record, column: str, text: str) -> str:
    if len(text) > MAX_CELL_CHARS:
        raise record.error(f"{column} is over the limit of {MAX_CELL_CHARS:,} characters")
    if not text.isascii() and SURROGATE.search(text):
        raise record.error(f"{column} holds a lone surrogate, which is not text")
    return text.replace("\r\n", "\n")


def is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))

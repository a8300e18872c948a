"""Reads single cells, and keeps count of what it had to infer."""

import math
from collections import Counter
from typing import Any

from bioreward._base.text import SURROGATE
from bioreward._readers import notes
from bioreward._readers.limits import MAX_CELL_CHARS
from bioreward._readers.literals import parse_literal
from bioreward._readers.records import Record

# What pandas, databases and spreadsheets write for a missing value. "NA" is a protein's name.
PLACEHOLDERS = frozenset({"None", "nan", "NaN", "null", "NULL", "N/A", "n/a", "#N/A", "<NA>"})
_PLACEHOLDER_CHARS = max(map(len, PLACEHOLDERS))


class Cells:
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
            if len(text := value.strip()) <= _PLACEHOLDER_CHARS and text in PLACEHOLDERS:
                self.note(f"{column}: read {text!r} as empty")
                return ""
            is_plain = len(text) <= MAX_CELL_CHARS and text.isascii() and "\r" not in text
            return text if is_plain else checked_text(record, column, text)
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

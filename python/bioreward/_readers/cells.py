"""Reads single cells, and keeps count of what it had to infer."""

import ast
import json
import math
from collections import Counter
from typing import Any

from bioreward._base.log import logger
from bioreward._base.text import SURROGATE
from bioreward._readers.records import Record

# What pandas, databases and spreadsheets write for a missing value. "NA" is a protein's name.
_PLACEHOLDERS = frozenset({"None", "nan", "NaN", "null", "NULL", "N/A", "n/a", "#N/A", "<NA>"})


class Cells:
    """One for each load, so that each kind of inference is logged once."""

    def __init__(self) -> None:
        self._inferences: Counter[str] = Counter()

    def note(self, inference: str) -> None:
        self._inferences[inference] += 1

    def log(self, source: str) -> None:
        for inference, count in self._inferences.items():
            logger.info("%s: %s in %d row(s)", source, inference, count)

    def text(self, record: Record, column: str) -> str:
        """The cell without surrounding space; empty if it is absent."""
        value = record.cells.get(column)
        if isinstance(value, str):
            if (text := value.strip()) in _PLACEHOLDERS:
                self.note(f"{column}: read {text!r} as empty")
                return ""
            return checked_text(record, column, text)
        if is_null(value):
            return ""
        if isinstance(value, int | float) and not isinstance(value, bool):
            return str(value).removesuffix(".0")
        raise record.error(f"{column} must be text, not {type(value).__name__}")


def checked_text(record: Record, column: str, text: str) -> str:
    if not text.isascii() and SURROGATE.search(text):
        raise record.error(f"{column} holds a lone surrogate, which is not text")
    return text.replace("\r\n", "\n")


def is_null(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def parse_literal(text: str) -> Any:
    """A list or dict that was saved into a cell as JSON or Python text; None if it is neither."""
    if text.lstrip().startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            try:
                return parse(text.strip())
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return None

"""A titled table of text, with numbers written one way everywhere."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class TextTable(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""
    """How to read it, for the report."""

    @classmethod
    def of_mappings(
        cls, title: str, corner: str, rows: Mapping[str, Mapping[str, Any]], note: str = ""
    ) -> Self:
        columns = list(next(iter(rows.values()), ()))
        cells = [
            [name, *(cell_of(row[column]) for column in columns)] for name, row in rows.items()
        ]
        return cls(title, [corner, *columns], cells, note)

    @classmethod
    def of_values(
        cls, title: str, corner: str, column: str, values: Mapping[str, Any], note: str = ""
    ) -> Self:
        rows = {name: {column: value} for name, value in values.items()}
        return cls.of_mappings(title, corner, rows, note)


def cell_of(value: Any) -> str:
    match value:
        case None:
            return "n/a"
        case float():
            return f"{value:.3f}"
        case int():
            return f"{value:,}"
        case [low, high]:
            return f"{low:.3f} to {high:.3f}"
    return str(value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

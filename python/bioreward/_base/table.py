"""A titled table of text, with numbers written one way everywhere."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of_mappings(cls, title: str, corner: str, rows: Mapping[str, Mapping[str, Any]]) -> Self:
        columns = list(next(iter(rows.values())))
        cells = [[name, *(_cell(row[column]) for column in columns)] for name, row in rows.items()]
        return cls(title, [corner, *columns], cells)

    @classmethod
    def of_values(cls, title: str, corner: str, column: str, values: Mapping[str, Any]) -> Self:
        return cls.of_mappings(
            title, corner, {name: {column: value} for name, value in values.items()}
        )


def _cell(value: Any) -> str:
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

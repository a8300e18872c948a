"""The rows of any source, and the columns that a reader needs."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from bioreward._readers.limits import MAX_COLUMNS

Row: TypeAlias = dict[str, Any] | ValueError
"""Cells by column; or why the row is broken, with its place, so that a caller may go on."""


class Record(NamedTuple):
    source: str
    place: str
    """Such as "line 7": where a person would look for the row."""
    cells: dict[str, Any]

    def error(self, cause: object) -> ValueError:
        return ValueError(f"{self.source}, {self.place}: {cause}")


class Chunk(NamedTuple):
    """Rows that were read together, for callers that cannot afford a `Record` for each."""

    source: str
    rows: list[Row]
    numbers: Sequence[int]
    unit: str = "line"

    def place(self, index: int) -> str:
        return f"{self.unit} {self.numbers[index]}"

    def records(self) -> Iterator[Record | ValueError]:
        for index, row in enumerate(self.rows):
            yield Record(self.source, self.place(index), row) if isinstance(row, dict) else row


class Needs:
    """Required columns. Each group is satisfied by any one of its names."""

    def __init__(
        self,
        *groups: tuple[str, ...],
        hint: str = "",
        aliases: Mapping[str, str] | None = None,
        key: str = "id",
        instead: tuple[str, ...] = (),
    ) -> None:
        """`aliases` gives other names that count as one in a group, and that errors do not list.

        `key` is the column for the keys of a JSON object whose values are the rows. A table that
        has all the columns of `instead` needs none of the groups.
        """
        self._groups = groups
        self._hint = hint
        self._aliases = aliases or {}
        self.key = key
        self._instead = instead

    def met_by(self, columns: Collection[str]) -> int:
        """How many of the groups are satisfied."""
        return len(self._groups) - (0 if self.are_met(columns) else len(self.unmet(columns)))

    def are_met(self, columns: Collection[str]) -> bool:
        has_others = bool(self._instead) and all(name in columns for name in self._instead)
        return has_others or not self.unmet(columns)

    def unmet(self, columns: Collection[str]) -> list[tuple[str, ...]]:
        aliased = [name for alias, name in self._aliases.items() if alias in columns]
        return [g for g in self._groups if not any(n in columns or n in aliased for n in g)]

    def check(self, source: str, columns: Collection[str]) -> None:
        for group in [] if self.are_met(columns) else self.unmet(columns):
            found = ", ".join(list(columns)[:20])[:400] or "none"
            raise ValueError(
                f"{source} has no {' or '.join(group)} column (found: {found}){self._hint}"
            )


@lru_cache(maxsize=1024)
def column_name(written: str) -> str:
    """`" GO MF "` and `"go-mf"` are both `go_mf`."""
    return re.sub(r"[\s_-]+", "_", written.strip().strip("\ufeff\u200b").lower())


def column_names(written: Collection[str]) -> list[str]:
    if len(written) > MAX_COLUMNS:
        raise ValueError(f"{len(written):,} columns are over the limit of {MAX_COLUMNS:,}")
    names = [column_name(name) or f"unnamed_{number}" for number, name in enumerate(written, 1)]
    if len(set(names)) < len(names):
        repeated = next(name for name, count in Counter(names).items() if count > 1)
        raise ValueError(f"the column {repeated} appears twice")
    return names

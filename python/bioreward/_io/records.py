"""The rows of any source, and the columns that a reader requires."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from bioreward._io.limits import MAX_COLUMNS

Row: TypeAlias = dict[str, Any]
"""Cells by column."""


class Record(NamedTuple):
    source: str
    place: str
    """Such as "line 7": where a person would look for the row."""
    cells: Row

    def error(self, cause: object) -> ValueError:
        return ValueError(f"{self.source}, {self.place}: {cause}")


Records: TypeAlias = Iterator[Record | ValueError]
"""A broken row is given as its error, so that the caller may go on. A broken file raises."""


class MissingColumnError(ValueError):
    """The source is not of the kind that was asked for."""


@dataclass(frozen=True)
class RequiredColumns:
    groups: Sequence[tuple[str, ...]]
    """Each is satisfied by any one of its names."""
    hint: str = ""
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names that count as one in a group, and that errors do not list."""
    instead: tuple[str, ...] = ()
    """A table that has all of these needs none of the groups."""
    key: str = "id"
    """The column for the keys of a JSON object whose values are the rows."""
    value: str | None = None
    """The column for that object's values, where they are single cells."""

    def met_by(self, columns: Collection[str]) -> int:
        """How many of the groups are satisfied."""
        return len(self.groups) - (0 if self.are_met(columns) else len(self.unmet(columns)))

    def are_met(self, columns: Collection[str]) -> bool:
        has_others = bool(self.instead) and all(name in columns for name in self.instead)
        return has_others or not self.unmet(columns)

    def unmet(self, columns: Collection[str]) -> list[tuple[str, ...]]:
        aliased = [name for alias, name in self.aliases.items() if alias in columns]
        return [g for g in self.groups if not any(n in columns or n in aliased for n in g)]

    def check(self, source: str, columns: Collection[str]) -> None:
        if not self.are_met(columns):
            missing = " or ".join(self.unmet(columns)[0])
            found = ", ".join(list(columns)[:20])[:400] or "none"
            raise MissingColumnError(
                f"{source} has no {missing} column (found: {found}){self.hint}"
            )


def all_or_raise(records: Iterable[Record | ValueError]) -> Iterator[Record]:
    for record in records:
        if isinstance(record, ValueError):
            raise record
        yield record


def column_name(written: str) -> str:
    """`" GO MF "` and `"go-mf"` are both `go_mf`."""
    return re.sub(r"[\s_-]+", "_", written.strip().strip("\ufeff\u200b").lower())


@lru_cache(maxsize=64)  # Each row of JSON repeats its keys.
def column_names(*written: str) -> tuple[str, ...]:
    if len(written) > MAX_COLUMNS:
        raise ValueError(f"{len(written):,} columns are over the limit of {MAX_COLUMNS:,}")
    names = [column_name(name) or f"unnamed_{number}" for number, name in enumerate(written, 1)]
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the column {name} appears twice")
    return tuple(names)

"""A row of any source, and the columns that a reader needs."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple


class Record(NamedTuple):
    source: str
    place: str
    """Such as "line 7": where a person would look for the row."""
    cells: dict[str, Any]

    def error(self, cause: object) -> ValueError:
        return ValueError(f"{self.source}, {self.place}: {cause}")


class Needs:
    """Required columns. Each group is satisfied by any one of its names."""

    def __init__(self, *groups: tuple[str, ...], hint: str = "") -> None:
        self._groups = groups
        self._hint = hint

    def met_by(self, columns: Collection[str]) -> int:
        """How many of the groups are satisfied."""
        return sum(any(name in columns for name in group) for group in self._groups)

    def check(self, source: str, columns: Collection[str]) -> None:
        for group in self._groups:
            if not any(name in columns for name in group):
                found = ", ".join(list(columns)[:20])[:400] or "none"
                raise ValueError(
                    f"{source} has no {' or '.join(group)} column (found: {found}){self._hint}"
                )


@lru_cache(maxsize=1024)
def column_name(written: str) -> str:
    """`" GO MF "` and `"go-mf"` are both `go_mf`."""
    return re.sub(r"[\s_-]+", "_", written.strip().strip("\ufeff\u200b").lower())


def column_names(written: Iterable[str]) -> list[str]:
    names = [column_name(name) or f"unnamed_{number}" for number, name in enumerate(written, 1)]
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise ValueError(f"the column {repeated} appears twice")
    return names

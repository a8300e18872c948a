"""Gold, in the forms that people have it."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from bioreward._native import GoGold
from bioreward._readers.literals import parse_literal
from bioreward.go._profiles import ASPECTS

AnyGoGold: TypeAlias = GoGold | Mapping[str, Iterable[str] | None] | str

# A saved gold is checked, scored against and counted, for each rollout of its group.
_KEPT = 8192
_parsed = lru_cache(maxsize=_KEPT)(GoGold)


def looks_like_gold(cell: Any) -> bool:
    return isinstance(cell, (str, Mapping)) and any(map(cell.__contains__, ASPECTS))


def prepared(golds: Iterable[str]) -> list[GoGold]:
    return list(map(_parsed, golds))


@lru_cache(maxsize=_KEPT)
def aspects_with_gold(gold: str) -> int:
    """A bit for each of ASPECTS, the lowest first."""
    first, second, third = _parsed(gold)._lengths()
    return (first > 0) | (second > 0) << 1 | (third > 0) << 2


def saved_gold(cell: Any) -> str:
    if isinstance(cell, str) and "'" in cell:
        # pandas saves a dict as Python text.
        cell = parse_literal(cell) or cell
    if not isinstance(cell, str | Mapping):
        raise ValueError(f"bad gold: expected a JSON object, not {cell!r:.40}")
    if not isinstance(cell, str):
        return json.dumps(GoGold(cell)._lists())
    _parsed(cell)
    return cell

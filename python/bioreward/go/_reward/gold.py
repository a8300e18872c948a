"""Gold, in the forms that people have it."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from bioreward._io.literals import parse_literal
from bioreward._native import GoGold
from bioreward.go._reward.profiles import ASPECTS

AnyGoGold: TypeAlias = GoGold | Mapping[str, Iterable[str] | None] | str


def looks_like_gold(cell: Any) -> bool:
    return isinstance(cell, (str, Mapping)) and any(map(cell.__contains__, ASPECTS))


def saved_gold(cell: Any) -> str:
    if isinstance(cell, str) and "'" in cell:
        # pandas saves a dict as Python text.
        cell = parse_literal(cell) or cell
    if not isinstance(cell, str | Mapping):
        raise ValueError(f"bad gold: expected a JSON object, not {cell!r:.40}")
    if not isinstance(cell, str):
        return json.dumps(GoGold(cell)._lists())
    return _checked(cell)


@lru_cache(maxsize=1)  # The rollouts of a group repeat one text.
def _checked(text: str) -> str:
    GoGold(text)
    return text

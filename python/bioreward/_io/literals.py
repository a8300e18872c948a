"""Lists and dicts that were saved into a cell as text: by `json`, by Python or by numpy."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

# `ast.literal_eval` will not do: numpy writes no commas, and Python then joins the strings.
_TOKEN = re.compile(
    r"""[\s,]*+(?:
        (?P<text>'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+")
      | (?P<open>[\[{(])
      | (?P<close>[\]})])
      | (?P<colon>:)
      | (?P<cut>\.\.\.)
      | (?P<call>(?:np\.\w++|array|list)\()
      | (?P<keyword>dtype=(?:'[^']*+'|[\w.]++)|shape=\([\d, ]*+\))
      | (?P<word>[\w.+-]++)
    )""",
    re.VERBOSE,
)
_CONSTANTS = {"None": None, "True": True, "False": False, "np.True_": True, "np.False_": False}
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_COLON, _CUT = object(), object()
_MAX_DEPTH = 100


def parse_literal(text: str) -> Any:
    """The list or dict that `text` spells, or None. Raises if numpy left part of it out."""
    text = text.strip()
    if not text.startswith(("[", "{", "array(")):
        return None
    with suppress(ValueError, RecursionError, MemoryError):
        return json.loads(text)
    try:
        value, is_cut = _parse(text)
    except (ValueError, SyntaxError, TypeError, MemoryError):
        return None
    if is_cut and value != [_CUT]:
        raise ValueError(
            "numpy cut the list short with '...'; save the rows as JSON Lines or Parquet"
        )
    return None if is_cut else value


def _parse(text: str) -> tuple[Any, bool]:
    outer: list[tuple[str, list[Any]]] = []
    items: list[Any] = []
    position, is_cut = 0, False
    while position < len(text):
        if not (token := _TOKEN.match(text, position)) or len(outer) > _MAX_DEPTH:
            raise ValueError
        kind, position = str(token.lastgroup), token.end()
        if kind in ("open", "call"):
            outer.append((token[kind], items))
            items = []
        elif kind == "close":
            if not outer or _CLOSERS[outer[-1][0][-1]] != token[kind]:
                raise ValueError
            inner, (opener, items) = items, outer.pop()
            items.append(_closed(opener, inner))
        elif kind != "keyword":
            is_cut |= kind == "cut"
            items.append(_scalar(kind, token[kind]))
    [value] = items
    if outer:
        raise ValueError
    return value, is_cut


def _closed(opener: str, items: list[Any]) -> Any:
    if opener == "{":
        if items[1::3] != [_COLON] * len(items[::3]) or _COLON in items[::3] + items[2::3]:
            raise ValueError
        return dict(zip(items[::3], items[2::3], strict=True))
    if _COLON in items:
        raise ValueError
    if opener in _CLOSERS:
        return items
    [argument] = items
    return argument


def _scalar(kind: str, written: str) -> Any:
    if kind == "text":
        if "\\" not in written:
            return written[1:-1]
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(written)
    if kind != "word":
        return _COLON if kind == "colon" else _CUT
    if written in _CONSTANTS:
        return _CONSTANTS[written]
    return int(written) if written.lstrip("+-").isdecimal() else float(written)

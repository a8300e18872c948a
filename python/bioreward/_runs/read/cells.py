"""The small cells of a saved rollout, as any tool may have written them."""

import math
import re
from functools import lru_cache
from typing import Any

from bioreward._io.cells import PLACEHOLDERS, is_null
from bioreward._io.literals import parse_literal
from bioreward._task.data import Part

_FALSE = {text.lower() for text in PLACEHOLDERS} | {"", "false", "no", "0", "0.0", "{}", "[]", "na"}
_PARTS: dict[str, Part] = {"train": "train", "training": "train"}
_PARTS |= dict.fromkeys(["eval", "evaluation", "val", "validation", "test"], "eval")
_STEP = re.compile(r"(-?[0-9]{1,18})(?:\.0+)?")


def name_in(cell: Any) -> str | None:
    """An ID as text; None for what stands for a missing value."""
    if cell is None:
        return None
    text = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
    return None if not text or text in PLACEHOLDERS else text


def word_in(cell: Any) -> str:
    return cell.strip().lower() if isinstance(cell, str) else ""


def flag_in(cell: Any) -> bool:
    if not cell:
        return False
    if isinstance(cell, str):
        return word_in(cell) not in _FALSE
    if isinstance(cell, dict):
        # Parquet gives a struct of nulls where other rows have an error.
        return any(value is not None for value in cell.values())
    return not is_null(cell)


def step_in(cell: Any, warnings: list[str]) -> int | None:
    """None unless it is a whole number: a table may use `step` for something else."""
    if (written := name_in(cell)) is None:
        return None
    if number := _STEP.fullmatch(written):
        return int(number[1])
    warnings.append("the step is not a whole number, so it is passed over")
    return None


def part_in(cell: Any, warnings: list[str]) -> Part | None:
    if (part := _PARTS.get(word_in(cell))) is None and name_in(cell):
        warnings.append(f"the part is not one of {', '.join(_PARTS)}, so it is passed over")
    return part


def number_in(cell: Any) -> float:
    """NaN unless it is a finite number."""
    try:
        return number if cell is not None and math.isfinite(number := float(cell)) else math.nan
    except (TypeError, ValueError, OverflowError):
        return math.nan


def info_in(cell: Any) -> dict[str, Any]:
    info = _parsed(cell) if isinstance(cell, str) else cell
    return info if isinstance(info, dict) else {}


# The rollouts of a group repeat one text.
_parsed = lru_cache(maxsize=256)(parse_literal)

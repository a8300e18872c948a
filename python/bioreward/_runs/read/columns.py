"""Puts a saved row into our columns: by its format, and then by what `--column` says."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any

from bioreward._io.literals import parse_literal
from bioreward._io.records import Record, Records, RequiredColumns, Row, column_name
from bioreward._registry import TASKS
from bioreward._runs.read.formats import FORMATS
from bioreward._runs.read.formats.base import Format
from bioreward._runs.read.rollout import OWN_ID, VERBATIM
from bioreward._task.options import UsageError
from bioreward._task.task import AnyTask

NAMES = (
    *("completion", "answer", "id", "group", "prompt", "info", "step", "part"),
    *("error", "finish_reason", "model", "environment"),
)
"""The columns that `--column` can name."""
_REQUIRED = RequiredColumns(
    [("completion",), ("answer",)],
    hint=": say where it is with --column NAME=PATH, as in --column completion=choices.0.text, "
    "or join gold by ID with --gold FILE",
)


class _Expected(RequiredColumns):
    """Finds a table's header, or the rows of a JSON document. Each row is checked on its own."""

    def check(self, source: str, columns: Collection[str]) -> None:
        pass


class ColumnFinder:
    def __init__(self, task: AnyTask | None, paths: Mapping[str, str]) -> None:
        """`paths` is what `--column` gave."""
        for name, path in paths.items():
            if name not in NAMES or not path:
                raise UsageError(f"--column takes NAME=PATH, with NAME one of {', '.join(NAMES)}")
        self._paths = paths
        files = [each.files for each in ([task] if task else TASKS.values())]
        self._files = {each: {*each.reply_columns, *each.gold_columns} for each in files}

    def expected(self, *, with_gold: bool) -> RequiredColumns:
        replies = [each.reply_column for each in FORMATS]
        golds = [each.gold_column for each in FORMATS]
        groups = {
            "completion": (*replies, *(c for each in self._files for c in each.reply_columns)),
            "answer": (*golds, *(c for each in self._files for c in each.gold_columns)),
        }
        for name, path in self._paths.items():
            groups[name] = (column_name(path.partition(".")[0]), column_name(path))
        return _Expected([groups["completion"], *[groups["answer"]] * with_gold])

    def in_our_columns(self, records: Records, defaults: Row) -> Records:
        """A record for each rollout, of which a saved row may hold several."""
        for record in records:
            if isinstance(record, ValueError):
                yield record
                continue
            try:
                for row in self._rollouts_in(record.cells):
                    for name, cell in defaults.items():
                        if row.get(name) is None:
                            row[name] = cell
                    yield Record(record.source, record.place, row)
            except (ValueError, TypeError) as error:
                yield record.error(error)

    def _rollouts_in(self, row: Row) -> list[Row]:
        chosen = {name: _follow(row, path.split("."), name) for name, path in self._paths.items()}
        if "id" in chosen:
            chosen[OWN_ID] = chosen["id"]
        if "completion" in chosen:
            chosen[VERBATIM] = False
        if "completion" in row or "completion" in chosen:
            # The reply is at hand, so any traces are not ours to read.
            row.pop("traces", None)
            row.pop("nodes", None)
        if found := _format_with(*row):
            return [each | chosen for each in found.in_our_columns(row)]
        for files, columns in self._files.items():
            if not columns.isdisjoint(row):
                row = files.in_our_columns(row)
        return [row | chosen]


def check_columns(row: Row) -> None:
    if "completion" not in row or "answer" not in row:
        _REQUIRED.check("the row", row)
    if isinstance(row["answer"], list) and isinstance(row["completion"], list):
        raise ValueError(
            "the row holds several rollouts, as its completion and its answer are both lists: "
            "save each rollout as a row of its own"
        )


@lru_cache(maxsize=64)  # The rows of a file repeat their columns.
def _format_with(*columns: str) -> Format | None:
    has_all = set(columns).issuperset
    return next((each for each in FORMATS if any(map(has_all, each.telltale_columns))), None)


def _follow(cells: Row, path: Sequence[str], name: str) -> Any:
    # A flattened table has the dots in its header.
    if (flat := column_name(".".join(path))) in cells:
        return cells[flat]
    value: Any = cells
    for depth, key in enumerate([column_name(path[0]), *path[1:]]):
        if isinstance(value, str):
            value = parse_literal(value) or value
        if value is None:
            return None
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and _is_index(key, len(value)):
            value = value[int(key)]
        elif name == "error" or (name == "completion" and cells.get("error")):
            return None
        else:
            raise ValueError(
                f"--column {name}={'.'.join(path)}: {'.'.join(path[:depth]) or 'the row'} has "
                f"no {key} (found: {_contents(value)})"
            )
    return value


def _is_index(key: str, length: int) -> bool:
    return re.fullmatch(r"-?[0-9]+", key) is not None and -length <= int(key) < length


def _contents(value: Any) -> str:
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return ", ".join(map(str, value))[:400] if isinstance(value, dict) else repr(value)[:60]

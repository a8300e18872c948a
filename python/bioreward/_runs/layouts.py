"""Puts the rows that other tools write into our columns."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from bioreward._base.task import AnyTask
from bioreward._readers.literals import parse_literal
from bioreward._readers.records import Needs, column_name
from bioreward._registry import TASKS
from bioreward._runs.inert import ORIGINALS_COLUMN, restored_cells

Cells: TypeAlias = dict[str, Any]

COLUMNS = (
    *("completion", "answer", "id", "group", "prompt", "info", "step"),
    *("error", "finish_reason", "model", "environment"),
)
"""Those that --column can name."""
FORMAT_COLUMN, STORED_FORMAT = "bioreward_format", 2
VERBATIM = "bioreward_verbatim"
"""Marks a completion that is the model's own text, whatever it looks like."""
OWN_ID = "bioreward_id"
"""Holds an ID that is known to name the example, and not the rollout."""

_FORMAT_1 = {"row", "group", "reward", "status", "completion", "answer"}
_EPISODE = {"traces", "nodes"}
_VERL = {"input": "prompt", "output": "completion", "gts": "answer"}
_STEP_FOLDER = re.compile(r"step_(\d+)/(train|eval)/")

HINT = (
    ": say where it is with --column NAME=PATH, as in --column completion=choices.0.text, "
    "or join gold by ID with --gold FILE"
)


class _Hints(Needs):
    """The names by which a table's header is told from the lines above it. None is required."""

    def check(self, source: str, columns: Collection[str]) -> None:
        pass


class Layouts:
    def __init__(self, task: AnyTask | None, paths: Mapping[str, str]) -> None:
        """`paths` is what --column gave."""
        self._tasks = [task] if task else list(TASKS.values())
        self._paths = {name: path.split(".") for name, path in paths.items()}
        self._foreign = {column for task in self._tasks for column in task.foreign_columns}

    def header_hints(self) -> Needs:
        starts = (column_name(path[0]) for path in self._paths.values())
        names = ("completion", "answer", *_VERL, *self._foreign, *starts)
        return _Hints(*((name,) for name in (*names, *map(".".join, self._paths.values()))))

    def is_ours(self, columns: Set[str]) -> bool:
        """Whether rows with no other columns than these can be read as they are."""
        marks = (*_EPISODE, *self._foreign, "gts", "advantage", ORIGINALS_COLUMN, FORMAT_COLUMN)
        return not (self._paths or columns >= _FORMAT_1) and columns.isdisjoint(marks)

    def rows_of(self, cells: Cells) -> list[Cells]:
        if not _EPISODE.isdisjoint(cells) and "completion" not in self._paths:
            try:
                rows = list(_episode_rows(cells))
            except (KeyError, TypeError, AttributeError) as error:
                raise ValueError(f"not a trace of a bioreward environment ({error!r})") from None
        else:
            rows = [self._translated(cells)]
        chosen = {name: _follow(cells, path, name) for name, path in self._paths.items()}
        if "id" in chosen:
            chosen[OWN_ID] = chosen["id"]
        if "completion" in chosen:
            chosen[VERBATIM] = False
        return [row | chosen for row in rows] if chosen else rows

    def _translated(self, cells: Cells) -> Cells:
        if FORMAT_COLUMN in cells or ORIGINALS_COLUMN in cells or cells.keys() >= _FORMAT_1:
            return _stored_row(cells)
        if "gts" in cells and "output" in cells:
            return (
                {ours: cells.get(name) for name, ours in _VERL.items()} | cells | {VERBATIM: True}
            )
        if "advantage" in cells and "step" in cells:
            # TRL keeps messages as messages, unless someone has since saved its log as text.
            return cells | {VERBATIM: not isinstance(cells["step"], str)}
        for task in self._tasks:
            if any(column in cells for column in task.foreign_columns):
                cells = task.own_columns(cells) | cells
        return cells


def file_defaults(file: Path) -> Cells:
    """What a run records beside its rollouts, and not in them."""
    if match := _STEP_FOLDER.search(file.as_posix()):
        return {"step": int(match[1]), "part": match[2]}
    if file.name == "results.jsonl":
        with suppress(OSError, ValueError, KeyError, TypeError):
            return {"model": json.loads(file.with_name("metadata.json").read_bytes())["model"]}
    return {}


def _stored_row(cells: Cells) -> Cells:
    written = str(cells.get(FORMAT_COLUMN) or 1).removesuffix(".0")
    if written not in map(str, range(1, STORED_FORMAT + 1)):
        raise ValueError(f"stored format {written:.20} needs a later release of bioreward")
    cells = restored_cells(cells) if ORIGINALS_COLUMN in cells else cells
    own_id = cells.get("id") if cells.get("id") == cells.get("example") else None
    return cells | {VERBATIM: True, OWN_ID: own_id}


def _episode_rows(episode: Cells) -> Iterator[Cells]:
    """A verifiers v1 line is an episode of traces, or a bare trace. An early failure has none."""
    env_id = (episode.get("env") or {}).get("id")
    work = (episode.get("run") or {}).get("work") or {}
    for trace in episode.get("traces") or [episode]:
        task = trace.get("task") or episode["task"]
        call = (trace.get("calls") or [{}])[-1]
        agent = (trace.get("agent") or {}).get("config") or {}
        yield {
            "completion": [
                node["message"] for node in trace.get("nodes", []) if node.get("sampled")
            ],
            # A named environment may be a stranger, whose rows are passed over.
            "answer": task["data"].get("answer") if env_id else task["data"]["answer"],
            "env_id": env_id,
            "info": task["data"].get("info"),
            "prompt": task["data"].get("prompt"),
            "group": task.get("key") or task["data"].get("idx"),
            "step": work.get("step"),
            "part": work.get("type"),
            "model": call.get("model") or agent.get("model"),
            "finish_reason": call.get("finish_reason"),
            "error": not trace.get("ok", True),
            "is_timeout": trace.get("is_timeout") or episode.get("is_timeout"),
        }


def _follow(cells: Cells, path: Sequence[str], name: str) -> Any:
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

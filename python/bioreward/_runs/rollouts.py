"""Reads saved rollouts: v1 `traces.jsonl`, classic `results.jsonl`, or any table."""

import json
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from bioreward._base.log import logger
from bioreward._base.task import AnyTask
from bioreward._native import reply_text
from bioreward._readers.cells import is_null, parse_literal
from bioreward._readers.files import is_delimited, read_records
from bioreward._readers.records import Needs, Record
from bioreward._runs.inert import ORIGINALS_COLUMN, restored_cells
from bioreward._runs.ownership import Ownership

_NEEDS = Needs(("completion",), ("answer",))


class Rollout(NamedTuple):
    row: int
    """Its position in the file, from 1. Broken rows count, so skipping them moves nothing."""
    task: AnyTask
    reply: str
    gold: str
    id: str | None
    group: str | None
    """Shared by the rollouts of one prompt; None if the file does not say."""
    info: dict[str, Any]
    failed: bool
    """Whether the run recorded an error for it."""


def read_rollouts(path: Path, task: AnyTask | None) -> Iterator[Rollout | ValueError | None]:
    """One item for each row: the rollout, what is wrong with it, or None if it is not `task`'s."""
    ownership = Ownership(task)
    for row, record in enumerate(_text_rows(path) if is_delimited(path) else _typed_rows(path), 1):
        if isinstance(record, ValueError):
            yield record
            continue
        try:
            owner = ownership.owner_of(record.cells)
            rollout = None if owner is None else _rollout(row, record.cells, owner)
        except (ValueError, TypeError) as error:
            yield record.error(error)
        else:
            yield rollout


def _text_rows(path: Path) -> Iterator[Record | ValueError]:
    has_parsed_text = False
    for record in read_records(path, _NEEDS):
        if isinstance(record, ValueError):
            yield record
        elif ORIGINALS_COLUMN in record.cells:
            # A scored file: its completions are the model's text, whatever they look like.
            try:
                yield record._replace(cells=restored_cells(record.cells))
            except ValueError as error:
                yield record.error(error)
        else:
            if _parse_saved_messages(record.cells) and not has_parsed_text:
                logger.info("%s: read completions such as %s's as messages", path, record.place)
                has_parsed_text = True
            yield record


def _typed_rows(path: Path) -> Iterator[Record | ValueError]:
    for record in read_records(path, _NEEDS):
        if isinstance(record, ValueError) or not {"traces", "nodes"} & record.cells.keys():
            yield record
            continue
        try:
            yield from [record._replace(cells=cells) for cells in _episode_rows(record.cells)]
        except (KeyError, TypeError, AttributeError) as error:
            yield record.error(f"not a trace of a bioreward environment ({error!r})")


def _episode_rows(episode: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A v1 line is an episode of traces, or a bare trace. One that failed early has none."""
    for trace in episode.get("traces") or [episode]:
        task = trace.get("task") or episode["task"]
        env_id = (episode.get("env") or {}).get("id")
        yield {
            "completion": [
                node["message"] for node in trace.get("nodes", []) if node.get("sampled")
            ],
            # A named environment may be a stranger, whose rows are passed over.
            "answer": task["data"].get("answer") if env_id else task["data"]["answer"],
            "env_id": env_id,
            "info": task["data"].get("info"),
            "group": task.get("key") or task["data"].get("idx"),
            "error": not trace.get("ok", True),
        }


def _parse_saved_messages(cells: dict[str, Any]) -> bool:
    """In a CSV file, a list of messages can only have been saved as text."""
    parsed = parse_literal(cells["completion"]) if "role" in cells["completion"] else None
    if isinstance(parsed, list) and all(isinstance(m, dict) and "role" in m for m in parsed):
        cells["completion"] = parsed
        return True
    return False


def _rollout(row: int, cells: dict[str, Any], owner: AnyTask) -> Rollout:
    _NEEDS.check("the row", cells)
    answer, completion = cells["answer"], cells["completion"]
    info = cells.get("info")
    info = parse_literal(info) if isinstance(info, str) else info
    info = info if isinstance(info, dict) else {}
    own_id = _first(info.get("id"), *map(cells.get, owner.id_columns))
    own_id = own_id and owner.plain_id(own_id)
    # A plain `id` may name the rollout and not its prompt, so it is the last resort.
    group = (
        _first(cells.get("group"), cells.get("example_id"), own_id)
        or _digest(cells.get("prompt"))
        or _first(cells.get("id"))
    )
    return Rollout(
        row,
        owner,
        reply_text(None if is_null(completion) else completion),
        owner.read_gold(answer),
        own_id or _first(cells.get("id")),
        group,
        info,
        failed=bool(cells.get("error")) and not is_null(cells["error"]),
    )


def _first(*cells: Any) -> str | None:
    texts = (str(cell).strip() for cell in cells if not is_null(cell))
    return next(filter(None, texts), None)


def _digest(prompt: Any) -> str | None:
    if not prompt:
        return None
    return blake2b(json.dumps(prompt, default=str).encode(), digest_size=8).hexdigest()

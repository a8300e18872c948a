"""Writes one scored row for each rollout. The file can be scored again."""

import csv
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from bioreward._base.outputs import Outputs
from bioreward._base.text import SURROGATE
from bioreward._native import BatchScore
from bioreward._runs.inert import ORIGINALS_COLUMN, inert_cells
from bioreward._runs.rollouts import Rollout

Columns: TypeAlias = dict[str, list[Any]]
Write: TypeAlias = Callable[[Columns], None]

_TEXT_COLUMNS = ("id", "group", "status", "completion", "answer")


def scored_columns(rollouts: Sequence[Rollout], scores: Mapping[str, BatchScore]) -> Columns:
    first = next(iter(scores.values()))
    return {
        "row": [rollout.row for rollout in rollouts],
        "id": [rollout.id for rollout in rollouts],
        "group": [rollout.group for rollout in rollouts],
        "reward": first.rewards,
        "status": first.statuses,
        **{
            f"reward_{profile}": batch.rewards
            for profile, batch in scores.items()
            if len(scores) > 1
        },
        **first.metrics,
        "completion": [rollout.reply for rollout in rollouts],
        "answer": [rollout.gold for rollout in rollouts],
    }


@contextmanager
def scored_file(path: Path, outputs: Outputs) -> Iterator[Write]:
    writers: dict[str, Callable[[Path], AbstractContextManager[Write]]] = {
        ".jsonl": _json_lines,
        ".csv": partial(_delimited, delimiter=","),
        ".tsv": partial(_delimited, delimiter="\t"),
        ".parquet": _parquet,
    }
    if (writer := writers.get(path.suffix.lower())) is None:
        raise ValueError(f"cannot write {path}: its name must end in one of {', '.join(writers)}")
    with writer(outputs.stage(path)) as write:
        yield write


def _rows(columns: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


@contextmanager
def _json_lines(path: Path) -> Iterator[Write]:
    def write(columns: Columns) -> None:
        file.writelines(json.dumps(row) + "\n" for row in _rows(columns))

    with path.open("w", encoding="utf-8", newline="") as file:
        yield write


@contextmanager
def _delimited(path: Path, delimiter: str) -> Iterator[Write]:
    def write(columns: Columns) -> None:
        if file.tell() == 0:
            writer.writerow([*columns, ORIGINALS_COLUMN])
        for row in _rows(columns):
            texts = {name: row[name] for name in _TEXT_COLUMNS}
            writer.writerow((row | inert_cells(texts)).values())

    with path.open("w", encoding="utf-8", newline="") as file:
        # Quoted, so that a spreadsheet set to another delimiter cannot find a formula mid-cell.
        writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
        yield write


@contextmanager
def _parquet(path: Path) -> Iterator[Write]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    writer: Any = None

    def write(columns: Columns) -> None:
        nonlocal writer
        texts = {
            name: pa.array([t and SURROGATE.sub("\ufffd", t) for t in columns[name]], pa.string())
            for name in _TEXT_COLUMNS
        }
        table = pa.table(columns | texts)
        writer = writer or pq.ParquetWriter(path, table.schema)
        writer.write_table(table)

    try:
        yield write
    finally:
        if writer is not None:
            writer.close()

"""Reads a question from a row in PubMedQA's columns."""

import re
from pathlib import Path
from typing import Any

from bioreward._io.cells import CellReader, checked_text
from bioreward._io.records import Record, RequiredColumns
from bioreward._io.sources import READY_MADE, Schema
from bioreward.pubmedqa._prompt import context_of
from bioreward.pubmedqa._reward import LABELS

# `long_answer` gives the answer away, so it is never read.
KEY_COLUMNS = ("pubid", "final_decision")
PROMPT_COLUMNS = ("question", "context", "context.contexts", "context.labels", "contexts", "labels")
_PROMPT_GROUPS = (("question",), ("context", "context.contexts", "contexts"))
SCHEMA = Schema(
    required=RequiredColumns(
        [("final_decision",), *_PROMPT_GROUPS],
        hint="; a source needs questions, contexts and labels",
        key="pubid",
        instead=READY_MADE,
    ),
    columns=(*KEY_COLUMNS, *PROMPT_COLUMNS),
    samples={"train": Path(__file__).with_name("sample.jsonl")},
)
UNLABELLED = SCHEMA._replace(
    required=RequiredColumns(_PROMPT_GROUPS, key="pubid", instead=READY_MADE)
)

_PMID = re.compile(r"[0-9]+")
_FORMATTED_NUMBER = re.compile(r"\d[\d.,'\s]*([eE][+-]?\d+)?")


def plain_id(written: str) -> str:
    """A PMID without what a table added to it."""
    # pandas writes whole numbers as floats once a column has a gap.
    pubid = written.removesuffix(".0")
    return str(int(pubid)) if _PMID.fullmatch(pubid) else pubid


def read_id(record: Record, cells: CellReader, *, must_be_pmid: bool) -> str:
    """Empty if the row has none. A PMID that is misread would slip past the official holdout."""
    pubid = plain_id(cells.text(record, "pubid"))
    if not _PMID.fullmatch(pubid) and (must_be_pmid or _FORMATTED_NUMBER.fullmatch(pubid)):
        raise record.error(f"pubid is {pubid!r:.40}, not a PMID in plain digits")
    return pubid


def read_label(record: Record, cells: CellReader) -> str:
    """Empty if the row has none."""
    written = cells.text(record, "final_decision")
    if (label := written.lower()) and label not in LABELS:
        raise record.error(f"final_decision is {written!r:.60}, not yes, no or maybe")
    if label != written:
        cells.note(f"final_decision: read {written!r} as {label!r}")
    return label


def is_label(cell: Any) -> bool:
    return isinstance(cell, str) and cell.strip().lower() in LABELS


def saved_gold(cell: Any) -> str:
    if not is_label(cell):
        raise ValueError(f"bad gold: {cell!r:.40} is not yes, no or maybe")
    return str(cell).strip().lower()


def read_question(record: Record, cells: CellReader) -> tuple[str, str]:
    """The question and its context."""
    if not (question := cells.text(record, "question")):
        raise record.error("the question is empty")
    passages, labels = _read_context(record, cells)
    if not all(isinstance(each, list) for each in (passages, labels)):
        raise record.error("context must be text, a list of passages, or hold the list `contexts`")
    if not all(isinstance(passage, str) for passage in passages) or not "".join(passages).strip():
        raise record.error("the context is empty, or has a passage that is not text")
    if labels and len(labels) != len(passages):
        raise record.error(f"the context has {len(passages)} passages and {len(labels)} labels")
    labelled = list(zip(labels or [""] * len(passages), passages, strict=True))
    return question, checked_text(record, "context", context_of(labelled))


def _read_context(record: Record, cells: CellReader) -> tuple[Any, Any]:
    def read(column: str) -> Any:
        if isinstance(value := record.cells.get(column), list | dict):
            return value
        text = cells.text(record, column)
        if (parsed := cells.literal(record, column, text)) is not None:
            return parsed
        # Shown as it stands, a saved structure would give away its `reasoning_*_pred` fields.
        if text.startswith(("{'", '{"', "['", '["')):
            raise record.error(f"{column} looks like a list or dict that is cut off or damaged")
        return [text] if text else []

    if "context.contexts" in record.cells:
        return read("context.contexts"), read("context.labels")
    if "contexts" in record.cells and "context" not in record.cells:
        return read("contexts"), read("labels")
    context = read("context")
    if isinstance(context, dict):
        return context.get("contexts"), context.get("labels") or []
    return context, []

"""Reads a protein from a row in BioReason-Pro's columns."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from bioreward._readers.cells import Cells
from bioreward._readers.locate import Layout
from bioreward._readers.records import Needs, Record
from bioreward.go._candidates import Candidates, parse_candidates
from bioreward.go._profiles import ASPECTS

GOLD_COLUMNS = dict(zip(ASPECTS, ("go_mf", "go_bp", "go_cc"), strict=True))
_EVIDENCE_COLUMNS = {
    "name": "protein_names",
    "organism": "organism",
    "interpro": "interpro_formatted",
    "interactions": "ppi_formatted",
    "location": "subcellular_location",
    "function": "protein_function",
}
LAYOUT = Layout(
    needs=Needs(("sequence",), tuple(GOLD_COLUMNS.values())),
    columns=(
        "protein_id",
        "sequence",
        "go_pred",
        *_EVIDENCE_COLUMNS.values(),
        *GOLD_COLUMNS.values(),
    ),
    samples={
        split: Path(__file__).with_name(f"sample_{split}.jsonl") for split in ("train", "test")
    },
)
UNLABELLED = replace(LAYOUT, needs=Needs(("sequence",)))

_EXACT_ID = re.compile(r"GO:[0-9]{7}")
_SEPARATORS = re.compile(r"[\s,;|]+")
_BRACKETS = ("[]", "()", "{}")


@dataclass(frozen=True)
class Protein:
    id: str
    sequence: str
    evidence: dict[str, str]
    """By kind; empty where absent."""
    candidates: Candidates
    gold: dict[str, list[str]]
    identities: tuple[str, ...]
    """The sequence and the row's own ID: under another ID, it is still the same question."""


def read_protein(record: Record, number: int, cells: Cells, *, needs_gold: bool) -> Protein | None:
    """None if the row has no gold, and needs it."""
    gold = {aspect: _read_ids(record, column, cells) for aspect, column in GOLD_COLUMNS.items()}
    if needs_gold and not any(gold.values()):
        return None
    if not (sequence := "".join(cells.text(record, "sequence").split())):
        raise record.error("the sequence is empty")
    go_pred = cells.text(record, "go_pred")
    try:
        candidates = parse_candidates(go_pred)
    except ValueError as error:
        raise record.error(error) from None
    evidence = {kind: cells.text(record, column) for kind, column in _EVIDENCE_COLUMNS.items()}
    own_id = cells.text(record, "protein_id")
    identities = (sequence, f"id {own_id}") if own_id else (sequence,)
    return Protein(own_id or f"row-{number}", sequence, evidence, candidates, gold, identities)


def _read_ids(record: Record, column: str, cells: Cells) -> list[str]:
    items = record.cells.get(column)
    if not isinstance(items, list):
        text = cells.text(record, column)
        if text[:1] + text[-1:] in _BRACKETS:
            text = text[1:-1]
        items = [item.strip("'\"") for item in _SEPARATORS.split(text) if item]
        if items:
            cells.note(f"{column}: read text as a list of IDs")
    for item in items:
        if not (isinstance(item, str) and _EXACT_ID.fullmatch(item.strip())):
            raise record.error(f"{column} holds {item!r:.60}, which is not 'GO:' and seven digits")
    return sorted({item.strip() for item in items})

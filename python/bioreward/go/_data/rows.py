"""Reads a protein from a row in BioReason-Pro's columns."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from bioreward._io.cells import CellReader
from bioreward._io.files import READERS
from bioreward._io.records import Record, RequiredColumns
from bioreward._io.sources import READY_MADE, Schema
from bioreward._native import MAX_GOLD_TERMS
from bioreward.go._data import fasta, uniprot
from bioreward.go._prompt.candidates import Candidates, parse_candidates
from bioreward.go._reward.profiles import ASPECTS

Gold: TypeAlias = dict[str, list[str]]
"""Each aspect's distinct IDs, sorted."""

GOLD_COLUMNS = dict(zip(ASPECTS, ("go_mf", "go_bp", "go_cc"), strict=True))
ROOTS = dict(zip(ASPECTS, ("GO:0003674", "GO:0008150", "GO:0005575"), strict=True))
_EVIDENCE_COLUMNS = {
    "name": "protein_names",
    "organism": "organism",
    "interpro": "interpro_formatted",
    "interactions": "ppi_formatted",
    "location": "subcellular_location",
    "function": "protein_function",
}
SCHEMA = Schema(
    required=RequiredColumns(
        [("sequence",), tuple(GOLD_COLUMNS.values())],
        hint="; proteins need a sequence, unless `omit_evidence` names it, and gold in those "
        "columns or in `annotations`",
        aliases=dict.fromkeys(uniprot.GO_COLUMNS, "go_mf"),
        key="protein_id",
        instead=READY_MADE,
    ),
    columns={
        *("protein_id", "sequence", "go_pred", *_EVIDENCE_COLUMNS.values()),
        *(*GOLD_COLUMNS.values(), *uniprot.COLUMNS, *uniprot.GO_COLUMNS),
    },
    samples={
        split: Path(__file__).parents[1] / f"sample_{split}.jsonl" for split in ("train", "test")
    },
    readers={**READERS, **dict.fromkeys(fasta.SUFFIXES, fasta.read_fasta)},
)

EXACT_ID = re.compile(r"GO:[0-9]{7}")
# What databases and people write in place of a sequence, once its spaces are gone.
_NO_SEQUENCE = re.compile(
    r"[^a-z]*|n[./]?[ad]|nan|none|null|tbd|missing|deleted|pending|x+"
    r"|.{0,30}(available|unknown|obsolete|sequence|notfound).{0,30}",
    re.IGNORECASE,
)
_BRACKETS = ("[]", "()", "{}")
_SEPARATORS = str.maketrans(",;|", "   ")


def schema_for(*, needs_gold: bool, needs_sequence: bool) -> Schema:
    sequence, gold = SCHEMA.required.groups
    evidence = ("protein_id", "entry", *sequence, "go_pred", *_EVIDENCE_COLUMNS.values())
    groups = [sequence if needs_sequence else evidence, *[gold] * needs_gold]
    hint = SCHEMA.required.hint if needs_gold else ""
    return SCHEMA._replace(required=replace(SCHEMA.required, groups=groups, hint=hint))


def has_gold_columns(columns: Collection[str]) -> bool:
    return any(name in columns for name in (*GOLD_COLUMNS.values(), *uniprot.GO_COLUMNS))


@dataclass(slots=True)
class Protein:
    id: str
    has_own_id: bool
    sequence: str
    evidence: dict[str, str]
    """By kind; empty where absent."""
    go_pred: str
    gold: Gold
    origin: Record
    """Without its cells."""

    @property
    def identities(self) -> tuple[str, ...]:
        """The sequence and the row's own ID: under another ID, it is still the same question."""
        return tuple(filter(None, [self.sequence, f"id {self.id}" if self.has_own_id else ""]))

    def candidates(self) -> Candidates:
        try:
            return parse_candidates(self.go_pred)
        except ValueError as error:
            raise self.origin.error(error) from None

    def check_size(self) -> None:
        if (size := sum(map(len, self.gold.values()))) > MAX_GOLD_TERMS:
            raise self.origin.error(
                f"the gold of {self.id} has {size:,} terms, over the limit of {MAX_GOLD_TERMS:,}"
            )


def read_protein(record: Record, number: int, gold: Gold, cells: CellReader) -> Protein:
    sequence = "".join(cells.text(record, "sequence").split()).rstrip("*.")
    own_id = cells.text(record, "protein_id")
    return Protein(
        own_id or f"row-{number}",
        bool(own_id),
        "" if _NO_SEQUENCE.fullmatch(sequence) else sequence,
        {kind: cells.text(record, column) for kind, column in _EVIDENCE_COLUMNS.items()},
        cells.text(record, "go_pred"),
        gold,
        Record(record.source, record.place, {}),
    )


def no_gold() -> Gold:
    return {aspect: [] for aspect in ASPECTS}


def read_gold(record: Record, cells: CellReader) -> Gold:
    return {aspect: read_ids(record, column, cells) for aspect, column in GOLD_COLUMNS.items()}


def read_ids(record: Record, column: str, cells: CellReader) -> list[str]:
    items = record.cells.get(column)
    if not isinstance(items, list):
        items = _ids_in_text(record, column, cells)
    try:
        # Not a set: most lists are sorted already, and sorting them again costs little.
        return sorted(dict.fromkeys(map(_exact_id, items)))
    except (TypeError, ValueError):
        bad = next(i for i in items if not (isinstance(i, str) and EXACT_ID.fullmatch(i.strip())))
        cause = f"{column} holds {bad!r:.60}, which is not 'GO:' and seven digits"
        raise record.error(cause) from None


# A data set has millions of IDs and few distinct ones, so each is checked and kept once.
@lru_cache(maxsize=1 << 16)
def _exact_id(written: str) -> str:
    if not EXACT_ID.fullmatch(term := str.strip(written)):
        raise ValueError(written)
    return term


def _ids_in_text(record: Record, column: str, cells: CellReader) -> list[str]:
    if not (text := cells.text(record, column)):
        return []
    if " [GO:" in text and (named := uniprot.named_terms(text)):
        return named
    if "..." in text or "(" in text[1:]:
        parsed = cells.literal(record, column, text)
        if isinstance(parsed, list):
            return parsed
    if text[0] + text[-1] in _BRACKETS:
        text = text[1:-1]
    if items := [item.strip("'\"") for item in text.translate(_SEPARATORS).split()]:
        cells.note(f"{column}: read text as a list of IDs")
    return items

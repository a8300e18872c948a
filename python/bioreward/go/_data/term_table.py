"""A table of proteins and terms, in any layout. No cell that could change the gold is ignored.

Every GO ID in a row is used, or the table is refused. Other columns are known by what they hold,
whatever their headers say, so the rows wait until the whole table has been seen.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

from bioreward._io import notes
from bioreward._io.cells import PLACEHOLDERS, is_null
from bioreward._io.delimited import read_delimited
from bioreward._io.files import read_records
from bioreward._io.records import Record, RequiredColumns, all_or_raise, column_name
from bioreward.go._data import uniprot
from bioreward.go._data.found_terms import (
    ASPECT_OF,
    CAFA_EVIDENCE_CODES,
    EVIDENCE_CODES,
    FoundTerms,
)

_Kind: TypeAlias = Literal[
    "terms", "codes", "other evidence", "NOT", "relation", "aspect", "score", "whole score", "text"
]

_PROTEIN_HEADERS = (
    *("protein_id", "entryid", "entry_id", "entry", "gene_product_id", "db_object_id"),
    *("accession", "protein", "id", "geneid", "gene_id"),
)
_TERM_HEADERS = ("term", "go_id", "go_term", "term_id", "go")
_EXPECTED = RequiredColumns([_PROTEIN_HEADERS, _TERM_HEADERS])
_ASPECT_HEADERS = ("aspect", "go_aspect", "namespace", "ontology")
_EVIDENCE_HEADERS = ("evidence", "evidence_code", "go_evidence_code")
_is_term_header = re.compile(r"(unnamed|go|(go_?)?(term|id)s?)_?\d*").fullmatch
_is_never_gold = re.compile(r"with([_/(|].*from.*)?|(annotation_)?extensions?").fullmatch
_is_negation_header = re.compile(r"(is_)?(not|negat\w+)").fullmatch

_LIKE_AN_ID = re.compile(r"(?<![A-Za-z])GO[:_]? ?[0-9]{3,}", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"(_?(not|enables?|contributes_to|involved_in|acts_upstream_of[a-z_]*|located_in|part_of"
    r"|is_active_in|colocalizes_with))++"
)
_SEPARATORS = re.compile(r"[\s,;|]+")
_CODE = "|".join(EVIDENCE_CODES)
# What a cell of terms may not also hold: a negation, evidence, a score or the digits of an ID.
_BESIDE_TERMS = re.compile(rf"(?<![\w-])(NOT|{_CODE})(?![\w-])|^(?i:not)\b|[01]\.\d|\d{{6}}")


def read_term_table(path: Path, found: FoundTerms, *, is_text: bool) -> None:
    if is_text:
        records = read_delimited(path, _EXPECTED, _LIKE_AN_ID.search)
    else:
        records = read_records(path, RequiredColumns([_TERM_HEADERS]))
    columns, kept = _Columns(path), []
    for record in all_or_raise(records):
        row = {name: _text(cell) for name, cell in record.cells.items() if not _is_never_gold(name)}
        if found.is_wanted(protein := columns.see(record := record._replace(cells=row), found.ids)):
            kept.append((protein, record))
    if found.lines:
        columns.settle(found)
    for protein, record in kept:
        try:
            row = record.cells
            found.add(protein, columns.terms(row, found), columns.codes(row), columns.is_not(row))
        except ValueError as error:
            raise record.error(error) from None


class _Columns:
    """What each column holds, with the first row that holds each kind of cell."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._kinds: dict[str, dict[_Kind, Record]] = defaultdict(dict)
        self._blanks: dict[str, Record] = {}
        self._with_proteins: set[str] = set()

    def see(self, record: Record, wanted: Collection[str] | None) -> str:
        """Returns the row's protein: by its header, or else by being one of those wanted."""
        row = record.cells
        for name, cell in row.items():
            kinds = self._kinds[name]
            if cell:
                kinds.setdefault(_kind_of(cell), record)
            else:
                self._blanks.setdefault(name, record)
        if names := [name for name in _PROTEIN_HEADERS if name in row][:1]:
            self._with_proteins.update(names)
            return str(row[names[0]])
        plain = [
            name for name in row if row[name] and _kind_of(row[name]) in ("text", "whole score")
        ]
        names = plain[:1] if wanted is None else [name for name in row if row[name] in wanted]
        self._with_proteins.update(names[:1])
        if len(self._with_proteins) > 1 or len({row[name] for name in names}) > 1:
            raise record.error(
                "more than one column holds protein IDs: give the right one the header protein_id"
            )
        return str(row[[*names, *plain][0]]) if names or plain else ""

    def settle(self, found: FoundTerms) -> None:
        """Decides what each column is, or raises with the name of one that cannot be obeyed."""
        for name in self._with_proteins:
            if name in self._blanks:
                raise self._blanks[name].error("the line has no protein ID")
            del self._kinds[name]
        self._terms = self._holding("terms")
        if not self._terms:
            RequiredColumns([_TERM_HEADERS]).check(str(self._path), self._kinds)
        for name in self._terms if self._terms[1:] else ():
            if not (_is_term_header(name) or name in ASPECT_OF):
                self._refuse(name, "terms", "GO IDs, as another column does")

        if set(self._terms) & set(uniprot.GO_COLUMNS):
            notes.dropped(f"{self._path}: {uniprot.ELECTRONIC_NOTE}")

        self._evidence = self._only("codes") or [n for n in _EVIDENCE_HEADERS if n in self._kinds]
        for name in self._only("codes")[1:]:
            self._refuse(name, "codes", "evidence codes, as another column does")
        for kind in ("codes", "other evidence") if not self._only("codes") else ():
            for name in set(self._holding(kind)) - set(self._evidence):
                self._refuse(name, kind, "evidence, but not as plain codes such as IDA")
        if not self._evidence and found.evidence_codes != set(CAFA_EVIDENCE_CODES):
            raise ValueError(f"{self._path} has no evidence column for evidence_codes to choose by")

        self._qualifiers = {*self._only("NOT", "relation"), *self._kinds.keys() & {"qualifier"}}
        has_negations = self._qualifiers & set(self._holding("NOT"))
        for name in self._holding("NOT") if not has_negations else ():
            self._refuse(name, "NOT", "a negation among other text")
        self._flags = list(filter(_is_negation_header, self._kinds))

        named = [name for name in _ASPECT_HEADERS if name in self._kinds]
        self._aspect, self._aspect_is_named = [*named, *self._only("aspect"), ""][0], bool(named)
        for name in set(self._only("score", "whole score")) & set(self._holding("score")):
            notes.warn(
                f"{self._path}: the column {name} holds fractions from 0 to 1, which look like a "
                "predictor's scores. Every term is taken as gold, whatever its score"
            )

    def terms(self, row: dict[str, str], found: FoundTerms) -> dict[str, str]:
        """Each with its aspect as written, unless the ontology knows better than a guess."""
        terms: dict[str, str] = {}
        for name in filter(row.get, self._terms):
            if not (own := _LIKE_AN_ID.findall(row[name])):
                raise ValueError(f"{name} holds {row[name]!r:.60}, which is no GO ID")
            if _BESIDE_TERMS.search(_LIKE_AN_ID.sub(" ", row[name]).strip()):
                raise ValueError(f"{name} holds {row[name]!r:.60}, which is more than GO IDs")
            aspect = name if name in ASPECT_OF else row.get(self._aspect, "")
            is_sure = self._aspect_is_named or name in ASPECT_OF or not found.ontology
            terms |= {t: aspect if is_sure or t not in (found.ontology or ()) else "" for t in own}
        return terms

    def codes(self, row: dict[str, str]) -> list[str] | None:
        if not (self._evidence and any(map(row.get, self._terms))):
            return None
        return _SEPARATORS.split(row.get(self._evidence[0], "").upper())

    def is_not(self, row: dict[str, str]) -> bool:
        flags = (row.get(name, "").lower() for name in self._flags)
        return any(_kind_of(row.get(name, "")) == "NOT" for name in self._qualifiers) or any(
            flag not in ("", "0", "0.0", "false", "f", "no", "n") and _kind_of(flag) != "relation"
            for flag in flags
        )

    def _holding(self, kind: _Kind) -> list[str]:
        return [name for name, kinds in self._kinds.items() if kind in kinds]

    def _only(self, *allowed: _Kind) -> list[str]:
        return [name for name, kinds in self._kinds.items() if kinds and kinds.keys() <= {*allowed}]

    def _refuse(self, name: str, kind: _Kind, what: str) -> None:
        record = self._kinds[name][kind]
        raise record.error(
            f"the column {name} holds {what} ({record.cells[name]!r:.40}), so the gold is in "
            "doubt: remove that column, or give a GAF"
        )


def _text(cell: Any) -> str:
    text = " ".join(map(str, cell)) if isinstance(cell, list) else str(cell).strip()
    return "" if is_null(cell) or text in PLACEHOLDERS or text in ("-", "NA") else text


@lru_cache(maxsize=1 << 16)
def _kind_of(cell: str) -> _Kind:
    lower, words = cell.lower(), _SEPARATORS.split(cell.upper())
    if _LIKE_AN_ID.search(cell):
        return "terms"
    if set(words) <= set(EVIDENCE_CODES):
        return "codes"
    if re.match(rf"ECO[:_]\d|({_CODE})\W|(?i:inferred (from|by)|(non-)?traceable author)", cell):
        return "other evidence"
    qualifier = re.sub(r"[\W_]+", "_", lower).strip("_")
    if _QUALIFIER.fullmatch(qualifier):
        return "NOT" if "not" in qualifier.split("_") else "relation"
    if re.search(r"^NOT\b|\|NOT\b", cell):
        return "NOT"
    if column_name(cell) in ASPECT_OF:
        return "aspect"
    if re.fullmatch(r"0?[.,]\d+|1[.,]0+|\d(\.\d+)?e-\d+", lower):
        return "score"
    return "whole score" if cell in ("0", "1") else "text"

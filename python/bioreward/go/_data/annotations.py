"""Gold by protein ID, from a GAF or a table of terms.

Biopython's GAF parser is a large import, builds a dict for each line, and cannot name a bad one.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from bioreward._io import notes
from bioreward._io.delimited import read_delimited
from bioreward._io.files import READERS, check_file, format_of, read_records
from bioreward._io.lines import BOM, read_lines
from bioreward._io.records import Record, RequiredColumns, all_or_raise, column_name
from bioreward.go._data.rows import EXACT_ID, Gold, no_gold
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS

# fmt: off
CAFA_EVIDENCE_CODES = (
    "EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "IC", "TAS",
)
EVIDENCE_CODES = (
    *CAFA_EVIDENCE_CODES,
    "IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "NAS", "ND", "IEA",
)
# fmt: on

_ASPECT_OF = {
    spelling: aspect
    for aspect, short in zip(ASPECTS, ("mf", "bp", "cc"), strict=True)
    for spelling in (aspect, aspect.split("_")[1], short, short[1], f"{short}o", f"go_{short}")
}
_COLUMNS = {
    "protein_id": (
        *("protein_id", "entryid", "entry_id", "entry", "gene_product_id", "db_object_id"),
        *("accession", "protein", "id"),
    ),
    "term": ("term", "go_id", "go_term", "term_id", "go"),
    "aspect": ("aspect", "go_aspect", "namespace", "ontology"),
    "evidence": ("evidence", "evidence_code", "go_evidence_code"),
    "qualifier": ("qualifier",),
}
_REQUIRED = RequiredColumns([_COLUMNS["protein_id"], _COLUMNS["term"]])
_LIKE_AN_ID = re.compile(r"GO[:_]?[0-9]+", re.IGNORECASE)
_GAF_CELLS = range(15, 18)


@dataclass(frozen=True)
class Annotations:
    path: Path
    evidence_codes: Collection[str]

    def gold_for(
        self, ids: Collection[str] | None, source: str, ontology: Ontology | None
    ) -> dict[str, Gold]:
        """Reads the file once, and keeps only what it says of `ids`, or of all proteins."""
        check_file(self.path)
        found = _Found(ids, self.evidence_codes, ontology)
        if _is_plain_text(self.path) and _is_gaf(self.path):
            _read_gaf(self.path, found)
        else:
            _read_table(self.path, found)

        if not found.lines:
            raise ValueError(f"{self.path} has no annotations")
        if ids and found.lines == found.strangers:
            raise ValueError(
                f"no protein of {source} is in {self.path}: the first has IDs such as "
                f"{next(iter(ids))!r}, and the second such as {found.a_stranger!r}"
            )
        account = f"{self.path}: {found.account()}"
        if not found.terms:
            raise ValueError(f"{account}. Other evidence can be let in with evidence_codes")
        notes.inferred(account)
        return {protein: found.gold(protein) for protein in found.terms}


class _Found:
    """The terms that are kept, and a count of all that is not."""

    def __init__(
        self,
        ids: Collection[str] | None,
        evidence_codes: Collection[str],
        ontology: Ontology | None,
    ) -> None:
        self.ids, self.evidence_codes, self._ontology = ids, set(evidence_codes), ontology
        self.terms: dict[str, list[tuple[str, str]]] = {}
        self.lines = self.strangers = 0
        self.a_stranger = ""
        self._left_out: Counter[str] = Counter()
        # Each pair is checked once, and then shared by all the proteins that have it.
        self._placed: dict[tuple[str, str], tuple[str, str] | None] = {}

    def is_wanted(self, protein: str) -> bool:
        """Counts its line."""
        self.lines += 1
        if self.ids is None or protein in self.ids:
            return True
        self.strangers += 1
        self.a_stranger = self.a_stranger or protein
        return False

    def add(
        self, protein: str, term: str, aspect: str, evidence: str | None, negated: bool
    ) -> None:
        if negated:
            self._left_out["marked NOT"] += 1
        elif evidence is not None and evidence not in self.evidence_codes:
            if not (evidence.isalpha() and evidence.isupper()):
                raise ValueError(f"{evidence!r:.40} is no evidence code, such as IDA")
            self._left_out["with other evidence codes"] += 1
        else:
            if (term, aspect) not in self._placed:
                self._placed[term, aspect] = self._place(term, aspect)
            if placed := self._placed[term, aspect]:
                self.terms.setdefault(protein, []).append(placed)
            else:
                self._left_out["with a term that is unknown or obsolete in the ontology"] += 1

    def _place(self, term: str, written: str) -> tuple[str, str] | None:
        if not EXACT_ID.fullmatch(term):
            raise ValueError(f"the term {term!r:.60} is not 'GO:' and seven digits")
        if written:
            if (aspect := _ASPECT_OF.get(column_name(written))) is None:
                raise ValueError(f"{written!r:.40} is no aspect, such as F, MFO or {ASPECTS[0]}")
            return aspect, term
        if self._ontology is None:
            raise ValueError(f"{term} has no aspect; add a column for it, or give an ontology")
        is_current = term in self._ontology and not self._ontology.is_obsolete(term)
        return (self._ontology.aspect(term), term) if is_current else None

    def gold(self, protein: str) -> Gold:
        gold = no_gold()
        for aspect, term in sorted(set(self.terms[protein])):
            gold[aspect].append(term)
        return gold

    def account(self) -> str:
        lines = {"of other proteins": self.strangers, **self._left_out}
        reasons = [f"{count:,} line(s) {reason}" for reason, count in lines.items() if count]
        wanted = len(self.ids or self.terms)
        if bare := wanted - len(self.terms):
            reasons.append(f"{bare:,} protein(s) without a term")
        return (
            f"kept {self.lines - sum(lines.values()):,} of {self.lines:,} lines, for "
            f"{len(self.terms):,} of {wanted:,} proteins; "
            f"left out {', '.join(reasons) or 'nothing'}"
        )


def _is_plain_text(path: Path) -> bool:
    return READERS.get(format_of(path), read_delimited) is read_delimited


def _is_gaf(path: Path) -> bool:
    """By content, since some have names such as `gene_association.sgd`."""
    line = next(filter(str.strip, read_lines(path)), "!")
    cells = line.split("\t", _GAF_CELLS.stop)
    has_its_columns = len(cells) in _GAF_CELLS and cells[4].startswith("GO:")
    return line.startswith("!") or has_its_columns or format_of(path) == ".gaf"


def _read_gaf(path: Path, found: _Found) -> None:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.removeprefix(BOM).startswith("!"):
            continue
        try:
            if len(cells := line.split("\t")) not in _GAF_CELLS:
                raise ValueError(f"a GAF line has 15 to 17 cells, not {len(cells)}")
            if found.is_wanted(protein := cells[1].strip()):
                qualifier, term, _, evidence, _, aspect = map(str.strip, cells[3:9])
                found.add(protein, term, aspect, evidence, _is_negated(qualifier))
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None


def _is_negated(qualifier: str) -> bool:
    return "NOT" in qualifier.upper().replace("|", " ").split()


def _read_table(path: Path, found: _Found) -> None:
    has_other_codes = found.evidence_codes != set(CAFA_EVIDENCE_CODES)
    names: dict[str, str] = {}
    columns: Collection[str] = ()
    for record in _table_records(path):
        row = record.cells
        if row.keys() != columns:
            columns = row.keys()
            _REQUIRED.check(f"{path}, {record.place}", columns)
            names = {ours: n for ours, own in _COLUMNS.items() for n in own[::-1] if n in columns}
            if has_other_codes and "evidence" not in names:
                raise ValueError(f"{path} has no evidence column for evidence_codes to choose by")
        if not (protein := _text(row[names["protein_id"]])):
            raise record.error("the line has no protein ID")
        if not found.is_wanted(protein):
            continue
        term, aspect = _text(row[names["term"]]), _text(row.get(names.get("aspect", "")))
        evidence = _text(row[names["evidence"]]).upper() if "evidence" in names else None
        if "qualifier" in names:
            negated = _is_negated(_text(row[names["qualifier"]]))
        else:
            negated = any(_text(cell).partition("|")[0] == "NOT" for cell in row.values())
        try:
            found.add(protein, term, aspect, evidence, negated)
        except ValueError as error:
            raise record.error(error) from None


def _text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def _table_records(path: Path) -> Iterator[Record]:
    if _is_plain_text(path):
        return all_or_raise(read_delimited(path, _REQUIRED, _named_by_content))
    return all_or_raise(read_records(path, _REQUIRED))


def _named_by_content(cells: list[str]) -> list[str] | None:
    """The columns of a table without a header, if this line of it is an annotation."""
    names: list[str] = []
    for number, cell in enumerate(map(str.strip, cells), 1):
        fits = {
            "term": _LIKE_AN_ID.fullmatch(cell),
            "aspect": column_name(cell) in _ASPECT_OF,
            "evidence": cell in EVIDENCE_CODES,
            "protein_id": cell,
        }
        names.append(next((n for n in fits if fits[n] and n not in names), f"column_{number}"))
    return names if "term" in names else None

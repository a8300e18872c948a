"""Gold by protein ID, from a GAF or a table of terms.

Biopython's GAF parser is a large import, builds a dict for each line, and cannot name a bad one.
"""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from bioreward._io import notes
from bioreward._io.delimited import read_delimited
from bioreward._io.files import READERS, check_file, format_of
from bioreward._io.lines import BOM, read_lines
from bioreward.go._data.found_terms import FoundTerms
from bioreward.go._data.rows import Gold
from bioreward.go._data.term_table import read_term_table
from bioreward.go._reward.ontology import Ontology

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
        found = FoundTerms(ids, self.evidence_codes, ontology)
        is_text = READERS.get(format_of(self.path), read_delimited) is read_delimited
        if is_text and _is_gaf(self.path):
            _read_gaf(self.path, found)
        else:
            read_term_table(self.path, found, is_text=is_text)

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


def _is_gaf(path: Path) -> bool:
    """By content, since some have names such as `gene_association.sgd`."""
    line = next(filter(str.strip, read_lines(path)), "!")
    cells = line.split("\t", _GAF_CELLS.stop)
    if line.startswith(("PK\x03\x04", "\xd0\xcf")):
        raise ValueError(f"{path} is a zip file or a workbook: give the table in it, as CSV or TSV")
    if line.startswith(("!gpa", "!gpi")) or format_of(path) in (".gpad", ".gpa", ".gpi"):
        raise ValueError(f"{path} is GPAD or GPI, which is not read: give the GAF of the same data")
    if len(cells) in range(11, 16) and cells[9] == "T" and cells[2].isdigit():
        raise ValueError(
            f"{path}, line 1: this is InterProScan's output, which is not read, as its terms are "
            "predictions. Give a GAF, or a table of just the protein IDs and terms"
        )
    has_its_columns = len(cells) in _GAF_CELLS and cells[4][:3] == "GO:" and len(cells[8]) == 1
    return line.startswith("!") or has_its_columns or format_of(path) == ".gaf"


def _read_gaf(path: Path, found: FoundTerms) -> None:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip() or line.removeprefix(BOM).startswith("!"):
            continue
        try:
            if len(cells := line.split("\t")) not in _GAF_CELLS:
                raise ValueError(f"a GAF line has 15 to 17 cells, not {len(cells)}")
            if found.is_wanted(protein := cells[1].strip()):
                qualifier, term, _, evidence, _, aspect = map(str.strip, cells[3:9])
                negated = "NOT" in qualifier.upper().replace("|", " ").split()
                found.add(protein, {term: aspect}, [evidence], negated)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None

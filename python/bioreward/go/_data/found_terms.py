"""The annotations that count as gold, and an account of those that do not."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cache
from itertools import starmap

from bioreward._io.records import column_name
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

ASPECT_OF = {
    spelling: aspect
    for aspect, short in zip(ASPECTS, ("mf", "bp", "cc"), strict=True)
    for spelling in (aspect, aspect.split("_")[1], short, short[1], f"{short}o", f"go_{short}")
}


class FoundTerms:
    """The terms that are kept, and a count of all that is not."""

    def __init__(
        self,
        ids: Collection[str] | None,
        evidence_codes: Collection[str],
        ontology: Ontology | None,
    ) -> None:
        self.ids, self.evidence_codes, self.ontology = ids, set(evidence_codes), ontology
        self.terms: dict[str, list[tuple[str, str]]] = {}
        self.lines = self.strangers = 0
        self.a_stranger = ""
        self._left_out: Counter[str] = Counter()
        # Each pair is checked once, and then shared by all the proteins that have it.
        self._placed = cache(self._place)

    def is_wanted(self, protein: str) -> bool:
        """Counts its line."""
        self.lines += 1
        if self.ids is None or protein in self.ids:
            return True
        self.strangers += 1
        self.a_stranger = self.a_stranger or protein
        return False

    def add(
        self, protein: str, terms: Mapping[str, str], codes: Collection[str] | None, negated: bool
    ) -> None:
        """One line: its terms, each with its aspect as written, and its evidence codes."""
        for code in codes or ():
            if not (code.isalpha() and code.isupper()):
                raise ValueError(f"{code!r:.40} is no evidence code, such as IDA")
        if negated:
            self._left_out["marked NOT"] += 1
        elif codes is not None and self.evidence_codes.isdisjoint(codes):
            self._left_out["with other evidence codes"] += 1
        elif not terms:
            self._left_out["without a term"] += 1
        else:
            placed = list(filter(None, starmap(self._placed, terms.items())))
            if placed:
                self.terms.setdefault(protein, []).extend(placed)
            if len(placed) < len(terms):
                self._left_out["with a term that is unknown or obsolete in the ontology"] += 1

    def _place(self, term: str, written: str) -> tuple[str, str] | None:
        if not EXACT_ID.fullmatch(term):
            raise ValueError(f"the term {term!r:.60} is not 'GO:' and seven digits")
        if written:
            if (aspect := ASPECT_OF.get(column_name(written))) is None:
                raise ValueError(f"{written!r:.40} is no aspect, such as F, MFO or {ASPECTS[0]}")
            return aspect, term
        if self.ontology is None:
            raise ValueError(f"{term} has no aspect; add a column for it, or give an ontology")
        return (self.ontology.aspect(term), term) if term in self.ontology else None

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

"""The proteins of one source: each with its gold, and each once."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import islice

from bioreward._io import notes
from bioreward._io.cells import CellReader
from bioreward._io.records import Record
from bioreward._io.sources import FileSource, Source
from bioreward.go._data import uniprot
from bioreward.go._data.annotations import Annotations
from bioreward.go._data.merging import merged
from bioreward.go._data.rows import (
    GOLD_COLUMNS,
    ROOTS,
    Gold,
    Protein,
    has_gold_columns,
    no_gold,
    read_gold,
    read_ids,
    read_protein,
)
from bioreward.go._reward.ontology import Ontology
from bioreward.go._reward.profiles import ASPECTS

_PROTEIN_BINDING = "GO:0005515"
_NUCLEOTIDES = re.compile(r"(?=.*C)(?=.*G)[ACGTUN]{20,}", re.IGNORECASE)
_TOLD = {
    "no sequence": (notes.dropped, "left out {} protein(s) without a usable sequence"),
    "binding only": (
        notes.inferred,
        "dropped the function of {} protein(s) that only bind protein",
    ),
    "nothing but binding": (notes.dropped, "left out {} protein(s) that then have no gold"),
    "nucleotides": (notes.warn, "{} sequence(s) look like nucleotides, and not amino acids"),
}


def read_proteins(
    source: Source,
    *,
    annotations: Annotations | None,
    ontology: Ontology | None,
    needs_gold: bool = True,
    needs_sequence: bool = True,
    drop_binding_only: bool = False,
    held_out: Set[str] | None = None,
    limit: int | None = None,
) -> Iterator[Protein]:
    """`annotations` replace the rows' own gold. `held_out` has identities to leave out."""
    cells = CellReader()
    gold_of = gold_reader(source, annotations, ontology, cells, needs_gold=needs_gold)
    counts: Counter[str] = Counter()
    firsts: dict[str, str] = {}

    def count(kind: str, protein: Protein) -> None:
        counts[kind] += 1
        firsts.setdefault(kind, f"{protein.id} ({protein.origin.place})")

    def with_gold() -> Iterator[Protein]:
        for number, record in enumerate(records_of(source), 1):
            counts["read"] = number
            if any((gold := gold_of(record)).values()) or not needs_gold:
                yield read_protein(record, number, gold, cells)
            else:
                counts["without gold"] += 1

    def is_usable(protein: Protein) -> bool:
        if drop_binding_only and _binds_only(protein.gold):
            count("binding only", protein)
            protein.gold = protein.gold | {ASPECTS[0]: []}
            if needs_gold and not any(protein.gold.values()):
                count("nothing but binding", protein)
                return False
        if needs_sequence and not protein.sequence:
            count("no sequence", protein)
        elif held_out and not held_out.isdisjoint(protein.identities):
            count("held out", protein)
        else:
            return True
        return False

    proteins: Iterable[Protein] = with_gold()
    if annotations or isinstance(source, FileSource):
        proteins = merged(proteins, always=bool(annotations))
    for protein in islice(filter(is_usable, proteins), limit):
        protein.check_size()
        count("kept", protein)
        if needs_sequence and _NUCLEOTIDES.fullmatch(protein.sequence):
            count("nucleotides", protein)
        yield protein

    cells.log(source.name)
    if counts["without gold"] == counts["read"]:
        raise ValueError(f"{source.name} has no row with gold: its GO columns are all empty")
    if counts["without gold"] and not annotations:
        notes.dropped(
            f"{source.name}: dropped {counts['without gold']} of {counts['read']} rows without gold"
        )
    for kind, (tell, what) in _TOLD.items():
        if counts[kind]:
            tell(f"{source.name}: {what.format(counts[kind])}, such as {firsts[kind]}")
    if held_out is not None:
        notes.inferred(f"dropped {counts['held out']} training rows that are in the eval data")
    if not counts["kept"]:
        cause = "exclude_eval_overlap left no rows: all are in the eval data"
        raise ValueError(cause if counts["held out"] else f"{source.name} has no usable protein")


def _binds_only(gold: Gold) -> bool:
    terms = set(gold[ASPECTS[0]])
    return _PROTEIN_BINDING in terms and terms <= {
        _PROTEIN_BINDING,
        "GO:0005488",
        ROOTS[ASPECTS[0]],
    }


def records_of(source: Source) -> Iterator[Record]:
    records = source.records(source.schema.columns)
    if not uniprot.is_download(source.columns):
        if unused := [column for column in uniprot.COLUMNS if column in source.columns]:
            notes.inferred(f"{source.name}: UniProt columns not used: {', '.join(unused)}")
        return records
    return (record._replace(cells=uniprot.in_our_columns(record.cells)) for record in records)


def gold_reader(
    source: Source,
    annotations: Annotations | None,
    ontology: Ontology | None,
    cells: CellReader,
    *,
    needs_gold: bool,
) -> Callable[[Record], Gold]:
    if annotations:
        uncounted = CellReader()
        ids = dict.fromkeys(_required_id(record, uncounted) for record in records_of(source))
        if has_gold_columns(source.columns):
            notes.inferred(f"{source.name}: its own GO columns give way to {annotations.path}")
        golds = annotations.gold_for(ids, source.name, ontology)
        return lambda record: golds.get(_required_id(record, uncounted)) or no_gold()

    columns = source.columns if uniprot.is_download(source.columns) else []
    if any(column in columns for column in uniprot.GO_COLUMNS):
        notes.dropped(f"{source.name}: {uniprot.ELECTRONIC_NOTE}")
    mixed = next((column for column in uniprot.MIXED_COLUMNS if column in columns), None)
    with_aspects = sum(column in columns for column in uniprot.ASPECT_COLUMNS)
    if mixed and ontology and with_aspects < len(GOLD_COLUMNS):
        return lambda record: _by_aspect(read_ids(record, mixed, cells), ontology, cells)
    if mixed and needs_gold and not with_aspects:
        raise ValueError(
            f"{source.name}: {mixed} does not say which aspect each term is in; "
            "download the column for each aspect, or give an ontology"
        )
    return lambda record: read_gold(record, cells)


def _required_id(record: Record, cells: CellReader) -> str:
    if not (protein_id := cells.text(record, "protein_id")):
        raise record.error("the row has no protein_id, by which `annotations` are joined")
    return protein_id


def _by_aspect(terms: list[str], ontology: Ontology, cells: CellReader) -> Gold:
    gold = no_gold()
    for term in terms:
        if term in ontology and not ontology.is_obsolete(term):
            gold[ontology.aspect(term)].append(term)
    if sum(map(len, gold.values())) < len(terms):
        cells.note("left out terms that are unknown or obsolete in the ontology")
    return gold


def warn_of_missing_ancestors(golds: Iterable[Gold], name: str, ontology: Ontology | None) -> None:
    """A few gaps are no fault: gold may be of another GO release."""
    lists = lacking = 0
    for gold in golds:
        for aspect, terms in gold.items():
            if terms:
                closed = ontology._with_ancestors(terms, aspect) if ontology else terms
                lists += 1
                lacking += ROOTS[aspect] not in terms or len(closed) > 1.5 * len(terms)
    if lacking > lists / 10:
        notes.warn(
            f"the gold of {name} lacks ancestors in {lacking} of its {lists} lists, while the "
            "prompt asks for them: a right answer would lose much of its reward. "
            "Set propagate=True, with an ontology."
        )

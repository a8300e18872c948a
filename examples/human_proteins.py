"""Builds the recipes' data: human proteins with their GO terms, and the matching ontology.

    python examples/human_proteins.py OUT PACKAGES

PACKAGES is a folder in which Bioconductor's org.Hs.eg.db and GO.db 3.16.0 are unpacked. Only their
SQLite files are read, so R is not needed. It writes train.jsonl, eval.jsonl, go.obo and IA.txt.
"""

import argparse
import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from math import log2
from pathlib import Path
from typing import Any

import bioreward

CREDIT = (
    "Built from Bioconductor's org.Hs.eg.db and GO.db, by Marc Carlson (Artistic-2.0), which hold "
    "content from NCBI's Entrez Gene, Pfam and the Gene Ontology Consortium (CC BY 4.0)."
)
ASPECTS = {"MF": "molecular_function", "BP": "biological_process", "CC": "cellular_component"}
GOLD_COLUMNS = {"MF": "go_mf", "BP": "go_bp", "CC": "go_cc"}
RELATIONS = {"isa": "is_a:", "part of": "relationship: part_of"}
CAFA_EVIDENCE = {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "TAS", "IC"}
CAFA_EVIDENCE |= {"HTP", "HDA", "HMP", "HGI", "HEP"}
PREDICTED = {"IEA", "IBA"}  # Inferred by a program, or from a family tree: our noisy candidates.
PROTEIN_BINDING = "GO:0005515"
HELD_OUT_ONE_IN = 8

Protein = dict[str, Any]


def database(packages: Path, name: str) -> sqlite3.Connection:
    found = list(packages.resolve().rglob(name))
    if len(found) != 1:
        raise SystemExit(f"{packages} must hold one {name}, and holds {len(found)}")
    return sqlite3.connect(f"{found[0].as_uri()}?mode=ro", uri=True)


def release_of(package: sqlite3.Connection) -> str:
    [(date,)] = package.execute("SELECT value FROM metadata WHERE name = 'GOSOURCEDATE'")
    return str(date)


def parents_in(go: sqlite3.Connection) -> dict[str, list[tuple[str, str]]]:
    parents = defaultdict(list)
    for aspect in ASPECTS:
        for term, relation, parent in go.execute(
            f"SELECT child.go_id, relationship_type, parent.go_id FROM go_{aspect}_parents edge"
            " JOIN go_term child ON child._id = edge._id"
            " JOIN go_term parent ON parent._id = edge._parent_id WHERE parent.go_id != 'all'"
        ):
            if relation in RELATIONS:
                parents[term].append((RELATIONS[relation], parent))
    return parents


def obo_lines(go: sqlite3.Connection) -> Iterator[str]:
    """Synonyms are left out, because GO.db does not say which of them are exact."""
    parents, alternatives = parents_in(go), defaultdict(list)
    for term, other in go.execute(
        "SELECT go_id, secondary FROM go_synonym JOIN go_term USING (_id) WHERE like_go_id"
    ):
        alternatives[term].append(other)
    yield f"format-version: 1.2\ndata-version: releases/{release_of(go)}\nremark: {CREDIT}"
    for term, name, aspect, is_obsolete in go.execute(
        "SELECT go_id, term, ontology, 0 FROM go_term WHERE go_id != 'all'"
        " UNION SELECT go_id, term, ontology, 1 FROM go_obsolete ORDER BY 1"
    ):
        yield f"\n[Term]\nid: {term}\nname: {name}\nnamespace: {ASPECTS[aspect]}"
        yield from (f"alt_id: {other}" for other in sorted(alternatives[term]))
        yield from (f"{relation} {parent}" for relation, parent in sorted(parents[term]))
        if is_obsolete:
            yield "is_obsolete: true"


def proteins_in(genes: sqlite3.Connection, ontology: bioreward.Ontology) -> Iterator[Protein]:
    """Each protein-coding gene that has gold."""
    annotations, domains = defaultdict(list), defaultdict(set)
    for gene, *annotation in genes.execute("SELECT _id, go_id, evidence, ontology FROM go"):
        annotations[gene].append(annotation)
    for gene, domain in genes.execute("SELECT _id, pfam_id FROM pfam WHERE pfam_id IS NOT NULL"):
        domains[gene].add(domain)

    def terms(gene: int, aspect: str, codes: set[str]) -> list[str]:
        return sorted({t for t, code, a in annotations[gene] if a == aspect and code in codes})

    for gene, symbol, name in genes.execute(
        "SELECT _id, symbol, gene_name FROM gene_info JOIN genetype USING (_id)"
        " WHERE gene_type = 'protein-coding' ORDER BY _id"
    ):
        gold = {column: terms(gene, a, CAFA_EVIDENCE) for a, column in GOLD_COLUMNS.items()}
        if gold["go_mf"] == [PROTEIN_BINDING]:  # As in CAFA, since it says next to nothing.
            gold["go_mf"] = []
        if not any(gold.values()):
            continue
        candidates = {
            title: [f"{term} ({ontology.name(term)})" for term in terms(gene, aspect, PREDICTED)]
            for aspect, title in ASPECTS.items()
        }
        yield {
            "protein_id": symbol,
            "protein_names": name,
            "interpro_formatted": "\n".join(f"- {domain}" for domain in sorted(domains[gene])),
            **gold,
            "go_pred": "\n".join(
                f"{title}: {', '.join(each)}" for title, each in candidates.items()
            ),
        }


def is_held_out(protein: Protein) -> bool:
    """Genes of one family mostly share three letters, and so stay on one side."""
    family = protein["protein_id"][:3].upper()
    return int(sha256(family.encode()).hexdigest(), 16) % HELD_OUT_ONE_IN == 0


def information_accretion(
    proteins: list[Protein], ontology: bioreward.Ontology, go: sqlite3.Connection
) -> Iterator[str]:
    """The bits that a term adds to its parents, counted as CAFA does, with one pseudo-protein."""
    holders = defaultdict(set)
    for row, protein in enumerate(proteins):
        for term in (term for column in GOLD_COLUMNS.values() for term in protein[column]):
            for held in {term, *ontology.ancestors(term)}:
                holders[held].add(row)
    for term, parents in sorted(parents_in(go).items()):
        with_parents = set.intersection(*(holders[parent] for _, parent in parents))
        yield f"{term}\t{log2((len(with_parents) + 1) / (len(holders[term]) + 1)):.6f}"


def write_lines(path: Path, lines: Iterator[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("packages", type=Path, help="where the two packages are unpacked")
    args = parser.parse_args()
    genes, go = (database(args.packages, name) for name in ("org.Hs.eg.sqlite", "GO.sqlite"))
    if release_of(genes) != release_of(go):
        raise SystemExit(f"org.Hs.eg.db uses GO {release_of(genes)}, and GO.db is {release_of(go)}")

    args.out.mkdir(parents=True, exist_ok=True)
    write_lines(args.out / "go.obo", obo_lines(go))
    ontology = bioreward.Ontology(args.out / "go.obo")
    proteins = list(proteins_in(genes, ontology))
    train = [protein for protein in proteins if not is_held_out(protein)]
    held_out = [protein for protein in proteins if is_held_out(protein)]
    write_lines(args.out / "train.jsonl", map(json.dumps, train))
    write_lines(args.out / "eval.jsonl", map(json.dumps, held_out))
    write_lines(args.out / "IA.txt", information_accretion(train, ontology, go))
    print(f"{len(train):,} training and {len(held_out):,} held-out proteins, GO {release_of(go)}")
    print(CREDIT)


if __name__ == "__main__":
    main()

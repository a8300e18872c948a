"""Splits proteins so that no eval protein has a close homologue in training, and gives each the
terms of its training hits as candidates. Writes OUT/train.jsonl and OUT/eval.jsonl.

    python examples/split_by_homology.py OUT --data proteins.fasta --annotations goa.gaf \\
        --ontology go-basic.obo --identity 50

It runs DIAMOND, unless --hits names all-against-all hits in BLAST's twelve tabular columns.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Any

from scipy.cluster.hierarchy import DisjointSet
from xopen import xopen

import bioreward

GOLD_COLUMNS = {
    "molecular_function": "go_mf",
    "biological_process": "go_bp",
    "cellular_component": "go_cc",
}
# Each column's text in a prompt, which is where any kind of source ends up alike.
EVIDENCE = {
    "protein_names": r"^Protein: (.*)",
    "organism": r"^Organism: (.*)",
    "sequence": r"^Sequence .*\n(.*)",
    "interpro_formatted": r"^InterPro domains:\n((?:.+\n)+)",
    "ppi_formatted": r"^Interaction partners:\n((?:.+\n)+)",
    "subcellular_location": r"^Subcellular location:\n((?:.+\n)+)",
}
CANDIDATE_SHARE = 0.3
"""A term is a candidate if the hits that have it hold this share of the bit score."""

Protein = dict[str, Any]
Hits = list[tuple[str, str, float, float]]


def read_proteins(data: str, annotations: str | None, ontology: str) -> dict[str, Protein]:
    proteins = {}
    for row in bioreward.go.load_examples(
        dataset_name=data,
        annotations=annotations,
        ontology=ontology,
        propagate=True,
        max_sequence_chars=-1,
        omit_evidence="candidates",
    ):
        name, prompt, gold = (
            row["info"]["id"],
            row["prompt"][-1]["content"],
            json.loads(row["answer"]),
        )
        found = {column: re.search(text, prompt, re.MULTILINE) for column, text in EVIDENCE.items()}
        proteins[name] = (
            {"protein_id": name}
            | {column: match[1].strip() for column, match in found.items() if match}
            | {column: gold[aspect] for aspect, column in GOLD_COLUMNS.items()}
        )
    return proteins


def run_diamond(proteins: dict[str, Protein], out: Path) -> Path:
    fasta, database, hits = out / "all.fasta", out / "all.dmnd", out / "hits.tsv"
    fasta.write_text("".join(f">{name}\n{each['sequence']}\n" for name, each in proteins.items()))
    subprocess.run(["diamond", "makedb", "--quiet", "--in", fasta, "-d", database], check=True)
    # With any limit on the number of hits, a homologue could cross the split unseen.
    search = ["blastp", "--quiet", "--sensitive", "--max-target-seqs", "0"]
    subprocess.run(["diamond", *search, "-q", fasta, "-d", database, "-o", hits], check=True)
    return hits


def read_hits(path: Path, proteins: dict[str, Protein]) -> Hits:
    """Each hit's query, subject, identity and bit score."""
    hits = []
    with xopen(path, threads=0) as lines:
        for cells in (line.split("\t") for line in lines if line.strip() and line[0] != "#"):
            if len(cells) != 12:
                raise SystemExit(
                    f"{path} must have BLAST's 12 columns, and a line has {len(cells)}"
                )
            query, subject = (re.sub(r"^(?:sp|tr)\|(.*?)\|.*", r"\1", cell) for cell in cells[:2])
            if query in proteins and subject in proteins:
                hits.append((query, subject, float(cells[2]), float(cells[11])))
    if len({query for query, *_ in hits}) < len(proteins) / 2:
        raise SystemExit(f"most proteins have no hit in {path}, not even themselves: check its IDs")
    return hits


def held_out(clusters: DisjointSet, share: float) -> set[str]:
    """Whole clusters, in an order that their names fix, until the share is reached."""
    chosen: set[str] = set()
    for cluster in sorted(
        clusters.subsets(), key=lambda names: sha256(min(names).encode()).digest()
    ):
        if len(chosen) + len(cluster) <= share * len(clusters):
            chosen |= cluster
    if not chosen:
        raise SystemExit("no cluster is small enough to hold out: raise --identity or --eval-share")
    return chosen


def candidates(
    neighbours: list[tuple[Protein, float]], ontology: bioreward.Ontology
) -> dict[str, list[str]]:
    """Each aspect's terms by a vote of the hits that have gold in it, the general terms first."""
    chosen = {}
    for aspect, column in GOLD_COLUMNS.items():
        votes: dict[str, float] = defaultdict(float)
        for protein, bits in neighbours:
            known = [term for term in protein[column] if term in ontology]
            for term in set(map(ontology.resolve, known)).union(*map(ontology.ancestors, known)):
                votes[term] += bits
        least = CANDIDATE_SHARE * max(votes.values(), default=0)
        terms = (term for term in votes if votes[term] >= least)
        chosen[aspect] = sorted(terms, key=lambda term: (len(ontology.ancestors(term)), term))
    return chosen


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("--data", required=True, help="proteins, as dataset_name takes them")
    parser.add_argument("--annotations", help="their gold, if the data has none")
    parser.add_argument("--ontology", required=True)
    parser.add_argument("--hits", type=Path)
    parser.add_argument("--identity", type=float, default=50, help="in per cent (default: 50)")
    parser.add_argument("--eval-share", type=float, default=0.125)
    arguments = parser.parse_args()

    arguments.out.mkdir(parents=True, exist_ok=True)
    proteins = read_proteins(arguments.data, arguments.annotations, arguments.ontology)
    hits = read_hits(arguments.hits or run_diamond(proteins, arguments.out), proteins)
    clusters = DisjointSet(proteins)
    for query, subject, identity, _ in hits:
        if identity >= arguments.identity:
            clusters.merge(query, subject)
    in_eval = held_out(clusters, arguments.eval_share)

    # A training protein is kept from its own cluster too, so its candidates are no better.
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for query, subject, _, bits in hits:
        if subject not in in_eval and not clusters.connected(query, subject):
            scores[query][subject] = max(bits, scores[query].get(subject, 0))

    ontology = bioreward.Ontology(arguments.ontology)
    scorer = bioreward.GoScorer(propagate=True, ontology=ontology)
    print(f"{len(proteins):,} proteins in {clusters.n_subsets:,} clusters")
    for part, names in [("train", proteins.keys() - in_eval), ("eval", in_eval)]:
        rewards, with_hits = [], sum(bool(scores[name]) for name in names)
        with (arguments.out / f"{part}.jsonl").open("w", encoding="utf-8") as file:
            for protein in (each for name, each in proteins.items() if name in names):
                neighbours = scores[protein["protein_id"]].items()
                lists = candidates([(proteins[name], bits) for name, bits in neighbours], ontology)
                lines = (
                    f"{aspect}: {', '.join(f'{term} ({ontology.name(term)})' for term in terms)}"
                    for aspect, terms in lists.items()
                )
                print(json.dumps(protein | {"go_pred": "\n".join(lines)}), file=file)
                reply = json.dumps({"functional_summary": "A copy."} | lists)
                gold = {aspect: protein[column] for aspect, column in GOLD_COLUMNS.items()}
                rewards.append(scorer.score(reply, gold).reward)
        print(
            f"{part}: {len(names):,} proteins, {with_hits / len(names):.0%} with candidates; "
            f"copying them earns {fmean(rewards):.3f}"
        )


if __name__ == "__main__":
    main()

"""From FASTA and annotations, through the split by homology, to CAFA's own evaluator."""

import json
import random
import re
import shutil
import sys
from pathlib import Path

import pytest

import bioreward
from bioreward._verifiers.scripted import scripted_model
from support import ASPECTS, ROOT, close_to, read_jsonl, real_ontology_files, reply_of, run_program

pytestmark = pytest.mark.extended

SAMPLE_OBO = Path(bioreward.go.__file__).with_name("sample.obo")


def split(*arguments):
    script = ROOT / "examples" / "split_by_homology.py"
    printed = run_program(Path(sys.executable).name, script, "out", *arguments)
    return printed, *(
        {row["protein_id"]: row for row in read_jsonl(f"out/{part}.jsonl")}
        for part in ("train", "eval")
    )


def assert_no_close_hit_crosses(lines, train, held_out, identity):
    hits = [(cells[0], cells[1]) for cells in map(str.split, lines) if float(cells[2]) >= identity]
    assert sum(a != b for a, b in hits) > len(held_out)
    assert not [hit for hit in hits if {*hit} & train.keys() and {*hit} & held_out.keys()]


def write_families():
    """Sixteen families of two clusters, each of two close proteins. One term marks a cluster."""
    rng, ontology = random.Random(0), bioreward.Ontology("sample")
    leaves = [t for a in ASPECTS for t in ontology._most_specific(ontology._names(a), a)]

    def mutated(sequence, share):
        return "".join(
            rng.choice("ACDEFGHIKLMNPQRSTVWY") if rng.random() < share else c for c in sequence
        )

    with Path("p.fasta").open("w") as fasta, Path("terms.tsv").open("w") as terms:
        for family in range(16):
            ancestor, shared = mutated("M" * 300, 1), leaves.pop()
            for cluster in range(2):
                founder, own = mutated(ancestor, 0.25), leaves.pop()
                for name in (f"F{family}C{cluster}P{number}" for number in range(2)):
                    print(f">{name}\n{mutated(founder, 0.03)}", file=fasta)
                    print(f"{name}\t{shared}\n{name}\t{own}", file=terms)


@pytest.mark.skipif(not shutil.which("diamond"), reason="needs DIAMOND")
@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_from_fasta_to_cafaeval(cli):
    from cafaeval.evaluation import cafa_eval

    write_families()
    files = ["--data", "p.fasta", "--annotations", "terms.tsv", "--ontology", "sample"]
    _, train, held_out = split(*files, "--identity", 80, "--eval-share", 0.3)
    assert_no_close_hit_crosses(Path("out/hits.tsv").read_text().splitlines(), train, held_out, 80)
    for row in (train | held_out).values():
        gold = row["go_mf"] + row["go_bp"] + row["go_cc"]
        # Only the term that its family shares may be a candidate, and never its cluster's own.
        assert sum(term in row["go_pred"] for term in gold) <= 1

    data = [
        "bioreason-go-rl",
        "--dataset-name",
        "out/train.jsonl",
        "--propagate",
        "--ontology=sample",
    ]
    data += ["--eval-dataset-name", "out/eval.jsonl", "--part", "eval"]
    assert cli("export", *data, "--format", "trl", "-o", "eval.parquet").status == 0
    rng = random.Random(0)

    def copy_some(model, prompt):
        return reply_of(
            {ASPECTS[0]: [t for t in re.findall(r"GO:\d{7}", prompt) if rng.random() < 0.6]}
        )

    with scripted_model(copy_some) as url:
        flags = ["--dataset-name", "eval.parquet", "--propagate", "--ontology=sample", "-m", "m"]
        flags += ["--base-url", url, "--samples", 5, "--submission", "cafa", "-o", "out.tsv"]
        assert cli("predict", "bioreason-go-rl", *flags).status == 0
    ours = cli("score", "out.replies.jsonl", "--ontology=sample", "--json").json()["cafa"]
    table, _ = cafa_eval(str(SAMPLE_OBO), "cafa/predictions", "cafa/ground_truth.tsv", n_cpu=1)
    best = table.groupby("ns")["f"].max().to_dict()
    assert {aspect: ours[aspect]["fmax"] for aspect in best} == close_to(best, 1e-9)
    assert max(best.values()) > 0.3


def test_the_human_proteins_with_their_hits(cli, data):
    import gzip

    proteins, hits = data / "human" / "test.jsonl.gz", data / "human" / "hits.tsv.gz"
    _, train, held_out = split(
        "--data", proteins, "--hits", hits, "--ontology", real_ontology_files()[0]
    )
    with gzip.open(hits, "rt") as lines, gzip.open(proteins, "rt") as rows:
        assert_no_close_hit_crosses(lines, train, held_out, 50)
        for row in map(json.loads, rows):
            written = (train | held_out)[row["protein_id"]]
            for name in row.keys() - {"go_pred"}:
                assert str(written.get(name) or "") == str(row[name] or "").strip()

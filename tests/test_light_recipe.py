"""The reward teaches a light policy, and only where there is something to learn."""

import importlib.util
import json
import random
import sqlite3
import sys
from contextlib import closing

import pytest

import bioreward
from support import ASPECTS, ROOT, read_jsonl, run_program, write_jsonl

COLUMNS = ("go_mf", "go_bp", "go_cc")
SHORT = {"propagate": True, "ontology": "sample"}


def invented_proteins(count, seed):
    """Each word of a name goes with one term, and a fifth of the gold is another word's."""
    rng, golds = random.Random(seed), bioreward.go.load_examples(dataset_name="sample", **SHORT)
    terms = [sorted({t for g in golds["answer"] for t in json.loads(g)[a]})[::4] for a in ASPECTS]
    for number in range(count):
        named = [rng.choice(own[:12]) for own in terms]
        gold = [
            t if rng.random() < 0.8 else rng.choice(o) for t, o in zip(named, terms, strict=True)
        ]
        yield {
            "protein_id": f"P{seed}-{number}",
            "protein_names": " ".join(f"family{term[3:]}" for term in named),
            "go_pred": f"Cellular Component (CC): {gold[2]}",
            **{column: [term] for column, term in zip(COLUMNS, gold, strict=True)},
        }


def with_shuffled_gold(proteins):
    others = random.Random(0).sample(proteins, len(proteins))
    return [a | {c: b[c] for c in COLUMNS} for a, b in zip(proteins, others, strict=True)]


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Runs the script, for fewer and smaller steps, and scores what it wrote as a user would."""
    spec = importlib.util.spec_from_file_location("light", ROOT / "examples" / "train_light.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    script.STEPS, script.PROMPTS, script.EVALUATIONS = 60, 32, 2
    held_out = write_jsonl(tmp_path / "eval.jsonl", invented_proteins(200, seed=1))

    def train(proteins, *flags):
        data = write_jsonl(tmp_path / "train.jsonl", proteins)
        files = [f"--data={data}", f"--eval-data={held_out}", "--ontology=sample"]
        monkeypatch.setattr(sys, "argv", ["", str(tmp_path), *files, *flags])
        script.main(script.arguments())
        return bioreward.score_run(tmp_path / "trained.jsonl", baseline_data=data, **SHORT).summary

    return train


def test_the_reward_teaches(train, capsys):
    summary = train(invented_proteins(600, seed=0))
    best = summary["best_baseline"]
    assert (summary["count"], summary["metrics"]["json_format_score"]) == (200, 1)
    assert "copied candidates" not in summary["baselines"]
    assert best["difference_interval"][0] > 0.05
    assert f"The gain is {best['difference']:+.3f}" in capsys.readouterr().out


def test_shuffled_gold_teaches_nothing(train):
    summary = train(with_shuffled_gold(list(invented_proteins(600, seed=0))))
    assert summary["best_baseline"]["difference"] <= 0.01


def test_the_held_out_proteins_are_never_trained_on(train):
    with pytest.raises(ValueError, match="all are in the eval data"):
        train(invented_proteins(200, seed=1))


@pytest.mark.extended
def test_candidates_are_shown_and_kept_when_asked(train, tmp_path):
    summary = train(invented_proteins(100, seed=0), "--candidates", "--profile=ted_f1_presence_v1")
    assert summary["metrics"]["go_repeat_count"] == 0
    for row in read_jsonl(tmp_path / "trained.jsonl"):
        [candidate] = row["info"]["candidates"]["cellular_component"]
        assert candidate in json.loads(row["completion"])["cellular_component"]


GO_DB = """
CREATE TABLE go_term(_id, go_id, term, ontology);
INSERT INTO go_term VALUES (0, 'all', 'all', 'universal'),
  (1, 'GO:0003674', 'molecular_function', 'MF'), (2, 'GO:0005515', 'protein binding', 'MF'),
  (3, 'GO:0016301', 'kinase activity', 'MF'), (4, 'GO:0005575', 'cellular_component', 'CC'),
  (5, 'GO:0005829', 'cytosol', 'CC'), (6, 'GO:0008150', 'biological_process', 'BP'),
  (7, 'GO:0007049', 'cell cycle', 'BP'), (8, 'GO:0051726', 'regulation of cell cycle', 'BP');
CREATE TABLE go_mf_parents(_id, _parent_id, relationship_type);
INSERT INTO go_mf_parents VALUES (1, 0, 'isa'), (2, 1, 'isa'), (3, 1, 'isa');
CREATE TABLE go_cc_parents(_id, _parent_id, relationship_type);
INSERT INTO go_cc_parents VALUES (5, 4, 'part of');
CREATE TABLE go_bp_parents(_id, _parent_id, relationship_type);
INSERT INTO go_bp_parents VALUES (7, 6, 'isa'), (8, 6, 'isa'), (8, 7, 'regulates');
CREATE TABLE go_synonym(_id, synonym, secondary, like_go_id);
INSERT INTO go_synonym VALUES (2, 'GO:0045308', 'GO:0045308', 1), (3, 'phosphokinase', NULL, 0);
CREATE TABLE go_obsolete(go_id, term, ontology);
INSERT INTO go_obsolete VALUES ('GO:0000008', 'obsolete thioredoxin', 'MF');
"""
GENES_DB = """
CREATE TABLE gene_info(_id, symbol, gene_name);
INSERT INTO gene_info VALUES (1, 'CDK1', 'kinase 1'), (2, 'CDK2', 'kinase 2'), (3, 'B1', 'binder'),
  (4, 'B2', 'guessed at'), (5, 'MIR1', 'no protein'), (6, 'ABCA1', 'held out');
CREATE TABLE genetype AS
  SELECT _id, iif(_id = 5, 'ncRNA', 'protein-coding') gene_type FROM gene_info;
CREATE TABLE pfam(_id, pfam_id);
INSERT INTO pfam VALUES (1, 'PF00069'), (1, 'PF00069'), (2, NULL);
CREATE TABLE go(_id, go_id, evidence, ontology);
INSERT INTO go VALUES (1, 'GO:0016301', 'IDA', 'MF'), (1, 'GO:0005515', 'IPI', 'MF'),
  (1, 'GO:0007049', 'IBA', 'BP'), (1, 'GO:0005829', 'ISS', 'CC'), (2, 'GO:0016301', 'TAS', 'MF'),
  (3, 'GO:0005515', 'IPI', 'MF'), (4, 'GO:0005829', 'IEA', 'CC'), (5, 'GO:0005829', 'IDA', 'CC'),
  (6, 'GO:0005515', 'IPI', 'MF'), (6, 'GO:0005829', 'HDA', 'CC');
"""


def test_the_human_proteins_are_built_from_bioconductors_tables(tmp_path):
    dated = "CREATE TABLE metadata AS SELECT 'GOSOURCEDATE' name, '2022-07-01' value;"
    for name, tables in [("GO.sqlite", GO_DB), ("org.Hs.eg.sqlite", GENES_DB)]:
        with closing(sqlite3.connect(tmp_path / name)) as database:
            database.executescript(dated + tables)
    run_program("python", ROOT / "examples" / "human_proteins.py", ".", ".", cwd=tmp_path)

    ontology = bioreward.Ontology(tmp_path / "go.obo", tmp_path / "IA.txt")
    assert ontology.ancestors("GO:0051726") == {"GO:0008150"}
    assert ontology.ancestors("GO:0005829") == {"GO:0005575"}
    assert (ontology.resolve("GO:0045308"), ontology.is_obsolete("GO:0000008")) == (
        "GO:0005515",
        True,
    )
    assert "GO:0005515\t0.584963" in (tmp_path / "IA.txt").read_text()  # log2((2 + 1) / (1 + 1))

    files = {"dataset_name": tmp_path / "train.jsonl", "eval_dataset_name": tmp_path / "eval.jsonl"}
    options = files | {"omit_evidence": "sequence", "propagate": True, "ontology": ontology}
    [first, second], [held_out] = (
        bioreward.go.load_examples(p, **options) for p in ("train", "eval")
    )
    assert [row["info"]["id"] for row in (first, second, held_out)] == ["CDK1", "CDK2", "ABCA1"]
    assert list(json.loads(first["answer"]).values()) == [["GO:0005515", "GO:0016301"], [], []]
    assert list(json.loads(held_out["answer"]).values()) == [[], [], ["GO:0005829"]]
    assert list(first["info"]["candidates"].values()) == [[], ["GO:0007049"], []]
    assert first["prompt"][-1]["content"].count("PF00069") == 1

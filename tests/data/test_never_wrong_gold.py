"""A table that a lab downloads gives exactly its gold, or a refusal that names the cause."""

import csv
import json
import random
from collections import Counter

import pytest

from bioreward import Ontology, pubmedqa
from bioreward.go._data.options import GoData
from support import ASPECTS, CC, MF, ROOT, read_jsonl, terms, write_jsonl

CASES = ROOT / "tests" / "cases" / "data"
SHORT = {"propagate": True, "ontology": "sample"}


def load(name=CASES / "proteins.fasta", **arguments):
    return GoData.checked(dataset_name=name, **SHORT | arguments).load("train")


def golds(*name, **arguments):
    return {
        each.info["id"]: sorted(term for ids in json.loads(each.gold).values() for term in ids)
        for each in load(*name, **arguments)
    }


ONLY_X1, TWO_EACH = {"X1": terms(5524)}, {"X1": terms(5524, 5829), "X2": terms(4672, 5634)}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("evidence-other-name.tsv", ONLY_X1),
        ("negation.tsv", ONLY_X1),
        ("terms-across.tsv", TWO_EACH),
        ("terms-in-a-cell.tsv", TWO_EACH | {"X3": terms(5634)}),
        ("blank-terms.tsv", ONLY_X1),
        ("term-is-name.tsv", ONLY_X1),
        ("gene2go", ONLY_X1),
    ],
)
def test_tables_that_are_read(name, expected):
    assert golds(annotations=CASES / name) == expected


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("evidence-eco.tsv", "the column eco_id holds evidence.*ECO:0000314"),
        ("first-line-skipped.tsv", "line 1: this is InterProScan's"),
        ("interproscan.tsv", "InterProScan's output.*Give a GAF"),
        ("annotations.gpad", "GPAD.*give the GAF"),
    ],
)
def test_tables_that_are_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        golds(annotations=CASES / name)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (
            "id\tterm\tWith/From\tAnnotation Extension\nX1\tGO:0005524\tGO:0005829\tin(GO:0005634)",
            None,
        ),
        ("id,term,negated\nX1,GO:0005524,False\nX1,GO:0005829,True", None),
        ("id,term,how\nX1,GO:0005524,IEA|IDA\nX2,GO:0005829,iea", None),
        ("id,symbol,term,how\nX1,ISS,GO:0005524,IDA\nX2,KIN,GO:0005829,IEA", None),
        ("id,term,name\nX1,GO:0005524,CCR4-NOT complex\nid,term,name\nX2,,", None),
        ("X2,GO:0005524,X1", "more than one column holds protein IDs"),
        ("id,term,parent\nX1,GO:0005524,GO:0005488", "the column parent holds GO IDs"),
        ("id,term\nX1,NOT GO:0005524", "more than GO IDs"),
        ("id,term\nX1,GO:0005524 (IEA)", "more than GO IDs"),
        ("id,term\nX1,GO:0005524\nX2,0005829", "line 3: term holds '0005829'"),
        ("id,term,how\nX1,GO:0005524,Inferred from Electronic Annotation", "the column how"),
        ("id,term,note\nX1,GO:0005524,checked\nX2,GO:0005829,NOT", "the column note holds a neg"),
    ],
)
def test_cells_that_could_change_the_gold(tmp_path, text, outcome):
    (path := tmp_path / "terms.txt").write_text(text)
    if outcome is None:
        assert golds(annotations=path) == ONLY_X1
    else:
        with pytest.raises(ValueError, match=outcome):
            golds(annotations=path)


def test_a_predictors_scores():
    with pytest.warns(UserWarning, match="look like a predictor's scores"):
        golds(annotations=CASES / "prediction-scores.tsv")


@pytest.mark.parametrize(("name", "kind"), [("a.xlsx", "workbook"), ("a.zip", "zip")])
def test_workbooks_and_archives(tmp_path, name, kind):
    (path := tmp_path / name).write_bytes(b"PK\x03\x04\0\0\xff")
    for arguments in ({"annotations": path}, {"name": path}):
        with pytest.raises(ValueError, match=f"{kind}.*not read: (save|unpack)"):
            load(**arguments)


def random_table(rng, pool):
    """Known annotations in a random layout, and the gold that they mean."""
    has = {name: rng.random() < 0.6 for name in ("evidence", "qualifier", "aspect", "header")}
    spread, joiner = rng.choice(["row", "cell", "across"]), rng.choice([";", "|", ",", " ", "; "])
    negation = rng.choice(["NOT", "NOT|enables", "NOT enables", "not", "enables|NOT"])
    extras = rng.sample(["taxon", "source", "date", "note"], rng.randint(0, 3))
    rows, gold = [], {}
    for _ in range(rng.randint(1, 8)):
        protein, aspect = f"X{rng.randint(1, 4)}", rng.choice(ASPECTS)
        own = rng.sample(pool[aspect], 1 if spread == "row" else rng.randint(1, 3))
        code = rng.choice(["IDA", "IMP", "IEA", "ISS"] if has["evidence"] else ["IDA"])
        is_negated = has["qualifier"] and rng.random() < 0.3
        if code in ("IDA", "IMP") and not is_negated and protein != "X4":
            gold[protein] = sorted({*gold.get(protein, ()), *own})
        across = dict(zip(("term", "term2", "term3"), [*own, "", ""], strict=False))
        optional = {
            "evidence": code,
            "qualifier": negation if is_negated else rng.choice(["", "enables"]),
            "aspect": aspect,
        }
        other = {"taxon": "9606", "source": "UniProt", "date": "2025-01-01", "note": "a, b; c"}
        rows.append(
            {"protein_id": protein}
            | (across if spread == "across" else {"term": joiner.join(own)})
            | {name: cell for name, cell in optional.items() if has[name]}
            | {name: other[name] for name in extras}
        )
    columns = rng.sample(list(rows[0]), len(rows[0]))
    header = [name if rng.random() < 0.7 else f"field {n}" for n, name in enumerate(columns)]
    return [header] * has["header"] + [[row[name] for name in columns] for row in rows], gold


def test_random_layouts_give_their_gold_or_a_refusal(tmp_path):
    rng, outcomes = random.Random(0), Counter()
    pool = {aspect: list(Ontology("sample")._names(aspect)) for aspect in ASPECTS}
    for _ in range(1500):
        rows, gold = random_table(rng, pool)
        with (path := tmp_path / "terms.txt").open("w", newline="") as file:
            csv.writer(file, delimiter=rng.choice("\t,;")).writerows(rows)
        try:
            found = golds(annotations=path)
        except ValueError:
            outcomes["refused"] += bool(gold)
        else:
            assert found == gold, path.read_text()
            outcomes["read"] += 1
    assert outcomes["read"] > 2 * outcomes["refused"], outcomes


@pytest.mark.parametrize(
    ("name", "kept", "told"),
    [("no-sequence.fasta", ["X2"], "X1 (line 1)"), ("stops.fasta", ["X1", "X2"], "X9 (line 5)")],
)
def test_an_odd_entry_is_left_out_and_counted(caplog, name, kept, told):
    assert [e.info["id"] for e in GoData(dataset_name=CASES / name).questions(None)] == kept
    assert f"left out 1 protein(s) without a usable sequence, such as {told}" in caplog.text
    assert list(golds(CASES / name, annotations=CASES / "terms.tsv")) == kept


def test_gaps_in_a_uniprot_download(caplog):
    assert golds(CASES / "uniprot-gaps.tsv") == ONLY_X1
    assert len(GoData(dataset_name=CASES / "uniprot-gaps.tsv").questions(None)) == 1
    assert "1 of 2 rows without gold" in caplog.text


@pytest.mark.parametrize("written", ["-", "NA", "N/A", "unknown", "Sequence unavailable", ""])
def test_a_placeholder_is_never_shown_as_residues(tmp_path, written):
    rows = [{"sequence": each, "go_mf": terms(5524)} for each in (written, "MKV.", "MKV*")]
    examples = load(write_jsonl(tmp_path / "rows.jsonl", rows))
    assert [each.user_prompt.split("\n")[:2] for each in examples] == [
        ["Sequence (3 residues):", "MKV"]
    ] * 2


def test_nucleotides():
    with pytest.warns(UserWarning, match="2 sequence.s. look like nucleotides"):
        load(CASES / "dna.fasta", annotations=CASES / "terms.tsv")


def test_a_sequence_that_is_omitted_is_not_required(tmp_path):
    path = write_jsonl(tmp_path / "rows.jsonl", [{"protein_names": "Kinase", "go_mf": terms(5524)}])
    assert load(path, omit_evidence="sequence")[0].user_prompt.startswith("Protein: Kinase")
    with pytest.raises(ValueError, match="no sequence column"):
        load(path)


def test_stray_quotes_keep_every_row():
    assert golds(CASES / "quotes-merge.tsv") == {"X1": terms(5524), "X2": terms(4672)}
    questions = pubmedqa._data.PubMedQAData(dataset_name=CASES / "quote-question.tsv").questions(
        None
    )
    assert [each.user_prompt.split("\n")[0] for each in questions] == [
        'Question: "Silent" naps: do they help?',
        "Question: Does tea help?",
    ]


def test_the_real_questions_as_plain_tsv(data, tmp_path):
    rows = read_jsonl(data / "pubmedqa" / "pqa_labeled.jsonl")
    contexts = [" ".join(" ".join(row["context"]["contexts"]).split()) for row in rows]
    lines = ["pubid\tquestion\tcontext\tfinal_decision"] + [
        f"{row['pubid']}\t{row['question']}\t{context}\t{row['final_decision']}"
        for row, context in zip(rows, contexts, strict=True)
    ]
    (path := tmp_path / "rows.tsv").write_text("\n".join(lines), encoding="utf-8")
    questions = pubmedqa._data.PubMedQAData(dataset_name=path).questions(None)
    for row, context, example in zip(rows, contexts, questions, strict=True):
        assert (
            f"Question: {row['question'].strip()}\n\nContext:\n{context}\n" in example.user_prompt
        )


def test_joined_downloads(tmp_path):
    first, rest = (CASES / "quotes-merge.tsv").read_text().replace('"', "").split("X2")
    (path := tmp_path / "joined.tsv").write_text(
        f"{first}\ufeff{first.split('X1')[0]}X2{rest}", "utf-8"
    )
    assert list(golds(path)) == ["X1", "X2"]


def test_the_first_protein_is_that_of_the_full_load():
    assert list(load(CASES / "prefix.csv", num_examples=1)) == list(load(CASES / "prefix.csv"))[:1]


def test_drop_binding_only(tmp_path):
    lists = [terms(5515), terms(3674, 5488, 5515), terms(5515, 5524), terms(5488)]
    rows = [{"sequence": "MK", "go_mf": each, "go_cc": terms(5829)} for each in lists]
    path = write_jsonl(tmp_path / "rows.jsonl", [*rows, {"sequence": "MK", "go_mf": terms(5515)}])
    kept = [json.loads(each.gold) for each in load(path, drop_binding_only=True)]
    assert [gold[MF] for gold in kept] == [[], [], *lists[2:]]
    assert all(gold[CC] for gold in kept)
    assert len(load(path)) == 5

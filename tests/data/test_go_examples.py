import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bioreward
from bioreward.go import load_examples
from bioreward.go._prompt.candidates import fit_candidates
from support import ASPECTS, BP, CC, MF, read_jsonl, terms, write_jsonl

PROTEIN = {
    "protein_id": "P1",
    "protein_names": "Kinase A",
    "organism": "Homo sapiens",
    "sequence": "MKVLAAGIVG",
    "interpro_formatted": "- IPR000719: Protein kinase domain",
    "ppi_formatted": "- Cyclin B",
    "subcellular_location": "Nucleus",
    "protein_function": "Phosphorylates things",
    "go_pred": "Molecular Function (MF): GO:0005488 (binding), GO:0016301 (kinase (a, b))\n"
    "Biological Process (BP): None\nCellular Component (CC): GO:0005575 (cellular component)",
    "go_mf": ["GO:0005524"],
    "go_bp": [],
    "go_cc": None,
    "go_ids": ["GO:0005524"],
}


@pytest.fixture
def load(tmp_path):
    def load(*rows, **arguments):
        name = write_jsonl(tmp_path / "rows.jsonl", rows)
        return load_examples(dataset_name=name, **arguments).to_list()

    return load


def user_prompt(example):
    return example["prompt"][-1]["content"]


def test_an_example(load):
    [example] = load(PROTEIN)
    assert [message["role"] for message in example["prompt"]] == ["system", "user"]
    for wanted in [*ASPECTS, "functional_summary", '"GO:0005524"', "ancestors", "rewarded"]:
        assert wanted in example["prompt"][0]["content"]
    prompt = user_prompt(example)
    for column in list(PROTEIN)[1:7]:
        assert PROTEIN[column] in prompt
    assert "noisy hypotheses" in prompt
    assert "GO:0005488 (binding), GO:0016301 (kinase (a, b))\n" in prompt
    assert not re.search("None|GO:0005524|Phosphorylates|truncated", prompt)
    assert json.loads(example["answer"]) == {MF: ["GO:0005524"], BP: [], CC: []}
    candidates = {MF: terms(5488, 16301), BP: [], CC: terms(5575)}
    assert example["info"] == {"id": "P1", "candidates": candidates, "propagate": False}


def test_prompt_arguments(load):
    [example] = load(
        PROTEIN, include_protein_function=True, max_sequence_chars=4, system_prompt="Hi"
    )
    assert "Phosphorylates things" in user_prompt(example)
    assert "(truncated to the first 4 of 10 residues):\nMKVL\n" in user_prompt(example)
    assert example["prompt"][0] == {"role": "system", "content": "Hi"}
    [example] = load(PROTEIN, max_candidate_chars=0, system_prompt="")
    assert len(example["prompt"]) == 1
    assert "GO" not in user_prompt(example)


@pytest.mark.parametrize("absent", [None, float("nan"), "", " ", "None", "nan"])
def test_absent_fields_are_left_out(load, absent):
    bare = {"sequence": "MKV", "go_mf": ["GO:0005524"]}
    [example] = load(dict.fromkeys(PROTEIN, absent) | bare, include_protein_function=True)
    assert [example] == load(bare)
    assert user_prompt(example).startswith("Sequence (3 residues):\nMKV\n\nAnnotate")


def test_empty_candidates_in_the_first_row_do_not_fix_the_column_type(load):
    examples = load(PROTEIN | {"go_pred": None}, PROTEIN)
    assert examples[1]["info"]["candidates"][CC] == terms(5575)


@given(st.lists(st.integers(0, 30), min_size=3, max_size=3), st.integers(0, 2500))
def test_candidates_fit_fairly_and_lose_names_first(sizes, budget):
    candidates = {
        a: {term: f"{term} (a name)" for term in terms(*range(n))}
        for a, n in zip(ASPECTS, sizes, strict=True)
    }
    shown = fit_candidates(candidates, budget)
    assert len(shown.text) <= budget
    assert re.findall(r"GO:\d+", shown.text) == [term for ids in shown.ids.values() for term in ids]
    cut = [len(ids) for aspect, ids in shown.ids.items() if len(ids) < len(candidates[aspect])]
    if cut:
        assert "name" not in shown.text
        assert max(map(len, shown.ids.values())) - min(cut) <= 1
        assert budget - len(shown.text) < len("\nmolecular_function: GO:0000000")
    elif shown.text.count("name") < sum(sizes):
        assert budget - len(shown.text) < len(" (a name)")


def test_rows_without_gold_are_dropped_and_counted(load, caplog):
    rows = [PROTEIN | {"protein_id": i, "go_mf": terms(1) * (i % 2)} for i in range(6)]
    assert [example["info"]["id"] for example in load(*rows, num_examples=2)] == ["1", "3"]
    assert "dropped 3 of 6 rows without gold" in caplog.text


def test_overlap_is_found_by_id_or_sequence(load, tmp_path):
    held_out = write_jsonl(
        tmp_path / "eval.jsonl", [PROTEIN, {"sequence": "MW", "go_cc": terms(1)}]
    )
    rows = [
        PROTEIN | {"sequence": "MA"},
        PROTEIN | {"protein_id": "P2"},
        {"sequence": "MC", "go_cc": terms(1)},
    ]
    [kept] = load(*rows, eval_dataset_name=held_out, exclude_eval_overlap=True)
    assert kept["info"]["id"] == "row-3"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"part": "eval"}, "no eval part: set eval_dataset_name"),
        ({"exclude_eval_overlap": True}, "no eval part"),
        ({"part": "test"}, "'train', 'eval'"),
        ({"part": "eval", "eval_split": "test"}, "has no split 'test'"),
        ({"revision": "main"}, "revision is for Hub data sets"),
        ({"num_examples": 0}, "num_examples must be 1 or more"),
        ({"max_sequence_chars": -2}, "max_sequence_chars"),
    ],
)
def test_bad_arguments(load, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        load(PROTEIN, **arguments)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"go_mf": ["GO:5524"]}, "go_mf holds 'GO:5524'"),
        ({"go_bp": "['GO:0005524', 'GO:00"}, "go_bp holds"),
        ({"go_mf": ["GO:0005524", ["GO:0005524"]]}, r"go_mf holds \['GO"),
        ({"go_mf": [None]}, "go_mf holds None"),
        ({"go_cc": 5524}, "go_cc holds '5524'"),
        ({"organism": ["a"]}, "organism must be text"),
        ({"organism": "\ud800"}, "organism holds a lone surrogate"),
        ({"go_pred": "GO:0005524"}, "go_pred must be lines"),
        ({"go_pred": "Molecular Function (MF): GO:55"}, "go_pred holds an ID"),
    ],
)
def test_a_bad_cell_names_its_file_and_line(load, cells, cause):
    with pytest.raises(ValueError, match=rf"rows\.jsonl, line 2: {cause}"):
        load(PROTEIN, PROTEIN | cells)


def test_the_sample_is_marked_as_invented():
    train, held_out = (load_examples(part, dataset_name="sample") for part in ("train", "eval"))
    assert (len(train), len(held_out)) == (16, 4)
    assert all("Protein: Invented" in user_prompt(example) for example in [*train, *held_out])


def test_the_sample_is_closed_under_ancestors(real_ontology):
    for path in Path(bioreward.go.__file__).parent.glob("sample_*.jsonl"):
        for row in read_jsonl(path):
            for aspect, ids in zip(
                ASPECTS, (row["go_mf"], row["go_bp"], row["go_cc"]), strict=True
            ):
                assert all(real_ontology.aspect(term) == aspect for term in ids)
                assert all(real_ontology.ancestors(term) <= set(ids) for term in ids)


def test_both_real_layouts(hub, real_rows):
    examples = [*load_examples(), *load_examples("eval", num_examples=1)]
    assert [json.loads(example["answer"]) for example in examples] == [
        {aspect: sorted(ids) for aspect, ids in row.gold.items()} for row in real_rows
    ]
    # GO-GPT repeats an ID in five rows; the prompt shows it once.
    distinct = [{a: list(dict.fromkeys(row.candidates[a])) for a in ASPECTS} for row in real_rows]
    assert [example["info"]["id"] for example in examples] == [row.id for row in real_rows]
    whole = [e["info"]["candidates"] == ids for e, ids in zip(examples, distinct, strict=True)]
    assert sum(whole) == 199
    assert not [e for e in examples if re.search(r"\b(None|nan)\b", user_prompt(e))]
    assert len(load_examples(exclude_eval_overlap=True)) == 97
    with pytest.raises(ValueError, match="no split 'validation'; choose one of: train"):
        load_examples(split="validation")


@pytest.mark.parametrize("arguments", [{}, {"propagate": True, "ontology": "sample"}])
@pytest.mark.parametrize("source", ["sample", "real"])
def test_gold_never_reaches_the_prompt(load, request, source, arguments):
    if source == "real":
        rows = read_jsonl(request.getfixturevalue("data") / "bioreason" / "train.jsonl")
    else:
        rows = [PROTEIN, *read_jsonl(Path(bioreward.go.__file__).with_name("sample_train.jsonl"))]
    other_gold = {"go_mf": [], "go_bp": terms(1), "go_cc": terms(2), "go_ids": terms(1, 2)}
    changed = [row | other_gold | {"protein_function": "Something else"} for row in rows]
    before, after = load(*rows, **arguments), load(*changed, **arguments)
    for old, new in zip(before, after, strict=True):
        assert old["prompt"] == new["prompt"]
        assert old["answer"] != new["answer"]

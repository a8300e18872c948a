"""The arguments that shorten a prompt, and the rows that `predict` asks about."""

import json

import pytest

from bioreward import Ontology, go, pubmedqa
from bioreward.go._data.options import GoData
from bioreward.go._prompt.text import shown_location
from bioreward.pubmedqa._data import PubMedQAData
from support import ASPECTS, MF, invented_questions, terms, write_jsonl

SAMPLE = {"dataset_name": "sample"}
TITLES = {
    "name": "Protein: ",
    "organism": "Organism: ",
    "sequence": "Sequence (",
    "interpro": "InterPro domains:",
    "interactions": "Interaction partners:",
    "location": "Subcellular location:",
    "candidates": "Candidate terms",
}


def user_prompt(example):
    return example["prompt"][-1]["content"]


@pytest.mark.parametrize("kind", TITLES)
def test_omitted_evidence_alone_is_left_out(kind):
    example = go.load_examples(omit_evidence=[kind], **SAMPLE)[0]
    assert [each for each, title in TITLES.items() if title not in user_prompt(example)] == [kind]
    assert any(example["info"]["candidates"].values()) == (kind != "candidates")
    assert shown_location(user_prompt(example)) == ("" if kind == "location" else "Cytoplasm")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"omit_evidence": "name,locaton"}, "must be one of .*'location'.* not 'locaton'"),
        ({"propagate": True}, "propagate needs an ontology"),
    ],
)
def test_bad_arguments_raise_before_anything_is_read(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        go.load_examples(dataset_name="absent.csv", **arguments)


def test_short_answers_show_the_most_specific_candidates():
    ontology = Ontology("sample")
    long = go.load_examples(ontology="sample", **SAMPLE)
    short = go.load_examples(ontology=ontology, propagate=True, **SAMPLE)
    assert long.to_list() == go.load_examples(**SAMPLE).to_list()
    assert "most specific terms" in short[0]["prompt"][0]["content"]
    for before, after in zip(long, short, strict=True):
        assert before["answer"] == after["answer"]
        assert (before["info"]["propagate"], after["info"]["propagate"]) == (False, True)
        for aspect in ASPECTS:
            listed, shown = (each["info"]["candidates"][aspect] for each in (before, after))
            implied = {up for term in listed for up in ontology.ancestors(term) - {term}}
            assert shown == [term for term in listed if term not in implied]
            assert all(f"{term} (" in user_prompt(after) for term in shown)
            assert not any(term in user_prompt(after) for term in implied)


def test_the_ontology_names_candidates_and_the_budget_applies_last(tmp_path):
    go_pred = "Molecular Function: GO:0003674, GO:0005488, GO:0005524, GO:9999999"
    rows = [{"sequence": "MK", "go_mf": terms(3674), "go_pred": go_pred}]
    name = write_jsonl(tmp_path / "rows.jsonl", rows)
    short = {"dataset_name": name, "propagate": True, "ontology": "sample"}
    assert "GO:0005524 (ATP binding), GO:9999999\n" in user_prompt(go.load_examples(**short)[0])
    [cut] = go.load_examples(max_candidate_chars=30, **short)
    assert cut["info"]["candidates"][MF] == terms(5524)
    assert "(1 more are not shown)" in user_prompt(cut)


@pytest.mark.parametrize(
    ("limit", "shown"),
    [
        (12, "Context (truncated to its end):\n120 mg a day"),
        (11, "Context (truncated to its end):\nmg a day"),
        (2, "Context (truncated to its end):\nay"),
        (20, "Context:\nWe gave 120 mg a day"),
    ],
)
def test_the_end_of_an_abstract(tmp_path, limit, shown):
    row = {"pubid": 1, "question": "Q?", "context": "We gave 120 mg a day", "final_decision": "no"}
    name = write_jsonl(tmp_path / "rows.jsonl", [row])
    arguments = {"dataset_name": name, "holdout": "official", "max_context_chars": limit}
    assert f"Q?\n\n{shown}\n\nAnswer" in user_prompt(pubmedqa.load_examples(**arguments)[0])
    [example] = PubMedQAData(**arguments).load("train")
    assert example.truncated == (("context",) if limit < 20 else ())


def test_proteins_to_ask_about_need_no_gold(tmp_path):
    rows = [{"protein_id": "A", "sequence": "MA"}, {"sequence": "MC", "go_mf": terms(3674)}]
    data = GoData(dataset_name=write_jsonl(tmp_path / "rows.jsonl", rows))
    first, second = data.questions(None)
    assert (first.info["id"], first.gold) == ("A", "")
    assert [second] == list(data.load("train"))
    assert json.loads(second.gold)[MF] == terms(3674)
    bare = GoData(dataset_name=write_jsonl(tmp_path / "bare.jsonl", rows[:1]))
    assert list(bare.questions("train")) == [first]


def test_questions_to_ask_keep_their_order_unless_a_part_is_named(tmp_path):
    def ids(examples):
        return [example.info["id"] for example in examples]

    rows = invented_questions(20)
    data = PubMedQAData(dataset_name=write_jsonl(tmp_path / "rows.jsonl", rows))
    assert ids(data.questions(None)) == [str(number) for number in range(1, 21)]
    assert list(data.questions("eval")) == list(data.load("eval"))

    bare = [{"pubid": pubid, "question": "Q?", "context": "C"} for pubid in (7, 7, "7#2", 3)]
    data = PubMedQAData(dataset_name=write_jsonl(tmp_path / "bare.jsonl", bare))
    assert ids(data.questions(None)) == ids(data.questions("train")) == ["7", "7#3", "7#2", "3"]
    assert {example.gold for example in data.questions(None)} == {""}

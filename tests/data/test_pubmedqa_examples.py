import json
import warnings
from collections import Counter

import pytest

from bioreward.pubmedqa import load_examples
from bioreward.pubmedqa._data import official_test_ids
from support import invented_questions, read_jsonl, write_jsonl, write_pubmedqa_hub

QUESTIONS = invented_questions(200)


@pytest.fixture
def load(tmp_path):
    def load(rows, *part, **arguments):
        return load_examples(
            *part, dataset_name=write_jsonl(tmp_path / "rows.jsonl", rows), **arguments
        )

    return load


def ids(examples):
    return [info["id"] for info in examples["info"]]


def test_an_example(load):
    example = load(QUESTIONS[:2], holdout="official")[0]
    system, user = (message["content"] for message in example["prompt"])
    assert "<answer>" in system
    assert user == (
        "Question: Does treatment 0 work?\n\nContext:\nMETHODS: We tried treatment 0.\n"
        "RESULTS: The treated group did better.\n\nAnswer with yes, no, or maybe."
    )
    assert (example["answer"], example["info"]) == ("no", {"id": "1"})


@pytest.mark.parametrize("seed", [42, 7])
def test_the_split_is_that_of_datasets(load, seed):
    from datasets import Dataset

    split = Dataset.from_list(QUESTIONS).train_test_split(test_size=0.1, seed=seed)
    train, held_out = ([str(pubid) for pubid in split[name]["pubid"]] for name in ("train", "test"))
    arguments = {} if seed == 42 else {"seed": seed}
    assert ids(load(QUESTIONS, **arguments)) == train
    assert ids(load(QUESTIONS, num_examples=5, **arguments)) == train[:5]
    assert ids(load(QUESTIONS, "eval", num_examples=5, balance=True, **arguments)) == held_out
    assert ids(load(QUESTIONS, "eval", num_eval_examples=3, **arguments)) == held_out[:3]


def test_label_shares_are_logged(load, caplog):
    load(QUESTIONS, holdout="official")
    assert (
        caplog.text.count("90.0% yes, 10.0% no, 0.0% maybe. Always answering yes earns 1.10 of 1.2")
        == 1
    )


def test_balance(load):
    def balanced(**arguments):
        return load(QUESTIONS, balance=True, holdout="official", **arguments)

    assert Counter(balanced()["answer"]) == {"yes": 20, "no": 20}
    assert Counter(balanced(num_examples=10)["answer"]) == {"yes": 5, "no": 5}
    assert ids(balanced()) == ids(balanced())
    assert set(ids(balanced())) != set(ids(balanced(seed=1)))


def test_only_the_prompts_in_use_are_built(load):
    rows = [*QUESTIONS[:3], QUESTIONS[3] | {"context": None}]
    assert len(load(rows, holdout="official", num_examples=3)) == 3
    with pytest.raises(ValueError, match="line 4: the context is empty"):
        load(rows, holdout="official")


@pytest.mark.parametrize("save", [json.dumps, repr])
def test_a_context_saved_as_text_and_a_capitalised_label(load, save, caplog):
    saved = [
        row | {"context": save(row["context"]), "final_decision": row["final_decision"].title()}
        for row in QUESTIONS
    ]
    assert load(saved).to_list() == load(QUESTIONS).to_list()
    assert "read 'Yes' as 'yes' in 180 row(s)" in caplog.text


def test_a_plain_abstract(load):
    rows = [{"question": "Q?", "context": "[1] We looked.", "final_decision": "no"}] * 2
    assert "Context:\n[1] We looked.\n\n" in load(rows)[0]["prompt"][1]["content"]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"final_decision": "true"}, "final_decision is 'true'"),
        ({"final_decision": None}, "the row has no label"),
        ({"pubid": "21,645,374"}, "not a PMID"),
        ({"pubid": "PMID 21645374"}, "not a PMID"),
        ({"pubid": None}, "not a PMID"),
        ({"question": " "}, "the question is empty"),
        ({"context": {"contexts": ["a"], "labels": ["A", "B"]}}, "1 passages and 2 labels"),
        (
            {"context": "{'contexts': array(['a']), 'reasoning_free_pred': 'yes'"},
            "cut off or damaged",
        ),
    ],
)
def test_a_bad_cell_names_its_file_and_line(load, cells, cause):
    with pytest.raises(ValueError, match=rf"rows\.jsonl, line 2: .*{cause}"):
        load([QUESTIONS[0], QUESTIONS[1] | cells], holdout="official")


@pytest.mark.parametrize("pubid", ["21,645,374", "21.645.374", "2.16E+07", "２１６４５３７４"])
def test_a_pmid_that_a_spreadsheet_reformatted_is_refused(load, pubid):
    with pytest.raises(ValueError, match="line 1: pubid is"):
        load([QUESTIONS[0] | {"pubid": pubid}, *QUESTIONS])


@pytest.mark.parametrize("pubid", [21645374, 21645374.0, "21645374.0", " 021645374"])
def test_an_official_question_is_held_out_however_its_pmid_is_typed(load, pubid):
    assert ids(load([QUESTIONS[0] | {"pubid": pubid}, QUESTIONS[1]], holdout="official")) == ["2"]


def test_sources_without_labels(load):
    with pytest.raises(ValueError, match="no labels"):
        load_examples(config="pqa_unlabeled")
    with pytest.raises(ValueError, match="no labels"):
        load([row | {"final_decision": None} for row in QUESTIONS])
    with pytest.raises(ValueError, match=r"no final_decision column.*labels"):
        load([{"question": "Q?", "context": "C"}])


def test_the_official_holdout_needs_all_its_questions(load):
    with pytest.raises(ValueError, match="has 0 rows of them"):
        load(QUESTIONS, "eval", holdout="official")


def test_the_sample_is_marked_as_invented():
    examples = [e for part in ("train", "eval") for e in load_examples(part, dataset_name="sample")]
    assert len(examples) == 12
    assert all("invented" in example["prompt"][1]["content"] for example in examples)


def test_an_unknown_config_lists_the_known(tmp_path, monkeypatch):
    write_pubmedqa_hub(tmp_path, pqa_labeled=QUESTIONS, pqa_artificial=QUESTIONS)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError, match=r"pqa_labelled.*pqa_labeled"):
        load_examples(config="pqa_labelled")


def test_the_real_random_split(hub):
    with pytest.warns(UserWarning, match="446 of PubMedQA's 500") as warned:
        train = ids(load_examples(config="pqa_labeled"))
    assert len(warned) == 1
    held_out = ids(load_examples("eval", config="pqa_labeled"))
    assert (len(train), len(held_out), len({*train, *held_out})) == (900, 100, 1000)
    assert held_out == ids(load_examples("eval", config="pqa_labeled"))


@pytest.mark.parametrize(("config", "size"), [("pqa_labeled", 500), ("pqa_artificial", 200)])
def test_the_real_official_holdout(hub, data, config, size):
    truth = json.loads((data / "pubmedqa/test_ground_truth.json").read_text())
    assert official_test_ids() == truth.keys()
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        train, held_out = (
            load_examples(p, config=config, holdout="official") for p in ("train", "eval")
        )
    assert dict(zip(ids(held_out), held_out["answer"], strict=True)) == truth
    assert len(train) == size
    assert truth.keys().isdisjoint(ids(train))


@pytest.mark.parametrize("source", ["invented", "real"])
def test_nothing_that_gives_the_answer_away_is_shown(load, request, source):
    if source == "real":
        rows = read_jsonl(request.getfixturevalue("data") / "pubmedqa/pqa_labeled.jsonl")
    else:
        pmids = [*sorted(official_test_ids()), *range(1, 21)]
        rows = [row | {"pubid": p} for row, p in zip(invented_questions(520), pmids, strict=True)]
    hints = {"reasoning_required_pred": ["?"], "reasoning_free_pred": ["?"]}
    changed = [
        row | {"long_answer": "?", "final_decision": "no", "context": row["context"] | hints}
        for row in rows
    ]
    for part in ("train", "eval"):
        before, after = (
            list(load(each, part, holdout="official")["prompt"]) for each in (rows, changed)
        )
        assert before == after

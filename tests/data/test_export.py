"""Replies for supervised training, and exports that a trainer joins."""

import json

import pyarrow.parquet as pq
import pytest

from bioreward import GoScorer, Ontology, go, pubmedqa
from support import ASPECTS, CC, MF, terms, write_jsonl

GO, PUBMEDQA = "bioreason-go-rl", "pubmedqa-yesno"
SAMPLE = ("--dataset-name", "sample")
SHORT = ("--propagate", "--ontology", "sample")


@pytest.fixture
def sft(cli):
    def sft(*arguments):
        outcome = cli("export", *arguments, "--format", "sft", "-o", "sft.parquet")
        assert outcome.status == 0, outcome.err
        rows = pq.read_table("sft.parquet").to_pylist()
        assert all(row.keys() == {"prompt", "completion"} for row in rows)
        assert {message["role"] for row in rows for message in row["completion"]} == {"assistant"}
        return [row["prompt"] for row in rows], [row["completion"][0]["content"] for row in rows]

    return sft


def test_gold_replies_earn_full_marks(sft):
    prompts, replies = sft(GO, *SAMPLE, "--system-prompt", "Hi", "--num-examples", 5)
    examples = go.load_examples(dataset_name="sample", system_prompt="Hi", num_examples=5)
    assert prompts == list(examples["prompt"])
    scores = GoScorer().score_batch(replies, examples["answer"])
    assert (set(scores.rewards), set(scores.statuses)) == ({1}, {"ok"})


def test_short_gold_replies_hold_no_ancestors(sft):
    ontology = Ontology("sample")
    for long, short in zip(sft(GO, *SAMPLE)[1], sft(GO, *SAMPLE, *SHORT)[1], strict=True):
        for aspect in ASPECTS:
            gold = json.loads(long)[aspect]
            implied = {up for term in gold for up in ontology.ancestors(term) - {term}}
            assert json.loads(short)[aspect] == [term for term in gold if term not in implied]


def test_copied_candidates_teach_no_answers(sft):
    prompts, replies = sft(
        GO, *SAMPLE, *SHORT, "--targets", "candidates", "--max-candidate-chars", 100
    )
    for prompt, reply in zip(prompts, replies, strict=True):
        copied = [term for aspect in ASPECTS for term in json.loads(reply)[aspect]]
        assert len(copied) == prompt[-1]["content"].count("GO:") > 0
        assert all(term in prompt[-1]["content"] for term in copied)
        assert GoScorer().score(reply, {MF: terms(1)}).status == "ok"
    assert json.loads(replies[0])["functional_summary"] == "The candidate terms."
    _, [reply, *_] = sft(GO, *SAMPLE, *SHORT, "--targets", "candidates")
    assert json.loads(reply)["functional_summary"] == (
        "Function: ribonucleotide binding. Process: phosphorylation. Location: nucleus."
    )


@pytest.mark.parametrize(
    ("cells", "flags", "summary"),
    [
        (
            {"protein_function": "Binds α (PubMed:1, PubMed:2). {ECO:0000269|PubMed:1}."},
            (),
            "Binds α.",
        ),
        ({}, SHORT[1:], "Function: ATP binding. Location: cytosol."),
        ({"go_pred": "Cellular Component: GO:0005829 (the sap)"}, (), "Location: the sap."),
        ({}, (), "The protein has the functions that are listed."),
    ],
)
def test_the_summary(sft, tmp_path, cells, flags, summary):
    row = {"sequence": "MK", "go_mf": terms(3674, 5524), "go_cc": terms(5829)} | cells
    _, [reply] = sft(GO, "--dataset-name", write_jsonl(tmp_path / "rows.jsonl", [row]), *flags)
    assert json.loads(reply)["functional_summary"] == summary
    assert json.loads(reply)[CC] == terms(5829)


def test_labels(sft):
    gold = pubmedqa.load_examples(dataset_name="sample")["answer"]
    assert sft(PUBMEDQA, *SAMPLE)[1] == [f"<answer>{label}</answer>" for label in gold]
    _, replies = sft(PUBMEDQA, *SAMPLE, "--targets", "arbitrary", "--num-examples", 4)
    assert replies == [f"<answer>{label}</answer>" for label in ("yes", "no", "maybe", "yes")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([PUBMEDQA, "--format", "sft"], "targets must be one of 'gold', 'arbitrary'"),
        ([GO, "--format", "trl"], "--targets goes with --format sft"),
        ([GO, "--format", "sft", "--omit-evidence", "candidates"], "no prompt shows any"),
    ],
)
def test_targets_that_cannot_be_had(cli, arguments, cause):
    flags = [*SAMPLE, "--targets", "candidates", "-o", "out.parquet"]
    assert cause in cli("export", *arguments, *flags).error()


@pytest.mark.parametrize(("layout", "column"), [("verl", "extra_info"), ("trl", "info")])
def test_the_exports_of_both_tasks_join(cli, layout, column):
    from datasets import Dataset, concatenate_datasets

    parts = []
    for number, task in enumerate([[PUBMEDQA], [GO], [GO, *SHORT], [PUBMEDQA]]):
        cli("export", *task, *SAMPLE, "--format", layout, "-o", f"{number}.parquet")
        parts.append(Dataset.from_parquet(f"{number}.parquet").take(1))
    joined = concatenate_datasets(parts)
    assert [info["propagate"] for info in joined[column]] == [None, False, True, None]

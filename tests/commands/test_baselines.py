"""The baselines are hard to beat, and never learn from the example that they answer."""

import json
from collections import Counter
from statistics import fmean

import pytest

import bioreward
import support
from rollouts import go_row
from support import ASPECTS, MF, PROFILES, close_to, reply_of, terms, write_jsonl

FREQUENT, JOINED = "frequent terms, best threshold", "candidates and frequent terms"
SHORT = {"propagate": True, "ontology": "sample"}


def test_no_example_teaches_its_own_baseline(cli):
    """Each term belongs to two rollouts of one protein, so there is nothing to learn."""
    rows = [go_row({}, {MF: terms(n)}, id=n, step=step) for n in range(4) for step in range(2)]
    baselines = cli("score", write_jsonl("run.jsonl", rows), "--json").json()["baselines"]
    assert baselines[FREQUENT] == close_to(0.1)
    assert baselines["most frequent terms"] > 0.3


def test_baselines_learn_from_the_training_data_when_it_is_given(cli):
    rows = [go_row({}, {MF: terms(3674, 1)}, id=f"P{n}") for n in range(10)]
    proteins = [
        {"protein_id": f"T{n}", "sequence": "M", "go_mf": terms(3674, 2)} for n in range(10)
    ]
    run, training = write_jsonl("run.jsonl", rows), write_jsonl("train.jsonl", proteins)
    for command in (["score", run], ["compare", run, run]):
        assert cli(*command, "--json").json()["baselines"][FREQUENT] == close_to(1)
        taught = cli(*command, "--baseline-data", training, "--json").json()["baselines"]
        assert taught[FREQUENT] == close_to(0.55)


@pytest.mark.parametrize("options", [{}, SHORT, {"max_candidate_chars": 90}], ids=str)
def test_candidates_are_read_from_our_prompt(cli, options):
    examples = bioreward.go.load_examples(dataset_name="sample", **options)
    rows = [
        {
            "input": "".join(f"{m['role']}\n{m['content']}\n" for m in row["prompt"]) + "assistant",
            "output": reply_of(row["info"]["candidates"]),
            "gts": row["answer"],
        }
        for row in examples
    ]
    scoring = SHORT if options == SHORT else {}
    summary = bioreward.score_run(write_jsonl("1.jsonl", rows), **scoring).summary
    assert summary["baselines"]["copied candidates"] == close_to(summary["reward"])
    assert "copies_candidates" in [each["code"] for each in summary["findings"]]
    assert "cannot be computed" not in summary["verdict"]
    foreign = write_jsonl("2.jsonl", [row | {"input": row["gts"]} for row in rows])
    assert "candidates cannot be computed" in bioreward.score_run(foreign).summary["verdict"]


def test_audit_warns_of_a_baseline_that_earns_nearly_all(cli, data):
    audit = ["audit", "bioreason-go-rl", "--profile", PROFILES[0], "--dataset-name"]
    assert "over nine tenths" in cli(*audit, data / "bioreason/sft_train.jsonl").err
    assert "over nine tenths" not in cli(*audit, "sample").err


@pytest.mark.extended
@pytest.mark.filterwarnings("ignore:gold has terms")
@pytest.mark.parametrize("with_candidates", [False, True])
def test_no_threshold_beats_the_best_baseline_on_human_proteins(cli, data, with_candidates):
    ontology = bioreward.Ontology(obo := support.real_ontology_files()[0])
    options = {
        "dataset_name": data / "human/train.jsonl.gz",
        "eval_dataset_name": data / "human/test.jsonl.gz",
        "ontology": obo,
    } | ({} if with_candidates else {"omit_evidence": "candidates"})
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    audit = cli("audit", "bioreason-go-rl", *flags, "--propagate", "--part=eval", "--json").json()

    train, test = (
        bioreward.go.load_examples(p, propagate=True, **options) for p in ("train", "eval")
    )
    golds = list(map(json.loads, train["answer"]))
    counts = {
        a: Counter(t for g in golds for t in ontology._with_ancestors(g[a], a)) for a in ASPECTS
    }
    shown = [row["candidates"] for row in test["info"]]
    answers = list(map(bioreward.GoGold, test["answer"]))
    for totals in (
        {a: len(golds) for a in ASPECTS},
        {a: sum(bool(g[a]) for g in golds) for a in ASPECTS},
    ):
        for threshold in range(5, 100, 5):
            common = {
                a: [t for t, n in counts[a].items() if 100 * n >= threshold * totals[a]]
                for a in ASPECTS
            }
            replies = [reply_of({a: [*{*common[a], *own[a]}] for a in ASPECTS}) for own in shown]
            for profile in PROFILES:
                scorer = bioreward.GoScorer(profile, propagate=True, ontology=ontology)
                earned = fmean(scorer.reward_batch(replies, answers))
                assert earned <= audit["must_beat"][profile]["reward"] + 0.01
    assert audit["must_beat"][PROFILES[0]]["policy"] == (JOINED if with_candidates else FREQUENT)

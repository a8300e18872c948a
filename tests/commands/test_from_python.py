"""`score_run` and `compare_runs` do what the commands do."""

from pathlib import Path

import pandas as pd
import pytest

import bioreward
from bioreward._runs.read import gold_table, reader, store
from rollouts import go_run, label_row, skilled
from support import write_jsonl

PROFILE = "ted_f1_presence_v1"


@pytest.fixture
def runs(cli):
    copying = go_run(lambda gold, candidates, rng: candidates)
    return write_jsonl("a.jsonl", copying), write_jsonl("b.jsonl", go_run(skilled))


def test_score_run(cli, runs):
    flags = ["--profile", PROFILE, "-o", "out.parquet", "--report", "command.html", "--json"]
    result = bioreward.score_run(runs[0], profile=PROFILE)
    assert result.summary == cli("score", runs[0], *flags).json()
    pd.testing.assert_frame_equal(result.to_pandas(), pd.read_parquet("out.parquet"))
    result.report("python.html")
    assert Path("python.html").read_bytes() == Path("command.html").read_bytes()
    assert result.summary["verdict"] in repr(result)
    with pytest.raises(ValueError, match="a path of their own"):
        result.report(runs[0])


def test_compare_runs_takes_paths_or_results(cli, runs):
    expected = cli("compare", *runs, "--profile", PROFILE, "--report", "cli.html", "--json").json()
    assert bioreward.compare_runs(*runs, profile=PROFILE).summary == expected
    first, second = (bioreward.score_run(path, reward_profile=PROFILE) for path in runs)
    Path(runs[0]).unlink()
    assert bioreward.compare_runs(first, runs[1]).summary == expected
    result = bioreward.compare_runs(first, second)
    assert result.summary == expected
    result.report("python.html")
    assert Path("python.html").read_bytes() == Path("cli.html").read_bytes()


def test_results_with_different_rewards_are_compared_only_under_a_chosen_one(runs):
    first, second = bioreward.score_run(runs[0]), bioreward.score_run(runs[1], profile=PROFILE)
    with pytest.raises(ValueError, match="different"):
        bioreward.compare_runs(first, second)
    assert bioreward.compare_runs(first, second, profile=PROFILE).summary["profile"] == PROFILE


def test_flags_are_keywords(cli):
    write_jsonl("run.jsonl", [{"n": 7, "out": {"text": "<answer>no</answer>"}}, {"n": 8}])
    gold = write_jsonl("gold.jsonl", [{"id": 7, "answer": "no"}])
    columns = {"completion": "out.text", "id": "n"}
    summary = bioreward.score_run(
        Path("run.jsonl"), column=columns, gold=gold, skip_bad=True
    ).summary
    assert (summary["reward"], summary["skipped"]) == (1.2, 1)
    with pytest.raises(TypeError, match="unknown argument 'propogate'"):
        bioreward.score_run("run.jsonl", propogate=True)
    with pytest.raises(FileNotFoundError, match="absent"):
        bioreward.score_run("absent.jsonl")


@pytest.mark.parametrize("memory", [1, 1 << 30], ids=["on disk", "in memory"])
def test_a_file_is_read_once(cli, monkeypatch, memory):
    opened, read = [], reader.read_records
    monkeypatch.setattr(reader, "read_records", lambda *given: opened.append(1) or read(*given))
    monkeypatch.setattr(store, "_IN_MEMORY_BYTES", memory)
    path = write_jsonl("run.jsonl", [label_row("no", id=n) for n in range(9)])
    outputs = {"output": "a.csv", "by_example": "b.csv", "report": "c.html", "submission": "d"}
    assert len(bioreward.score_run(path, **outputs).to_pandas()) == 9
    assert opened == [1]


def test_gold_is_read_once_for_all_runs(cli, monkeypatch):
    opened, read = [], gold_table._gold_records
    monkeypatch.setattr(
        gold_table, "_gold_records", lambda *given: opened.append(1) or read(*given)
    )
    gold = write_jsonl("gold.jsonl", [{"id": n, "answer": "no"} for n in range(9)])
    runs = [write_jsonl(f"{r}.jsonl", [label_row("no", id=n) for n in range(9)]) for r in "ab"]
    assert bioreward.compare_runs(*runs, gold=gold).summary["b"]["reward"] == 1.2
    assert opened == [1]


@pytest.mark.parametrize(("name", "values"), [("step", [1, 2]), ("part", ["train", "eval"])])
def test_a_result_brings_what_it_judged(cli, name, values):
    rows = [
        label_row(label, id=n, **{name: value})
        for label, value in zip(["no", "yes"], values, strict=True)
        for n in range(9)
    ]
    path = write_jsonl("run.jsonl", rows)
    early, late = (bioreward.score_run(path, **{name: value}) for value in values)
    assert bioreward.compare_runs(early, late).summary["difference"] == pytest.approx(1)
    assert bioreward.compare_runs(early, late, **{name: values[0]}).summary["difference"] == 0


def test_a_result_cannot_take_other_gold(cli):
    path = write_jsonl("run.jsonl", [label_row("no", id=1)])
    gold = write_jsonl("gold.jsonl", [{"id": 1, "answer": "no"}])
    with pytest.raises(ValueError, match="give its gold to score_run"):
        bioreward.compare_runs(bioreward.score_run(path), path, gold=gold)
    joined = bioreward.score_run(path, gold=gold)
    assert bioreward.compare_runs(joined, path, gold=gold).summary["a"]["reward"] == 1.2


def test_a_setting_that_is_spelt_like_a_folder_is_no_input(cli):
    path = write_jsonl("run.jsonl", [label_row("no", part="eval")])
    Path("eval").mkdir()
    Path("eval/out.jsonl").write_text("earlier")
    bioreward.score_run(path, part="eval", output="eval/out.jsonl")
    assert "earlier" not in Path("eval/out.jsonl").read_text()


def test_what_is_inferred_of_gold_is_said_once(cli, caplog):
    Path("gold.json").write_text('{"rows": [{"pubid": 1, "final_decision": "no"}]}')
    bioreward.score_run(write_jsonl("run.jsonl", [label_row("no", id=1)]), gold="gold.json")
    assert caplog.text.count("reading the rows under") == 1

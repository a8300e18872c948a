import csv
import gzip
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from bioreward import GoScorer, Ontology
from bioreward.go import evaluate
from rollouts import HOSTILE, go_row, label_row
from support import (
    BP,
    GOLD,
    MF,
    close_to,
    read_jsonl,
    reply_of,
    run_program,
    terms,
    write_jsonl,
)


def test_the_summary(cli):
    answers = {0: ["yes", "yes"], 1: ["yes", "no"], 2: ["what"]}
    rows = [label_row(answer, example_id=group) for group in answers for answer in answers[group]]
    summary = cli("score", write_jsonl("run.jsonl", rows), "--json").json()
    assert (summary["environment"], summary["count"], summary["groups"]) == ("pubmedqa-yesno", 5, 2)
    assert summary["reward"] == close_to(3.8 / 5)
    # The groups' residuals are 0.88, -0.12 and -0.76.
    margin = 1.959964 * ((0.88**2 + 0.12**2 + 0.76**2) * 3 / 2) ** 0.5 / 5
    assert summary["reward_interval"] == close_to([0.76 - margin, 0.76 + margin], 1e-6)
    assert (summary["zero_variance_share"], summary["accuracy"]) == (0.5, 0.6)
    assert summary["statuses"]["loose_format"] == summary["confusion"]["yes"]["unanswered"] == 1
    printed = " ".join(cli("score", "run.jsonl").out.split())
    for expected in ("5 rollouts", "default 0.760", "50.0%", "macro_f1 0.250", "yes 3 1 0 1"):
        assert expected in printed


def test_groups_come_from_prompts_and_are_never_guessed(cli):
    rows = [label_row("yes", prompt=f"Q{i // 2}", id=i) for i in range(4)]
    assert cli("score", write_jsonl("a.jsonl", rows), "--json").json()["groups"] == 2
    summary = cli("score", write_jsonl("b.jsonl", [label_row("yes")] * 4), "--json").json()
    assert (summary["groups"], summary["zero_variance_share"]) == (0, None)


def test_profiles_are_compared(cli):
    padded, partial = GOLD | {"cellular_component": terms(1)}, GOLD | {MF: GOLD[MF][:1]}
    rows = [
        go_row(padded, id="a"),
        go_row(partial, id="a"),
        go_row(GOLD, id="b"),
        go_row({}, id="b"),
    ]
    flags = ["--profile", "json_allaspect_f1_v1", "--profile", "json_go_f1_mean_v1"]
    summary = cli("score", write_jsonl("run.jsonl", rows), *flags, "--json").json()
    assert summary["reward"] == close_to((0.7 + 0.9 + 1 + 0.1) / 4)
    assert summary["profiles"]["json_go_f1_mean_v1"]["reward"] == close_to((1 + 0.85 + 1 + 0.1) / 4)
    assert summary["different_best"] == [{"profiles": flags[1::2], "share": 0.5}]


@pytest.mark.extended
def test_cafa_figures_and_submission_across_batches(cli, obo, ia):
    gold = {MF: terms(5524), BP: terms(9987)}
    rows = [go_row({MF: terms([5515, 5524, 5][i % 3])}, gold, id=f"P{i // 2}") for i in range(5000)]
    flags = ["--ontology", obo, "--ia", ia, "--submission", "cafa"]
    outcome = cli("score", write_jsonl("run.jsonl", rows), *flags, "--json")
    ontology, ids = Ontology(obo, ia), [row["id"] for row in rows]
    expected = evaluate([row["completion"] for row in rows], [gold] * 5000, ontology, ids=ids)
    assert outcome.json()["cafa"] == {aspect: close_to(expected[aspect]) for aspect in gold}
    predictions = Path("cafa/predictions/bioreward.tsv").read_text().splitlines()
    assert (len(predictions), predictions[1]) == (2500, "P1\tGO:0000005\t1.00")
    assert "f_weighted" in cli("score", "run.jsonl", *flags).out


def test_the_pubmedqa_submission(cli, caplog):
    rows = [label_row("No", pubid=7), label_row("yes", pubid=7), label_row("?", info={"id": "8"})]
    assert cli("score", write_jsonl("run.jsonl", rows), "--submission", "out.json").status == 0
    assert json.loads(Path("out.json").read_text()) == {"7": "no", "8": "unanswered"}
    for warning in (
        "leaves out 1 later",
        "1 question(s) have no label",
        "as a fourth class, and so print a macro-F1 a quarter below ours",
        "not exactly the official",
    ):
        assert warning in caplog.text


@pytest.mark.parametrize("pubid", [21645374, 21645374.0, "21645374.0", " 021645374", "２1645374"])
def test_a_submission_has_plain_pmids_however_they_are_typed(cli, pubid):
    rows = [label_row("no", pubid=pubid), label_row("yes", pubid="21645374")]
    assert cli("score", write_jsonl("run.jsonl", rows), "--submission", "out.json").status == 0
    assert json.loads(Path("out.json").read_text()) == {"21645374": "no"}


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "parquet"])
@pytest.mark.extended
def test_a_scored_file_is_in_order_and_scores_the_same_again(cli, suffix):
    replies = [reply_of({MF: GOLD[MF] + terms(*range(i % 9))}) for i in range(4200)]
    replies += [
        HOSTILE,
        None,
        "\t" + reply_of(GOLD),
        "x" * 200_000 + "\r\n</think>" + reply_of(GOLD),
    ]
    rows = [
        {"completion": reply, "answer": GOLD, "example_id": i // 2}
        for i, reply in enumerate(replies)
    ]
    first = cli("score", write_jsonl("run.jsonl", rows), "-o", f"out.{suffix}", "--json").json()
    assert cli("score", f"out.{suffix}", "-o", "again.jsonl", "--json").json() == first
    again = read_jsonl("again.jsonl")
    assert [row["reward"] for row in again] == GoScorer().score_batch(
        replies, [GOLD] * 4204
    ).rewards
    assert [row["row"] for row in again] == list(range(1, 4205))


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "parquet"])
def test_a_scored_file_keeps_the_exact_text(cli, suffix):
    marks = [*map(chr, range(0xA1)), "\\\x01", "\r\n", "\u2028", "\u202e", "\ufeff"]
    replies = [reply_of(GOLD).replace("kinase", f"kin{mark}ase") for mark in marks]
    replies += [mark + reply_of(GOLD) for mark in marks]
    replies.append(json.dumps([{"role": "assistant", "content": reply_of(GOLD)}]))
    rows = [{"completion": r, "answer": GOLD, "id": f"-{i}"} for i, r in enumerate(replies)]
    saved = [
        row | {"completion": [{"role": "assistant", "content": row["completion"]}]} for row in rows
    ]
    assert cli("score", write_jsonl("run.jsonl", saved), "-o", f"out.{suffix}").status == 0
    assert cli("score", f"out.{suffix}", "-o", "again.jsonl").status == 0
    assert [(r["id"], r["completion"], r["reward"]) for r in read_jsonl("again.jsonl")] == [
        (r["id"], r["completion"], GoScorer().score(r["completion"], GOLD).reward) for r in rows
    ]


def test_a_scored_csv_that_was_edited(cli):
    rows = [{"completion": "- <answer>no</answer>", "answer": "yes"}]
    assert cli("score", write_jsonl("run.jsonl", rows), "-o", "out.csv").status == 0
    written = Path("out.csv").read_text()
    Path("out.csv").write_text(written.replace("<answer>no", "<answer>yes", 1))
    assert cli("score", "out.csv", "--json").json()["reward"] == 1.2
    Path("out.csv").write_text(written.replace("}", ""))
    assert "line 2: bioreward_originals is damaged" in cli("score", "out.csv").error()


def test_messages_saved_into_a_csv_and_a_capitalised_label(cli):
    messages = [{"role": "assistant", "content": "<answer>\nno</answer>"}]
    with Path("run.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [["Completion", "Answer"], [messages, "No"], [json.dumps(messages), "NO"]]
        )
    assert cli("score", "run.csv", "--json").json()["reward"] == 1.2


def test_failed_rollouts_score_zero_and_are_counted(cli):
    episode = {"task": {"key": "k", "data": {"answer": "no"}}, "ok": False, "traces": []}
    classic = {"completion": None, "answer": "no", "error": {"error": "ModelError"}}
    summary = cli("score", write_jsonl("run.jsonl", [episode, classic]), "--json").json()
    assert (summary["count"], summary["failed"], summary["reward"]) == (2, 2, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"completion": "cut', "not JSON"),
        ('{"answer": "no"}', "no completion column"),
        (json.dumps(label_row("no", "perhaps")), "bad gold"),
        (json.dumps(go_row(GOLD)), "earlier rows are for pubmedqa-yesno"),
        ('{"completion": 5, "answer": "no"}', "not int"),
        ('{"traces": [{"task": {"data": {}}}]}', "not a trace of a bioreward environment"),
    ],
)
@pytest.mark.extended
def test_a_broken_line_stops_the_run_unless_skipped(cli, line, cause):
    good = json.dumps(label_row("yes")) + "\n"
    Path("run.jsonl.gz").write_bytes(gzip.compress(f"{good * 2500}\n{line}\n{good}".encode()))
    Path("out.jsonl").write_text("earlier")
    error = cli("score", "run.jsonl.gz", "-o", "out.jsonl", "--report", "out.html").error()
    assert "line 2502" in error
    assert cause in error
    assert sorted(path.name for path in Path().iterdir()) == ["out.jsonl", "run.jsonl.gz"]
    assert Path("out.jsonl").read_text() == "earlier"

    summary = cli("score", "run.jsonl.gz", "-o", "out.jsonl", "--skip-bad", "--json").json()
    assert (summary["count"], summary["skipped"]) == (2501, 1)
    assert read_jsonl("out.jsonl")[-1]["row"] == 2502


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.jsonl"], "does not exist"),
        (["empty.jsonl"], "no rollouts"),
        (["go.jsonl", "--profile", "best"], "unknown reward_profile"),
        (["go.jsonl", "--reward-weights", "a=1"], "expected a JSON object"),
        (["go.jsonl", "--ontology", "go.jsonl"], "not an OBO ontology"),
        (["go.jsonl", "-o", "go.jsonl"], "a path of their own"),
        (["go.jsonl", "-o", "out.xlsx"], "must end in"),
        (["go.jsonl", "-o", "absent/out.csv"], "folder absent does not exist"),
        (["go.jsonl", "--submission", "cafa"], "needs an `id`"),
        (["labels.jsonl", "--profile", "ted_f1_presence_v1"], "does not apply"),
        (["labels.jsonl", "--ontology", "go.jsonl"], "does not apply"),
        (["labels.jsonl", "--frobnicate"], "No such option"),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    for name, rows in [("empty", []), ("go", [go_row(GOLD)]), ("labels", [label_row("no")])]:
        write_jsonl(f"{name}.jsonl", rows)
    assert cause in cli("score", *arguments).error()


def test_explain(cli, obo):
    write_jsonl("run.jsonl", [go_row(GOLD), {}, go_row({MF: terms(5515)}, {MF: terms(5524)})])
    assert (
        "missed (1): GO:0005524 (ATP binding)"
        in cli("explain", "run.jsonl", "--row", 3, "--ontology", obo).out
    )
    assert cli("explain", "run.jsonl", "--row", 1, "--json").json()["reward"] == 1
    assert "line 2" in cli("explain", "run.jsonl", "--row", 2).error()
    assert "has 3 rollouts" in cli("explain", "run.jsonl", "--row", 0).error()


@pytest.mark.extended
def test_a_terminal_that_cannot_show_the_reply(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    path = write_jsonl(tmp_path / "run.jsonl", [label_row("β")])
    assert r"<answer>\u03b2</answer>" in run_program("bioreward", "explain", path)


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_by_example(cli, suffix):
    def rows_of(name, *replies, **more):
        prompt = [{"role": "user", "content": f"Question: {name}?"}]
        return [label_row(reply, id=name, prompt=prompt, **more) for reply in replies]

    rows = [*rows_of("a", "no", step=1), *rows_of("b", "no", "maybe"), *rows_of("a", "yes", step=2)]
    rows += [*rows_of("a", "", error="503"), *rows_of("c", "", error="503")]
    assert cli("score", write_jsonl("run.jsonl", rows), "--by-example", f"e.{suffix}").status == 0
    table = read_jsonl("e.jsonl") if suffix == "jsonl" else pq.read_table("e.parquet").to_pylist()
    names = ("id", "answer", "count", "failed", "mean", "spread", "best_reward", "best_completion")
    assert [tuple(row[name] for name in names) for row in table] == [
        ("b", "yes", 2, 0, 0.2, 0, 0.2, "<answer>no</answer>"),
        ("a", "yes", 3, 1, 0.7, 0.5, 1.2, "<answer>yes</answer>"),
        ("c", "yes", 1, 1, 0, 0, 0, "<answer></answer>"),
    ]
    prompt = table[1]["prompt"]
    assert (prompt if suffix == "jsonl" else json.loads(prompt)) == rows[0]["prompt"]


def test_by_example_passes_over_bad_rows_again_in_silence(cli, caplog):
    rows = [label_row("no", "bad") if i == 7 else label_row("yes", id=i) for i in range(3000)]
    flags = ["--skip-bad", "--by-example", "out.jsonl", "--json"]
    assert cli("score", write_jsonl("run.jsonl", rows), *flags).json()["skipped"] == 1
    assert [row["id"] for row in read_jsonl("out.jsonl")] == [str(i) for i in range(3000) if i != 7]
    assert caplog.text.count("skipped") == 1


def test_a_protein_whose_rollouts_all_failed_stays_in_the_benchmark(cli, caplog):
    rows = [{"completion": None, "answer": GOLD, "id": "P1", "error": "timeout"}]
    assert cli("score", write_jsonl("run.jsonl", rows), "--submission", "cafa").status == 0
    assert Path("cafa/ground_truth.tsv").read_text().count("P1\t") == 3
    assert "every rollout failed for 1 example(s), such as P1" in caplog.text
    assert "the submission is empty" in caplog.text


def test_ids_in_cafa_files_stay_text(cli, caplog):
    ids = {
        "007": "007",
        "1e5": "1e5",
        "1.0": "1.0",
        "=1+1": "'=1+1",
        '"=1"': '\'"=1"',
        "a\x1b\ud800": r"a\x1b\ud800",
    }
    rows = [go_row({BP: GOLD[BP]}, {BP: GOLD[BP]}, id=given) for given in ids]
    assert cli("score", write_jsonl("run.jsonl", rows), "--submission", "cafa").status == 0
    for name in ("ground_truth.tsv", "predictions/bioreward.tsv"):
        lines = Path("cafa", name).read_text().splitlines()
        assert [line.split("\t")[0] for line in lines] == list(ids.values())
    assert "3 ID(s)" in caplog.text

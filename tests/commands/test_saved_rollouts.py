"""What other tools save is read as they meant it."""

import csv
import gzip
import json
import math
import re
from pathlib import Path

import datasets
import pandas as pd
import pyarrow as pa
import pytest

from rollouts import go_row, go_run, label_row, skilled
from support import (
    BP,
    GOLD,
    MF,
    ROOT,
    close_to,
    read_jsonl,
    reply_of,
    terms,
    write_jsonl,
    write_parquet,
)

CASES = ROOT / "tests/cases/rollouts"
SHORT = ["--propagate", "--ontology", "sample"]
FORMATS = ["jsonl", "csv", "tsv", "parquet"]


def scored(cli, *arguments):
    """The summary, and the scored rows."""
    return cli("score", *arguments, "-o", "scored.jsonl", "--json").json(), read_jsonl(
        "scored.jsonl"
    )


def write_table(path, rows):
    if path.suffix == ".jsonl":
        write_jsonl(path, rows)
    elif path.suffix == ".parquet":
        write_parquet(path, rows)
    else:
        with path.open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter="\t" if path.suffix == ".tsv" else ",")
            writer.writeheader()
            writer.writerows(rows)
    return path


@pytest.mark.parametrize(
    ("name", "flags", "rewards"),
    [
        ("other-markers.jsonl", [], [1.2, 0] * 4),
        ("other-markers.jsonl", ["--require-reasoning-end"], [1.2, 0] * 4),
        ("harmony-constrain.jsonl", [], [1, 1]),
        ("output-text.jsonl", [], [1.2]),
        ("messages-as-text.jsonl", [], [1]),
        ("verl-dump.jsonl", [], [1.2, 0.2]),
        ("bioreason-result.json", [], [1]),
        ("prose.jsonl", [], [0]),
        ("stop-string.jsonl", [], [0]),
        ("table-in-a-reply.csv", [], [1.2, 1.2]),
        ("reply-like-messages.jsonl", [], [1.2]),
        ("ids.jsonl", ["--gold", CASES / "gold.json.gz"], [1.2]),
        ("long-replies.jsonl", ["--gold", CASES / "gold-terms.tsv", *SHORT], [1]),
        ("by-aspect", ["--free-text", *SHORT], [0.9, 0.9]),
        (
            "inspect-log.json",
            ["--column", "completion=output.choices.0.message", "--column", "answer=target"],
            [1.2, 0.2],
        ),
        ("lm-eval.jsonl", ["--column", "completion=resps.0.0", "--column", "answer=target"], [1.2]),
    ],
)
def test_rewards(cli, name, flags, rewards):
    summary, rows = scored(cli, CASES / name, *flags)
    assert [row["reward"] for row in rows] == close_to(rewards)
    assert summary["statuses"]["unfinished_reasoning"] == (4 if "markers" in name else 0)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("error-column.csv", {"failed": 0}),
        ("placeholder-ids.csv", {"groups": 0}),
        ("two-steps.jsonl", {"groups": 2, "zero_variance_share": 1}),
        ("verl-dump.jsonl", {"groups": 1}),
        ("failed-first.jsonl", {"failed": 1, "reward": 0.6, "reward_without_failed": 1.2}),
        ("stop-string.jsonl", {"truncated": 1}),
    ],
)
def test_summaries(cli, name, expected):
    summary = cli("score", CASES / name, "--json").json()
    assert {key: summary[key] for key in expected} == expected


def test_submissions(cli):
    for name in ("float-id.csv", "failed-first.jsonl"):
        assert cli("score", CASES / name, "--submission", "out.json").status == 0
        assert json.loads(Path("out.json").read_text()) == {"21645374": "yes"}
    error = cli("score", CASES / "placeholder-ids.csv", "--submission", "out.json").error()
    assert "needs an `id`" in error


def test_explain_suspects_a_stop_string(cli):
    printed = cli("explain", CASES / "stop-string.jsonl").out
    assert all(cause in printed for cause in ("stop string", "token limit"))


def test_free_text(cli):
    flags = [CASES / "prose.jsonl", "--free-text"]
    metrics = cli("score", *flags, "--ontology", "sample", "--json").json()["metrics"]
    assert (metrics["go_mf_f1"], metrics["json_format_score"]) == (1, 0)
    assert cli("explain", *flags, "--ontology", "sample", "--json").json()["reward"] == 0.9
    assert "needs --ontology" in cli("score", *flags).error()
    assert "does not apply" in cli("score", CASES / "stop-string.jsonl", "--free-text").error()


def test_the_real_prose_replies(cli, data):
    """Their gold is not published, so each is given the terms that it lists under a heading."""
    path, obo = data / "bioreason/prose_replies.jsonl", data / "ontology/go-2022-07-01.obo.gz"
    gold = []
    for row in read_jsonl(path):
        listed = re.search(r"- Molecular Function:(.*?)(\n- |$)", row["generation"], re.DOTALL)
        ids = re.findall(r"GO:\d{7}", listed[1]) if listed else []
        gold.append({"protein_id": row["protein_id"], "go_mf": ids or terms(3674)})
    flags = [path, "--gold", write_jsonl("gold.jsonl", gold), "--ontology", obo, "--json"]
    assert cli("score", *flags).json()["reward"] == 0
    summary = cli("score", *flags, "--free-text").json()
    assert summary["count"] == 50
    assert summary["aspects"][MF]["f1"] > 0.9


BATCH = [CASES / "openai-batch.jsonl", "--column", "completion=response.body.choices.0.message"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gold.csv", "id,answer\n99,yes\n100,no\n"),
        ("gold.tsv", "pubid\tfinal_decision\n100.0\tNo\n"),
        ("gold.json", '{"99": "yes", "100": "no"}'),
        ("gold.json", '{"100": {"QUESTION": "Does it?", "final_decision": "no"}}'),
        ("gold.jsonl", '{"answer": "no", "info": {"id": "100"}}'),
    ],
)
def test_gold_is_joined_by_id(cli, name, text):
    Path(name).write_text(text)
    _, [row] = scored(cli, *BATCH, "--column", "id=custom_id", "--gold", name)
    assert (row["id"], row["reward"]) == ("100", 1.2)


GAF_LINE = "UniProtKB\tX1\tx\t{}\t{}\tPMID:1\t{}\t\tC\t\t\tprotein\ttaxon:1\t20250101\tLab\t\t\n"
GO_GOLD = {
    "gold.gaf": GAF_LINE.format("located_in", "GO:0005829", "IDA")
    + GAF_LINE.format("located_in", "GO:0005634", "IEA")
    + GAF_LINE.format("NOT|located_in", "GO:0005634", "IDA"),
    "no-header.tsv": "X1\tGO:0005829\nX2\tGO:0005634\n",
    "uniprot.tsv": "Entry\tGene Ontology (cellular component)\nX1\tcytosol [GO:0005829]\nX2\t\n",
    "uniprot-mixed.tsv": "Entry\tGene Ontology IDs\nX1\tGO:0005829; GO:0005737\n",
    "a-term-a-row.csv": "protein_id,go_cc\nX1,GO:0005829\nX2,GO:0005634\nX1,GO:0005737\n",
    "plain-id.csv": "id,go_cc\nX1,GO:0005829\n",
    "by-id.json": '{"X1": {"cellular_component": ["GO:0005829"]}}',
}


@pytest.mark.parametrize("name", GO_GOLD)
def test_gold_may_be_any_file_that_a_load_takes(cli, name):
    Path(name).write_text(GO_GOLD[name])
    assert scored(cli, CASES / "long-replies.jsonl", "--gold", name, *SHORT)[0]["reward"] == 1


def test_gold_may_be_a_saved_data_set(cli):
    datasets.Dataset.from_list([{"pubid": 7, "final_decision": "no"}]).save_to_disk("gold")
    assert scored(cli, CASES / "ids.jsonl", "--gold", "gold")[0]["reward"] == 1.2


@pytest.mark.filterwarnings("default")
def test_gold_without_ancestors_warns_as_a_load_does(cli):
    flags = [CASES / "long-replies.jsonl", "--gold", CASES / "gold-leaves.tsv"]
    assert "gold-leaves.tsv lacks ancestors" in cli("score", *flags, "--ontology", "sample").err
    assert "lacks ancestors" not in cli("score", *flags, *SHORT).err


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
def test_weights_with_a_header(cli, delimiter):
    Path("ia.csv").write_text((CASES / "ia-header.tsv").read_text().replace("\t", delimiter))
    flags = ["--gold", CASES / "gold-leaves.tsv", *SHORT, "--ia", "ia.csv"]
    assert (
        scored(cli, CASES / "long-replies.jsonl", *flags)[0]["metrics"]["go_cafa_f1_weighted"] == 1
    )


BY_ASPECT = ["--free-text", *SHORT]


@pytest.mark.parametrize(
    "flags", [[], ["--gold", "g.jsonl"], ["--column", "id=protein_id"]], ids=str
)
def test_each_aspect_that_was_asked_for_alone_is_an_example(cli, flags):
    write_jsonl("g.jsonl", [{"protein_id": "X1", "go_mf": terms(5524), "go_cc": terms(5829)}])
    runs = [CASES / "by-aspect"] * 2
    assert cli("compare", *runs, *BY_ASPECT, *flags, "--json").json()["examples"] == 2
    summary, rows = scored(cli, runs[0], *BY_ASPECT, *flags)
    assert (summary["reward"], summary["examples"]) == (0.9, 2)
    again = write_jsonl("again.jsonl", rows)
    assert scored(cli, again, *BY_ASPECT, "--gold", "g.jsonl")[1] == rows


@pytest.mark.parametrize("flags", [[], ["--votes"]], ids=str)
def test_a_submission_joins_the_aspects_of_a_protein(cli, flags):
    row = {"protein_id": "X1", "go_mf": terms(5524), "go_cc": terms(5829)}
    rows = [
        row | {"go_aspect": MF, "generated_response": "GO:0005524, in GO:0005634"},
        row | {"go_aspect": "cellular_component", "generated_response": "GO:0005829"},
    ]
    run = write_jsonl("run.jsonl", rows)
    assert cli("score", run, *BY_ASPECT, "--submission", "out", *flags).status == 0
    assert Path("out/ground_truth.tsv").read_text() == "X1\tGO:0005524\nX1\tGO:0005829\n"
    predicted = Path("out/predictions/bioreward.tsv").read_text()
    assert predicted == "X1\tGO:0005524\t1.00\nX1\tGO:0005829\t1.00\n"


def test_a_column_named_example_does_not_narrow_gold(cli):
    path = write_jsonl("run.jsonl", [go_row(GOLD, id="X1", example=MF)])
    assert json.loads(scored(cli, path)[1][0]["answer"]) == GOLD


def test_a_document_that_is_repeated_is_one_example(cli):
    flags = ["--column", "completion=resps.0.0", "--column", "answer=target"]
    summary, _ = scored(cli, CASES / "repeated-docs.jsonl", *flags)
    assert (summary["count"], summary["examples"], summary["accuracy_interval"]) == (8, 4, None)


def test_gold_brings_its_candidates_and_overrides_the_rows_own(cli):
    gold = {"protein_id": "X1", "go_bp": GOLD[BP], "go_pred": f"Biological Process: {GOLD[BP][0]}"}
    summary, _ = scored(
        cli, CASES / "bioreason-result.json", "--gold", write_jsonl("g.jsonl", [gold])
    )
    assert (summary["reward"], summary["baselines"]["copied candidates"]) == (0.1, 1)


@pytest.mark.parametrize(
    ("arguments", "causes"),
    [
        ([CASES / "lm-eval.jsonl"], ["doc_id, target, resps", "--column NAME=PATH", "--gold FILE"]),
        (["other.csv"], ["found: text, label", "--column NAME=PATH"]),
        (
            [CASES / "lm-eval.jsonl", "--column", "completion=resps.1"],
            ["has no 1 (found: a list of 1)"],
        ),
        (
            [CASES / "lm-eval.jsonl", "--column", "answer=gold"],
            ["has no gold (found: doc_id, target"],
        ),
        ([CASES / "lm-eval.jsonl", "--column", "reply=resps"], ["NAME one of completion, answer"]),
        ([*BATCH, "--gold", "gold.csv"], ["no gold for the ID 'b1'", "'100'", "--column id=PATH"]),
        ([CASES / "stop-string.jsonl", "--gold", "gold.csv"], ["the row has none"]),
        ([*BATCH, "--gold", "twice.csv"], ["twice.csv, line 3", "other gold in an earlier row"]),
        ([*BATCH, "--gold", "other.csv"], ["other.csv has no answer", "found: text, label"]),
        ([CASES / "float-id.csv", "--gold", "gold.csv", "-o", "gold.csv"], ["a path of their own"]),
        ([CASES / "step-a-line.jsonl", "--column", "answer=solution"], ["holds several rollouts"]),
        (["other.csv", "./other.csv"], ["given twice"]),
        (["later.jsonl"], ["stored format 3 needs a later release"]),
        (["stranger.jsonl"], ["is for gsm8k", "--environment"]),
        (["bad-gold.jsonl"], ["bad-gold.jsonl, line 1: go_mf holds 'kinase'"]),
    ],
)
def test_errors_say_what_was_found_and_what_to_do(cli, arguments, causes):
    Path("other.csv").write_text("text,label\n<answer>no</answer>,no\n")
    Path("gold.csv").write_text("id,answer\n100,no\n21645374,no\n")
    Path("twice.csv").write_text("id,answer\n100,no\n100,yes\n")
    write_jsonl("later.jsonl", [label_row("no", bioreward_format=3)])
    write_jsonl("stranger.jsonl", [{"env": {"id": "gsm8k"}, "task": {"data": {}}, "traces": []}])
    write_jsonl("bad-gold.jsonl", [{"generated_response": "", "go_mf": ["kinase"]}])
    error = cli("score", *arguments).error()
    assert [cause for cause in causes if cause not in error] == []


@pytest.mark.parametrize("suffix", FORMATS)
def test_columns_reach_into_text_and_flattened_headers(cli, suffix):
    row = {"Out": json.dumps({"Texts": ["draft", "<answer>no</answer>"]}), "doc.label": "no"}
    flags = ["--column", "completion=Out.Texts.-1", "--column", "answer=doc.label"]
    assert scored(cli, write_table(Path(f"run.{suffix}"), [row]), *flags)[0]["reward"] == 1.2


def test_a_request_that_failed_has_no_reply_to_find(cli):
    row = {"response": {"body": {}}, "error": {"code": "expired"}, "answer": "no"}
    assert scored(cli, write_jsonl("run.jsonl", [row]), *BATCH[1:])[0]["failed"] == 1


TEXT = "It's so.\n<answer>no</answer>"
SHAPES = [
    [{"role": "user", "content": "<answer>yes</answer>"}, {"role": "assistant", "content": TEXT}],
    [{"content": [{"type": "output_text", "text": TEXT}], "role": "assistant"}],
    [{"role": "model", "parts": [{"text": TEXT}]}],
    [{"from": "human", "value": "Is it?"}, {"from": "gpt", "value": TEXT}],
    [{"type": "reasoning"}, {"type": "message", "role": "assistant", "content": TEXT}],
    {"role": "assistant", "content": TEXT},
]


@pytest.mark.parametrize("suffix", FORMATS)
def test_messages_saved_as_text(cli, suffix):
    texts = [write(shape) for shape in SHAPES for write in (json.dumps, repr)]
    for shape in SHAPES[:4]:
        datasets.Dataset.from_list([{"completion": shape}]).to_csv("numpy.csv")
        with Path("numpy.csv").open(newline="") as file:
            texts.append(next(csv.DictReader(file))["completion"])
    rows = [{"completion": text, "answer": "no"} for text in texts]
    _, again = scored(cli, write_table(Path(f"run.{suffix}"), rows))
    assert [row["completion"] for row in again] == [TEXT] * len(texts)


@pytest.mark.parametrize(
    "completion",
    [
        ["<answer>no</answer>"],
        [{"speaker": "bot", "text": TEXT}],
        [{"role": "bot", "content": TEXT}],
        [{"role": "assistant", "text": TEXT}],
        {"choices": [TEXT]},
    ],
)
def test_a_shape_that_cannot_be_read_is_an_error(cli, completion):
    rows = [label_row("no"), {"completion": completion, "answer": "no"}]
    assert "run.jsonl, line 2: " in cli("score", write_jsonl("run.jsonl", rows)).error()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"role": "assistant", "text": TEXT}]),
        json.dumps(SHAPES[0])[:-9],
        f"[AssistantMessage(role='assistant', content={TEXT!r})]",
        "[{'role': 'user', 'content': 'a'}\n ...\n {'role': 'assistant', 'content': 'b'}]",
    ],
)
def test_text_that_only_looks_like_messages_is_the_models_own(cli, caplog, text):
    rows = [label_row("no"), *[{"completion": text, "answer": "no"}] * 3]
    assert scored(cli, write_jsonl("run.jsonl", rows))[1][1]["completion"] == text
    assert re.search("run.jsonl, line 2: .*model's own text .and in 2 more rows", caplog.text)


def test_what_a_model_wrote_is_left_as_it_is(cli):
    as_messages = json.dumps(SHAPES[0])
    rows = [
        {"completion": f"[{reply_of(GOLD)}]", "answer": "no"},
        {"completion": "[{see below", "answer": "no"},
        {"output": as_messages[:-9], "gts": "no"},
        {"completion": as_messages, "answer": "no", "step": 1, "advantage": 0.0},
        label_row("", row=1, group=None, reward=0, status="ok") | {"completion": as_messages},
    ]
    _, again = scored(cli, write_jsonl("run.jsonl", rows))
    assert [row["completion"] for row in again] == [
        r.get("completion") or r["output"] for r in rows
    ]


def episode(reply, *, step=None, kind="train", **trace):
    task = {"key": "k", "data": {"answer": "no", "prompt": "Question: Is it?", "info": {"id": "7"}}}
    nodes = [{"sampled": True, "message": {"role": "assistant"} | reply}]
    run = {"work": {"type": kind, "step": step}} if step is not None else {}
    return {
        "env": {"id": "pubmedqa-yesno"},
        "task": task,
        "run": run,
        "traces": [{"nodes": nodes} | trace],
    }


RIGHT, WRONG = {"content": "<answer>no</answer>"}, {"content": "<answer>yes</answer>"}


def test_bad_gold_in_one_trace_costs_no_other_of_its_episode(cli):
    [trace], broken = episode(RIGHT)["traces"], {"task": {"data": {"answer": "perhaps"}}}
    path = write_jsonl("run.jsonl", [episode(RIGHT) | {"traces": [trace, trace | broken, trace]}])
    summary, rows = scored(cli, path, "--skip-bad")
    assert (summary["skipped"], [row["row"] for row in rows]) == (1, [1, 3])


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_scored_file_keeps_what_the_run_recorded(cli, suffix):
    retried = [{"finish_reason": "stop", "model": "m"}, {"finish_reason": "length", "model": "m"}]
    episodes = [
        episode(RIGHT | {"reasoning_content": "Hm."}, step=0),
        episode(RIGHT, step=0, calls=retried),
        episode({"content": None}, step=1, ok=True, is_timeout=True),
        episode(WRONG | {"reasoning_content": "Hm."}, step=1, kind="eval"),
    ]
    flags = ["--require-reasoning-end", "--json"]
    path, train = write_jsonl("traces.jsonl", episodes), ["--part", "train"]
    first = cli("score", path, "-o", f"out.{suffix}", *train, *flags).json()
    assert (first["failed"], first["truncated"], first["models"]) == (1, 1, ["m"])
    assert [(step["step"], step["reward"]) for step in first["steps"]] == [(0, 0.6), (1, 0)]
    assert [(step["step"], step["reward"]) for step in first["eval_steps"]] == [(1, 0.2)]
    assert cli("score", f"out.{suffix}", *train, *flags).json() == first
    for path in ("traces.jsonl", f"out.{suffix}"):
        assert cli("explain", path, *flags).json()["reward"] == 1.2
        assert "token limit" in cli("explain", path, "--row", 2).out
        assert "This rollout failed" in cli("explain", path, "--row", 3).out
        assert cli("explain", path, "--row", 3, "--json").json()["failed"] is True


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.extended
def test_short_answers_are_scored_as_they_were_asked_for(cli, caplog, suffix):
    flags = ["--propagate", "--ontology", "sample"]
    gold = {MF: terms(3674, 3824, 16787)}
    short = go_row({MF: terms(16787)}, gold, id=1, info=json.dumps({"propagate": True}))
    assert (
        cli("score", write_jsonl("short.jsonl", [short]), *flags, "-o", f"out.{suffix}").status == 0
    )
    for path in ("short.jsonl", f"out.{suffix}"):
        assert cli("score", path, *flags[1:], "--json").json()["reward"] == 1
        for command in (["score", "--skip-bad"], ["explain"], ["compare", path]):
            assert re.search("recorded --propagate.*pass --ontology", cli(*command, path).error())
    write_jsonl("long.jsonl", [go_row(gold, gold, id=1, info={"propagate": False})] * 5000)
    assert cli("compare", "long.jsonl", "short.jsonl", *flags, "--json").json()["difference"] == 0
    assert caplog.text.count("made with propagate=False and is scored with propagate=True") == 1


def write_tree(files):
    for name, rows in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        write_jsonl(name, rows)


def test_a_folder_is_read_in_the_order_of_its_steps(cli):
    write_tree({f"run/dump/{n}.jsonl": [{"output": "", "gts": "no", "step": n}] for n in (10, 9)})
    write_tree({"run/metrics.jsonl": [{"loss": 1}], "run/.cache/1.jsonl": [{}]})
    assert [row["step"] for row in scored(cli, "run")[1]] == [9, 10]
    assert cli("explain", "run", "--row", 2, "--json").json()["step"] == 10
    for _ in range(2):
        assert cli("score", "run", "--report", "run/report.html").status == 0
    assert "a path of their own" in cli("score", "run", "-o", "run/dump/9.jsonl").error()

    write_tree({"run/validation/10.jsonl": [{"output": "", "gts": "no", "step": 10}]})
    assert "2 runs, such as run/dump and run/validation" in cli("score", "run").error()
    assert scored(cli, "run/dump", "run/validation")[0]["count"] == 3


def test_a_folder_for_each_step(cli, monkeypatch):
    write_tree(
        {
            "run/rollouts/step_1/train/all/traces.jsonl": [episode(RIGHT), episode(WRONG)],
            "run/rollouts/step_1/train/effective/traces.jsonl": [episode(RIGHT)],
            "run/rollouts/step_2/train/all/traces.jsonl": [episode(RIGHT)],
            "run/rollouts/step_2/eval/all/traces.jsonl": [episode(WRONG)],
        }
    )
    summary = cli("score", "run", "--json").json()
    assert [(step["count"], step["reward"]) for step in summary["steps"]] == [(2, 0.7), (1, 1.2)]
    assert [step["reward"] for step in summary["eval_steps"]] == [0.2]
    assert cli("score", "run/rollouts/step_1/train/effective", "--json").json()["count"] == 1
    for folder, paths in [("run/rollouts", ["."]), ("step_2", ["."]), (".", ["train", "eval"])]:
        monkeypatch.chdir(folder)
        assert cli("score", *paths, "--json").json()["judged"] == summary["judged"]


def test_a_stream_in_sealed_chunks(cli):
    def seal(name, *episodes):
        frames = [pa.compress(f"{json.dumps(each)}\n".encode(), "zstd", True) for each in episodes]
        seek_table = b"\x5e\x2a\x4d\x18\x02\0\0\0ab"
        Path(f"run/traces/stream/{name}.jsonl.zst").write_bytes(b"".join(frames) + seek_table)

    write_tree(
        {
            "run/traces/stream/00001.jsonl": [episode(RIGHT, step=2)],
            "run/traces/annotations/trainer/00000.jsonl": [{"advantage": 1}],
        }
    )
    seal("00000", episode(RIGHT, step=1), episode(WRONG, step=1))
    seal("00001", episode(RIGHT, step=2))
    steps = cli("score", "run", "--json").json()["steps"]
    assert [(step["count"], step["reward"]) for step in steps] == [(2, 0.7), (1, 1.2)]


def test_a_folder_of_bioreason_pros_results(cli):
    Path("evals").mkdir()
    assert "holds no rollouts" in cli("score", "evals").error()
    result = {
        "generated_response": reply_of(GOLD),
        "go_mf": repr(GOLD[MF]),
        "go_bp": GOLD[BP],
        "go_cc": "",
    }
    for protein, k, success in [("A", 0, True), ("A", 1, True), ("B", 0, False)]:
        text = json.dumps(result | {"protein_id": protein, "success": success}, indent=4)
        Path(f"evals/{protein}_all_k{k:02}.json").write_text(text)
    Path("evals/summary.json").write_text("{}")
    summary = cli("score", "evals", "--json").json()
    assert [summary[key] for key in ("count", "groups", "failed", "reward")] == [3, 1, 1, 1]


def test_a_batch_that_trl_logs_again_counts_once_at_its_first_step(cli):
    def batch(step, label):
        rows = [label_row(label, prompt=f"Q{n}", advantage=0.0, other=math.nan) for n in range(2)]
        write_parquet(Path(f"run/completions_{step}.parquet"), [r | {"step": step} for r in rows])

    for step, label in enumerate(["no", "no", "no", "yes", "yes", "no"], 1):
        batch(step, label)
    steps = cli("score", "run", "--json").json()["steps"]
    assert [(each["step"], each["count"]) for each in steps] == [(1, 2), (4, 2), (6, 2)]
    joined = pd.concat(map(pd.read_parquet, sorted(Path("run").iterdir())), ignore_index=True)
    joined.to_csv("joined.csv")
    assert cli("score", "joined.csv", "--json").json()["count"] == 6


def test_a_table_that_shares_a_trainers_column_is_still_read_whole(cli):
    row = label_row("yes", advantage=0, part="eval", reward=0.3, nodes=2, traces="none")
    path = write_jsonl("run.jsonl", [row | {"step": 1}, row | {"step": 500}])
    summary = cli("score", path, "--json").json()
    assert (summary["count"], summary["reward"], summary["recorded_reward"]) == (2, 1.2, 0.3)


@pytest.mark.parametrize("name", ["results.jsonl", "mine.jsonl"])
def test_a_packed_copy_in_a_folder_counts_once(cli, name):
    write_tree({f"run/{name}": [label_row("yes")]})
    Path(f"run/{name}.gz").write_bytes(gzip.compress(Path("run", name).read_bytes()))
    assert cli("score", "run", "--json").json()["count"] == 1


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("run.json", lambda rows, path: pd.DataFrame(rows).to_json(path)),
        ("run.csv", lambda rows, path: pd.json_normalize(rows).to_csv(path)),
        ("run.tsv", lambda rows, path: pd.DataFrame(rows).to_csv(path, sep="\t", index=False)),
    ],
)
def test_saving_through_pandas_changes_nothing(cli, name, save):
    reply = "Let me think.\n\t\t<answer>yes</answer>"
    rows = [{"info": {"id": f"Q{n // 2}"}, "answer": "yes", "completion": reply} for n in range(4)]
    save(rows, name)
    expected = cli("score", write_jsonl("run.jsonl", rows), "--json").json()
    assert cli("score", name, "--json").json() == expected


def test_a_failure_in_bioreason_pros_results_may_be_text(cli):
    row = {"generated_response": "", "go_mf": "GO:0005524", "success": False}
    assert cli("score", write_table(Path("run.csv"), [row]), "--json").json()["failed"] == 1


def test_an_unknown_part_is_passed_over_with_a_warning(cli, caplog):
    rows = [label_row("yes", part=part) for part in ("train", "", "dev")]
    assert cli("score", write_jsonl("run.jsonl", rows), "--json").json()["count"] == 3
    assert "run.jsonl, line 3: the part is not one of" in caplog.text
    assert "more rows" not in caplog.text


def test_a_step_that_is_no_number_is_passed_over_with_a_warning(cli, caplog):
    rows = [label_row("no", step=step) for step in (1, "", "warm-up", None)]
    assert [row["step"] for row in scored(cli, write_jsonl("run.jsonl", rows))[1]] == [
        1,
        *[None] * 3,
    ]
    assert caplog.messages == [
        "run.jsonl, line 3: the step is not a whole number, so it is passed over"
    ]


@pytest.mark.parametrize(
    "name", ["lab/pubmedqa-yesno@1.2.0", "lab/pubmedqa_yesno", "x+a/pubmedqa-yesno@1"]
)
def test_an_environment_may_have_an_owner_and_a_version(cli, caplog, name):
    rows = [episode(RIGHT) | {"env": {"id": each}} for each in (name, "lab/gsm8k@1")]
    for chosen in ("pubmedqa-yesno", name):
        summary, _ = scored(cli, write_jsonl("run.jsonl", rows), "--environment", chosen)
        assert summary["count"] == 1
    assert scored(cli, write_jsonl("run.jsonl", rows[:1]))[0]["reward"] == 1.2
    assert "going by their gold" not in caplog.text


def test_a_folder_of_shards(cli):
    rows = go_run(skilled)
    write_tree({"run/part-a.jsonl": rows[:50], "run/part-b.jsonl": rows[50:]})
    assert scored(cli, "run") == scored(cli, write_jsonl("whole.jsonl", rows))

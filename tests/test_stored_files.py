"""What a release wrote for its users opens whole today. The files are never regenerated."""

import json
import shutil

import pyarrow.parquet as pq
import pytest

from bioreward import trl, verl
from flaky import FlakyModel
from support import CC, MF, ROOT, read_jsonl, reply_of

STORED = ROOT / "tests/cases/stored"
SHORT = {"propagate": True, "ontology": "sample"}
FLAGS = {
    "go": ["bioreason-go-rl", "--dataset-name", "sample", "--propagate", "--ontology", "sample"],
    "pubmedqa": ["pubmedqa-yesno", "--dataset-name", "sample"],
}
REPLIES = {
    "go": reply_of({MF: ["GO:0005524"], CC: ["GO:0005829"]}),
    "pubmedqa": "<answer>yes</answer>",
}
each_task = pytest.mark.parametrize("task", FLAGS)


def exported(task, layout):
    return pq.read_table(STORED / f"export-v2-{task}-{layout}.parquet").to_pylist()


@pytest.mark.parametrize("path", sorted(STORED.glob("scored-*")), ids=lambda path: path.name)
def test_scored_files(cli, path):
    assert cli("score", path, "-o", "again.jsonl").status == 0
    rows = [(row["id"], row["group"], row["reward"]) for row in read_jsonl("again.jsonl")]
    assert rows == [("P1", "P1", 1), ("P1", "P1", 0.45), ("P1", "P1", 0), ("-2", "-2", 1)]
    if "v1" not in path.name:
        recorded = [(row["step"], row["failed"], row["info"]) for row in read_jsonl("again.jsonl")]
        assert recorded == [(step, step == 3, {"propagate": False}) for step in (1, 2, 3, 4)]


@each_task
@pytest.mark.parametrize("layout", ["trl", "verl", "sft"])
def test_the_same_export_is_written_today(cli, task, layout):
    flags = [*FLAGS[task], "--num-examples", 2, "--format", layout]
    assert cli("export", *flags, "-o", "today.parquet").status == 0
    assert pq.read_table("today.parquet").to_pylist() == exported(task, layout)


@pytest.mark.parametrize(
    ("task", "reward", "full_marks"),
    [("go", trl.go_reward(**SHORT), 1), ("pubmedqa", trl.pubmedqa_reward(), 1.2)],
)
def test_the_trainers_score_exports(task, reward, full_marks):
    replies = [row["completion"] for row in exported(task, "sft")]
    answers, infos = ([row[name] for row in exported(task, "trl")] for name in ("answer", "info"))
    assert reward(completions=replies, answer=answers, info=infos) == [full_marks] * 2
    for row, reply in zip(exported(task, "verl"), replies, strict=True):
        gold = row["reward_model"]["ground_truth"]
        result = verl.compute_score(row["data_source"], reply, gold, row["extra_info"], **SHORT)
        assert result["score"] == full_marks


@each_task
def test_predict_resumes_from_saved_replies(cli, task):
    """Of the three, the second was cut by the token limit, and the third failed."""
    saved = read_jsonl(shutil.copy(STORED / f"predict-v2-{task}.replies.jsonl", "o.replies.jsonl"))
    model = FlakyModel(lambda model, prompt: REPLIES[task])
    with model.serving() as url:
        request = ["--base-url", url, "-m", "mine", "--sampling", json.dumps({"temperature": 0})]
        outcome = cli("predict", *FLAGS[task], "--num-examples", 3, *request, "-o", "o.tsv")
    assert "2 of 3 have an answer" in outcome.out
    assert list(model.asked) == [saved[2]["prompt"][-1]["content"]]
    kept = read_jsonl("o.replies.jsonl")[:2]
    assert [row["completion"] for row in kept] == [row["completion"] for row in saved[:2]]


@pytest.mark.parametrize(("task", "reward"), [("go", 9 / 14), ("pubmedqa", 1.2)])
def test_saved_replies_can_be_scored(cli, task, reward):
    path = STORED / f"predict-v2-{task}.replies.jsonl"
    assert cli("score", path, *FLAGS[task][3:], "-o", "scored.jsonl").status == 0
    assert [(row["reward"], row["failed"]) for row in read_jsonl("scored.jsonl")] == [
        (pytest.approx(reward), False),
        (0, False),
        (0, True),
    ]

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import bioreward
from support import PROFILES, Outcome, close_to

SAMPLE = ("--dataset-name", "sample")


def test_the_go_audit(cli):
    findings = cli("audit", "bioreason-go-rl", *SAMPLE, "--max-sequence-chars", 5, "--json").json()
    assert (findings["truncated_prompts"], findings["overlap"]) == (16, {"count": 0})
    rewards = findings["rewards"]
    assert rewards["perfect answer"] == dict.fromkeys(PROFILES, 1)
    assert rewards["empty answer"] == close_to(dict.fromkeys(PROFILES, 0.1))
    copied, repeated = rewards["copied candidates"], rewards["candidates, each repeated"]
    assert [copied[profile] > repeated[profile] for profile in PROFILES] == [False, True, False]
    assert findings["must_beat"][PROFILES[0]] == {
        "policy": "copied candidates",
        "reward": copied[PROFILES[0]],
    }


def test_the_pubmedqa_audit_with_other_scoring(cli):
    flags = ["--require-reasoning-end", "--reward-weights", '{"correct_label": 1}']
    printed = cli("audit", "pubmedqa-yesno", *SAMPLE, *flags).out
    assert "Label shares: yes 40.0%, no 40.0%, maybe 20.0%" in printed
    assert "a trained model must beat 0.400 (always yes)" in printed


def test_an_overlap_that_cannot_be_checked_is_not_reported_as_none(cli):
    printed = cli("audit", "bioreason-go-rl", *SAMPLE, "--eval-dataset-name", "some/hub-name").out
    assert "overlap: not checked, as could not load some/hub-name" in printed


@pytest.mark.extended
def test_the_audit_of_the_real_rows(cli, hub, monkeypatch):
    monkeypatch.chdir(hub)
    findings = cli("audit", "bioreason-go-rl", "--json").json()
    rewards = findings["rewards"]
    assert round(rewards["copied candidates"]["json_go_f1_mean_v1"], 3) == 0.544
    assert round(rewards["copied candidates"]["json_allaspect_f1_v1"], 2) == 0.35
    assert round(rewards["one root: biological_process"]["json_allaspect_f1_v1"], 2) == 0.43
    assert findings["overlap"] == {"count": 3}


@pytest.mark.parametrize(
    ("env_id", "task"), [("bioreason-go-rl", bioreward.go), ("pubmedqa-yesno", bioreward.pubmedqa)]
)
def test_export(cli, env_id, task):
    for trainer in ("trl", "verl"):
        arguments = [*SAMPLE, "--part", "eval", "--format", trainer, "-o", f"{trainer}.parquet"]
        assert cli("export", env_id, *arguments).status == 0
    examples = task.load_examples("eval", dataset_name="sample").to_list()
    assert pq.read_table("trl.parquet").to_pylist() == examples
    assert pq.read_table("verl.parquet").to_pylist()[1] == {
        "prompt": examples[1]["prompt"],
        "data_source": env_id,
        "reward_model": {"style": "rule", "ground_truth": examples[1]["answer"]},
        "extra_info": {"id": examples[1]["info"]["id"], "index": 1, "split": "eval"}
        | ({"propagate": False} if task is bioreward.go else {}),
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["audit", "gsm8k"], "No such command"),
        (["audit", "bioreason-go-rl"], "from the Hugging Face Hub"),
        (["audit", "bioreason-go-rl", *SAMPLE, "--split", "dev"], "choose one of: train, test"),
        (["export", "pubmedqa-yesno", "-o", "out.parquet"], "Missing option '--format'"),
        (["export", "pubmedqa-yesno", "--format", "trl", "-o", "out.csv"], "must end in .parquet"),
        (
            [
                "export",
                "pubmedqa-yesno",
                "--format",
                "trl",
                "-o",
                "o.parquet",
                "--config",
                "pqa_unlabeled",
            ],
            "no labels",
        ),
    ],
)
def test_bad_input_gets_one_line(cli, arguments, cause):
    assert cause in cli(*arguments).error()
    assert not list(Path().iterdir())


@pytest.mark.extended
def test_a_hub_that_refuses_gets_one_line(tmp_path):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(403)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        online = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_DATASETS_OFFLINE": "0"}
        environment = os.environ | online | {"HF_HOME": str(tmp_path)}
        command = [sys.executable, "-m", "bioreward", "audit", "pubmedqa-yesno"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        hub.shutdown()
    assert "HF_TOKEN" in Outcome(done.returncode, done.stdout, done.stderr).error()

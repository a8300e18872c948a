"""Runs each recipe for two steps, as a user would, and reads back what it leaves."""

import json
import os
import subprocess
import sys

import pytest

from bioreward.pubmedqa._data import official_test_ids
from support import ROOT, close_to, invented_questions, read_jsonl, write_jsonl

pytestmark = pytest.mark.slow

STEPS, EVAL_EXAMPLES = 2, 3


def output_of(*arguments):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def check_recipe(script, model_name, out, data, scoring=()):
    """Returns the replies of the trained model."""
    pytest.importorskip("trl")
    sizes = [f"--steps={STEPS}", f"--eval-examples={EVAL_EXAMPLES}"]
    output_of(ROOT / "examples" / script, out, f"--model={model_name}", *sizes, *data)

    stages = [read_jsonl(out / f"{name}.jsonl") for name in ("warm-start", "trained")]
    assert [len(rows) for rows in stages] == [EVAL_EXAMPLES] * 2
    assert (out / "report.html").read_text(encoding="utf-8").rstrip().endswith("</html>")
    assert (out / "model" / "model.safetensors").exists()

    state = json.loads((out / "grpo" / "trainer_state.json").read_text(encoding="utf-8"))
    logged = [step for step in state["log_history"] if "reward" in step]
    assert len(logged) == STEPS
    # Without the warm start every reply earns 0, and there is no gradient.
    assert any(step["grad_norm"] > 0 for step in logged)
    scored = json.loads(output_of("-m", "bioreward", "score", out / "grpo", "--json", *scoring))
    assert [step["reward"] for step in scored["steps"]] == [
        close_to(step["reward"], 1e-6) for step in logged
    ]
    return stages[1]


def test_the_go_recipe(model_name, tmp_path):
    sample = read_jsonl(ROOT / "python" / "bioreward" / "go" / "sample_train.jsonl")
    copies = [row | {"protein_id": f"P{n}"} for n, row in enumerate(sample * 20)]
    proteins = write_jsonl(tmp_path / "proteins.jsonl", copies)
    data = [f"--data={proteins}", "--eval-data=sample", "--ontology=sample", "--sft-examples=64"]
    scoring = ["--propagate", "--term-names", "--ontology=sample"]
    rows = check_recipe("train_go.py", model_name, tmp_path / "run", data, scoring)
    assert all(row["info"]["term_names"] for row in rows)
    assert not any("location" in row["prompt"][-1]["content"].lower() for row in rows)


def test_the_pubmedqa_recipe(model_name, tmp_path):
    pairs = zip(invented_questions(500), sorted(official_test_ids()), strict=True)
    official = [row | {"pubid": int(pmid)} for row, pmid in pairs]
    write_jsonl(tmp_path / "questions.jsonl", official + invented_questions(30))
    data = [f"--data={tmp_path / 'questions.jsonl'}"]
    rows = check_recipe("train_pubmedqa.py", model_name, tmp_path / "run", data)
    assert {row["info"]["id"] for row in rows} <= official_test_ids()

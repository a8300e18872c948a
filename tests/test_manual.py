"""Runs the manual: each page's `sh` and `python` blocks, in order, in a folder of its own.

A block that follows a `<!-- not run: why -->` line is left out.
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import bioreward
from bioreward._verifiers import installed_apis
from bioreward._verifiers.scripted import scripted_model
from bioreward.pubmedqa._data import official_test_ids
from policy import varied_reply
from support import (
    ROOT,
    invented_questions,
    read_jsonl,
    write_bioreason_hub,
    write_jsonl,
    write_pubmedqa_hub,
)

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(<!-- not run: .*?-->\n)?```(\w+)\n(.*?)```", re.DOTALL)
ENDPOINT = "http://localhost:8000/v1"

pytestmark = pytest.mark.skipif(
    installed_apis() != ("v1",), reason="the manual shows verifiers 0.4"
)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, code) for skip, language, code in found if language in languages and not skip
    ]


@pytest.fixture
def folder(tmp_path, obo, ia):
    """What the manual takes the reader to have, with invented rows under the Hub's names."""
    samples = Path(bioreward.go.__file__).parent
    write_bioreason_hub(tmp_path, samples / "sample_train.jsonl", samples / "sample_test.jsonl")
    pairs = zip(invented_questions(500), sorted(official_test_ids()), strict=True)
    official = [row | {"pubid": int(pmid)} for row, pmid in pairs]
    questions = invented_questions(50)
    write_pubmedqa_hub(tmp_path, pqa_artificial=questions, pqa_labeled=official + questions)
    rollouts = [
        example | {"completion": varied_reply("", example["prompt"][-1]["content"] + "\n" * turn)}
        for example in bioreward.go.load_examples(dataset_name="sample")
        for turn in range(2)
    ]
    write_jsonl(tmp_path / "rollouts.jsonl", rollouts)
    return tmp_path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh", "python")], ids=lambda p: p.name
)
def test_the_commands_run(page, folder):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    with scripted_model(varied_reply) as url:
        for language, code in blocks(page, "sh", "python"):
            if "vf-eval" in code:
                assert ENDPOINT in code
                assert "--no-push" in code
            program = ["bash", "-e"] if language == "sh" else [sys.executable]
            command = [*program, "-c", code.replace(ENDPOINT, url)]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{code}\n{done.stderr[-3000:]}"
    assert all(row["ok"] for path in folder.rglob("traces.jsonl") for row in read_jsonl(path))


def test_the_prime_rl_fragment_resolves():
    import verifiers.v1 as vf

    [(_, fragment)] = blocks(ROOT / "README.md", "toml")
    [source] = tomllib.loads(fragment)["orchestrator"]["train"]["source"]
    config = vf.resolve_env_config(source["env"])
    assert config.taskset.exclude_eval_overlap
    assert "go_ted_score" in config.taskset.task.scorer().weights
    assert isinstance(config.agent.runtime, vf.SubprocessConfig)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_metric_and_status_is_defined():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    native = bioreward._native
    names = [*native.GO_METRICS, *native.PUBMEDQA_METRICS, *native.STATUSES]
    assert [name for name in names if f"`{name}`" not in manual] == []

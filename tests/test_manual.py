"""Runs the manual: each page's `sh` and `python` blocks, in order, in a folder of its own.

A block that follows a `<!-- not run: why -->` line is left out. A `text` block straight after one
that is run shows its output: those lines must be printed in that order, on stderr and then stdout.
`...` stands for any lines, or for any text within a line.
"""

import os
import re
import subprocess
import sys
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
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
    write_pubmedqa_hub,
)

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(
    r"(<!-- not run: [^\n]*-->\n)?```(\w+)\n(.*?)```\n(?:\n?```text\n(.*?)```\n)?", re.DOTALL
)
ENDPOINT = "http://localhost:8000/v1"

pytestmark = pytest.mark.skipif(
    installed_apis() != ("v1",), reason="the manual shows verifiers 0.4"
)


def blocks(page, *languages):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [
        (language, code, shown)
        for skip, language, code, shown in found
        if language in languages and not skip
    ]


def first_line_not_printed(shown, printed):
    remaining = (" ".join(line.split()) for line in printed.splitlines())
    for line in shown.splitlines():
        # A rule is as wide as its table, whatever rows the page leaves out.
        if line.strip(" .─"):
            pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
            if not any(re.fullmatch(pattern, each) for each in remaining):
                return line
    return None


def test_shown_output_is_really_checked():
    printed = "reward 0.5\n  a   table\nthe end\n"
    assert first_line_not_printed("reward ...\n...\na table\n", printed) is None
    assert first_line_not_printed("reward 0.6\n", printed) == "reward 0.6"
    assert first_line_not_printed("the end\na table\n", printed) == "a table"


@pytest.fixture
def go_mirror(tmp_path_factory):
    """Serves the bundled cut of GO, on loopback, as the release that the manual names."""
    root = tmp_path_factory.mktemp("mirror")
    (release := root / "2023-01-01" / "ontology").mkdir(parents=True)
    terms = Path(bioreward.go.__file__).with_name("sample.obo").read_text(encoding="utf-8")
    (release / "go-basic.obo").write_text(f"{terms}\n[Typedef]\nid: part_of\n", encoding="utf-8")
    handler = partial(SimpleHTTPRequestHandler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield {
            "BIOREWARD_GO_MIRROR": f"http://127.0.0.1:{server.server_port}",
            "BIOREWARD_CACHE": str(root / "cache"),
        }
        server.shutdown()


@pytest.fixture
def folder(tmp_path, obo, ia):
    """What the manual takes the reader to have, with invented rows under the Hub's names."""
    samples = Path(bioreward.go.__file__).parent
    write_bioreason_hub(tmp_path, samples / "sample_train.jsonl", samples / "sample_test.jsonl")
    pairs = zip(invented_questions(500), sorted(official_test_ids()), strict=True)
    official = [row | {"pubid": int(pmid)} for row, pmid in pairs]
    questions = invented_questions(50)
    write_pubmedqa_hub(tmp_path, pqa_artificial=questions, pqa_labeled=official + questions)
    return tmp_path


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "sh", "python")], ids=lambda p: p.name
)
def test_the_commands_run(page, folder, go_mirror):
    environment = (
        os.environ
        | go_mirror
        | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    )
    with scripted_model(varied_reply) as url:
        for language, code, shown in blocks(page, "sh", "python"):
            if "vf-eval" in code:
                assert ENDPOINT in code
                assert "--no-push" in code
            program = ["bash", "-e"] if language == "sh" else [sys.executable]
            command = [*program, "-c", code.replace(ENDPOINT, url)]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, encoding="utf-8"
            )
            assert done.returncode == 0, f"{code}\n{done.stderr[-3000:]}"
            printed = (done.stderr + done.stdout).replace(url, ENDPOINT)
            assert first_line_not_printed(shown, printed) is None, printed
    assert all(row["ok"] for path in folder.rglob("traces.jsonl") for row in read_jsonl(path))


def test_the_prime_rl_config_resolves_and_cuts_nothing(go_mirror, monkeypatch):
    import verifiers.v1 as vf

    for name, value in go_mirror.items():
        monkeypatch.setenv(name, value)
    [(_, text, _)] = blocks(ROOT / "docs" / "trainers.md", "toml")
    config = tomllib.loads(text)
    for part in ("train", "eval"):
        group = config["orchestrator"][part]
        [source] = group["source"]
        env = vf.resolve_env_config(source["env"])
        assert (env.taskset.part, env.taskset.task.propagate) == (part, True)
        assert env.taskset.omit_evidence == ("location",)
        assert isinstance(env.agent.runtime, vf.SubprocessConfig)
        # The longest of the real short prompts has about 2,400 tokens.
        assert config["seq_len"] - group["sampling"]["max_completion_tokens"] >= 3072


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_metric_and_status_is_defined():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    native = bioreward._native
    names = [*native.GO_METRICS, *native.PUBMEDQA_METRICS, *native.STATUSES]
    assert [name for name in names if f"`{name}`" not in manual] == []

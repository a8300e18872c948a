"""The manual's commands run, print what it shows, and its links lead somewhere."""

import re
import threading
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import bioreward
from bioreward._verifiers import installed_apis
from bioreward.pubmedqa._data import official_test_ids
from manual import blocks, first_line_not_printed, run_page
from support import ROOT, invented_questions, write_bioreason_hub, write_pubmedqa_hub

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# tests/environments runs changing.md, on both of verifiers' APIs.
WITH_CODE = [p for p in PAGES if blocks(p, "sh", "python") and p.name != "changing.md"]

pytestmark = pytest.mark.skipif(
    installed_apis() != ("v1",), reason="the manual shows verifiers 0.4"
)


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
    terms = re.sub(r"data-version: .*", "data-version: releases/2023-01-01", terms)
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


@pytest.mark.extended
@pytest.mark.parametrize("page", WITH_CODE, ids=lambda page: page.name)
def test_the_commands_run(page, folder, go_mirror):
    run_page(page, folder, **go_mirror)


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

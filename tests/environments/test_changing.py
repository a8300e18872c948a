"""The manual's page on changing an environment, on the installed verifiers' usual API."""

import tomllib

import pytest

from bioreward._registry import TASKS
from bioreward._verifiers import installed_apis
from manual import blocks, run_page
from support import ROOT, close_to, read_jsonl
from verifiers_commands import saved_rewards

pytestmark = pytest.mark.environment

PAGE = ROOT / "docs" / "changing.md"


@pytest.mark.extended
def test_the_page_runs_and_its_penalty_is_paid(cli, tmp_path):
    run_page(PAGE, tmp_path)
    api = installed_apis()[0]
    [saved] = tmp_path.rglob("traces.jsonl" if api == "v1" else "results.jsonl")
    cli("score", saved, "-o", "scored.jsonl", "--json").json()
    ours = read_jsonl("scored.jsonl")
    penalties = [
        row["reward"] - reward
        for row, reward in zip(ours, saved_rewards(api, read_jsonl(saved)), strict=True)
    ]
    assert len(ours) == 8
    # verifiers' `last_reply` strips the reply, and one of ours ends in a space.
    assert penalties == close_to([0.001 * len(row["completion"]) for row in ours], 0.0011)
    assert min(penalties) > 0.005


@pytest.mark.parametrize("api", ["v1"], indirect=True)
def test_the_sources_that_mix_both_tasks_resolve(api):
    import verifiers.v1 as vf

    [(_, text, _)] = blocks(PAGE, "toml")
    sources = tomllib.loads(text)["orchestrator"]["train"]["source"]
    assert [vf.resolve_env_config(each["env"]).taskset.id for each in sources] == list(TASKS)

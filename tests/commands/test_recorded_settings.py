"""A run is scored under the settings that it recorded, and its own rewards are checked."""

import json
from pathlib import Path

import pytest

import bioreward
from support import MF, PROFILES, close_to, reply_of, terms, write_jsonl

SHORT = {"propagate": True, "ontology": "sample"}
REPLY, GOLD = reply_of({MF: terms(16787)}), json.dumps({MF: terms(3674, 3824, 16787, 5524)})


def reward(**options):
    return bioreward.GoScorer(**options).score(REPLY, GOLD).reward


def v1_run(name, config=None, scored_with=None, **other_rewards):
    """A folder as vf-eval leaves it. Without `config`, only its traces were copied."""
    scorer = bioreward.GoScorer(**(config or {}) if scored_with is None else scored_with)
    metrics = scorer.score(REPLY, GOLD).metrics
    rewards = {n: {"score": metrics[n], "weight": w} for n, w in scorer.weights.items()}
    nodes = [{"sampled": True, "message": {"role": "assistant", "content": REPLY}}]
    episode = {
        "env": {"id": "bioreason-go-rl"},
        "task": {"data": {"answer": GOLD, "info": {"id": "P1"}}},
        "traces": [{"nodes": nodes, "rewards": rewards | other_rewards}],
    }
    Path(name, "configs/resolved").mkdir(parents=True)
    write_jsonl(Path(name, "traces.jsonl"), [episode])
    if config is not None:
        taskset = {"id": "bioreason-go-rl", "part": "eval", "task": config}
        Path(name, "configs/resolved/eval.json").write_text(
            json.dumps({"env": {"taskset": taskset}})
        )
    return name


def cause_of_difference(summary):
    return {each["code"]: each["message"] for each in summary["findings"]}.get("differs_from_run")


@pytest.mark.parametrize(
    "config",
    [
        {"reward_profile": PROFILES[1], **SHORT},
        {"reward_weights": {"go_pair_recall": 2}},
        {"reasoning_markers": ["<a>", "</a>"], "require_reasoning_end": True},
    ],
    ids=str,
)
def test_recorded_settings_are_the_defaults(cli, config):
    summary = cli("score", v1_run("run", config), "--json").json()
    assert [summary["reward"], summary["recorded_reward"]] == close_to([reward(**config)] * 2)
    listed = {name.replace("reward_profile", "profile"): value for name, value in config.items()}
    assert listed.items() <= summary["settings"].items()
    assert (summary["part"], cause_of_difference(summary)) == ("eval", None)
    assert cli("explain", "run", "--json").json()["reward"] == summary["reward"]
    assert bioreward.score_run("run", **summary["settings"]).summary == summary


def test_the_weights_in_the_traces_name_the_profile(cli):
    summary = cli("score", v1_run("run", None, {"reward_profile": PROFILES[2]}), "--json").json()
    assert summary["settings"]["profile"] == PROFILES[2]
    assert f"Settings: --profile {PROFILES[2]}" in cli("score", "run").out


def test_a_flag_always_wins(cli):
    v1_run("run", {"reward_weights": {"go_pair_f1": 1}, "require_reasoning_end": True, **SHORT})
    flags = ["--profile", PROFILES[2], "--no-propagate", "--no-require-reasoning-end"]
    summary = cli("score", "run", *flags, "--json").json()
    assert summary["reward"] == reward(reward_profile=PROFILES[2])
    assert cause_of_difference(summary) is None


@pytest.mark.parametrize(
    ("other", "flags"),
    [({"reward_profile": PROFILES[1]}, ["--profile", PROFILES[1]]), (SHORT, ["--propagate"])],
)
def test_different_rewards_are_compared_only_when_a_flag_chooses(cli, other, flags):
    runs = v1_run("a", {}), v1_run("b", other)
    assert flags[0] in cli("compare", *runs).error()
    summary = cli("compare", *runs, *flags, "--json").json()
    assert [summary[side]["reward"] for side in "ab"] == [reward(**other)] * 2


@pytest.mark.parametrize("ontology", ["2019-01-01", "/elsewhere/go.obo"])
def test_a_recorded_ontology_is_never_downloaded(cli, monkeypatch, tmp_path, ontology):
    monkeypatch.setenv("BIOREWARD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("BIOREWARD_GO_MIRROR", "file:///nowhere")
    v1_run("run", SHORT | {"ontology": ontology}, SHORT)
    assert "not at hand: pass --ontology" in cli("score", "run").error()
    assert cli("score", "run", "--ontology", "sample", "--json").json()["reward"] == reward(**SHORT)
    assert not (tmp_path / "cache").exists()


def test_a_reward_of_the_users_own_is_named_and_never_run(cli):
    Path("penalty.py").write_text("open('was run', 'w')")
    config = {"rewards": {"length": {"fn": "penalty.py:length"}}}
    summary = cli(
        "score", v1_run("run", config, {}, length={"score": 9, "weight": -0.01}), "--json"
    ).json()
    assert summary["recorded_reward"] == close_to(summary["reward"] - 0.09)
    assert "rewards of its own, which we do not run: length" in cause_of_difference(summary)
    assert not Path("was run").exists()


@pytest.mark.parametrize(
    ("options", "flags", "cause"),
    [
        ({}, [], None),
        ({}, ["--profile", PROFILES[1]], None),
        ({"reward_profile": PROFILES[1]}, [], f"They agree under --profile {PROFILES[1]}"),
        ({"reward_profile": PROFILES[1]}, ["--profile", PROFILES[1]], None),
        (SHORT, ["--ontology", "sample"], "They agree under --propagate"),
        (SHORT, [], "--propagate"),
    ],
)
@pytest.mark.parametrize("trainer", ["verl", "TRL"])
def test_a_trainer_that_records_only_its_rewards(cli, trainer, options, flags, cause):
    row = {
        "verl": {"output": REPLY, "gts": GOLD, "score": reward(**options)},
        "TRL": {
            "completion": REPLY,
            "answer": GOLD,
            "advantage": 0,
            "go_reward": reward(**options),
        },
    }[trainer]
    found = cause_of_difference(
        cli("score", write_jsonl("run.jsonl", [row | {"step": 1}]), *flags, "--json").json()
    )
    assert found is None if cause is None else cause in found


def test_settings_that_cannot_be_read_get_a_warning(cli, caplog):
    assert cli("score", v1_run("bare")).status == 0
    assert "cannot be read" not in caplog.text
    config = Path(v1_run("run", {"require_reasoning_end": True}), "configs/resolved/eval.json")
    config.write_text(config.read_text()[:-5])
    assert cli("score", "run").status == 0
    assert "the settings beside run/traces.jsonl cannot be read" in caplog.text

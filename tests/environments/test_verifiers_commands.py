"""The real `vf-eval`, `vf-validate` and `vf-replay`. They exit 0 even if a reward fails."""

import json

import pytest

import bioreward
from bioreward._verifiers.scripted import scripted_model
from policy import varied_reply
from support import PROFILES, close_to, read_jsonl, run_program
from verifiers_commands import evaluate, saved_rewards, v1_command

pytestmark = [pytest.mark.environment, pytest.mark.extended]

SAMPLE = {"dataset_name": "sample"}
PROFILE = "ted_f1_presence_v1"
only_v1 = pytest.mark.parametrize("api", ["v1"], indirect=True)


def check_evaluation(api, cli, folder, env_id, task, scorer, data, scoring):
    with scripted_model(varied_reply) as url:
        saved = evaluate(api, env_id, url, folder, data=data, scoring=scoring)
    rewards = saved_rewards(api, read_jsonl(saved))
    expected = {
        row["info"]["id"]: scorer.score(
            varied_reply("", row["prompt"][-1]["content"]), row["answer"]
        ).reward
        for row in task.load_examples("eval", **data)
    }
    assert any(rewards)

    profile = ["--profile", scoring["reward_profile"]] if scoring else []
    summary = cli("score", saved, "--json", "-o", "scored.jsonl", *profile).json()
    assert (summary["count"], summary["groups"]) == (2 * len(expected), len(expected))
    scored = read_jsonl(folder / "scored.jsonl")
    assert rewards == close_to([expected[row["id"]] for row in scored])
    assert rewards == close_to([row["reward"] for row in scored])
    return saved


def test_go_on_the_sample_and_its_replay(api, cli, tmp_path):
    scorer, scoring = bioreward.GoScorer(PROFILE), {"reward_profile": PROFILE}
    saved = check_evaluation(
        api, cli, tmp_path, "bioreason-go-rl", bioreward.go, scorer, SAMPLE, scoring
    )
    if api == "v1":
        other = ["--taskset.id", "bioreason-go-rl", "--taskset.task.reward-profile", PROFILES[2]]
        for profile, flags in [(PROFILE, []), (PROFILES[2], other)]:
            replayed = tmp_path / profile / "traces.jsonl"
            arguments = [saved.parent, *flags, "-o", replayed.parent, "--no-rich"]
            run_program(v1_command("replay"), *arguments, cwd=tmp_path)
            rewards = saved_rewards(api, read_jsonl(replayed))
            for path in (saved, replayed):
                mean = cli("score", path, "--profile", profile, "--json").json()["reward"]
                assert sum(rewards) / len(rewards) == close_to(mean)


def test_go_on_the_default_data(api, hub, cli, tmp_path):
    (tmp_path / "wanglab").symlink_to(hub / "wanglab")
    check_evaluation(
        api, cli, tmp_path, "bioreason-go-rl", bioreward.go, bioreward.GoScorer(), {}, {}
    )


def test_go_with_short_answers_omissions_and_markers(api, cli, tmp_path):
    def with_a_draft(model, prompt):
        return f"[draft]{{}}[end]{varied_reply(model, prompt)}"

    short, markers = {"propagate": True, "ontology": "sample"}, ["[draft]", "[end]"]
    data = SAMPLE | short | {"omit_evidence": "location,sequence"}
    scoring = {"reasoning_markers": json.dumps(markers)}
    with scripted_model(with_a_draft) as url:
        saved = evaluate(api, "bioreason-go-rl", url, tmp_path, data=data, scoring=scoring)
    scorer, rewards = bioreward.GoScorer(**short), saved_rewards(api, read_jsonl(saved))
    expected = [
        scorer.score(varied_reply("", row["prompt"][-1]["content"]), row["answer"]).reward
        for row in bioreward.go.load_examples("eval", **data)
    ]
    assert any(expected)
    assert sorted(rewards) == close_to(sorted(expected * 2))
    summary = cli("score", saved, "--json").json()
    assert summary["settings"]["reasoning_markers"] == markers
    assert summary["reward"] == close_to(sum(rewards) / len(rewards))


def test_pubmedqa(api, cli, tmp_path):
    scorer = bioreward.PubMedQAScorer()
    check_evaluation(api, cli, tmp_path, "pubmedqa-yesno", bioreward.pubmedqa, scorer, SAMPLE, {})


@only_v1
@pytest.mark.parametrize(("env_id", "count"), [("bioreason-go-rl", 16), ("pubmedqa-yesno", 10)])
def test_validate(api, tmp_path, env_id, count):
    arguments = ["--taskset.dataset-name", "sample", "--runtime.type", "subprocess", "--no-rich"]
    run_program(v1_command("validate"), env_id, *arguments, cwd=tmp_path)
    [results] = tmp_path.rglob("results.jsonl")
    assert [row["valid"] for row in read_jsonl(results)] == [True] * count


def test_the_demo(tmp_path):
    printed = " ".join(run_program("bioreward", "demo", cwd=tmp_path).split())
    assert "perfect answer 1.000 1.000 1.000 1.000" in printed
    assert "always yes 0.600 0.400 1.000 1.000" in printed
    assert "perfect answer, short 1.000 1.000 1.000 1.000" in printed
    assert "perfect answer, by name 1.000 1.000 1.000 1.000" in printed
    assert printed.count("cut-off reasoning 0.000") == 2
    assert not list(tmp_path.iterdir())

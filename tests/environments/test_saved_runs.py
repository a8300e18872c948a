"""The folder of a real `vf-eval` is read whole, under the settings that it recorded."""

from statistics import fmean

import pytest

from bioreward._verifiers.scripted import scripted_model
from policy import varied_reply
from support import close_to, read_jsonl
from verifiers_commands import evaluate, saved_rewards

pytestmark = [pytest.mark.environment, pytest.mark.extended]


def test_a_runs_folder(api, cli, tmp_path):
    with scripted_model(varied_reply) as url:
        data = {"dataset_name": "sample", "propagate": True, "ontology": "sample"}
        scoring = {"reward_profile": "ted_f1_presence_v1"}
        saved = evaluate(
            api, "bioreason-go-rl", url, tmp_path, data=data, scoring=scoring, model="m1"
        )
    summary = cli("score", "outputs", "--by-example", "examples.jsonl", "--json").json()
    assert summary["reward"] == close_to(fmean(saved_rewards(api, read_jsonl(saved))))
    assert summary["recorded_reward"] == close_to(summary["reward"])
    assert (summary["models"], summary["groups"], summary["failed"]) == (["m1"], 4, 0)
    assert "copied candidates" in summary["baselines"]
    assert all("Protein: " in str(row["prompt"]) for row in read_jsonl("examples.jsonl"))
    assert cli("compare", saved.parent, saved, "--json").json()["examples"] == 4

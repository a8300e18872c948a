"""A v1 rollout outlasts a model's server that is busy, failing or slow."""

import asyncio
import sys
from email.utils import formatdate
from time import time

import pytest

import pubmedqa_yesno
from bioreward._verifiers.scripted import run_rollouts
from flaky import DROP, FlakyModel
from support import invented_questions, read_jsonl, write_jsonl
from verifiers_commands import evaluate, saved_rewards

pytestmark = [
    pytest.mark.environment,
    pytest.mark.extended,
    pytest.mark.parametrize("api", ["v1"], indirect=True),
]


def says_yes(model, prompt):
    return "<answer>yes</answer>"


def roll_out(model):
    env = pubmedqa_yesno.load_environment(1, dataset_name="sample", api="v1")
    with model.serving() as url:
        return asyncio.run(run_rollouts(env, url, "scripted"))


def test_vf_eval_loses_nothing_to_a_model_that_fails_on_every_prompt(api, tmp_path):
    model = FlakyModel(says_yes, 429, DROP, 500, 503)
    with model.serving() as url:
        data = {"dataset_name": "sample"}
        saved = evaluate(api, "pubmedqa-yesno", url, tmp_path, data=data, scoring={})
    assert saved_rewards(api, read_jsonl(saved)) == [1.2] * 4
    assert [len(times) for times in model.asked.values()] == [6, 6]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(api, as_date):
    def headers():
        return {"Retry-After": formatdate(time() + 3, usegmt=True) if as_date else "2"}

    model = FlakyModel(says_yes, 429, headers=headers)
    assert len(roll_out(model)) == 1
    [(first, second)] = model.asked.values()
    assert second - first >= 2


def test_a_bad_request_is_not_repeated(api):
    model = FlakyModel(says_yes, 401)
    with pytest.raises(ConnectionError, match="failing with 401"):
        roll_out(model)
    assert len(model.requests) == 1


def test_a_model_that_never_recovers_fails_the_rollout(api, monkeypatch):
    from bioreward._verifiers import harness

    monkeypatch.setattr(harness, "_BACKOFF_SECONDS", (0, 0))
    model = FlakyModel(says_yes, *[503] * 9, headers=lambda: {"Retry-After": "soon"})
    with pytest.raises(ConnectionError, match="failing with 503"):
        roll_out(model)
    assert len(model.requests) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="sets the limit as Linux does")
def test_512_rollouts_at_once_with_1024_files(api, tmp_path):
    data = {"dataset_name": write_jsonl(tmp_path / "rows.jsonl", invented_questions(2560))}
    with FlakyModel(says_yes, delay=5).serving() as url:
        saved = evaluate(
            api, "pubmedqa-yesno", url, tmp_path, "-c", 512, data=data, scoring={}, max_files=1024
        )
    assert len(saved_rewards(api, read_jsonl(saved))) == 512

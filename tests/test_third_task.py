"""A task that is defined here alone works in every command and trainer, beside the others."""

import json
import pickle
from pathlib import Path
from typing import Literal

import pyarrow.parquet as pq
import pytest

from bioreward import BatchScore, Score, trl, verl
from bioreward._native import reply_text
from bioreward._registry import TASKS
from bioreward._task.benchmark_files import BenchmarkFiles
from bioreward._task.data import Data
from bioreward._task.example import Example
from bioreward._task.explanation import explanation_of
from bioreward._task.options import RowLimit, limit_of
from bioreward._task.scorer import checked_weights
from bioreward._task.scoring import Scoring
from bioreward._task.task import Task
from support import GOLD, MF, close_to, read_jsonl, reply_of, write_jsonl

METRICS = ("is_right", "is_brief")
PROFILES = {"strict": {"is_right": 1}, "kind": {"is_right": 0.5, "is_brief": 0.25}}


class PrimeData(Data):
    num_examples: RowLimit = -1
    """Use the first N numbers."""
    polite: bool = True
    scale: float = 1.0
    skip: int | None = None
    style: Literal["digits", "hex"] = "digits"

    def _load(self, part):
        numbers = range(2, 10) if part == "train" else range(10, 14)
        scaled = [round(number * self.scale) for number in numbers if number != self.skip]
        return [self._example(number) for number in scaled[: limit_of(self.num_examples)]]

    def _example(self, number):
        shown = hex(number) if self.style == "hex" else number
        gold = "yes" if all(number % factor for factor in range(2, number)) else "no"
        prompt = f"Is {shown} prime{', please' * self.polite}?"
        return Example(
            prompt, gold, {"id": f"n{number}"}, (prompt,), system_prompt="Answer yes or no."
        )


class PrimeScorer:
    metric_names = METRICS

    def __init__(self, weights, brief):
        self.weights, self._brief = checked_weights(weights, METRICS), brief

    def score(self, reply, gold):
        text = reply_text(reply)
        metrics = {
            "is_right": float(text.endswith(gold)),
            "is_brief": float(len(text) <= self._brief),
        }
        reward = sum(weight * metrics[name] for name, weight in self.weights.items())
        return Score(reward, metrics, "ok" if text else "no_answer")

    def score_batch(self, replies, golds, workers=1):
        scores = [self.score(*pair) for pair in zip(replies, golds, strict=True)]
        metrics = {name: [score.metrics[name] for score in scores] for name in METRICS}
        return BatchScore([s.reward for s in scores], metrics, [s.status for s in scores])

    def explain(self, reply, gold):
        return explanation_of(self.score(reply, gold), self.weights, reply_text(reply), [])


class PrimeScoring(Scoring):
    reward_profile: Literal["strict", "kind"] = "strict"
    brief: int = 20

    def scorer(self):
        return PrimeScorer(self.reward_weights or PROFILES[self.reward_profile], self.brief)


class PrimeFiles(BenchmarkFiles):
    id_columns = ("number",)


class Primes(Task):
    id = "is-prime"
    data_type = PrimeData
    scoring_type = PrimeScoring
    metrics = METRICS
    accuracy_metric = "is_right"
    profiles = tuple(PROFILES)
    files = PrimeFiles()

    def owns_gold(self, cell):
        return cell in ("yes", "no")

    def read_gold(self, cell):
        if not self.owns_gold(cell):
            raise ValueError(f"bad gold: {cell!r}")
        return cell

    def perfect_reply(self, gold, scoring):
        return gold

    def baselines(self, known, asked, scoring):
        return {"always no": lambda example: "no"}


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(TASKS, Primes.id, Primes())


CHOSEN = ("--environment", "is-prime")
ROLLOUTS = [
    {"completion": "yes", "answer": "yes", "number": 2},
    {"completion": "I think yes", "answer": "no", "number": 4},
]
GO_ROLLOUT = {"completion": reply_of({MF: GOLD[MF]}), "answer": GOLD}


def test_score(cli):
    flags = [*CHOSEN, "--profile", "kind", "--brief", 5, "-o", "out.jsonl", "--report", "out.html"]
    summary = cli("score", write_jsonl("run.jsonl", ROLLOUTS), *flags, "--json").json()
    assert (summary["environment"], summary["reward"]) == ("is-prime", 0.375)
    assert [(row["id"], row["reward"]) for row in read_jsonl("out.jsonl")] == [
        ("2", 0.75),
        ("4", 0),
    ]
    assert "always no" in Path("out.html").read_text(encoding="utf-8")
    assert "is_brief" in cli("score", "run.jsonl", *CHOSEN).out


def test_gold_that_fits_two_tasks_is_not_guessed(cli):
    for command in ("score", "explain"):
        error = cli(command, write_jsonl("run.jsonl", ROLLOUTS)).error()
        assert all(word in error for word in ("is-prime", "pubmedqa-yesno", "--environment"))
    assert cli("score", write_jsonl("go.jsonl", [GO_ROLLOUT]), "--json").json()["reward"] == 0.55


def test_one_environment_is_picked_from_a_mixed_file(cli):
    def episode(env_id, reply, **data):
        nodes = [{"sampled": True, "message": {"role": "assistant", "content": reply}}]
        return {"env": {"id": env_id}, "task": {"data": data}, "traces": [{"nodes": nodes}]}

    episodes = [
        episode("gsm8k", "4", solution="4"),
        episode("pubmedqa-yesno", "<answer>no</answer>", answer="no"),
        episode("is-prime", "no", answer="no"),
        episode("bioreason-go-rl", GO_ROLLOUT["completion"], answer=json.dumps(GOLD)),
    ]
    path = write_jsonl("traces.jsonl", episodes)
    for env_id, reward in [("pubmedqa-yesno", 1.2), ("is-prime", 1), ("bioreason-go-rl", 0.55)]:
        summary = cli("score", path, "--environment", env_id, "--json").json()
        assert (summary["count"], summary["reward"]) == (1, reward)
        assert cli("explain", path, "--environment", env_id, "--json").json()["reward"] == reward
    assert "--environment" in cli("score", write_jsonl("ours.jsonl", episodes[1:3])).error()


def test_explain(cli):
    printed = cli("explain", write_jsonl("run.jsonl", ROLLOUTS), *CHOSEN, "--profile", "kind").out
    assert "0.2500 = 0.25 x is_brief" in printed


def test_its_flags_are_its_own(cli):
    assert (
        "does not apply"
        in cli("score", write_jsonl("go.jsonl", [GO_ROLLOUT]), "--brief", 1).error()
    )
    assert "Use the first N numbers." in cli("audit", "is-prime", "--help").out


def test_audit(cli):
    summary = cli("audit", "is-prime", "--json").json()
    assert summary["rewards"] == {
        "always no": {"strict": 0.5, "kind": 0.5},
        "perfect answer": {"strict": 1, "kind": 0.75},
    }
    assert summary["label_shares"] == {"yes": 0.5, "no": 0.5}


@pytest.mark.parametrize(
    ("flags", "prompt"),
    [
        ([], "Is 2 prime, please?"),
        (["--no-polite"], "Is 2 prime?"),
        (["--scale", "5.5", "--style", "hex"], "Is 0xb prime, please?"),
        (["--skip", "2"], "Is 3 prime, please?"),
    ],
)
def test_export_gives_each_option_its_type(cli, flags, prompt):
    assert cli("export", "is-prime", "--format", "trl", "-o", "out.parquet", *flags).status == 0
    messages = pq.read_table("out.parquet")["prompt"][0].as_py()
    assert [message["content"] for message in messages] == ["Answer yes or no.", prompt]


def test_an_option_that_no_flag_can_take_raises_when_the_command_is_built(cli, monkeypatch):
    class Odd(PrimeData):
        root: complex = 1j

    monkeypatch.setattr(Primes, "data_type", Odd)
    with pytest.raises(TypeError, match="the option root"):
        cli("--help")


def test_trl():
    reward = trl._RewardFunction("prime_reward", TASKS["is-prime"], reward_profile="kind")
    batch = {"completions": ["no", GO_ROLLOUT["completion"]], "answer": ["no", json.dumps(GOLD)]}
    assert pickle.loads(pickle.dumps(reward))(**batch) == [0.75, None]
    assert trl.go_reward()(**batch) == [None, 0.55]


def test_verl_gives_a_profile_only_to_the_task_that_has_it(cli):
    assert cli("export", "is-prime", "--format", "verl", "-o", "out.parquet").status == 0
    row = pq.read_table("out.parquet").to_pylist()[0]
    ours = row["data_source"], "yes", row["reward_model"]["ground_truth"], row["extra_info"]
    go = "bioreason-go-rl", GO_ROLLOUT["completion"], GOLD

    def results(profile):
        return [verl.compute_score(*each, reward_profile=profile) for each in (ours, go)]

    assert [result["score"] for result in results("kind")] == close_to([0.75, 0.55])
    assert [result["score"] for result in results("json_allaspect_f1_v1")] == close_to([1, 0.7])
    first, second = results("kind")
    assert list(first) == list(second)

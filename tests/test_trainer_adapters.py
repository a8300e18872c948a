"""The TRL and verl adapters, called as those trainers call them. `slow/` runs the trainers."""

import json
import pickle
from collections import defaultdict

import pyarrow.parquet as pq
import pytest
from datasets import concatenate_datasets

from bioreward import GoScorer, go, pubmedqa
from bioreward.trl import go_reward, pubmedqa_reward
from bioreward.verl import compute_score
from policy import varied_reply
from support import GOLD, MF, close_to, reply_of


def test_trl():
    rows = go.load_examples(dataset_name="sample")[:]
    replies = [varied_reply("", prompt[-1]["content"]) for prompt in rows["prompt"]]
    reward, logged = pickle.loads(pickle.dumps(go_reward("ted_f1_presence_v1"))), {}
    rewards = reward(
        prompts=rows.pop("prompt"),
        completions=[[{"role": "assistant", "content": reply}] for reply in replies],
        log_metric=logged.__setitem__,
        trainer_state=None,
        **rows,
    )
    expected = GoScorer("ted_f1_presence_v1").score_batch(replies, rows["answer"])
    assert (reward.__name__, rewards) == ("go_reward", expected.rewards)
    assert logged["go_ted_score"] == close_to(sum(expected.metrics["go_ted_score"]) / 16)
    assert logged["status_ok"] == expected.statuses.count("ok") / 16


def test_trl_needs_the_answer_column():
    assert pubmedqa_reward()(completions=["<answer>no</answer>"], answer=["no"]) == [1.2]
    with pytest.raises(ValueError, match="`answer` column"):
        pubmedqa_reward()(prompts=[""], completions=[""])


class TrlLog(defaultdict):
    """Takes columns as TRL does: each call appends."""

    def __init__(self):
        super().__init__(list)

    def extra(self, column, values):
        self[column].extend(values)


def test_one_trl_run_mixes_both_tasks():
    parts = [task.load_examples(dataset_name="sample", num_examples=1) for task in (go, pubmedqa)]
    log, metrics = TrlLog(), {}
    for _ in range(2):
        rows = concatenate_datasets(parts)[:]
        replies = [reply_of(json.loads(rows["answer"][0])), "<answer>?</answer>"]
        rewards = [
            reward(completions=replies, log_extra=log.extra, log_metric=metrics.__setitem__, **rows)
            for reward in (go_reward(), pubmedqa_reward())
        ]
        assert rewards == [[1, None], [None, 0]]
    assert (metrics["go_f1_mean"], metrics["correct_label"]) == (1, 0)
    assert log["environment"] == ["bioreason-go-rl", "pubmedqa-yesno"] * 2
    assert log["id"] == [info["id"] for info in rows["info"]] * 2
    assert log["answer"] == rows["answer"] * 2
    assert [json.loads(info) for info in log["info"]] == rows["info"] * 2


def test_a_trl_batch_of_another_task_logs_no_metrics():
    metrics = {}
    assert go_reward()(completions=[""], answer=["no"], log_metric=metrics.__setitem__) == [None]
    assert metrics == {}


@pytest.mark.parametrize(
    ("reward", "gold"),
    [
        (go_reward(), '{"molecular_function": ["GO:1"]}'),
        (go_reward(), "perhaps"),
        (pubmedqa_reward(), "perhaps"),
        (pubmedqa_reward(), "{}"),
    ],
)
def test_trl_still_refuses_bad_gold(reward, gold):
    with pytest.raises(ValueError, match="gold"):
        reward(completions=[""], answer=[gold])


@pytest.mark.parametrize("made_short", [True, False])
@pytest.mark.parametrize("scored_short", [True, False])
def test_prompts_and_rewards_must_agree_on_short_answers(cli, made_short, scored_short):
    made = ["--ontology", "sample", *["--propagate"] * made_short, "--dataset-name", "sample"]
    for trainer in ("trl", "verl", "sft"):
        output = ["--format", trainer, "-o", f"{trainer}.parquet"]
        assert cli("export", "bioreason-go-rl", *made, *output).status == 0
    trl, verl, sft = (pq.read_table(f"{n}.parquet").to_pylist()[0] for n in ("trl", "verl", "sft"))
    reply, scoring = sft["completion"], {"ontology": "sample", "propagate": scored_short}

    def in_trl():
        return go_reward(**scoring)(
            completions=[reply], answer=[trl["answer"]], info=[trl["info"]]
        )[0]

    def in_verl():
        gold = verl["reward_model"]["ground_truth"]
        return compute_score(verl["data_source"], reply, gold, verl["extra_info"], **scoring)[
            "score"
        ]

    for reward in (in_trl, in_verl):
        if made_short == scored_short:
            assert reward() == 1
        else:
            with pytest.raises(ValueError, match=f"made with propagate={made_short}"):
                reward()


def test_verl_takes_markers_as_a_list():
    reply = "[draft]<answer>no</answer>[end]<answer>yes</answer>"
    result = compute_score("pubmedqa-yesno", reply, "yes", reasoning_markers=["[draft]", "[end]"])
    assert result["score"] == 1.2


def test_verl_has_the_accuracy_that_dapo_filters_by():
    half = reply_of({MF: GOLD[MF]})
    assert compute_score("bioreason-go-rl", half, GOLD)["acc"] == 0.5
    assert compute_score("pubmedqa-yesno", "<answer>no</answer>", "no")["acc"] == 1
    assert compute_score("pubmedqa-yesno", "<answer>yes</answer>", "no")["acc"] == 0


def test_verl_gives_the_same_keys_for_every_source_and_status():
    results = [
        compute_score("bioreason-go-rl", reply_of(GOLD), GOLD, {}),
        compute_score("bioreason-go-rl", "", GOLD, None, reward_router_address="x"),
        compute_score("pubmedqa-yesno", "<answer>no</answer>", "no"),
    ]
    assert [result["score"] for result in results] == [1, 0, 1.2]
    assert list(results[0]) == list(results[1]) == list(results[2])


def test_verl_gives_each_task_its_own_arguments(obo):
    def scores(**arguments):
        gold = {"molecular_function": ["GO:0005524"]}
        return [
            compute_score("bioreason-go-rl", reply_of(gold), gold, **arguments)["score"],
            compute_score("pubmedqa-yesno", "<answer>no</answer>", "no", **arguments)["score"],
        ]

    assert scores(reward_weights={"go_cafa_f1": 2}, ontology=str(obo)) == [2, 1.2]
    assert scores(reward_weights={"go_f1_mean": 2, "answered_no": 3}) == [2, 3]
    assert scores(require_reasoning_end=True, reward_profile="ted_f1_presence_v1") == [0, 0]


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        ("gsm8k", {}, "unknown data_source 'gsm8k'"),
        ("pubmedqa-yesno", {"reward_profil": "x"}, "unknown argument 'reward_profil'"),
        ("pubmedqa-yesno", {"reward_profile": "best"}, "unknown reward_profile 'best'"),
        ("pubmedqa-yesno", {"reward_weights": {"correct": 1}}, "unknown metric 'correct'"),
    ],
)
def test_verl_refuses_what_it_does_not_know(source, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        compute_score(source, "", "no", **arguments)

"""What real trainers write is read from its folder, and gives the trainer's own means."""

from statistics import fmean

import pytest

import bioreward
from bioreward import verl as adapter
from policy import varied_reply
from support import close_to

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("task", "reward"),
    [
        (bioreward.pubmedqa, bioreward.trl.pubmedqa_reward()),
        (bioreward.go, bioreward.trl.go_reward()),
    ],
    ids=["pubmedqa", "go"],
)
def test_trl(cli, model_name, task, reward):
    trl = pytest.importorskip("trl")
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model_name)
    tiny = AutoConfig.from_pretrained(model_name, num_hidden_layers=1, intermediate_size=64)
    scripted = iter(range(100))

    # The replies are scripted: this model would earn 0, and so would any misreading of its log.
    def roll_out(prompts, trainer):
        asked = [prompt[-1]["content"] for prompt in prompts]
        replies = [varied_reply("", text + "!" * next(scripted)) for text in asked]
        return {
            "prompt_ids": [tokenizer.encode(text)[:16] for text in asked],
            "completion_ids": [tokenizer.encode(reply + tokenizer.eos_token) for reply in replies],
            "logprobs": None,
        }

    trainer = trl.GRPOTrainer(
        rollout_func=roll_out,
        model=AutoModelForCausalLM.from_config(tiny).float(),
        processing_class=tokenizer,
        reward_funcs=reward,
        train_dataset=task.load_examples(dataset_name="sample"),
        args=trl.GRPOConfig(
            output_dir="run",
            max_steps=3,
            per_device_train_batch_size=4,
            num_generations=2,
            logging_steps=1,
            log_completions=True,
            save_strategy="no",
            report_to="none",
            use_cpu=True,
            bf16=False,
            gradient_checkpointing=False,
        ),
    )
    trainer.train()
    theirs = {log["step"]: log["reward"] for log in trainer.state.log_history if "reward" in log}
    summary = cli("score", "run", "--json").json()
    assert len(set(theirs.values())) > 1
    assert {step["step"]: step["reward"] for step in summary["steps"]} == close_to(theirs, 1e-6)
    assert (summary["count"], summary["groups"]) == (12, 6)
    assert task is bioreward.pubmedqa or "copied candidates" in summary["baselines"]


def test_verl(cli):
    """Only its writer runs, so Ray is never started."""
    trainer = pytest.importorskip("verl.trainer.ppo.ray_trainer").RayPPOTrainer
    theirs = {}
    for step in (9, 10, 11):
        rows = bioreward.go.load_examples(dataset_name="sample").select(range(step - 4, step))
        prompts = [row["prompt"][-1]["content"] for row in rows for _ in range(2)]
        golds = [row["answer"] for row in rows for _ in range(2)]
        replies = [varied_reply("", prompt + "!" * i) for i, prompt in enumerate(prompts)]
        results = [
            adapter.compute_score("bioreason-go-rl", *pair)
            for pair in zip(replies, golds, strict=True)
        ]
        extras = {key: [result[key] for result in results] for key in results[0]}
        trainer._write_generations(prompts, replies, golds, extras["score"], extras, "dump", step)
        theirs[step] = fmean(extras["score"])
    summary = cli("score", "dump", "--json").json()
    assert len(set(theirs.values())) > 1
    assert {step["step"]: step["reward"] for step in summary["steps"]} == close_to(theirs)
    assert (summary["count"], summary["groups"]) == (24, 12)

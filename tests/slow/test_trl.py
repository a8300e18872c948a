import pytest

import bioreward
from bioreward._registry import TASKS
from bioreward.reference import GoScorer, PubMedQAScorer
from support import close_to

pytestmark = pytest.mark.slow


def config(folder, **settings):
    import trl

    return trl.GRPOConfig(
        output_dir=str(folder),
        max_steps=2,
        num_generations=2,
        max_completion_length=16,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        bf16=False,
        **settings,
    )


@pytest.mark.parametrize(
    ("task", "reward", "reference", "metric"),
    [
        (bioreward.pubmedqa, bioreward.trl.pubmedqa_reward(), PubMedQAScorer(), "correct_label"),
        (bioreward.go, bioreward.trl.go_reward(), GoScorer(), "go_ted_score"),
    ],
    ids=["pubmedqa", "go"],
)
def test_two_grpo_steps(model_name, tmp_path, task, reward, reference, metric):
    trl = pytest.importorskip("trl")
    [owner] = [each for each in TASKS.values() if metric in each.metrics]
    batches = []

    # The untrained model earns 0, which would teach it nothing. This second function pays for
    # one reply in each group, so that our rewards can be seen to reach the gradient.
    def half_perfect(completions, answer, **columns):
        batches.append((completions, answer))
        swapped = [owner.perfect_reply(answer[0], owner.scoring_type()), *completions[1:]]
        return reward(completions=swapped, answer=answer)

    trainer = trl.GRPOTrainer(
        model=model_name,
        reward_funcs=[reward, half_perfect],
        train_dataset=task.load_examples(dataset_name="sample"),
        args=config(tmp_path, per_device_train_batch_size=2),
    )
    trainer.train()
    steps = [step for step in trainer.state.log_history if "reward" in step]
    assert len(steps) == 2
    for step, (completions, golds) in zip(steps, batches, strict=True):
        expected = reference.score_batch(completions, golds)
        first, second = expected.rewards
        assert step[f"rewards/{reward.__name__}/mean"] == close_to((first + second) / 2, 1e-6)
        full_marks = sum(reference.weights.values())
        assert step["rewards/half_perfect/mean"] == close_to((full_marks + second) / 2, 1e-6)
        assert step[metric] == close_to(sum(expected.metrics[metric]) / 2, 1e-6)
        assert step["grad_norm"] > 0
        assert sum(value for name, value in step.items() if name.startswith("status_")) == 1


def test_a_run_that_mixes_both_tasks_can_be_scored_from_its_log(model_name, cli, tmp_path):
    trl = pytest.importorskip("trl")
    from datasets import concatenate_datasets
    from transformers import AutoTokenizer

    short = {"propagate": True, "ontology": "sample"}
    parts = [
        bioreward.go.load_examples(
            dataset_name="sample", num_examples=1, system_prompt="", **short
        ),
        bioreward.pubmedqa.load_examples(dataset_name="sample", num_examples=1),
    ]
    # Both tasks pay something for this, and neither pays in full.
    reply = '{"molecular_function": ["GO:0005524"]} <answer>no</answer>'
    tokenizer = AutoTokenizer.from_pretrained(model_name)

    class Scripted(trl.GRPOTrainer):
        def _generate_single_turn(self, prompt_ids, *_, **__):
            return [tokenizer.encode(reply + tokenizer.eos_token) for _ in prompt_ids], None, None

    rewards = [bioreward.trl.go_reward(**short), bioreward.trl.pubmedqa_reward()]
    trainer = Scripted(
        model=model_name,
        reward_funcs=rewards,
        train_dataset=concatenate_datasets(parts),
        args=config(tmp_path / "run", per_device_train_batch_size=4, log_completions=True),
    )
    trainer.train()
    steps = [step for step in trainer.state.log_history if "reward" in step]
    all_flags = [["bioreason-go-rl", "--propagate", "--ontology", "sample"], ["pubmedqa-yesno"]]
    for reward, flags in zip(rewards, all_flags, strict=True):
        summary = cli("score", "run", "--environment", *flags, "--json").json()
        logged = [step[f"rewards/{reward.__name__}/mean"] for step in steps]
        assert 0 < min(logged) < 1
        assert [step["reward"] for step in summary["steps"]] == close_to(logged, 1e-6)

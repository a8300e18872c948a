import pytest

import bioreward
from bioreward._registry import TASKS
from support import close_to

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("task", "reward", "metric"),
    [
        (bioreward.pubmedqa, bioreward.trl.pubmedqa_reward(), "correct_label"),
        (bioreward.go, bioreward.trl.go_reward(), "go_ted_score"),
    ],
    ids=["pubmedqa", "go"],
)
def test_two_grpo_steps(model_name, tmp_path, task, reward, metric):
    trl = pytest.importorskip("trl")
    [owner] = [each for each in TASKS.values() if metric in each.metrics]
    returned = []

    # The untrained model earns 0, which would teach it nothing. This second function pays for
    # one reply in each group, so that our rewards can be seen to reach the gradient.
    def half_perfect(completions, answer, log_metric, **columns):
        swapped = [owner.perfect_reply(answer[0], owner.scoring_type()), *completions[1:]]
        returned.append(reward(completions=swapped, answer=answer))
        return returned[-1]

    trainer = trl.GRPOTrainer(
        model=model_name,
        reward_funcs=[reward, half_perfect],
        train_dataset=task.load_examples(dataset_name="sample"),
        args=trl.GRPOConfig(
            output_dir=str(tmp_path),
            max_steps=2,
            per_device_train_batch_size=2,
            num_generations=2,
            max_completion_length=16,
            logging_steps=1,
            save_strategy="no",
            report_to=[],
            use_cpu=True,
            bf16=False,
        ),
    )
    trainer.train()
    steps = [step for step in trainer.state.log_history if "reward" in step]
    assert len(steps) == 2
    for step, rewards in zip(steps, returned, strict=True):
        assert 0 <= step[f"rewards/{reward.__name__}/mean"] <= 1.2
        assert step["rewards/half_perfect/mean"] == close_to(sum(rewards) / 2, 1e-6)
        assert step["grad_norm"] > 0
        assert metric in step
        assert sum(value for name, value in step.items() if name.startswith("status_")) == 1

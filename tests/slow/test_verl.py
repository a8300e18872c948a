"""verl's own data set, loader and reward manager; and scorers on Ray."""

import asyncio

import pytest

from bioreward import GoGold, GoScorer, Ontology
from bioreward._registry import TASKS
from support import MF, reply_of, terms

pytestmark = pytest.mark.slow


def test_verl_reads_our_export_and_calls_our_reward(cli, model_name):
    verl = pytest.importorskip("verl")
    import torch
    from hydra import compose, initialize_config_module
    from transformers import AutoTokenizer
    from verl.trainer.ppo.reward import load_reward_manager
    from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn

    files = [f"{env_id}.parquet" for env_id in TASKS]
    for env_id, file in zip(TASKS, files, strict=True):
        assert (
            cli("export", env_id, "--dataset-name", "sample", "--format", "verl", "-o", file).status
            == 0
        )
    overrides = [
        "reward.custom_reward_function.path=pkg://bioreward.verl",
        "reward.custom_reward_function.name=compute_score",
        "+reward.custom_reward_function.reward_kwargs.reward_weights={go_ted_score:2}",
        "data.max_prompt_length=4096",
    ]
    with initialize_config_module("verl.trainer.config", version_base=None):
        config = compose("ppo_trainer", overrides)
    tokenizer = AutoTokenizer.from_pretrained(model_name)
    dataset = RLHFDataset(files, tokenizer, config.data)

    async def score_each():
        manager, results = load_reward_manager(config, tokenizer), []
        for row in (dataset[index] for index in range(len(dataset))):
            task = TASKS[row["data_source"]]
            reply = task.perfect_reply(row["reward_model"]["ground_truth"], task.scoring_type())
            tokens = torch.tensor(tokenizer.encode(reply + tokenizer.eos_token))
            row |= {"responses": tokens, "attention_mask": torch.ones_like(tokens)}
            results.append(
                await manager.run_single(verl.DataProto.from_single_dict(collate_fn([row])))
            )
        return results

    results = asyncio.run(score_each())
    assert [result["reward_score"] for result in results] == [2] * 16 + [1.2] * 10
    assert len({tuple(result["reward_extra_info"]) for result in results}) == 1


def test_a_scorer_in_ray_workers(obo, ia, tmp_path, monkeypatch):
    # Even with usage statistics off, Ray asks cloud metadata addresses where it is running,
    # unless it finds a cluster config.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    ray = pytest.importorskip("ray")
    scorer = GoScorer(reward_weights={"go_cafa_f1_weighted": 1}, ontology=Ontology(obo, ia))
    replies, golds = [reply_of({MF: terms(5515)})] * 500, [GoGold({MF: terms(5524)})] * 500
    obo.unlink()

    @ray.remote(num_cpus=1)
    class Worker:
        def score(self, scorer, replies, golds):
            return scorer.score_batch(replies, golds, workers=2)

    ray.init(address="local", num_cpus=2, include_dashboard=False)
    try:
        workers = [Worker.remote() for _ in range(2)]
        batches = ray.get([worker.score.remote(scorer, replies, golds) for worker in workers])
    finally:
        ray.shutdown()
    assert [batch.rewards for batch in batches] == [[0.25] * 500] * 2

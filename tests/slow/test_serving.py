"""verifiers' server pool, and `vf-eval` against a real model."""

import asyncio
import multiprocessing
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from bioreward import GoScorer
from bioreward._verifiers.scripted import KEY_VARIABLE, scripted_model
from policy import varied_reply
from support import close_to, read_jsonl
from verifiers_commands import evaluate, saved_rewards

pytestmark = pytest.mark.slow


def test_a_pool_of_two_workers():
    import verifiers.v1 as vf
    from verifiers.v1.serve import EnvClient
    from verifiers.v1.serve.pool import env_config_data, serve_env

    profile = "ted_f1_presence_v1"
    taskset = {
        "id": "bioreason-go-rl",
        "dataset_name": "sample",
        "task": {"reward_profile": profile},
    }
    config = vf.resolve_env_config({"taskset": taskset})
    tasks = [task.data for task in vf.load_environment(config).taskset] * 4
    context = multiprocessing.get_context("spawn")
    addresses = context.Queue()
    arguments = {"max_workers": 2, "elastic": False, "address": "tcp://127.0.0.1:0"}
    arguments |= {"address_queue": addresses, "config_data": env_config_data(config)}
    server = context.Process(target=serve_env, kwargs=arguments)

    async def roll_out(address, url):
        pool = EnvClient(address)
        client = vf.EvalClientConfig(base_url=url, api_key_var=KEY_VARIABLE)
        try:
            await pool.wait_for_server_startup()
            runs = (
                pool.run(client, "m", vf.SamplingConfig(), t.model_dump(mode="json")) for t in tasks
            )
            return await asyncio.wait_for(asyncio.gather(*runs), 300)
        finally:
            await pool.close()

    server.start()
    try:
        with scripted_model(varied_reply) as url:
            episodes = asyncio.run(roll_out(addresses.get(timeout=120), url))
    finally:
        server.terminate()
        server.join()
    expected = [GoScorer(profile).score(varied_reply("", t.prompt), t.answer).reward for t in tasks]
    assert [episode.traces[0].reward for episode in episodes] == close_to(expected)


@contextmanager
def transformers_serve(model_name):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    flags = ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with subprocess.Popen([program, "serve", model_name, *flags]) as server:
        try:
            for _ in range(300):
                with socket.socket() as probe:
                    if server.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_vf_eval_against_a_real_model(cli, model_name, tmp_path):
    pytest.importorskip("torch")
    with transformers_serve(model_name) as url:
        for env_id, count in [("pubmedqa-yesno", 4), ("bioreason-go-rl", 8)]:
            (folder := tmp_path / env_id).mkdir()
            flags = ["--sampling.max-tokens", 32, "-c", 1]
            options = {"data": {"dataset_name": "sample"}, "scoring": {}, "model": model_name}
            saved = evaluate("v1", env_id, url, folder, *flags, **options)
            assert cli("score", saved, "-o", "scored.jsonl").status == 0
            scored = read_jsonl("scored.jsonl")
            assert len(scored) == count
            assert all(row["completion"] for row in scored)
            assert saved_rewards("v1", read_jsonl(saved)) == close_to([r["reward"] for r in scored])

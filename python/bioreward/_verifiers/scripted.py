"""Runs an environment through the installed verifiers, against a script served on loopback."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from typing import Any, NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

# Any name but verifiers' default, which would send the user's real key and read their config.
KEY_VARIABLE = "BIOREWARD_SCRIPTED_KEY"


class Graded(NamedTuple):
    reward: float
    metrics: dict[str, float]


def scripted_model(script: Callable[[str, str], str | None]) -> AbstractContextManager[str]:
    """Yields the base URL of a chat endpoint that answers `script(model, user message)`."""

    async def complete(request: web.Request) -> web.Response:
        body = await request.json()
        return chat_response(body["model"], script(body["model"], body["messages"][-1]["content"]))

    return chat_endpoint(complete)


def chat_response(model: str, reply: str | None, finish_reason: str = "stop") -> web.Response:
    message = {"role": "assistant", "content": reply}
    return web.json_response(
        {
            "id": "scripted",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
        }
    )


@contextmanager
def chat_endpoint(complete: Handler) -> Iterator[str]:
    """Serves `complete` on loopback, from a thread of its own, and yields the base URL."""
    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app, access_log=None)
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            asyncio.run_coroutine_threadsafe(runner.setup(), loop).result()
            asyncio.run_coroutine_threadsafe(web.SockSite(runner, listener).start(), loop).result()
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
            finally:
                asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


async def run_rollouts(env: Any, base_url: str, model: str, repeats: int = 1) -> list[Graded]:
    """Rolls out each training example, in order, on either API. Nothing is saved or uploaded."""
    run = _run_v1 if hasattr(env, "taskset") else _run_classic
    return await run(env, base_url, model, repeats)


async def _run_v1(env: Any, base_url: str, model: str, repeats: int) -> list[Graded]:
    import verifiers.v1 as vf

    client = vf.EvalClientConfig(base_url=base_url, api_key_var=KEY_VARIABLE)
    context, limit = vf.ModelContext(model=model, client=client), asyncio.Semaphore(32)
    slots = [slot for task in env.taskset for slot in env.slots(task, repeats)]
    async with env.serving():
        episodes = await asyncio.gather(*(env.run_slot(slot, context, limit) for slot in slots))
    for episode in episodes:
        if not episode.ok:
            errors = [
                *episode.errors,
                *(error for trace in episode.traces for error in trace.errors),
            ]
            raise ConnectionError(f"a rollout failed: {errors}")
    return [Graded(trace.reward, trace.metrics) for episode in episodes for trace in episode.traces]


async def _run_classic(env: Any, base_url: str, model: str, repeats: int) -> list[Graded]:
    config = import_module("verifiers.types").ClientConfig
    results = await env.generate(
        env.get_dataset().repeat(repeats),
        client=config(api_base_url=base_url, api_key_var=KEY_VARIABLE),
        model=model,
        max_concurrent=32,
        on_start=lambda *_: None,
        on_progress=lambda *_: None,
    )
    outputs = sorted(results["outputs"], key=lambda output: output["example_id"])
    for output in outputs:
        if output.get("error"):
            raise ConnectionError(f"a rollout failed: {output['error']}")
    return [Graded(output["reward"], output["metrics"]) for output in outputs]

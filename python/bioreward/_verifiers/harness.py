"""How a v1 rollout reaches the model: one request from this process, repeated if it fails."""

import asyncio
import random
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from time import time
from typing import Any, ClassVar, NamedTuple

import aiohttp
import verifiers.v1 as vf

from bioreward._task.example import chat_messages
from bioreward._verifiers.connections import Connections

_BACKOFF_SECONDS = (0.5, 1, 2, 4, 8)
_LONGEST_RETRY_AFTER = 120


class _Failure(NamedTuple):
    message: str
    may_pass: bool


class OneRequestHarness(vf.Harness[vf.HarnessConfig]):
    """Asks the model once, from this process. The built-in harnesses start one per rollout."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: vf.ModelContext,
        trace: vf.Trace[Any, Any, Any],
        runtime: vf.Runtime,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: vf.TaskData,
    ) -> vf.ProgramResult:
        system_prompt, prompt = self.resolve_text_prompt(data)
        # verifiers adds the sampling arguments. It leaves retries to the harness.
        body = {"model": ctx.model, "messages": chat_messages(system_prompt, prompt or "")}
        failure = await _ask(endpoint, secret, body, retry=0)
        for retry, backoff in enumerate(_BACKOFF_SECONDS, 1):
            if failure is None or not failure.may_pass:
                break
            # The jitter keeps rollouts that failed together from coming back together.
            jitter = backoff * random.uniform(0, 0.25)
            await asyncio.sleep(max(backoff, LocalEnv._retry_after(secret)) + jitter)
            failure = await _ask(endpoint, secret, body, retry)
        return vf.ProgramResult(int(bool(failure)), "", failure.message if failure else "")


async def _ask(endpoint: str, secret: str, body: object, retry: int) -> _Failure | None:
    # By the count, verifiers knows a retry, and never records one reply as two turns.
    headers = {"Authorization": f"Bearer {secret}", "x-stainless-retry-count": str(retry)}
    url = f"{endpoint.rstrip('/')}/chat/completions"
    try:
        async with Connections.shared() as connections:
            status, content = await connections.post(url, body, headers)
    except aiohttp.ClientError as error:
        return _Failure(repr(error), may_pass=True)
    if status < HTTPStatus.BAD_REQUEST:
        return None
    is_busy = status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
    return _Failure(content.decode(errors="replace"), is_busy or status >= 500)


class LocalEnvConfig(vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())
    """The policy. It runs no code, so it needs none of the default's remote sandbox."""


class LocalEnv(vf.SingleAgentEnv, vf.Env[LocalEnvConfig]):
    """What `load_environment` returns. It shows its rows and scorer as a classic one does."""

    _serving: ClassVar[list["LocalEnv"]] = []
    taskset: Any

    @property
    def scorer(self) -> Any:
        return self.taskset.config.task.scorer()

    def get_dataset(self, n: int = -1, seed: int | None = None) -> Any:
        """The training rows, as `load_examples` gives them: `n` of them, shuffled by `seed`."""
        return _chosen(self.taskset.parts.dataset("train"), n, seed)

    def get_eval_dataset(self, n: int = -1, seed: int | None = None) -> Any:
        """The same for the eval rows. Raises `ValueError` if the data has no eval part."""
        return _chosen(self.taskset.parts.dataset("eval"), n, seed)

    def __repr__(self) -> str:
        return str(
            self.taskset.parts.describe(self.taskset.config.task.TASK.id, self.scorer.weights)
        )

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        # Held here, the connections outlast the gaps between rollouts.
        async with super().serving(), Connections.shared():
            self._serving.append(self)
            try:
                yield
            finally:
                self._serving.remove(self)

    @classmethod
    def _retry_after(cls, secret: str) -> float:
        """How long the model's server asked this rollout to wait; 0 if that is not known.

        verifiers relays a failure's status and drops its headers. They are still on the error that
        it keeps for the rollout. That is not its public API, so whatever is missing counts as 0.
        """
        for env in cls._serving:
            pool = getattr(env, "_interception", None)
            for server in getattr(pool, "servers", [pool]):
                with suppress(AttributeError, KeyError):
                    error: Any = server.sessions[secret].error
                    return _seconds_asked_for(error.__cause__.response.headers)
        return 0


def _chosen(rows: Any, count: int, seed: int | None) -> Any:
    rows = rows if seed is None else rows.shuffle(seed=seed)
    return rows.take(count) if 0 < count < len(rows) else rows


def _seconds_asked_for(headers: Mapping[str, str]) -> float:
    written = headers["retry-after"]
    try:
        seconds = float(written)
    except ValueError:
        try:
            seconds = parsedate_to_datetime(written).timestamp() - time()
        except ValueError:
            return 0
    return min(seconds, _LONGEST_RETRY_AFTER) if seconds > 0 else 0

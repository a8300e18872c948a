"""Asks the user's OpenAI-compatible endpoint, a few prompts at a time."""

import asyncio
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import openai

from bioreward._io.escaping import shortened
from bioreward._io.log import logger
from bioreward._native import reply_text

_RETRIES = 5
# So many failures in a row, each after its retries, mean that the server is down.
_FAILURES_IN_A_ROW = 32
FAILED_ENDINGS = ("abort", "error")
"""Routers and vLLM report these in a response that otherwise looks like a reply."""
_REASONING_FIELDS = ("reasoning_content", "reasoning")
_REFUSALS = (openai.AuthenticationError, openai.PermissionDeniedError, openai.NotFoundError)

Key = TypeVar("Key")
Messages = list[dict[str, Any]]


class Response(NamedTuple):
    completion: Messages | None
    finish_reason: str | None = None
    error: str | None = None


@dataclass
class Endpoint:
    base_url: str
    model: str
    api_key: str | None = field(repr=False)
    sampling: Mapping[str, Any]
    concurrency: int
    timeout: float
    _failures_in_a_row: int = 0

    def ask_all(
        self, prompts: Iterable[tuple[Key, Messages]], on_response: Callable[[Key, Response], None]
    ) -> None:
        """A prompt that fails gets a response that says why. A fault in all of them raises."""
        self._mention_a_proxy()
        asyncio.run(self._ask_all(iter(prompts), on_response))

    def _mention_a_proxy(self) -> None:
        url, proxies = urlsplit(self.base_url), getproxies()
        kind = next((kind for kind in (url.scheme, "all") if kind in proxies), None)
        if kind and not proxy_bypass(url.netloc.rpartition("@")[2]):
            logger.warning(
                f"the proxy in {kind.upper()}_PROXY will carry each request"
                f"{', and your key' if self.api_key else ''}; add {url.hostname} to NO_PROXY to "
                "avoid it"
            )

    async def _ask_all(
        self, prompts: Iterator[tuple[Key, Messages]], on_response: Callable[[Key, Response], None]
    ) -> None:
        async def work() -> None:
            for key, messages in prompts:
                on_response(key, await self._ask(client, messages))

        with _without_openai_variables():
            client = openai.AsyncOpenAI(
                base_url=self.base_url,
                api_key=self.api_key or "never sent",
                max_retries=_RETRIES,
                timeout=openai.Timeout(self.timeout, connect=min(self.timeout, 10)),
            )
        try:
            async with client, asyncio.TaskGroup() as workers:
                for _ in range(self.concurrency):
                    workers.create_task(work())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _ask(self, client: openai.AsyncOpenAI, messages: Any) -> Response:
        try:
            raw = await client.chat.completions.with_raw_response.create(
                model=self.model,
                messages=messages,
                extra_body=self.sampling,
                extra_headers={} if self.api_key else {"Authorization": openai.Omit()},
            )
            response = _response_in(raw.content)
        except _REFUSALS as error:
            raise ConnectionError(
                f"{self.base_url} refused the request ({self._describe(error)}): check "
                "--base-url, --model and --api-key-var"
            ) from None
        except (openai.APIError, ValueError) as error:
            # A prompt that is too long for the model says nothing about the server.
            self._failures_in_a_row += not isinstance(error, openai.BadRequestError)
            if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
                raise ConnectionError(
                    f"{self.base_url} failed {_FAILURES_IN_A_ROW} times in a row "
                    f"({self._describe(error)}); run the command again to go on from here"
                ) from None
            return Response(None, error=self._describe(error))
        self._failures_in_a_row = 0
        return response

    def _describe(self, error: Exception) -> str:
        # Some servers repeat the key that they were sent.
        text = str(error).replace(self.api_key, "[the key]") if self.api_key else str(error)
        return shortened(text, 300)


def _response_in(body: bytes) -> Response:
    try:
        [choice, *_] = json.loads(body)["choices"]
        given = choice["message"]
        message = {"role": "assistant", "content": given.get("content")}
        message |= {name: given[name] for name in _REASONING_FIELDS if given.get(name)}
        reply_text([message])
        reason = choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError(f"the response is not a chat completion: {body[:100]!r}") from None
    if reason in FAILED_ENDINGS:
        raise ValueError(f"the server ended the reply with {reason!r}")
    return Response([message], reason)


@contextmanager
def _without_openai_variables() -> Iterator[None]:
    """The client would send the keys, IDs and headers that it finds there to any endpoint."""
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENAI_")}
    try:
        yield
    finally:
        os.environ.update(hidden)

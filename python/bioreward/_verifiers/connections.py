"""The harness's connections: shared between rollouts, and within the limit on open files."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import ClassVar

import aiohttp

from bioreward._io.log import logger

# Ours, verifiers' end of it, and verifiers' own to the model. The other two are for the idle
# connections that verifiers keeps, and for whatever else the process has open.
_FILES_FOR_EACH_REQUEST = 5
# Connecting anew costs a twentieth of a rollout's CPU, but an idle connection holds two files.
_ROOM_FOR_IDLE_CONNECTIONS = 4096
_AMPLE = 65_536


class Connections:
    _by_loop: ClassVar[dict[asyncio.AbstractEventLoop, "Connections"]] = {}

    def __init__(self) -> None:
        self._limit = _raised_file_limit()
        self._free = asyncio.Semaphore(self._limit // _FILES_FOR_EACH_REQUEST)
        self._has_warned = False
        self._users = 0
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, force_close=self._limit < _ROOM_FOR_IDLE_CONNECTIONS
            ),
            # verifiers owns the rollout's timeout.
            timeout=aiohttp.ClientTimeout(),
        )

    @classmethod
    @asynccontextmanager
    async def shared(cls) -> AsyncIterator["Connections"]:
        """The running loop's, which are closed when their last user leaves."""
        loop = asyncio.get_running_loop()
        connections = cls._by_loop[loop] = cls._by_loop.get(loop) or cls()
        connections._users += 1
        try:
            yield connections
        finally:
            connections._users -= 1
            if not connections._users:
                await cls._by_loop.pop(loop)._session.close()

    async def post(self, url: str, body: object, headers: dict[str, str]) -> tuple[int, bytes]:
        if self._free.locked() and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "this process may open %d files, so only %d rollouts ask the model at once and "
                "the rest wait; raise `ulimit -n` to %d times the concurrency",
                self._limit,
                self._limit // _FILES_FOR_EACH_REQUEST,
                _FILES_FOR_EACH_REQUEST,
            )
        async with self._free, self._session.post(url, json=body, headers=headers) as response:
            return response.status, await response.read()


def _raised_file_limit() -> int:
    """The usual soft limit of 1,024 is for programs that use `select`, and we may lift it."""
    if sys.platform == "win32":
        return _AMPLE
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= _AMPLE:
        return max(soft, _AMPLE)
    wanted = _AMPLE if hard == resource.RLIM_INFINITY else min(hard, _AMPLE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        return wanted
    return soft

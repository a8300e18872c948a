"""Keeps the requests in flight within the process's limit on open files."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bioreward._base.log import logger

# Ours, verifiers' end of it, and verifiers' own to the model. The other two are for the idle
# connections that verifiers keeps, and for whatever else the process has open.
_FILES_FOR_EACH_REQUEST = 5
_AMPLE = 65_536


class RequestSlots:
    def __init__(self) -> None:
        self._limit = _raised_file_limit()
        self._free = asyncio.Semaphore(self._limit // _FILES_FOR_EACH_REQUEST)
        self._has_warned = False

    @asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        if self._free.locked() and not self._has_warned:
            self._has_warned = True
            logger.warning(
                "this process may open %d files, so only %d rollouts ask the model at once and "
                "the rest wait; raise `ulimit -n` to %d times the concurrency",
                self._limit,
                self._limit // _FILES_FOR_EACH_REQUEST,
                _FILES_FOR_EACH_REQUEST,
            )
        async with self._free:
            yield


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

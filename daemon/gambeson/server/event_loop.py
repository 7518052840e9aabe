"""The event loop that the daemon runs on.

It is a selector loop on every system. The default loop on Windows stops listening for good once a
client hangs up before it has been accepted.
"""

import asyncio
import errno
import selectors
import sys
from collections.abc import Coroutine
from typing import Any

_BATCH_SIZE = 500  # On Windows, select() raises an error past 512 sockets.
_SECONDS_PER_BATCH = 0.005


class _BatchingSelector(selectors.SelectSelector):
    """Polls sockets in batches, so that a crowd of unpaired clients cannot crash the daemon."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if len(self.get_map()) <= _BATCH_SIZE:
            return super().select(timeout)
        keys, ready = list(self.get_map().values()), []
        for start in range(0, len(keys), _BATCH_SIZE):
            with selectors.SelectSelector() as batch:
                for key in keys[start : start + _BATCH_SIZE]:
                    batch.register(key.fileobj, key.events, key.data)
                ready += batch.select(0 if timeout == 0 else _SECONDS_PER_BATCH)
        return ready


def _report_exception(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Reports an exception, unless it is only a client that left before it was accepted."""
    if getattr(context.get("exception"), "errno", None) not in (errno.ENOTCONN, errno.ECONNRESET):
        loop.default_exception_handler(context)


def run(main: Coroutine[None, None, None]) -> None:
    selector = _BatchingSelector() if sys.platform == "win32" else None
    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(selector)) as runner:
        runner.get_loop().set_exception_handler(_report_exception)
        runner.run(main)

"""The event loop that the daemon runs on.

Not the usual one of Windows. That stops listening for good once a client hangs up before it has
been accepted.
"""

import asyncio
import errno
import selectors
import sys
from collections.abc import Coroutine
from typing import Any

_MOST_AT_ONCE = 500  # On Windows, select() raises an error past 512 sockets.
_TURN = 0.005


class _InTurns(selectors.SelectSelector):
    """Takes any number of sockets, so that a crowd of strangers cannot end the daemon."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if len(self.get_map()) <= _MOST_AT_ONCE:
            return super().select(timeout)
        keys, ready = list(self.get_map().values()), []
        for start in range(0, len(keys), _MOST_AT_ONCE):
            with selectors.SelectSelector() as turn:
                for key in keys[start : start + _MOST_AT_ONCE]:
                    turn.register(key.fileobj, key.events, key.data)
                ready += turn.select(0 if timeout == 0 else _TURN)
        return ready


def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A client that has left before it was accepted is no fault."""
    if getattr(context.get("exception"), "errno", None) not in (errno.ENOTCONN, errno.ECONNRESET):
        loop.default_exception_handler(context)


def run(main: Coroutine[None, None, None]) -> None:
    selector = _InTurns() if sys.platform == "win32" else None
    with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(selector)) as runner:
        runner.get_loop().set_exception_handler(_report)
        runner.run(main)

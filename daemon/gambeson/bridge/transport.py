"""The Socket.IO server, made strict: a stranger gets one small packet and a few seconds."""

import asyncio
from contextlib import suppress
from typing import Any

import msgspec
import socketio

from gambeson.bridge.messages import MESSAGE_LIMIT

HELLO_LIMIT = 4096
HELLO_TIMEOUT = 10.0


class _Json:
    """The part of the json module that python-socketio calls."""

    loads = staticmethod(msgspec.json.decode)

    @staticmethod
    def dumps(value: Any, **_: Any) -> str:
        return msgspec.json.encode(value).decode()


class Transport(socketio.AsyncServer):  # type: ignore[misc]
    """The library has no public hook between a packet's arrival and its parsing."""

    def __init__(self) -> None:
        super().__init__(
            async_mode="aiohttp",
            transports=["websocket"],
            # Foundry may be served from anywhere. The token is what keeps other pages out.
            cors_allowed_origins="*",
            max_http_buffer_size=MESSAGE_LIMIT,
            async_handlers=False,  # Replies keep the order of their requests.
            json=_Json,
        )
        self._deadlines: dict[str, asyncio.TimerHandle] = {}
        self._closing: set[asyncio.Task[None]] = set()

    async def _handle_eio_connect(self, eio_sid: str, environ: Any) -> None:
        await super()._handle_eio_connect(eio_sid, environ)
        loop = asyncio.get_running_loop()
        self._deadlines[eio_sid] = loop.call_later(HELLO_TIMEOUT, self._close, eio_sid)

    async def _handle_eio_message(self, eio_sid: str, data: str | bytes) -> None:
        is_paired = self.manager.sid_from_eio_sid(eio_sid, "/") is not None
        if not is_paired and (data[:1] != "0" or len(data) > HELLO_LIMIT):
            self._close(eio_sid)
            return
        try:
            await super()._handle_eio_message(eio_sid, data)
        except Exception:  # Not a Socket.IO packet, so there is nothing to answer.
            self._close(eio_sid)
            return
        if not is_paired and self.manager.sid_from_eio_sid(eio_sid, "/"):
            self._cancel_deadline(eio_sid)

    async def _handle_eio_disconnect(self, eio_sid: str, reason: str) -> None:
        self._cancel_deadline(eio_sid)
        await super()._handle_eio_disconnect(eio_sid, reason)

    def _cancel_deadline(self, eio_sid: str) -> None:
        if deadline := self._deadlines.pop(eio_sid, None):
            deadline.cancel()

    def _close(self, eio_sid: str) -> None:
        self._cancel_deadline(eio_sid)
        task = asyncio.create_task(self.hang_up(eio_sid))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

    async def hang_up(self, eio_sid: str) -> None:
        """Engine.IO only asks the client to leave."""
        request = self.environ.get(eio_sid, {}).get("aiohttp.request")
        with suppress(TimeoutError):
            await asyncio.wait_for(self.eio.disconnect(eio_sid), 1)
        if request and request.transport:
            request.transport.close()

"""A strict Socket.IO server: a client without the token gets few bytes and a few seconds."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import msgspec
import socketio
from aiohttp import web
from aiohttp.typedefs import Handler

from gambeson.server.messages import MESSAGE_LIMIT

HELLO_LIMIT = 4096
HELLO_TIMEOUT = 10.0
# An unpaired client may send this much in all, which leaves room for a few refused hellos.
UNPAIRED_LIMIT = 16 * HELLO_LIMIT


class _Json:
    """The part of the json module that python-socketio calls."""

    loads = staticmethod(msgspec.json.decode)

    @staticmethod
    def dumps(value: Any, **_: Any) -> str:
        return msgspec.json.encode(value).decode()


class _ByteCounter:
    """Counts an unpaired client's bytes as they arrive, and cuts it off past the limit.

    aiohttp gathers a whole message before we see it, and its limit cannot be raised on pairing.
    """

    def __init__(self, connection: Any, is_paired: Callable[[], bool]) -> None:
        self._connection = connection
        self._inner: asyncio.Protocol = connection.get_protocol()
        self._is_paired = is_paired
        self._received = 0

    def data_received(self, data: bytes) -> None:
        if not self._is_paired():
            self._received += len(data)
        if self._received > UNPAIRED_LIMIT:
            self._connection.abort()
        else:
            self._inner.data_received(data)

    def __getattr__(self, name: str) -> Any:
        """Leaves the rest of asyncio's protocol to aiohttp."""
        return getattr(self._inner, name)


@web.middleware
async def _without_compression(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Turns compression off, as it is agreed on before pairing and 30 KB can unpack to 30 MB."""
    headers = request.headers.copy()
    headers.popall("Sec-WebSocket-Extensions", None)
    return await handler(request.clone(headers=headers))


class Transport(socketio.AsyncServer):  # type: ignore[misc]
    """Overrides private methods, because the library has no hook before it parses a packet."""

    def __init__(self) -> None:
        super().__init__(
            async_mode="aiohttp",
            transports=["websocket"],
            # Foundry may be served from anywhere. The token is what keeps other pages out.
            cors_allowed_origins="*",
            max_http_buffer_size=MESSAGE_LIMIT,
            json=_Json,
        )
        self._deadlines: dict[str, asyncio.TimerHandle] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def attach(self, app: web.Application) -> None:
        app.middlewares.append(_without_compression)
        super().attach(app)

    def _is_paired(self, eio_sid: str) -> bool:
        return self.manager.sid_from_eio_sid(eio_sid, "/") is not None

    async def _handle_eio_connect(self, eio_sid: str, environ: Any) -> None:
        if connection := environ["aiohttp.request"].transport:
            connection.set_protocol(_ByteCounter(connection, lambda: self._is_paired(eio_sid)))
        await super()._handle_eio_connect(eio_sid, environ)
        loop = asyncio.get_running_loop()
        self._deadlines[eio_sid] = loop.call_later(HELLO_TIMEOUT, self._close, eio_sid)

    async def _handle_eio_message(self, eio_sid: str, data: str | bytes) -> None:
        is_paired = self._is_paired(eio_sid)
        is_hello = data[:1] == "0"  # Socket.IO's CONNECT packet starts with this digit.
        if not is_paired and (not is_hello or len(data) > HELLO_LIMIT):
            self._close(eio_sid)
            return
        try:
            await super()._handle_eio_message(eio_sid, data)
        except Exception:  # It is not a Socket.IO packet, so there is nothing to answer.
            self._close(eio_sid)
            return
        if not is_paired and self._is_paired(eio_sid):
            self._cancel_deadline(eio_sid)

    async def _handle_eio_disconnect(self, eio_sid: str, reason: str) -> None:
        self._cancel_deadline(eio_sid)
        await super()._handle_eio_disconnect(eio_sid, reason)

    def _cancel_deadline(self, eio_sid: str) -> None:
        if deadline := self._deadlines.pop(eio_sid, None):
            deadline.cancel()

    def _close(self, eio_sid: str) -> None:
        self._cancel_deadline(eio_sid)
        self.start(self.hang_up(eio_sid))

    def start(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs the work in the background. Its task is kept, or asyncio may drop it unfinished."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def hang_up(self, eio_sid: str) -> None:
        """Closes the connection itself, because Engine.IO only asks the client to leave."""
        request = self.environ.get(eio_sid, {}).get("aiohttp.request")
        with suppress(TimeoutError):
            await asyncio.wait_for(self.eio.disconnect(eio_sid), 1)
        if request and request.transport:
            request.transport.close()

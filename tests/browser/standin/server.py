"""Serves the test page and the real module, and keeps every tab on the same world."""

import asyncio
import json
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web

from tests.browser.standin.world import USERS, Data, RefusedError, World
from tests.support.actors import ROOT

HERE = Path(__file__).parent
MODULE = ROOT / "foundry-module"
SOCKET_IO = ROOT / "node_modules" / "socket.io-client" / "dist"
TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
}


async def _serve_file(folder: Path, request: web.Request) -> web.Response:
    """A page loads some fifty, and aiohttp's own way takes several turns of a thread for each."""
    path = folder / request.match_info["path"]
    if ".." in path.parts or not (path.is_relative_to(folder) and path.is_file()):
        raise web.HTTPNotFound
    headers = {"Cache-Control": "max-age=3600"}
    return web.Response(body=path.read_bytes(), content_type=TYPES[path.suffix], headers=headers)


class Server:
    """Runs on a thread of its own, because Playwright's calls block the test's."""

    def __init__(self, world: World, module: Path) -> None:
        self.world = world
        self.relayed: list[tuple[str, Data]] = []
        """Each packet of the module's socket, with the user who got it."""
        self._tabs: dict[asyncio.Queue[str], str] = {}
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        app = web.Application()
        app.router.add_get("/socket", self._serve_tab)
        for prefix, folder in {
            "/modules/gambeson": module,
            "/socket.io": SOCKET_IO,
            "": HERE,
        }.items():
            app.router.add_get(prefix + "/{path:.+}", partial(_serve_file, folder))
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        self._wait(self._runner.setup())
        self._wait(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.port: int = self._runner.addresses[0][1]

    def stop(self) -> None:
        self._wait(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def call(self, function: Callable[[], Any]) -> Any:
        """Runs `function` between two operations."""

        async def run() -> Any:
            return function()

        return self._wait(run())

    def operate(self, user: str, operation: str, *arguments: Any) -> str | None:
        """Carries out a method of `World` and tells every tab. None if nothing changed."""
        event = getattr(self.world, operation)(user, *arguments)
        if event:
            self._send(event, list(self._tabs))
        return event and event.get("uuid")

    def _wait(self, coroutine: Any) -> Any:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    def _send(self, message: Data, tabs: list[asyncio.Queue[str]]) -> None:
        text = json.dumps(message)
        for tab in tabs:
            tab.put_nowait(text)

    def _announce(self, user: str, connected: bool) -> None:
        """Foundry tells of users, not of tabs."""
        if user not in self._tabs.values():
            self._send({"presence": user, "connected": connected}, list(self._tabs))

    async def _serve_tab(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=0, compress=False)
        await socket.prepare(request)
        user, tab = request.query["user"], asyncio.Queue[str]()
        self._announce(user, connected=True)
        self._tabs[tab] = user
        world = {
            "system": self.world.system,
            "version": self.world.version,
            "users": [{**one, "active": one["id"] in self._tabs.values()} for one in USERS],
            "hasSuite": self.world.has_suite,
            "settings": self.world.settings,
            "snapshots": {uuid: self.world.snapshot(uuid) for uuid in self.world.documents},
        }
        self._send({"world": world}, [tab])

        async def deliver() -> None:
            while True:
                await socket.send_str(await tab.get())

        delivery = asyncio.create_task(deliver())
        try:
            async for message in socket:
                self._handle(tab, user, **message.json())
        finally:
            delivery.cancel()
            del self._tabs[tab]
            self._announce(user, connected=False)
        return socket

    def _handle(
        self, tab: asyncio.Queue[str], user: str, ticket: int, operation: str, arguments: list[Any]
    ) -> None:
        reply: Data = {"ticket": ticket}
        try:
            if operation == "relay":
                self._relay(tab, user, *arguments)
            elif operation == "update_many":
                updates, options = arguments
                if refused := self.world.locked & updates.keys():
                    raise RefusedError(f"{refused} may not be changed")
                for uuid, changes in updates.items():
                    self.operate(user, "update", uuid, changes, options)
            elif operation != "ping":
                reply["uuid"] = self.operate(user, operation, *arguments)
        except RefusedError as error:
            reply["error"] = str(error)
        self._send(reply, [tab])

    def _relay(
        self, sender: asyncio.Queue[str], user: str, channel: str, packet: Data, options: Data
    ) -> None:
        """To every tab of the named users, or else to every other tab."""
        recipients = options.get("recipients")
        for tab, receiver in self._tabs.items():
            if receiver in recipients if recipients else tab is not sender:
                self.relayed.append((receiver, packet))
                self._send({"channel": channel, "packet": packet, "userId": user}, [tab])

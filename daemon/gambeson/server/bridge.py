"""Tracks who is connected and who writes for each world, and routes each request to its answer."""

import asyncio
import hmac
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import structlog
from aiohttp import web
from msgspec import Raw
from pydantic import BaseModel, ValidationError
from socketio.exceptions import ConnectionRefusedError as SocketRefusedError

from gambeson import __version__
from gambeson.config.settings import Settings
from gambeson.files.workers import call_apart
from gambeson.model.validation import describe
from gambeson.server import messages
from gambeson.server.answers import agreement, offer, report, requests, rules
from gambeson.server.answers.recent import RecentActors
from gambeson.server.answers.requests import RefusedError
from gambeson.server.messages import ErrorReply, Hello, Problem
from gambeson.server.status import World
from gambeson.server.transport import Transport

log = structlog.get_logger()


class Bridge:
    """The server to which the Foundry module of each world connects."""

    def __init__(
        self,
        settings: Settings,
        token: Callable[[], str],
        *,
        dry_run: bool,
        on_paired: Callable[[], None] = lambda: None,
    ) -> None:
        self._token = token
        self._on_paired = on_paired
        self.settings = settings
        self._config_problem: str | None = None
        self._dry_run = dry_run
        # Connections are keyed by their Socket.IO id (`sid`), in the order of their arrival.
        self._clients: dict[str, Hello] = {}
        self._request_locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._recent: dict[str, RecentActors] = defaultdict(RecentActors)
        self._report_lock = asyncio.Lock()
        self._refusals: dict[str, str] = {}
        self._has_failed = False
        self._worlds_with_other_rules: set[str] = set()
        self._actor_concerns: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._actors_to_refresh: dict[str, set[str]] = defaultdict(set)

        self._socket = Transport()
        self._socket.on("connect", self._connect)
        self._socket.on("disconnect", self._disconnect)
        self._socket.on("*", self._request)
        self.app = web.Application()
        self.app.router.add_get("/healthz", _health)
        self._socket.attach(self.app)

    def worlds(self) -> list[World]:
        return sorted({World(hello.world, hello.system) for hello in self._clients.values()})

    def concerns(self) -> Iterator[str]:
        """Yields a sentence for each thing that the GM should look at, the gravest first."""
        if self._config_problem:
            yield f"The last good settings still apply: {self._config_problem}"
        for world in sorted(self._worlds_with_other_rules):
            yield (
                f"{world} is played by other rules than this computer has, so nothing is written "
                "to it. Choose between them in Foundry's Rules window."
            )
        if self._has_failed:
            yield "A request failed by a fault in Gambeson. Please report it, with the log."
        for reason in self._refusals.values():
            yield f"A browser was refused: {reason}"
        for world, actors in self._actor_concerns.items():
            for concerns in actors.values():
                yield from (f"{world}: {concern}" for concern in concerns)

    def configure(self, settings: Settings) -> None:
        """Takes new settings, tells clients of new variants, and has every world derived again."""
        old, self.settings = self.settings, settings
        had_problem, self._config_problem = self._config_problem, None
        for sid, hello in self._clients.items():
            if had_problem or offer.variants(hello, settings) != offer.variants(hello, old):
                self._send_role(sid)
        for world in {hello.world for hello in self._clients.values()}:
            self._send(self._writer(world), "refresh", messages.Refresh())

    def set_config_problem(self, config_problem: str | None) -> None:
        """Tells each client of a mistake in the config, as the GM may not look at the log."""
        if config_problem != self._config_problem:
            self._config_problem = config_problem
            for sid in self._clients:
                self._send_role(sid)

    def refresh_actor(self, world: str, uuid: str) -> None:
        """Asks the world for an actor whose export has changed, as only the live one counts."""
        if not self._actors_to_refresh:
            asyncio.get_running_loop().call_soon(self._send_refreshes)
        self._actors_to_refresh[world].add(uuid)

    async def drop_outdated_tokens(self) -> None:
        token = self._token()
        for sid in [sid for sid, hello in self._clients.items() if hello.token != token]:
            await self._socket.disconnect(sid)

    async def close(self) -> None:
        self._clients.clear()
        # Closing the transport, unlike a Socket.IO disconnect, makes clients keep retrying.
        await asyncio.gather(*map(self._socket.hang_up, list(self._socket.eio.sockets)))
        await self._socket.shutdown()

    def _send_refreshes(self) -> None:
        while self._actors_to_refresh:
            world, uuids = self._actors_to_refresh.popitem()
            self._send(self._writer(world), "refresh", messages.Refresh(uuids=sorted(uuids)))

    def _writer(self, world: str) -> str | None:
        """Returns the world's oldest connection, which alone may write to it."""
        return next((sid for sid, hello in self._clients.items() if hello.world == world), None)

    def _send(self, sid: str | None, event: str, message: BaseModel) -> None:
        if sid:
            self._socket.start(self._socket.emit(event, message.model_dump(), to=sid))

    def _send_role(self, sid: str) -> None:
        hello = self._clients[sid]
        role = messages.Role(
            writer=self._writer(hello.world) == sid,
            dry_run=self._dry_run,
            version=__version__,
            variants=offer.variants(hello, self.settings),
            overrides=offer.overrides(hello, self.settings),
            config_problem=self._config_problem,
        )
        self._send(sid, "role", role)

    async def _connect(self, sid: str, _environ: object, auth: Any = None) -> None:
        try:
            hello = self._admit(auth if isinstance(auth, dict) else {})
        except RefusedError as error:
            if error.problem.code not in self._refusals:  # A refused client keeps retrying.
                self._refusals[error.problem.code] = error.problem.message
                log.warning("refused a connection", reason=error.problem.message)
            raise SocketRefusedError(error.problem.message, error.problem.model_dump()) from None
        self._refusals.clear()
        self._on_paired()
        self._clients[sid] = hello
        is_writer = self._writer(hello.world) == sid
        log.info("connected", world=hello.world, system=hello.system, writer=is_writer)
        rules.log_overruled(hello, self.settings)
        self._send_role(sid)

    def _admit(self, auth: dict[str, Any]) -> Hello:
        token = auth.get("token")
        expected = self._token().encode(errors="replace")
        if not isinstance(token, str) or not hmac.compare_digest(token.encode(), expected):
            raise RefusedError("bad_token", "wrong pairing token")
        if auth.get("protocol") != messages.PROTOCOL:
            raise RefusedError(
                "bad_version",
                f"the module does not fit Gambeson {__version__}; update it, and reload Foundry",
            )
        try:
            return Hello.model_validate(auth)
        except ValidationError as error:
            raise RefusedError("bad_message", describe(error.errors()[0])) from None

    async def _disconnect(self, sid: str, _reason: str) -> None:
        if hello := self._clients.get(sid):
            was_writer = self._writer(hello.world) == sid
            del self._clients[sid]
            self._request_locks.pop(sid, None)
            self._recent.pop(sid, None)
            log.info("disconnected", world=hello.world)
            if was_writer:  # The next writer sends every actor again.
                self._actor_concerns.pop(hello.world, None)
                self._worlds_with_other_rules.discard(hello.world)
                if successor := self._writer(hello.world):
                    self._send_role(successor)

    async def _request(self, event: object, sid: str, data: Any = None, *_: object) -> Any:
        """Answers one request. The work is done off the event loop, so it holds up no other."""
        if sid not in self._clients:
            return None
        # Replies keep the order of their requests, but nothing waits for a report.
        async with self._report_lock if event == "report" else self._request_locks[sid]:
            try:
                reply = await self._answer(event, sid, data)
            except RefusedError as error:
                reply = ErrorReply(error=error.problem)
            except ValidationError as error:
                problem = Problem(code="bad_message", message=describe(error.errors()[0]))
                reply = ErrorReply(error=problem)
            except Exception:  # A handler that raises sends no reply, and the client would wait.
                log.exception("a request failed; please report this")
                self._has_failed = True
                reply = ErrorReply(error=Problem(code="internal", message="see the daemon's log"))
            # The reply goes as text, or Socket.IO would search all of its values for bytes.
            return Raw(reply.model_dump_json().encode())

    async def _answer(self, event: object, sid: str, data: Any) -> BaseModel:
        if not (hello := self._clients.get(sid)):
            raise RefusedError("not_writer", "the connection has closed")
        settings, dry_run, recent = self.settings, self._dry_run, self._recent[sid]
        if event == "derive":
            if self._writer(hello.world) != sid:
                raise RefusedError("not_writer", "another connection writes for this world")
            return await self._derive(messages.DeriveRequest.model_validate(data), hello, recent)
        if event == "attack":
            if dry_run:
                raise RefusedError("dry_run", "attacks are not resolved in a dry run")
            attack = messages.AttackRequest.model_validate(data)
            return await asyncio.to_thread(requests.attack, attack, hello, settings, recent)
        if event == "agreement":
            return await self._agreement(messages.AgreementRequest.model_validate(data), hello)
        if event == "rules":
            choice = messages.RulesRequest.model_validate(data)
            return await asyncio.to_thread(rules.answer, choice, hello, settings, dry_run=dry_run)
        if event == "report":
            sides = messages.ReportRequest.model_validate(data)
            return await call_apart(report.answer, sides, hello, settings)
        raise RefusedError("unknown_event", "use agreement, derive, attack, rules or report")

    async def _agreement(self, request: messages.AgreementRequest, hello: Hello) -> BaseModel:
        reply = await asyncio.to_thread(agreement.answer, request, hello, self.settings)
        if not reply.differences:
            self._worlds_with_other_rules.discard(hello.world)
        elif hello.world not in self._worlds_with_other_rules:
            self._worlds_with_other_rules.add(hello.world)
            log.warning("the world has other rules; choose in its Rules window", world=hello.world)
        return reply

    async def _derive(
        self, request: messages.DeriveRequest, hello: Hello, recent: RecentActors
    ) -> messages.DeriveReply:
        concerns, results = self._actor_concerns[hello.world], []
        settings, dry_run = self.settings, self._dry_run
        for actor in request.actors:  # Each gets its own thread, so Ctrl-C waits for one at most.
            result, warnings = await asyncio.to_thread(
                requests.derive, actor, request.settings, hello, settings, recent, dry_run=dry_run
            )
            results.append(result)
            if warnings:
                concerns[actor.uuid] = warnings
            else:
                concerns.pop(actor.uuid, None)
        return messages.DeriveReply(results=results)


async def _health(_: web.Request) -> web.Response:
    return web.json_response({"name": "gambeson", "status": "ok"})

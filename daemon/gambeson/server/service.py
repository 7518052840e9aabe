"""The running daemon: the bridge and the file watcher in one asyncio process."""

import asyncio
import errno
import gc
import signal
import sys
from collections.abc import Callable, Coroutine
from dataclasses import replace
from itertools import chain
from pathlib import Path

import structlog
from aiohttp import web

from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import Instructions
from gambeson.files.reading import version_of
from gambeson.files.watch.watcher import Watcher
from gambeson.server.bridge import Bridge
from gambeson.server.listening import already_running, occupant, tls_context
from gambeson.server.pairing import current_token, note_paired, token_file
from gambeson.server.status import Status

log = structlog.get_logger()

_POLL_SECONDS = 0.25
_RESTART_KEYS = ("host", "port", "tls_cert", "tls_key", "behind_tls_proxy", "poll", "log_format")


class Service:
    def __init__(
        self,
        settings: Settings,
        reload: Callable[[], Settings],
        config_files: list[Path],
        *,
        dry_run: bool,
    ) -> None:
        self._started_with = settings.config
        self._awaiting_restart: list[str] = []
        self._reload = reload
        self._config_files = config_files
        self._dry_run = dry_run
        self._bridge = Bridge(settings, current_token, dry_run=dry_run, on_paired=note_paired)
        instructions = self._instructions(settings)
        self._watcher = Watcher(instructions, self._bridge.refresh_actor, poll=settings.config.poll)
        self._watcher.configure(settings.config.watch, instructions)

    def status(self) -> Status:
        restart = (f"{key} has changed, which takes a restart." for key in self._awaiting_restart)
        concerns = chain(restart, self._bridge.concerns(), self._watcher.concerns())
        # Duplicates are dropped, because each token of an actor repeats the actor's warnings.
        return Status(self._bridge.settings, self._bridge.worlds(), list(dict.fromkeys(concerns)))

    async def run(self, once_ready: Callable[[], Coroutine[None, None, None]]) -> None:
        """Serves until Ctrl-C or SIGTERM. `once_ready` is started when the port is open."""
        stop = asyncio.Event()
        loop = asyncio.get_running_loop()
        # loop.add_signal_handler does not exist on Windows.
        for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
            if number := getattr(signal, name, None):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        # An edit in Foundry must not wait for a busy thread, or for the garbage collector to go
        # through everything that was imported.
        sys.setswitchinterval(0.0002)
        gc.freeze()

        current_token()  # This makes the token, or fails now if its file cannot be read.
        runner = web.AppRunner(self._bridge.app, access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        try:
            await self._listen(runner)
            async with asyncio.TaskGroup() as group:
                work = (once_ready(), self._watcher.run(), self._follow_edits())
                jobs = [group.create_task(coroutine) for coroutine in work]
                await stop.wait()
                for job in jobs:
                    job.cancel()
            log.info("stopped")
        finally:
            await self._bridge.close()
            await runner.cleanup()

    async def _listen(self, runner: web.AppRunner) -> None:
        config = self._started_with
        context = tls_context(config)
        try:
            await web.TCPSite(runner, config.host, config.port, ssl_context=context).start()
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise ConfigError(f"cannot listen on {config.host}: {error.strerror}") from None
            if await asyncio.to_thread(occupant, config) == "gambeson":
                raise already_running(config) from None
            raise ConfigError(
                f"port {config.port} is in use by another program. Close that, or choose "
                "another with --port or in config.toml"
            ) from None

    def _instructions(self, settings: Settings) -> Instructions:
        out = settings.config.out
        return Instructions(settings, "compare" if self._dry_run else "write", out=out)

    async def _follow_edits(self) -> None:
        """Applies edits of the config and the token. It polls, which works on every drive."""
        applied = previous = self._file_versions()
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            current = self._file_versions()
            # An editor may empty or remove a file while saving it, so wait until it stays the same.
            if current == previous and current != applied:
                try:
                    if current["token"] != applied["token"]:
                        await self._bridge.drop_outdated_tokens()
                    if current["config"] != applied["config"]:
                        self._apply(self._reload())
                        self._bridge.set_config_problem(None)
                except ConfigError as error:
                    log.error("keeping the last good settings", problem=str(error))
                    self._bridge.set_config_problem(str(error))
                applied = current
            previous = current

    def _file_versions(self) -> dict[str, object]:
        configs = [version_of(path) for path in self._config_files]
        return {"token": version_of(token_file()), "config": configs}

    def _apply(self, settings: Settings) -> None:
        """Passes reloaded settings on, and notes those that need a restart."""
        old = self._bridge.settings
        has_moved = settings.source and settings.layers.text == old.layers.text
        if (source := old.source) and not has_moved:
            if not (version := version_of(source)):
                raise ConfigError(f"{source} is gone; restart to go on without it")
            if not version.size:
                raise ConfigError(f"{source} is empty; restart to go on without it")
        self._awaiting_restart = [
            key
            for key in _RESTART_KEYS
            if getattr(settings.config, key) != getattr(self._started_with, key)
        ]
        # A file that is half saved has no `out` either, and the originals would be rewritten.
        if (out := old.config.out) and not settings.config.out:
            log.warning("still writing copies; restart to change files in place", out=str(out))
            settings = replace(settings, config=replace(settings.config, out=out))
            self._awaiting_restart.append("out")
        if settings == old:
            return
        log.info("settings changed", config=str(settings.source or "none"))
        for key in self._awaiting_restart:
            log.warning("this setting takes effect after a restart", key=key)
        self._bridge.configure(settings)
        self._watcher.configure(settings.config.watch, self._instructions(settings))

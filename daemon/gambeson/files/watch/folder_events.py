"""Turns watchdog's events into hints: this file or folder is worth a look."""

import asyncio
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import structlog
from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserverVFS

from gambeson.files.discovery import form_of, is_hidden, is_leveldb_part, is_link
from gambeson.files.manifest import MANIFESTS
from gambeson.files.reading import real_path

log = structlog.get_logger()

CHECK_INTERVAL = 1.0
POLL_INTERVAL = 0.5
EVENT_DELAY = 0.1
"""Seconds for which watchdog holds events back on Windows. Its default is a whole second."""

# Opening and closing are left out, because our own reads would raise them.
_WANTED_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


@dataclass(slots=True)
class _Watch:
    observer: BaseObserver
    identity: tuple[int, int]


class Handler(events.FileSystemEventHandler):
    """Calls `hint` for each event under `root` that may concern an actor."""

    def __init__(self, root: Path, ignored: Path | None, hint: Callable[[Path], None]) -> None:
        self._root, self._hint = root, hint
        self._ignored = ignored if ignored and not root.is_relative_to(ignored) else None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._hint(self._root)
            return
        # A browser download or an atomic save shows only as a move to the real name.
        where = os.fsdecode(event.dest_path or event.src_path)
        name = where.rpartition(os.sep)[2]
        is_new = event.event_type in ("created", "moved")
        is_new_link = is_new and is_link(where)
        is_part = _is_part_of_a_database(where, name)
        if not (event.is_directory or is_new_link or form_of(name) != "other" or is_part):
            return
        path = Path(where)
        is_ignored = self._ignored and path.is_relative_to(self._ignored)
        if is_ignored or not path.is_relative_to(self._root):
            return
        if any(map(is_hidden, path.relative_to(self._root).parts)):
            return
        if is_new_link:  # Only a walk from the top knows whether it leads somewhere new.
            self._hint(self._root)
        elif name in MANIFESTS or is_part:
            self._hint(path.parent)
        else:
            self._hint(path)


def _is_part_of_a_database(where: str, name: str) -> bool:
    """Anybody's log may be called 20270102.log, and its folder may be slow to go through."""
    return is_leveldb_part(name) and (
        name.startswith(("CURRENT", "MANIFEST")) or os.path.isfile(where[: -len(name)] + "CURRENT")
    )


class FolderEvents:
    """Watches folders that may come and go."""

    def __init__(self, hint: Callable[[Path], None], *, poll: bool) -> None:
        self.folders: list[Path] = []
        self._hint = hint
        self._poll = poll
        self._ignored: Path | None = None
        self._watches: dict[Path, _Watch | None] = {}
        self._is_outdated = False
        self._changed = asyncio.Event()

    def watch(self, folders: Sequence[Path], *, ignoring: Path | None) -> None:
        self.folders = list(dict.fromkeys(map(real_path, folders)))
        self._ignored = real_path(ignoring) if ignoring else None
        self._is_outdated = True
        self._changed.set()

    def missing(self) -> list[Path]:
        return [folder for folder in self.folders if self._watches.get(folder, True) is None]

    async def run(self) -> None:
        loop = asyncio.get_running_loop()

        def hint(path: Path) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._hint, path)

        try:
            while True:
                self._changed.clear()
                await asyncio.to_thread(self._check, hint)
                with suppress(TimeoutError):
                    async with asyncio.timeout(CHECK_INTERVAL if self.folders else None):
                        await self._changed.wait()
        finally:
            self._stop_all()

    def _check(self, hint: Callable[[Path], None]) -> None:
        if self._is_outdated:
            self._is_outdated = False
            self._stop_all()
        for folder in self.folders:
            watch, identity = self._watches.get(folder), _folder_identity(folder)
            if watch and watch.identity == identity and _is_alive(watch.observer):
                continue
            if watch:
                watch.observer.stop()
            if identity is None:
                if watch or folder not in self._watches:
                    message = "waiting for this folder: it is missing or unreadable"
                    log.warning(message, folder=str(folder))
                self._watches[folder] = None
                continue
            self._watches.setdefault(folder, None)
            with suppress(OSError):  # It has gone again. The next check will tell.
                self._watches[folder] = _Watch(self._observe(folder, hint), identity)
                log.info("watching", folder=str(folder))
                hint(folder)  # Files that are there already raise no event.

    def _observe(self, folder: Path, hint: Callable[[Path], None]) -> BaseObserver:
        def started(observer: BaseObserver) -> BaseObserver:
            handler = Handler(folder, self._ignored, hint)
            observer.schedule(handler, str(folder), recursive=True, event_filter=_WANTED_EVENTS)
            observer.start()
            return observer

        if not self._poll:
            try:
                return started(Observer(timeout=EVENT_DELAY))
            except OSError as error:  # The system has run out of watches.
                log.warning("polling instead", folder=str(folder), reason=error.strerror)
        # Links are not followed, because they may loop. The watcher looks behind them itself.
        poller = PollingObserverVFS(os.lstat, os.scandir, polling_interval=POLL_INTERVAL)
        return started(poller)

    def _stop_all(self) -> None:
        watches, self._watches = self._watches, {}
        for watch in filter(None, watches.values()):
            watch.observer.stop()


def _folder_identity(folder: Path) -> tuple[int, int] | None:
    """Returns a value that changes if the folder is replaced, or None if it cannot be read."""
    try:
        status = folder.stat()
    except OSError:
        return None
    is_usable = folder.is_dir() and os.access(folder, os.R_OK)
    return (status.st_dev, status.st_ino) if is_usable else None


def _is_alive(observer: BaseObserver) -> bool:
    return observer.is_alive() and all(emitter.is_alive() for emitter in observer.emitters)

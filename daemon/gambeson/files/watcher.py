"""Keeps the actors in watched folders current.

Events differ between systems and get lost, so each is only a hint: the watcher waits for quiet,
and then looks at what is really there.
"""

import asyncio
import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic

import structlog

from gambeson.files.batch import cost, worker_pool
from gambeson.files.discovery import DistinctNames, Source, discover
from gambeson.files.folder_events import FolderEvents
from gambeson.files.processing import Found, Result, Task, process
from gambeson.files.reading import version_of
from gambeson.flag import describe

log = structlog.get_logger()

QUIET = 0.1
"""Seconds without an event before a folder is looked at."""
LONGEST_WAIT = 0.5
# Half of a JSON file does not parse, but half of a YAML file may. A database is written often.
SETTLING = {"yaml": 3.0, "nedb": 2.0, "leveldb": 2.0}
PATIENCE = 3.0
"""Seconds for which a file that does not parse is taken to be still on its way."""

_SLICE = 50
_WORTH_A_WORKER = 20
_ID_IN_NAME = re.compile(r"-([A-Za-z0-9]{16})(?: ?\(\d+\))?\.json$", re.IGNORECASE)

Signature = tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class Export:
    name: str
    changes: str
    world: str | None
    uuid: str | None


@dataclass(slots=True)
class _Waiting:
    source: Source
    signature: Signature
    due: float
    is_retry: bool = False


class Watcher:
    def __init__(self, task: Task, on_export: Callable[[str, str], None], *, poll: bool) -> None:
        self._task = replace(task, present=_export)
        self._on_export = on_export
        self._events = FolderEvents(self._hint, poll=poll)
        self._done: dict[Path, Signature] = {}
        self._waiting: dict[Path, _Waiting] = {}
        self._hints: set[Path] = set()
        self._last_hint = self._first_hint = 0.0
        self._wake = asyncio.Event()
        self._pool: Executor | None = None

    def configure(self, folders: Sequence[Path], task: Task) -> None:
        """Everything is derived again."""
        self._task = replace(task, present=_export)
        self._done.clear()
        self._waiting.clear()
        self._events.watch(folders, ignoring=task.out)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._events.run())
                while True:
                    await self._step()
        finally:
            self._release_pool()

    def _hint(self, path: Path) -> None:
        self._last_hint = monotonic()
        if not self._hints:
            self._first_hint = self._last_hint
            self._wake.set()
        self._hints.add(path)

    async def _step(self) -> None:
        now = monotonic()
        look_at = min(self._last_hint + QUIET, self._first_hint + LONGEST_WAIT)
        if self._hints and now >= look_at:
            await self._look()
        # Newest first, so that a file just dropped does not wait behind thousands.
        due = (each for each in reversed(self._waiting.values()) if each.due <= now + QUIET / 2)
        if ready := [each for _, each in zip(range(_SLICE), due, strict=False)]:
            await self._derive(ready)
            return
        self._release_pool()
        times = [each.due for each in self._waiting.values()] + [look_at] * bool(self._hints)
        self._wake.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._wake.wait(), min(times) - now if times else None)

    async def _look(self) -> None:
        hints, self._hints = self._hints, set()
        # Our own writes end here: the file is as we left it.
        hints = {path for path in hints if self._done.get(path, ()) != _signature(path)}
        found = await asyncio.to_thread(self._survey, hints, self._events.folders)
        for path in hints:
            self._done.pop(path, None)
        for source, signature in found:
            path, waiting = source.path, self._waiting.get(source.path)
            if signature != self._done.get(path) and not (
                waiting and waiting.signature == signature
            ):
                self._waiting.pop(path, None)
                due = monotonic() + SETTLING.get(source.form, 0)
                self._waiting[path] = _Waiting(source, signature, due)

    def _survey(self, hints: set[Path], folders: list[Path]) -> list[tuple[Source, Signature]]:
        out = self._task.out
        names = DistinctNames()
        places = {each: names.claim(each.name) if len(folders) > 1 else "" for each in folders}
        found = []
        for hint in hints:
            root = next((each for each in folders if hint.is_relative_to(each)), None)
            if root is None or not os.access(hint, os.F_OK):
                continue
            for source in discover([hint], out, named=False):
                if source.form != "other" and (out or not source.is_database):
                    place = places[root] / source.path.relative_to(root)
                    found.append((replace(source, relative=str(place)), _signature(source.path)))
        return found

    async def _derive(self, ready: list[_Waiting]) -> None:
        for each in ready:
            del self._waiting[each.source.path]
        # A backlog goes to a process of low priority, so that live edits do not wait for it.
        if self._pool is None and cost(each.source for each in ready) >= _WORTH_A_WORKER:
            self._pool = worker_pool(1, background=True)
        task = self._task
        try:
            outcomes = await asyncio.get_running_loop().run_in_executor(
                self._pool, _derive_unless_changed, ready, task
            )
        except BrokenExecutor:
            log.error("the worker process stopped; save these files again", files=len(ready))
            self._release_pool()
            return
        for waiting, (results, signature) in zip(ready, outcomes, strict=True):
            path = waiting.source.path
            if results is None or task is not self._task:
                self._hint(path)
            elif any(result.unfinished for result in results) and not waiting.is_retry:
                self._waiting[path] = replace(waiting, due=monotonic() + PATIENCE, is_retry=True)
            else:
                self._done[path] = signature
                for result in results:
                    self._report(result)

    def _report(self, result: Result) -> None:
        if result.status == "failed":
            log.error(result.message, file=result.path)
        if not isinstance(export := result.row, Export):
            return
        for warning in result.warnings:
            log.warning(warning, file=result.path)
        if result.status == "changed":
            event = "wrote" if self._task.action == "write" else "would write"
            where = {"copy_of" if self._task.out else "file": result.path}
            log.info(event, actor=export.name, changes=export.changes, **where)
        if export.world and export.uuid:
            self._on_export(export.world, export.uuid)

    def _release_pool(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None


def _derive_unless_changed(
    ready: list[_Waiting], task: Task
) -> list[tuple[list[Result] | None, Signature]]:
    """For each file its results, None if it is not at rest, and how it was left."""
    outcomes: list[tuple[list[Result] | None, Signature]] = []
    for waiting in ready:
        path, signature = waiting.source.path, waiting.signature
        results = list(process(waiting.source, task)) if _signature(path) == signature else None
        if task.action == "write" and any(each.status == "changed" for each in results or ()):
            signature = signature if task.out else _signature(path)
        outcomes.append((results, signature))
    return outcomes


def _signature(path: Path) -> Signature:
    try:
        if (path / "CURRENT").exists():
            return tuple(sorted(each.stat().st_size for each in os.scandir(path)))
    except OSError:
        return None
    return version_of(path)


def _export(found: Found) -> Export:
    document = found.assessment.document
    # Before Foundry 13, an export's id is only in its file name.
    in_name = _ID_IN_NAME.search(found.path.name)
    actor_id = document.id or (in_name and in_name[1])
    uuid = document.export_source.uuid or (f"Actor.{actor_id}" if actor_id else None)
    return Export(document.title, describe(found.assessment, found.changes), document.world, uuid)

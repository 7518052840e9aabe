"""Keeps the actors in watched folders current.

Events differ between systems and get lost, so each is only a hint: the watcher waits for quiet,
and then looks at what is really there.
"""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import structlog

from gambeson.errors import InUseError, UnfinishedError
from gambeson.files.batch import cost, worker_pool
from gambeson.files.processing import NEEDS_OUT, Instructions, Result
from gambeson.files.watch.folder_events import FolderEvents
from gambeson.files.watch.rechecks import Recheck, Rechecks
from gambeson.files.watch.survey import Signature, Survey, signature_of
from gambeson.files.watch.visit import Export, Rewrite, Visit, Visited, describe_export, visit_all
from gambeson.files.workers import call_into, take_from

log = structlog.get_logger()

QUIET = 0.1
"""Seconds without an event before a folder is looked at."""
LONGEST_WAIT = 0.5
# Half of a JSON file does not parse, but half of a YAML file may. A database is written often.
SETTLING = {"yaml": 3.0, "nedb": 2.0, "leveldb": 2.0}
PATIENCE = 3.0
"""Seconds for which a file that does not parse, or is still open, is taken to be on its way."""
LINK_INTERVAL = 0.5
RECHECK_INTERVAL = 1.0

_SLICE = 50
_WORTH_A_WORKER = 20


class Watcher:
    def __init__(
        self, instructions: Instructions, on_export: Callable[[str, str], None], *, poll: bool
    ) -> None:
        self._instructions = instructions
        self._on_export = on_export
        self._events = FolderEvents(self._hint, poll=poll)
        self._survey = Survey([], None)
        self._done: dict[Path, Signature] = {}
        self._waiting: dict[Path, Visit] = {}
        self._rewrites: dict[Path, Rewrite] = {}
        self._rechecks = Rechecks()
        self._unread_databases: set[Path] = set()
        self._concerns: dict[Path, list[str]] = {}
        self._hints: set[Path] = set()
        self._last_hint = self._first_hint = 0.0
        self._wake = asyncio.Event()
        self._pool: Executor | None = None

    def configure(self, folders: Sequence[Path], instructions: Instructions) -> None:
        """Everything is derived again."""
        self._instructions = replace(instructions, present=describe_export, is_watching=True)
        self._done.clear()
        self._waiting.clear()
        self._rewrites.clear()
        self._concerns.clear()
        self._rechecks = Rechecks()
        self._events.watch(folders, ignoring=instructions.out)
        self._survey = Survey(self._events.folders, instructions.out)

    def concerns(self) -> Iterator[str]:
        for folder in self._events.missing():
            yield f"The watched folder {folder} is missing or unreadable."
        for path, concerns in self._concerns.items():
            yield from (f"{path}: {each}" for each in concerns)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._events.run())
                group.create_task(self._look_where_no_event_comes_from())
                group.create_task(self._recheck())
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

    async def _look_where_no_event_comes_from(self) -> None:
        while True:
            start = monotonic()
            if self._survey.folders:
                for folder in await asyncio.to_thread(self._survey.changed_unseen):
                    self._hint(folder)
            await asyncio.sleep(max(LINK_INTERVAL, 20 * (monotonic() - start)))

    async def _recheck(self) -> None:
        """Derives a source again once its copy is gone, or what blocked it has changed."""
        while True:
            await asyncio.sleep(RECHECK_INTERVAL)
            if rechecks := self._rechecks.next_round():
                due = await asyncio.to_thread(list, filter(Recheck.is_due, rechecks))
                for path in self._rechecks.take_sources(due):
                    self._done.pop(path, None)
                    self._hint(self._survey.start_for(path))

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
        times = [each.due for each in self._waiting.values()]
        if self._hints:
            times.append(min(self._last_hint + QUIET, self._first_hint + LONGEST_WAIT))
        self._wake.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._wake.wait(), min(times) - monotonic() if times else None)

    async def _look(self) -> None:
        hints, self._hints = self._hints, set()
        # Our own writes end here: the file is as we left it.
        hints = {path for path in hints if not self._is_as_left(path)}
        found = await asyncio.to_thread(self._survey.sources_under, hints)
        for path in hints:
            self._done.pop(path, None)
        for path in await asyncio.to_thread(list, filterfalse(os.path.exists, [*self._concerns])):
            self._concerns.pop(path, None)
        for source, signature in found:
            path, waiting = source.path, self._waiting.get(source.path)
            if source.is_database and not self._instructions.out:
                if path not in self._unread_databases:
                    self._unread_databases.add(path)
                    log.info("skipped", reason=NEEDS_OUT, file=str(path))
            elif signature != self._done.get(path) and not (
                waiting and waiting.signature == signature
            ):
                self._waiting.pop(path, None)
                due = monotonic() + SETTLING.get(source.form, 0)
                self._waiting[path] = Visit(source, signature, due, self._rewrites.get(path))

    def _is_as_left(self, path: Path) -> bool:
        left = self._done.get(path)
        return bool(left and left == signature_of(path, left.provenance))

    async def _derive(self, ready: list[Visit]) -> None:
        for each in ready:
            del self._waiting[each.source.path]
        # A backlog goes to a process of low priority, so that live edits do not wait for it.
        if self._pool is None and cost(each.source for each in ready) >= _WORTH_A_WORKER:
            self._pool = worker_pool(1, background=True)
        instructions = self._instructions
        try:
            outcomes = await self._visit(ready, instructions)
        except (BrokenExecutor, OSError):  # It was killed, or the disk is full.
            log.warning("the worker process failed, so its files are done again")
            self._release_pool()
            outcomes = await asyncio.to_thread(visit_all, ready, instructions)
        for visit, visited in zip(ready, outcomes, strict=True):
            if visited is None or instructions is not self._instructions:
                self._hint(self._survey.start_for(visit.source.path))
            else:
                self._conclude(visit, visited)

    async def _visit(self, ready: list[Visit], instructions: Instructions) -> list[Visited | None]:
        if self._pool is None:
            return await asyncio.to_thread(visit_all, ready, instructions)
        with TemporaryDirectory(prefix="gambeson-", ignore_cleanup_errors=True) as folder:
            done = self._pool.submit(
                call_into, Path(folder, "visited"), visit_all, ready, instructions
            )
            outcomes: list[Visited | None] = take_from(await asyncio.wrap_future(done))
        return outcomes

    def _conclude(self, visit: Visit, visited: Visited) -> None:
        path, causes = visit.source.path, {result.cause for result in visited.results}
        is_early = bool(causes & {UnfinishedError, InUseError}) and visit.waited < PATIENCE
        # Closing a file raises no event, so one that is open is tried until it is free.
        if is_early or InUseError in causes:
            pause = min(max(visit.waited, QUIET), PATIENCE) if InUseError in causes else PATIENCE
            due, waited = monotonic() + pause, visit.waited + pause
            self._waiting[path] = replace(visit, due=due, waited=waited)
            if is_early or visit.waited >= 2 * PATIENCE:
                return
        self._done[path] = visited.left
        self._rechecks.note(path, visited.rechecks)
        if visited.rewrite:
            self._rewrites[path] = visited.rewrite
        self._concerns.pop(path, None)
        for result in visited.results:
            self._report(result)
            is_left_out = result.status == "failed" or result.is_missed
            if concerns := [result.message] if is_left_out else result.warnings:
                self._concerns.setdefault(path, []).extend(concerns)

    def _report(self, result: Result) -> None:
        if result.status == "failed":
            log.error(result.message, file=result.path)
        elif result.is_missed:
            log.warning("skipped", reason=result.message, file=result.path)
        if not isinstance(export := result.row, Export):
            return
        for warning in result.warnings:
            log.warning(warning, file=result.path)
        if result.status == "changed":
            event = "wrote" if self._instructions.action == "write" else "would write"
            where = {"copy_of" if self._instructions.out else "file": result.path}
            log.info(event, actor=export.name, changes=export.changes, **where)
        if export.world and export.uuid:
            self._on_export(export.world, export.uuid)

    def _release_pool(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
            self._pool = None

"""Keeps the actors in watched folders current.

Events differ between systems and get lost, so each is only a hint: the watcher waits for quiet,
and then looks at what is really there.
"""

import asyncio
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse, islice
from pathlib import Path
from time import monotonic

import structlog

from gambeson.errors import InUseError, UnfinishedError
from gambeson.files.batch import cost
from gambeson.files.processing import NEEDS_OUT, Instructions, Result
from gambeson.files.watch.folder_events import FolderEvents
from gambeson.files.watch.rechecks import Recheck, Rechecks
from gambeson.files.watch.survey import Signature, Survey, signature_of
from gambeson.files.watch.visit import Rewrite, Summary, Visit, VisitResult, summarise, visit_all
from gambeson.files.workers import WorkerPool

log = structlog.get_logger()

QUIET = 0.1
"""Seconds without an event before a folder is looked at."""
LONGEST_WAIT = 0.5
"""Seconds after the first event by which a folder is looked at, even if events go on."""
# Half of a JSON file does not parse, but half of a YAML file may. A database is written often.
SETTLING_TIMES = {"yaml": 3.0, "nedb": 2.0, "leveldb": 2.0}
GRACE_PERIOD = 3.0
"""Seconds for which a file that does not parse, or is still open, counts as being written."""
LINK_INTERVAL = 0.5
RECHECK_INTERVAL = 1.0

_FILES_PER_STEP = 50
_COST_WORTH_A_WORKER = 20


class Watcher:
    """Derives what changes in the folders, and tells `on_export` each actor's world and uuid."""

    def __init__(
        self, instructions: Instructions, on_export: Callable[[str, str], None], *, poll: bool
    ) -> None:
        self._instructions = instructions
        self._on_export = on_export
        self._events = FolderEvents(self._hint, poll=poll)
        self._survey = Survey([], None)
        self._finished: dict[Path, Signature] = {}
        self._waiting: dict[Path, Visit] = {}
        self._rewrites: dict[Path, Rewrite] = {}
        self._rechecks = Rechecks()
        self._unread_databases: set[Path] = set()
        self._concerns: dict[Path, list[str]] = {}
        self._hints: set[Path] = set()
        self._first_hint_at = self._survey_at = 0.0
        self._wake = asyncio.Event()
        self._pool: WorkerPool | None = None

    def configure(self, folders: Sequence[Path], instructions: Instructions) -> None:
        """Starts afresh with these folders and instructions, and derives everything again."""
        self._instructions = replace(instructions, present=summarise, is_watching=True)
        self._finished.clear()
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
            yield from (f"{path}: {concern}" for concern in concerns)

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._events.run())
                group.create_task(self._poll_links())
                group.create_task(self._recheck())
                while True:
                    await self._step()
        finally:
            self._release_pool()

    def _hint(self, path: Path) -> None:
        now = monotonic()
        if not self._hints:
            self._first_hint_at = now
            self._wake.set()
        self._survey_at = min(now + QUIET, self._first_hint_at + LONGEST_WAIT)
        self._hints.add(path)

    async def _poll_links(self) -> None:
        """Looks for changes behind links, which raise no event, in at most 5% of the time."""
        while True:
            start = monotonic()
            if self._survey.folders:
                for folder in await asyncio.to_thread(self._survey.changed_without_event):
                    self._hint(folder)
            await asyncio.sleep(max(LINK_INTERVAL, 20 * (monotonic() - start)))

    async def _recheck(self) -> None:
        """Derives a source again once its copy is gone, or what blocked it has changed."""
        while True:
            await asyncio.sleep(RECHECK_INTERVAL)
            if rechecks := self._rechecks.next_round():
                due = await asyncio.to_thread(list, filter(Recheck.is_due, rechecks))
                for path in self._rechecks.take_sources(due):
                    self._finished.pop(path, None)
                    self._hint(self._survey.start_for(path))

    async def _step(self) -> None:
        """Surveys the hints if that is due, then derives some files or waits for more work."""
        now = monotonic()
        if self._hints and now >= self._survey_at:
            await self._survey_hints()
        # The newest go first, so that a file just dropped does not wait behind thousands.
        due = (visit for visit in reversed(self._waiting.values()) if visit.due <= now + QUIET / 2)
        if ready := list(islice(due, _FILES_PER_STEP)):
            await self._derive(ready)
            return
        self._release_pool()
        times = [visit.due for visit in self._waiting.values()]
        if self._hints:
            times.append(self._survey_at)
        self._wake.clear()
        with suppress(TimeoutError):
            # Python 3.11's wait_for loses a cancellation that comes together with the event.
            async with asyncio.timeout(min(times) - monotonic() if times else None):
                await self._wake.wait()

    async def _survey_hints(self) -> None:
        hints, self._hints = self._hints, set()
        # The events of our own writes are dropped here, since the file is as we left it.
        hints = {path for path in hints if not self._is_as_left(path)}
        sources = await asyncio.to_thread(self._survey.sources_under, hints)
        for path in hints:
            self._finished.pop(path, None)
        deleted = await asyncio.to_thread(list, filterfalse(os.path.exists, [*self._concerns]))
        for path in deleted:
            self._concerns.pop(path, None)
        for source, signature in sources:
            path, waiting = source.path, self._waiting.get(source.path)
            if source.is_database and not self._instructions.out:
                if path not in self._unread_databases:
                    self._unread_databases.add(path)
                    log.info("skipped", reason=NEEDS_OUT, file=str(path))
            elif signature not in (self._finished.get(path), waiting and waiting.signature):
                self._waiting.pop(path, None)  # It moves to the end, as the newest.
                due = monotonic() + SETTLING_TIMES.get(source.form, 0)
                self._waiting[path] = Visit(source, signature, due, self._rewrites.get(path))

    def _is_as_left(self, path: Path) -> bool:
        signature = self._finished.get(path)
        return bool(signature and signature == signature_of(path, signature.provenance))

    async def _derive(self, ready: list[Visit]) -> None:
        for visit in ready:
            del self._waiting[visit.source.path]
        instructions = self._instructions
        try:
            # A backlog goes to a process of low priority, so that live edits do not wait for it.
            if not self._pool and cost(visit.source for visit in ready) >= _COST_WORTH_A_WORKER:
                self._pool = WorkerPool(1, background=True)
            call = self._pool.call if self._pool else asyncio.to_thread
            outcomes = await call(visit_all, ready, instructions)
        except (BrokenExecutor, OSError):  # It was killed, or the disk is full.
            log.warning("the worker process failed, so its files are done again")
            self._release_pool()
            outcomes = await asyncio.to_thread(visit_all, ready, instructions)
        for visit, outcome in zip(ready, outcomes, strict=True):
            if outcome is None or instructions is not self._instructions:
                self._hint(self._survey.start_for(visit.source.path))
            else:
                self._record_outcome(visit, outcome)

    def _record_outcome(self, visit: Visit, outcome: VisitResult) -> None:
        path, causes = visit.source.path, {result.cause for result in outcome.results}
        is_early = bool(causes & {UnfinishedError, InUseError}) and visit.waited < GRACE_PERIOD
        # Closing a file raises no event, so one that is open is tried until it is free.
        if is_early or InUseError in causes:
            pause = GRACE_PERIOD
            if InUseError in causes:
                pause = min(max(visit.waited, QUIET), GRACE_PERIOD)
            due, waited = monotonic() + pause, visit.waited + pause
            self._waiting[path] = replace(visit, due=due, waited=waited)
            if is_early or visit.waited >= 2 * GRACE_PERIOD:  # A file in use is reported only once.
                return
        self._finished[path] = outcome.signature
        self._rechecks.note(path, outcome.rechecks)
        if outcome.rewrite:
            self._rewrites[path] = outcome.rewrite
        self._concerns.pop(path, None)
        for result in outcome.results:
            self._announce(result)
            is_left_out = result.status == "failed" or result.is_missed
            if concerns := [result.message] if is_left_out else result.warnings:
                self._concerns.setdefault(path, []).extend(concerns)

    def _announce(self, result: Result) -> None:
        if result.status == "failed":
            log.error(result.message, file=result.path)
        elif result.is_missed:
            log.warning("skipped", reason=result.message, file=result.path)
        if not isinstance(actor := result.row, Summary):
            return
        for warning in result.warnings:
            log.warning(warning, file=result.path)
        if result.status == "changed":
            event = "wrote" if self._instructions.action == "write" else "would write"
            where = {"copy_of" if self._instructions.out else "file": result.path}
            log.info(event, actor=result.name, changes=actor.changes, **where)
        if actor.world and actor.uuid:
            self._on_export(actor.world, actor.uuid)

    def _release_pool(self) -> None:
        if self._pool:
            self._pool.close(wait=False)
            self._pool = None

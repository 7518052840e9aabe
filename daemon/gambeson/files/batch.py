"""Works through many sources, on every core when that pays, and keeps their order."""

import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

from gambeson.errors import GambesonError
from gambeson.files.discovery import Source
from gambeson.files.formats.opening import Entry, read_database
from gambeson.files.processing import Instructions, Result, process

# Costs are rough times. Their unit is the time that one actor in a JSON file takes.
_COSTS = {"json": 1, "yaml": 25, "nedb": 100, "leveldb": 100}
_COST_OF_A_WORKER = 300
_JOB_SIZE = 25
_MOST_WORKERS = 16
_BYTES_OF_AN_ACTOR = 50_000

_Job = list[tuple[int, Source, list[Entry] | None]]
"""A worker's share: numbered sources, each whole (None) or as some entries of a database."""
_NumberedResults = tuple[int, list[Result]]


def run(sources: list[Source], instructions: Instructions) -> Generator[Iterable[Result]]:
    """Yields the results of each source in turn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, _MOST_WORKERS, cost(sources) // _COST_OF_A_WORKER)
    if workers < 2:
        yield from (process(source, instructions) for source in sources)
        return
    jobs = _jobs(sources, instructions)
    with closing(jobs), closing(_run_on_workers(workers, jobs, instructions)) as numbered:
        for _, parts in groupby(numbered, key=itemgetter(0)):
            yield chain.from_iterable(results for _, results in parts)


def _run_on_workers(
    workers: int, jobs: Iterable[_Job], instructions: Instructions
) -> Generator[_NumberedResults]:
    with _ctrl_c_postponed():  # The modules for workers are imported late, as they are slow.
        from concurrent.futures import BrokenExecutor, Future

        from gambeson.files.workers import WorkerPool, reduce_gc, take_result

        # This process takes a share too, and so has work to do while the others start.
        pool = WorkerPool(workers - 1)
    reduce_gc()
    waiting: deque[Future[Any]] = deque()

    def take_oldest() -> list[_NumberedResults]:
        outcome: Path | list[_NumberedResults] = waiting.popleft().result()
        return take_result(outcome) if isinstance(outcome, Path) else outcome

    try:
        for job in jobs:
            unfinished = [future for future in waiting if not future.done()]
            if len(unfinished) < 3 * (workers - 1):
                with _ctrl_c_postponed():
                    waiting.append(pool.start(_work_on, job, instructions))
            else:  # The workers have enough to do, so this process takes the job.
                waiting.append(Future())
                waiting[-1].set_result(_work_on(job, instructions))
            # Few results are left waiting, so memory stays flat however many files there are.
            while waiting and (waiting[0].done() or len(waiting) > 10 * workers):
                yield from take_oldest()
        while waiting:
            yield from take_oldest()
    except BrokenExecutor:
        raise GambesonError(
            "a worker process was stopped, perhaps for lack of memory, so some actors were "
            "left out. No file is half written; run the command again"
        ) from None
    finally:
        with _ctrl_c_postponed():
            pool.close(wait=True)


def _work_on(job: _Job, instructions: Instructions) -> list[_NumberedResults]:
    return [(number, list(process(source, instructions, part))) for number, source, part in job]


@contextmanager
def _ctrl_c_postponed() -> Iterator[None]:
    """Holds Ctrl-C back, since a worker that is half started or half stopped prints a traceback."""
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def cost(sources: Iterable[Source]) -> int:
    return sum(map(_cost_of, sources))


def _cost_of(source: Source) -> int:
    size = 0
    if source.is_database:
        with suppress(OSError):  # Reading it will say why.
            files = source.path.iterdir() if source.form == "leveldb" else [source.path]
            size = sum(each.stat().st_size for each in files)
    return _COSTS.get(source.form, 0) + size // _BYTES_OF_AN_ACTOR


def _jobs(sources: list[Source], instructions: Instructions) -> Generator[_Job]:
    job: _Job = []
    job_cost = 0
    for number, source in enumerate(sources):
        source_cost = _cost_of(source)
        # A database's copies get their names in turn, so writing one cannot be shared.
        is_shared = source_cost >= _COST_OF_A_WORKER and instructions.action != "write"
        parts = _parts(source) if is_shared else [None]  # None stands for the whole source.
        for part in parts:
            job.append((number, source, part))
            job_cost += source_cost
            if job_cost >= _JOB_SIZE:
                yield job
                job, job_cost = [], 0
    if job:
        yield job


def _parts(database: Source) -> Iterator[list[Entry]]:
    entries = read_database(database)
    while part := list(islice(entries, _JOB_SIZE)):
        yield part

"""Works through many sources, on every core when that pays, and keeps their order."""

import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

from gambeson.errors import GambesonError
from gambeson.files.discovery import Source
from gambeson.files.formats.opening import Entry, read_database
from gambeson.files.processing import Instructions, Result, process

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

# Rough costs, in JSON actors.
_COSTS = {"json": 1, "yaml": 25, "nedb": 100, "leveldb": 100}
_COST_OF_A_WORKER = 300
_CHUNK = 25
_MOST_WORKERS = 16
_BYTES_OF_AN_ACTOR = 50_000

_Job = list[tuple[int, Source, list[Entry] | None]]
"""Sources by their numbers: whole, or a part of a database."""
_Done = tuple[int, list[Result]]


def run(sources: list[Source], instructions: Instructions) -> Iterator[Iterable[Result]]:
    """The results of each source in turn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, _MOST_WORKERS, cost(sources) // _COST_OF_A_WORKER)
    if workers < 2:
        yield from (process(source, instructions) for source in sources)
        return
    with _ctrl_c_put_off():
        from gambeson.files.scratch import scratch_folder

    with scratch_folder() as folder:
        jobs = _jobs(sources, instructions)
        with closing(jobs), closing(_run_on(workers, jobs, instructions, Path(folder))) as done:
            for _, parts in groupby(done, key=itemgetter(0)):
                yield chain.from_iterable(results for _, results in parts)


def _run_on(
    workers: int, jobs: Iterable[_Job], instructions: Instructions, folder: Path
) -> Generator[_Done]:
    with _ctrl_c_put_off():
        from concurrent.futures import BrokenExecutor, Future

        from gambeson.files.workers import call_into, collect_rarely

        # This process takes a share too, and so has work to do while the others start.
        pool = worker_pool(workers - 1)
    collect_rarely()
    waiting: deque[Future[Path | list[_Done]]] = deque()
    try:
        for number, job in enumerate(jobs):
            if sum(not each.done() for each in waiting) < 3 * (workers - 1):
                file = folder / str(number)
                with _ctrl_c_put_off():
                    waiting.append(pool.submit(call_into, file, _work_on, job, instructions))
            else:
                waiting.append(Future())
                waiting[-1].set_result(_work_on(job, instructions))
            # Memory stays flat however many files there are.
            while waiting and (waiting[0].done() or len(waiting) > 10 * workers):
                yield from _results(waiting.popleft())
        while waiting:
            yield from _results(waiting.popleft())
    except BrokenExecutor:
        raise GambesonError(
            "a worker process was stopped, perhaps for lack of memory, so some actors were "
            "left out. No file is half written; run the command again"
        ) from None
    finally:
        with _ctrl_c_put_off():
            pool.shutdown(cancel_futures=True)


def _work_on(job: _Job, instructions: Instructions) -> list[_Done]:
    return [(number, list(process(source, instructions, part))) for number, source, part in job]


def _results(future: "Future[Path | list[_Done]]") -> list[_Done]:
    from gambeson.files.workers import take_from

    done = future.result()
    return take_from(done) if isinstance(done, Path) else done


@contextmanager
def _ctrl_c_put_off() -> Iterator[None]:
    """A worker that is left half started, or half stopped, prints a traceback."""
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


def worker_pool(workers: int, *, background: bool = False) -> "ProcessPoolExecutor":
    from gambeson.files.workers import Workers

    return Workers(workers, background=background)


def _jobs(sources: list[Source], instructions: Instructions) -> Generator[_Job]:
    job: _Job = []
    weight = 0
    for number, source in enumerate(sources):
        # A database's copies get their names in turn, so writing one cannot be shared.
        own = _cost_of(source)
        is_shared = own >= _COST_OF_A_WORKER and instructions.action != "write"
        for part in _parts(source) if is_shared else [None]:
            job.append((number, source, part))
            weight += own
            if weight >= _CHUNK:
                yield job
                job, weight = [], 0
    if job:
        yield job


def _parts(database: Source) -> Iterator[list[Entry]]:
    entries = read_database(database)
    while part := list(islice(entries, _CHUNK)):
        yield part

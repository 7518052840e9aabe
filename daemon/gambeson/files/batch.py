"""Runs a task over many sources, on every core when that pays, and keeps their order."""

import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from gambeson.files.discovery import Source
from gambeson.files.processing import Result, Task, process, process_all

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

# Rough costs, in JSON actors.
_COSTS = {"json": 1, "yaml": 25, "nedb": 100, "leveldb": 100}
_COST_OF_A_WORKER = 300
_CHUNK = 50
_MOST_WORKERS = 16


def run(sources: list[Source], task: Task) -> Iterator[Iterable[Result]]:
    """The results of each source in turn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, _MOST_WORKERS, cost(sources) // _COST_OF_A_WORKER)
    if workers < 2:
        yield from (process(source, task) for source in sources)
        return
    pool = worker_pool(workers)
    waiting: deque[Future[list[list[Result]]]] = deque()
    try:
        for chunk in _chunks(sources):
            waiting.append(pool.submit(process_all, chunk, task))
            if len(waiting) > 4 * workers:  # Memory stays flat however many files there are.
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def cost(sources: Iterable[Source]) -> int:
    return sum(_COSTS.get(source.form, 0) for source in sources)


def worker_pool(workers: int, *, background: bool = False) -> "ProcessPoolExecutor":
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Windows can only spawn, so every system does: what is tested is what most users run.
    return ProcessPoolExecutor(workers, get_context("spawn"), _start_worker, (background,))


def _start_worker(background: bool) -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    Thread(target=leave_with_parent, daemon=True).start()
    if background and hasattr(os, "nice"):
        os.nice(10)


def _chunks(sources: list[Source]) -> Iterator[list[Source]]:
    chunk: list[Source] = []
    weight = 0
    for source in sources:
        chunk.append(source)
        weight += _COSTS.get(source.form, 0)
        if weight >= _CHUNK:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk

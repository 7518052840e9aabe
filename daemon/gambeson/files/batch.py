"""Runs a task over many sources, on every core when that pays, and keeps their order."""

import gc
import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from gambeson.files.discovery import Source
from gambeson.files.processing import Result, Task, process, process_all

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

# Rough costs, in JSON actors.
_COSTS = {"json": 1, "yaml": 25, "nedb": 100, "leveldb": 100}
_COST_OF_A_WORKER = 300
_CHUNK = 25
_MOST_WORKERS = 16


def run(sources: list[Source], task: Task) -> Iterator[Iterable[Result]]:
    """The results of each source in turn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, _MOST_WORKERS, cost(sources) // _COST_OF_A_WORKER)
    if workers < 2:
        yield from (process(source, task) for source in sources)
        return
    from concurrent.futures import Future

    _collect_rarely()
    # This process takes a share too, and so has work to do while the others start.
    pool = worker_pool(workers - 1)
    waiting: deque[Future[list[list[Result]]]] = deque()
    try:
        for chunk in _chunks(sources):
            if sum(not each.done() for each in waiting) < 3 * (workers - 1):
                waiting.append(pool.submit(process_all, chunk, task))
            else:
                waiting.append(Future())
                waiting[-1].set_result(process_all(chunk, task))
            # Memory stays flat however many files there are.
            while waiting and (waiting[0].done() or len(waiting) > 10 * workers):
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
    _collect_rarely()
    if background and hasattr(os, "nice"):
        os.nice(10)


def _collect_rarely() -> None:
    gc.set_threshold(50_000)  # An actor leaves little garbage that reference counts do not free.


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

"""Works through many sources, on every core when that pays, and keeps their order."""

import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from gambeson.errors import GambesonError
from gambeson.files.discovery import Source
from gambeson.files.processing import Instructions, Result, process, process_all

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

# Rough costs, in JSON actors.
_COSTS = {"json": 1, "yaml": 25, "nedb": 100, "leveldb": 100}
_COST_OF_A_WORKER = 300
_CHUNK = 25
_MOST_WORKERS = 16


def run(sources: list[Source], instructions: Instructions) -> Iterator[Iterable[Result]]:
    """The results of each source in turn."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, _MOST_WORKERS, cost(sources) // _COST_OF_A_WORKER)
    if workers < 2:
        yield from (process(source, instructions) for source in sources)
        return
    with _ctrl_c_put_off():
        from concurrent.futures import BrokenExecutor
        from tempfile import TemporaryDirectory

    try:
        with TemporaryDirectory(prefix="gambeson-") as folder:
            yield from _run_on(workers, sources, instructions, Path(folder))
    except BrokenExecutor:
        raise GambesonError(
            "a worker process was stopped, perhaps for lack of memory, so some actors were "
            "left out. No file is half written; run the command again"
        ) from None


def _run_on(
    workers: int, sources: list[Source], instructions: Instructions, folder: Path
) -> Iterator[list[Result]]:
    with _ctrl_c_put_off():
        from concurrent.futures import Future

        from gambeson.files.workers import call_into, collect_rarely

        # This process takes a share too, and so has work to do while the others start.
        pool = worker_pool(workers - 1)
    collect_rarely()
    waiting: deque[Future[Path | list[list[Result]]]] = deque()
    try:
        for number, chunk in enumerate(_chunks(sources)):
            if sum(not each.done() for each in waiting) < 3 * (workers - 1):
                file = folder / str(number)
                with _ctrl_c_put_off():
                    waiting.append(pool.submit(call_into, file, process_all, chunk, instructions))
            else:
                waiting.append(Future())
                waiting[-1].set_result(process_all(chunk, instructions))
            # Memory stays flat however many files there are.
            while waiting and (waiting[0].done() or len(waiting) > 10 * workers):
                yield from _results(waiting.popleft())
        while waiting:
            yield from _results(waiting.popleft())
    finally:
        with _ctrl_c_put_off():
            pool.shutdown(cancel_futures=True)


def _results(future: "Future[Path | list[list[Result]]]") -> list[list[Result]]:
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
    return sum(_COSTS.get(source.form, 0) for source in sources)


def worker_pool(workers: int, *, background: bool = False) -> "ProcessPoolExecutor":
    from gambeson.files.workers import Workers

    return Workers(workers, background=background)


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

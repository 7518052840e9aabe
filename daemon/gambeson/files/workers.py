"""Worker processes that leave Ctrl-C to their parent, and do not outlive it."""

import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import get_context, parent_process
from pathlib import Path
from threading import Thread
from typing import Any, ParamSpec, TypeVar

from gambeson.files.scratch import scratch_folder

_P = ParamSpec("_P")
_T = TypeVar("_T")


class WorkerPool(ProcessPoolExecutor):
    def __init__(self, count: int, *, background: bool = False) -> None:
        # Windows can only spawn, so every system does: what is tested is what most users run.
        super().__init__(count, get_context("spawn"), _start_worker, (background,))

    def submit(self, fn: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        with _ctrl_c_ignored():  # This is where a worker is started.
            return super().submit(fn, *args, **kwargs)

    def kill(self) -> None:
        """Ends the workers at once. Python's own pool can do so only from 3.14."""
        for process in list(self._processes.values()):
            process.kill()
        self.shutdown(wait=False)


def call_into_file(file: Path, function: Callable[..., object], *args: object) -> Path:
    """Calls the function and saves its result, which keeps a large one out of the pool's pipe.

    If a worker is killed with its result half sent, the pool waits for the rest for ever.
    """
    file.write_bytes(pickle.dumps(function(*args)))
    return file


def take_result(file: Path) -> Any:
    result = pickle.loads(file.read_bytes())
    with suppress(PermissionError):  # A virus scanner holds it. It will go with its folder.
        file.unlink()
    return result


async def call_apart(function: Callable[..., _T], *args: object) -> _T:
    """Calls the function in a new process of low priority, which is killed on cancellation."""
    from asyncio import to_thread, wrap_future

    pool = await to_thread(WorkerPool, 1, background=True)
    with scratch_folder() as folder:
        try:
            file = Path(folder, "result")
            future = await to_thread(pool.submit, call_into_file, file, function, *args)
            result: _T = take_result(await wrap_future(future))
        finally:
            pool.kill()
    return result


def reduce_gc() -> None:
    gc.set_threshold(50_000)  # An actor leaves little garbage that reference counts do not free.


@contextmanager
def _ctrl_c_ignored() -> Iterator[None]:
    """A process that starts meanwhile ignores Ctrl-C too, before any code of ours runs there."""
    if sys.platform == "win32":
        from ctypes import windll

        windll.kernel32.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            windll.kernel32.SetConsoleCtrlHandler(None, False)
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(background: bool) -> None:
    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    Thread(target=leave_with_parent, daemon=True).start()
    reduce_gc()
    if background:
        _lower_priority()


def _lower_priority() -> None:
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        this_process, below_normal = c_void_p(-1), 0x4000
        windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        os.nice(10)

"""Worker processes that leave Ctrl-C to their parent, and do not outlive it."""

import atexit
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
from typing import Any, TypeVar, cast

from gambeson.files.scratch import scratch_folder

_T = TypeVar("_T")


class WorkerPool(ProcessPoolExecutor):
    """Its workers hand their results over in files, which keeps large ones out of the pool's pipe.

    If a worker is killed with its result half sent, the pool waits for the rest for ever.
    """

    def __init__(self, count: int, *, background: bool = False) -> None:
        self._folder = scratch_folder()
        # Windows can only spawn, so every system does: what is tested is what most users run.
        super().__init__(count, get_context("spawn"), _start_worker, (background,))

    def start(self, function: Callable[..., object], *args: object) -> Future[Path]:
        """Starts the call in a worker. The future gives a file for `take_result`."""
        file = Path(self._folder.name, os.urandom(8).hex())
        with _ctrl_c_ignored():  # This is where a worker is started.
            return self.submit(_call_into_file, file, function, *args)

    async def call(self, function: Callable[..., _T], *args: object) -> _T:
        from asyncio import to_thread, wrap_future

        future = await to_thread(self.start, function, *args)
        return cast(_T, take_result(await wrap_future(future)))

    def close(self, *, wait: bool) -> None:
        self.shutdown(wait, cancel_futures=True)
        self._folder.cleanup()

    def kill(self) -> None:
        """Ends the workers at once. Python's own pool can do so only from 3.14."""
        for process in list(self._processes.values()):
            process.kill()
        self.close(wait=False)


def _call_into_file(file: Path, function: Callable[..., object], *args: object) -> Path:
    file.write_bytes(pickle.dumps(function(*args)))
    return file


def take_result(file: Path) -> Any:
    result = pickle.loads(file.read_bytes())
    with suppress(PermissionError):  # A virus scanner holds it. It will go with its folder.
        file.unlink()
    return result


async def call_apart(function: Callable[..., _T], *args: object) -> _T:
    """Calls the function in a new process of low priority, which is killed on cancellation."""
    from asyncio import to_thread

    pool = await to_thread(WorkerPool, 1, background=True)
    try:
        return await pool.call(function, *args)
    finally:
        pool.kill()


def reduce_gc() -> None:
    gc.set_threshold(50_000)  # An actor leaves little garbage that reference counts do not free.
    atexit.register(gc.freeze)  # To go through all caches at the exit would take half a second.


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

"""Starts `gambeson` as a fork of a process that has done the daemon's imports and nothing else.

Those imports are nine tenths of a start. The fork is a whole process, with its own files, sockets
and signals, and shares no state with any other.
"""

import multiprocessing
import os
import subprocess
import sys
import threading

import coverage

from gambeson.__main__ import main

_IMPORTED = ["coverage", "gambeson.cli.serve", "gambeson.config.checking", "lark", "yaml"]


class Fork:
    """Has as much of `subprocess.Popen` as a `Daemon` needs."""

    def __init__(self, arguments, folder, env, log):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(_IMPORTED)
        self._process = context.Process(target=_run, args=(arguments, folder, env, log))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired("gambeson", timeout)
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)

    def kill(self):
        self._process.kill()


def _run(arguments, folder, env, log):
    with log.open("ab") as output:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(output.fileno(), stream.fileno())
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["gambeson", *arguments]
    measuring = coverage.process_startup()
    try:
        main()
    finally:
        # Python waits for its threads before it closes its queues, and a fork only afterwards.
        # A pool's thread could then no longer tell a busy worker to stop, and the fork would hang.
        threading._shutdown()
        if measuring:  # A fork ends without the exit handlers, one of which would do this.
            measuring.stop()
            measuring.save()

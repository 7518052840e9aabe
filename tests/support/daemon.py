"""Runs the real `gambeson` in a folder of its own, with no access to the user's settings."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import coverage

from tests.support.actors import ROOT
from tests.support.commands import COMMAND, run_as_a_process
from tests.support.forking import Fork
from tests.support.processes import OWN_TERMINAL, WINDOWS, ask_to_stop


def environment(home, **more):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GAMBESON_", "XDG_"))}
    inherited.pop("PYTHONDONTWRITEBYTECODE", None)  # Each start would compile the whole package.
    folders = {
        "HOME": home,
        "USERPROFILE": home,
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": home,
        "LOCALAPPDATA": home,
    }
    return (
        inherited
        | {"COLUMNS": "80", "PYTHONUTF8": "1"}
        | {k: str(v) for k, v in (folders | more).items()}
    )


def measured():
    """Variables that count a process's lines too, if this one's are being counted."""
    if not coverage.Coverage.current():
        return {}
    return {"COVERAGE_PROCESS_START": ROOT / "pyproject.toml", "COVERAGE_FILE": ROOT / ".coverage"}


def free_port():
    """Below the range that outgoing connections use, so none takes it during a restart."""
    while True:
        port = 20000 + int.from_bytes(os.urandom(2)) % 10000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def wait_for(condition, timeout=30):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


class Daemon:
    def __init__(self, folder, args, config="", port=None):
        folder.mkdir()
        self.folder = folder
        self.args = [str(arg) for arg in args]
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.config = folder / "config.toml"
        self.config.write_text(config, encoding="utf-8")
        self.env = environment(folder / "home", **measured())
        self.process = None
        self._log = folder / "daemon.log"
        self._log.touch()
        self._log_start = 0

    @property
    def token(self):
        """Reads what `pair` would print, which spares a process."""
        [saved] = self.folder.rglob("token")
        return self.env.get("GAMBESON_TOKEN") or saved.read_text().strip()

    def pair(self, *args):
        done = run_as_a_process(["pair", *args], self.folder, self.env)
        done.check_returncode()
        return done.stdout.decode().strip()

    def log(self):
        text = self._log.read_text(encoding="utf-8", errors="replace")
        return text[self._log_start :]

    def forget_log(self):
        self._log_start += len(self.log())

    def start(self):
        starts = self.log().count("is listening")
        self.process = self._launch(["serve", "--port", str(self.port), *self.args])
        wait_for(
            lambda: self.log().count("is listening") > starts or self.process.poll() is not None
        )
        assert self.process.poll() is None, self.log()
        return self

    def stop(self, number=signal.SIGTERM):
        if self.process.poll() is None:
            ask_to_stop(self.process, number)
        return self.process.wait(20)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        try:
            self.stop()
        finally:
            self.kill()
        assert "Traceback" not in self.log(), self.log()

    def _launch(self, arguments):
        with self._log.open("ab") as log:
            return subprocess.Popen(
                [*COMMAND, *arguments],
                cwd=self.folder,
                env=self.env,
                stdout=log,
                stderr=log,
                **(OWN_TERMINAL if WINDOWS else {}),
            )


class ForkedDaemon(Daemon):
    """Starts much sooner, but only on Linux, because Windows cannot fork and macOS not safely."""

    def _launch(self, arguments):
        if sys.platform != "linux":
            return super()._launch(arguments)
        return Fork(arguments, self.folder, self.env, self._log)


class SharedDaemon:
    """Lends a daemon with no settings to one test after another, until one of them changes it.

    All that a daemon knows of a world goes with that world's last connection. What else could set
    it apart from a new one is a restart, or a change to its config or its token.
    """

    def __init__(self, make_folder):
        self._make_folder = make_folder
        self._idle = []

    @contextmanager
    def lend(self):
        daemon = self._idle.pop() if self._idle else ForkedDaemon(self._make_folder(), ()).start()
        before, is_as_new = _state_of(daemon), False
        try:
            yield daemon
            if _state_of(daemon) == before:
                wait_for(lambda: _open_connections(daemon) == 0)
                is_as_new = "Traceback" not in daemon.log()
        finally:
            if is_as_new:
                daemon.forget_log()
                self._idle.append(daemon)
            else:
                daemon.close()

    def close(self):
        for daemon in self._idle:
            daemon.close()


def _state_of(daemon):
    files = [*daemon.folder.rglob("config.toml"), *daemon.folder.rglob("token")]
    versions = {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}
    return daemon.process, daemon.process.poll(), versions


def _open_connections(daemon):
    events = re.findall(r"\] (connected|disconnected) ", daemon.log())
    return events.count("connected") - events.count("disconnected")

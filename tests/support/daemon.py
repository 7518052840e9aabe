"""Runs the real `gambeson` in a folder of its own, with no access to the user's settings."""

import os
import signal
import socket
import subprocess
import sys
import time

import coverage

from tests.support.actors import ROOT
from tests.support.processes import OWN_TERMINAL, WINDOWS, ask_to_stop

COMMAND = [sys.executable, "-m", "gambeson"]


def environment(home, **more):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GAMBESON_", "XDG_"))}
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
        self._token = None

    @property
    def token(self):
        self._token = self._token or self.pair()
        return self._token

    def pair(self, *args):
        done = subprocess.run(
            [*COMMAND, "pair", *args], env=self.env, capture_output=True, check=True
        )
        self._token = done.stdout.decode().strip()
        return self._token

    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def start(self):
        starts = self.log().count("is listening")
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", str(self.port), *self.args],
                cwd=self.folder,
                env=self.env,
                stdout=log,
                stderr=log,
                **(OWN_TERMINAL if WINDOWS else {}),
            )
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

"""Runs a program on a terminal, as a double-click does."""

import os
import re
import signal
import struct
import subprocess
import threading
from contextlib import suppress

import pytest

from tests.support.daemon import wait_for

needs_a_terminal = pytest.mark.skipif(os.name != "posix", reason="Windows has no pty module")

_CLEAR = re.compile(r"\x1b\[2J")
_FORWARD = re.compile(r"\x1b\[([0-9]*)C")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\x1b\].*?\x07|\r")


class Terminal:
    def __init__(self, command, **how):
        import fcntl
        import termios

        self._ours, theirs = os.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True, **how
        )
        os.close(theirs)
        self._received = b""
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with suppress(OSError):
            while data := os.read(self._ours, 4096):
                self._received += data

    @property
    def raw(self):
        return self._received.decode(errors="replace")

    @property
    def screen(self):
        """All since it was last cleared."""
        text = _FORWARD.sub(lambda found: " " * int(found[1] or 1), _CLEAR.split(self.raw)[-1])
        return _ESCAPE.sub("", text)

    def shows(self, text, without="\0", timeout=30):
        """Waits for a whole frame of the status that has the one and not the other."""

        def frame():
            screen = self.screen
            words = " ".join(screen.split())  # Where a line breaks depends on the test's folder.
            return "Ctrl-C stops" in words and text in words and without not in words and screen

        try:
            return wait_for(frame, timeout)
        except AssertionError:
            pytest.fail(f"waited for {text!r} without {without!r}, and saw:\n{self.screen}")

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def interrupt(self):
        """As Ctrl-C does."""
        os.killpg(self.process.pid, signal.SIGINT)
        code = self.process.wait(30)
        self._reader.join(5)
        return code

    def close(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._ours)

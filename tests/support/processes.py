"""Ctrl-C and other things that each system does to a process in its own way."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil

WINDOWS = sys.platform == "win32"

OWN_TERMINAL = (
    {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {"start_new_session": True}
)
"""For `Popen`, so that Ctrl-C reaches the process and its children, and not the tests."""

_AT_ITS_CONSOLE = """
import sys, time
from ctypes import windll
kernel = windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
for _ in range(int(sys.argv[2])):
    assert kernel.GenerateConsoleCtrlEvent(0, 0)
    time.sleep(0.02)
"""


def press_ctrl_c(process, times=1):
    if WINDOWS:
        command = [sys.executable, "-I", "-S", "-c", _AT_ITS_CONSOLE, str(process.pid), str(times)]
        subprocess.run(command, check=True, capture_output=True)
        return
    for _ in range(times):
        os.killpg(process.pid, signal.SIGINT)
        time.sleep(0.02)


def ask_to_stop(process, number=signal.SIGTERM):
    """Windows has no signals to send, so there it is always by Ctrl-C."""
    if WINDOWS:
        press_ctrl_c(process)
    else:
        process.send_signal(number)


def kill_with_children(process):
    if not WINDOWS:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    elif process.poll() is None:
        process.kill()  # Python's own launcher takes its children with it.


def python_of(process):
    """On Windows a virtual environment's python.exe only starts the real one, and waits."""
    started = psutil.Process(process.pid)
    return started.children()[0] if WINDOWS and sys.prefix != sys.base_prefix else started

"""Runs a `gambeson` command to its end, in this process or in one of its own."""

import gc
import io
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, chdir
from unittest.mock import patch

from gambeson.__main__ import main
from gambeson.cli import terminal

COMMAND = [sys.executable, "-m", "gambeson"]


def run_as_a_process(arguments, folder, env):
    return subprocess.run(
        [*COMMAND, *arguments], cwd=folder, env=env, capture_output=True, timeout=300
    )


def run_in_process(arguments, folder, env):
    """Saves the start of Python and the imports, which are most of what a command costs."""
    out, err = io.BytesIO(), io.BytesIO()
    streams = {
        name: io.TextIOWrapper(buffer, "utf-8", write_through=True)
        for name, buffer in {"stdin": io.BytesIO(), "stdout": out, "stderr": err}.items()
    }
    with ExitStack() as restore:
        restore.enter_context(chdir(folder))
        restore.enter_context(patch.dict(os.environ, env, clear=True))
        # Python keeps the first stdout too, and asks that one for the terminal's width.
        restore.enter_context(patch.object(sys, "__stdout__", streams["stdout"]))
        restore.enter_context(patch.multiple(sys, argv=["gambeson", *arguments], **streams))
        # A command takes the process for its own, and so does not put these back.
        restore.callback(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        restore.callback(gc.set_threshold, *gc.get_threshold())
        restore.callback(terminal.width.cache_clear)
        terminal.width.cache_clear()
        code = _exit_code()
    return subprocess.CompletedProcess(arguments, code, out.getvalue(), err.getvalue())


def _exit_code():
    try:
        main()
    except SystemExit as ending:
        return ending.code or 0
    return 0

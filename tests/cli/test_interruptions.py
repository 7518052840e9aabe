"""Ctrl-C at awkward moments, killed workers, and output that goes nowhere."""

import os
import subprocess
import sys
import tomllib
import urllib.request
from contextlib import contextmanager

import psutil
import pytest

from tests.support.actors import ROOT, case, save, stored_flag
from tests.support.commands import COMMAND
from tests.support.daemon import environment, free_port, wait_for
from tests.support.processes import (
    OWN_TERMINAL,
    WINDOWS,
    ask_to_stop,
    kill_with_children,
    press_ctrl_c,
)

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
two_cores = pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="one core gets no worker")


@contextmanager
def running(folder, *args, command=COMMAND, output=subprocess.PIPE, **variables):
    env = environment(folder / "home", PYTHONUNBUFFERED="", **variables)
    with psutil.Popen(
        [*command, *args], cwd=folder, env=env, stdout=output, stderr=output, **OWN_TERMINAL
    ) as process:
        try:
            yield process
        finally:
            kill_with_children(process)


def worker_of(process):
    return next((each for each in process.children() if "spawn_main" in str(each.cmdline())), None)


def on_import(folder, module, statement, *, in_worker):
    """A PYTHONPATH with which the statement runs as the module is about to be imported."""
    (folder / "sitecustomize.py").write_text(
        "import os, sys, time\n"
        "def hook(event, args):\n"
        f"    if event == 'import' and args[0] == {module!r}:\n"
        f"        {statement}\n"
        f"if ('--multiprocessing-fork' in sys.orig_argv) == {in_worker}:\n"
        "    sys.addaudithook(hook)\n"
    )
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))


def console_script():
    """What an installer makes of the entry point."""
    entry = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]["gambeson"]
    return [sys.executable, "-c", "from {} import {} as run; run()".format(*entry.split(":"))]


def ending_of(process):
    return process.communicate(timeout=60)[1].decode().splitlines(), process.returncode


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    for number in range(1500):
        save(folder / f"{number}.json", case("knight"))
    return folder


UNTIL_PRESSED = (
    "os.makedirs('waiting', exist_ok=True);"
    "[time.sleep(0.02) for _ in iter(lambda: os.path.exists('pressed'), True)]"
)


def ending_after_ctrl_c(process, folder):
    wait_for((folder / "waiting").exists)
    press_ctrl_c(process)
    (folder / "pressed").touch()
    return ending_of(process)


@pytest.mark.parametrize("command", [COMMAND, console_script()], ids=["module", "script"])
@pytest.mark.parametrize("module", ["msgspec", "click", "gambeson.cli.batch_run"])
def test_ctrl_c_while_starting(tmp_path, many, command, module):
    """It ends as it would later on."""
    path = on_import(tmp_path, module, UNTIL_PRESSED, in_worker=False)
    with running(tmp_path, "show", many, command=command, PYTHONPATH=path) as process:
        assert ending_after_ctrl_c(process, tmp_path) == (["Stopped."], 130)


@two_cores
def test_ctrl_c_while_a_worker_starts(tmp_path, many):
    """The terminal sends it to the worker too."""
    path = on_import(tmp_path, "multiprocessing", UNTIL_PRESSED, in_worker=True)
    # The parent may be making a class just then. If Ctrl-C lands in an `exec`, `python -m` ends
    # by the signal whatever exit code it is given, which a shell also shows as 130.
    with running(tmp_path, "show", many, command=console_script(), PYTHONPATH=path) as process:
        assert ending_after_ctrl_c(process, tmp_path) == (["Stopped."], 130)


def test_the_library_leaves_signals_alone():
    """Also when each of its public names is used."""
    script = (
        "import signal; before = signal.getsignal(signal.SIGINT); from gambeson import *;"
        "assert derive.__name__ == 'derive' and signal.getsignal(signal.SIGINT) is before"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def assert_one_message(process):
    (line,), code = ending_of(process)
    assert (code, "run the command again" in line) == (2, True)


@two_cores
def test_a_killed_worker_gives_one_message(tmp_path, many):
    """The batch does not pass for complete."""
    path = on_import(tmp_path, "msgspec", "os.kill(os.getpid(), 9)", in_worker=True)
    with running(tmp_path, "show", many, PYTHONPATH=path) as process:
        assert_one_message(process)


@pytest.mark.skipif(WINDOWS, reason="Windows does not tell when a process waits")
@two_cores
def test_a_worker_killed_as_it_reports(tmp_path):
    """The batch does not wait for ever for the rest of a result too large for a pipe."""
    for number in range(1500):
        save(tmp_path / "in" / f"{number}.json", case("knight") | {"name": "x" * 9000})
    with running(tmp_path, "show", "in", "--json") as process:
        worker = wait_for(lambda: worker_of(process))
        process.stdout.read(1)  # A first result is in, so the worker has more to do.
        process.suspend()
        wait_for(lambda: worker.cpu_percent(0.2) == 0 and worker.status() == "sleeping")
        worker.kill()
        process.resume()
        assert_one_message(process)


@contextmanager
def broken_output(kind):
    if kind == "full":
        descriptor = os.open("/dev/full", os.O_WRONLY)
    else:
        reader, descriptor = os.pipe()
        os.close(reader)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def assert_it_serves(process, folder, port):
    for name in ("first.json", "second.json"):
        path = save(folder / name, case("knight"))
        wait_for(lambda path=path: process.poll() is not None or stored_flag(path))
        assert process.poll() is None
    urllib.request.urlopen(f"http://127.0.0.1:{port}/healthz").close()
    ask_to_stop(process)
    assert process.wait(20) == 0


@pytest.mark.parametrize("kind", ["closed", pytest.param("full", marks=linux)])
def test_serve_needs_no_output(tmp_path, kind):
    """It watches, starts a worker, answers and stops cleanly, though no line can be written."""
    port, folder = free_port(), tmp_path / "in"
    for number in range(400):
        save(folder / f"{number}.json", case("knight"))
    with (
        broken_output(kind) as output,
        running(tmp_path, "serve", "--port", str(port), "--watch", "in", output=output) as process,
    ):
        assert_it_serves(process, folder, port)


def test_serve_outlives_the_reader_of_its_log(tmp_path):
    """As in `gambeson serve 2>&1 | head`."""
    port, folder = free_port(), tmp_path / "in"
    folder.mkdir()
    with running(tmp_path, "serve", "--port", str(port), "--watch", "in") as process:
        assert b"is listening" in process.stdout.readline()
        process.stdout.close()
        process.stderr.close()
        assert_it_serves(process, folder, port)

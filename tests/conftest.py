import gc
import json
import os
import zlib
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.actors import ROOT
from tests.support.commands import run_as_a_process, run_in_process
from tests.support.daemon import ForkedDaemon, environment, measured

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Workers take the tests one by one in this order, so that they all end at about one time."""

    def turn(item):
        if item.get_closest_marker("long"):
            return 0, 0
        if {"browser", "start_daemon"} & set(item.fixturenames):
            # Shuffled, but always alike, so that tests that wait run beside tests that work.
            return 1, zlib.crc32(item.nodeid.encode())
        return 2, 0

    items.sort(key=turn)


def pytest_collection_finish():
    """What is there by now stays to the end, so no search for garbage need go through it."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def corpus():
    """Real actors by other people. Their licences keep them out of this repository."""
    folder = Path(os.environ.get("GAMBESON_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not folder.is_dir():
        pytest.skip("the corpus of real actors is absent; GAMBESON_CORPUS can name its folder")
    return folder


@dataclass
class Finished:
    code: int
    out: str
    err: str
    out_bytes: bytes

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


class CommandLine:
    """Runs the real command in a folder. Keywords are environment variables."""

    def __init__(self, folder, home):
        self.folder, self.home = folder, home

    def __call__(self, *args, **variables):
        return self._run(run_in_process, args, variables)

    def as_a_process(self, *args, **variables):
        """For what depends on the process: its imports, encodings, locks, workers or signals."""
        return self._run(run_as_a_process, args, measured() | variables)

    def _run(self, runner, args, variables):
        done = runner([str(arg) for arg in args], self.folder, environment(self.home, **variables))
        out, err = (
            stream.decode(errors="replace").replace(os.linesep, "\n")
            for stream in (done.stdout, done.stderr)
        )
        assert "Traceback" not in err, err
        return Finished(done.returncode, out, err, done.stdout)


@pytest.fixture
def cli(tmp_path, tmp_path_factory):
    return CommandLine(tmp_path, tmp_path_factory.mktemp("home"))


@pytest.fixture
def start_daemon(tmp_path):
    """A test of how Python starts or ends, or of what it imports, asks for `kind=Daemon`."""
    numbers = count()

    def start(*args, config="", port=None, kind=ForkedDaemon):
        daemon = kind(tmp_path / f"daemon-{next(numbers)}", args, config, port)
        return started.enter_context(closing(daemon)).start()

    with ExitStack() as started:
        yield start

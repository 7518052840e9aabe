import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.actors import ROOT
from tests.support.daemon import COMMAND, Daemon, environment, measured

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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


@pytest.fixture
def cli(tmp_path, tmp_path_factory):
    """Runs the real command in `tmp_path`. Keywords are environment variables."""
    home = tmp_path_factory.mktemp("home")

    def run(*args, **variables):
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            cwd=tmp_path,
            env=environment(home, **measured(), **variables),
            capture_output=True,
            timeout=300,
        )
        out, err = (
            stream.decode(errors="replace").replace(os.linesep, "\n")
            for stream in (done.stdout, done.stderr)
        )
        assert "Traceback" not in err, err
        return Finished(done.returncode, out, err, done.stdout)

    run.home = home
    return run


@pytest.fixture
def start_daemon(tmp_path):
    daemons = []

    def start(*args, config="", port=None):
        daemons.append(Daemon(tmp_path / f"daemon-{len(daemons)}", args, config, port))
        return daemons[-1].start()

    yield start
    for daemon in daemons:
        daemon.stop()
        assert "Traceback" not in daemon.log(), daemon.log()

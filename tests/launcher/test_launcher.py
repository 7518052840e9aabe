"""This system's launcher, from a fresh download. It installs with the real pip."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from gambeson import __version__
from tests.support.actors import ROOT
from tests.support.daemon import free_port, wait_for
from tests.support.download import OTHERS, WINDOWS, PythonServer, unpack, without_python

OFFLINE = {"PIP_NO_INDEX": "1"}
PATIENCE = 600


class Launch:
    """A launcher's window. Its keyboard stays open until `press_enter`."""

    def __init__(self, download, home, arguments, env):
        self._output = home / f"output-{time.monotonic_ns()}"
        command = [download / OTHERS, *arguments]
        if os.name == "nt":  # As Explorer does it.
            command = f'{env["COMSPEC"]} /c ""{download / WINDOWS}" {" ".join(arguments)}"'
        with self._output.open("wb") as output:
            self.process = subprocess.Popen(
                command, cwd=download, env=env, stdin=subprocess.PIPE, stdout=output, stderr=output
            )

    @property
    def text(self):
        return self._output.read_text(errors="replace")

    def says(self, text):
        def has_settled():
            is_waiting = re.search("Press (Enter|any key)", self.text)
            return text in self.text or is_waiting or self.process.poll() is not None

        wait_for(has_settled, PATIENCE)
        assert text in self.text
        return self.text

    def press_enter(self):
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()

    def fails_with(self, advice):
        """The window stays open with it."""
        self.says("Press ")
        with pytest.raises(subprocess.TimeoutExpired):
            self.process.wait(0.5)
        self.press_enter()
        assert (self.process.wait(60), advice in self.text) == (2, True), self.text
        assert "Traceback" not in self.text

    def close(self):
        if self.process.poll() is None:
            family = psutil.Process(self.process.pid).children(recursive=True)
            self.process.kill()
            for member in family:
                with suppress(psutil.NoSuchProcess):  # On Windows some go with their parent.
                    member.kill()
            psutil.wait_procs(family, 30)
        self.process.communicate()


class Computer:
    def __init__(self, folder, server):
        self.home = folder / "Épées & dés"
        self.foundry = folder / "Foundry VTT"
        (self.foundry / "Data" / "worlds").mkdir(parents=True)
        self.home.mkdir()
        self.download = unpack(self.home / "gambeson-main (1) é")
        server.name_in(self.download)
        self.port = str(free_port())
        self.launches = []

    def launch(self, *arguments, download=None, **variables):
        env = without_python(self.home, FOUNDRY_VTT_DATA_PATH=self.foundry) | variables
        arguments = arguments or ("--port", self.port)
        self.launches.append(Launch(download or self.download, self.home, arguments, env))
        return self.launches[-1]

    def installations(self):
        return {path.parent for path in self.home.rglob("pyvenv.cfg")}


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = PythonServer(tmp_path_factory.mktemp("site") / "files")
    if os.name == "nt":
        server.offer_windows_python(sys.base_prefix)
    else:
        server.offer_link_to(sys.executable)
    yield server
    server.close()


@pytest.fixture
def computer(tmp_path, server):
    server.requests.clear()
    yield (computer := Computer(tmp_path, server))
    for launch in computer.launches:
        launch.close()


@pytest.mark.long
def test_from_the_first_night_to_an_update(computer, server):
    """It installs once, starts offline, updates only forwards, and survives a failed update."""
    first = computer.launch()
    assert "Getting Python" in first.says("is listening")
    module = computer.foundry / "Data" / "modules" / "gambeson" / "scripts" / "main.js"
    assert module.read_bytes() == (ROOT / "foundry-module/scripts/main.js").read_bytes()
    [installed] = computer.installations()

    newer = unpack(computer.home / "newer")
    (newer / "foundry-module" / "scripts" / "main.js").write_bytes(b"// newer")
    for name in ("foundry-module/module.json", "daemon/gambeson/__init__.py"):
        numbered = (newer / name).read_bytes().replace(f'"{__version__}"'.encode(), b'"99.0.0"')
        (newer / name).write_bytes(numbered)
    second = computer.launch(download=newer)
    second.fails_with("Gambeson is already running")
    assert "To update Gambeson, close its other window" in second.text
    first.close()

    warm = computer.launch(**OFFLINE)
    assert not re.search("Getting|Installing|Updating", warm.says("is listening"))
    warm.close()

    failed = computer.launch(download=newer, **OFFLINE)
    failed.says("The update failed. Check your internet connection")
    failed.says("Press Enter to go on")
    failed.press_enter()
    wait_for(lambda: "is listening" in failed.text, PATIENCE)
    failed.close()
    assert computer.installations() == {installed}

    # The Rules window of 0.2.0 saved into the download.
    (computer.download / "config.toml").write_text('variant = "components"\n')
    updated = computer.launch(download=newer)
    assert "Updating Gambeson" in updated.says("Rules:  components")
    updated.close()
    [replacement] = computer.installations()
    assert (replacement != installed, module.read_bytes()) == (True, b"// newer")

    command = computer.launch("show", "examples", **OFFLINE)
    assert command.process.wait(PATIENCE) == 0
    assert ("Human Knight" in command.text, "Updating" in command.text) == (True, False)
    overview = computer.launch("--help", **OFFLINE)
    assert (overview.process.wait(PATIENCE), "encounter" in overview.text) == (0, True)
    assert server.requests == ["/python.tar.gz"]


def test_a_python_that_fits_is_used(computer, server):
    """Nothing is downloaded. With no internet the installation then fails, and leaves nothing."""
    python = Path(sys.base_prefix, "" if os.name == "nt" else "bin")
    path = os.pathsep.join([str(python), without_python(computer.home)["PATH"]])
    computer.launch(PATH=path, **OFFLINE).fails_with("Check your internet connection")
    assert (server.requests, computer.installations()) == ([], set())


@pytest.mark.parametrize(
    ("fault", "advice"),
    [({"name": "gone.tar.gz"}, "could not be downloaded"), ({"checksum": "0" * 64}, "damaged")],
)
def test_a_python_that_does_not_arrive_whole(computer, server, fault, advice):
    """It is never unpacked."""
    server.name_in(computer.download, **fault)
    computer.launch().fails_with(advice)
    assert [path for path in computer.home.rglob("python") if path.is_dir()] == []


@pytest.mark.skipif(os.name == "nt", reason="Windows' launcher does not take curl from the PATH")
@pytest.mark.parametrize(("code", "advice"), [(23, "could not be saved"), (60, "certificate")])
def test_a_download_that_fails_for_another_cause_than_the_connection(computer, code, advice):
    """The exit code of curl tells them apart."""
    without_python(computer.home)
    curl = computer.home / "bin" / "curl"
    curl.write_text(f"#!/bin/sh\nexit {code}\n")
    curl.chmod(0o755)
    computer.launch().fails_with(advice)


def test_a_python_that_may_not_run(computer, tmp_path):
    """On Windows the likely cause is Smart App Control."""
    with closing(PythonServer(tmp_path / "site")) as server:
        (tmp_path / "empty").mkdir()
        server.offer_windows_python(tmp_path / "empty")
        server.name_in(computer.download)
        computer.launch().fails_with("Smart App Control" if os.name == "nt" else "does not run")


def test_a_launcher_without_its_download(computer):
    """Explorer runs it so from inside a ZIP file."""
    shutil.rmtree(computer.download / "launcher")
    computer.launch().fails_with("Extract All" if os.name == "nt" else "folder that you downloaded")


def test_the_list_of_pythons():
    """Each is for its row's system, and comes over https with a checksum."""
    builds = {
        "Windows": "x86_64-pc-windows-msvc",
        "Darwin-arm64": "aarch64-apple-darwin",
        "Darwin-x86_64": "x86_64-apple-darwin",
        "Linux-x86_64": "x86_64-unknown-linux-gnu",
        "Linux-aarch64": "aarch64-unknown-linux-gnu",
    }
    rows = (ROOT / "launcher" / "pythons.txt").read_text().splitlines()[1:]
    for row, (system, build) in zip(rows, builds.items(), strict=True):
        assert re.fullmatch(rf"{system} [0-9a-f]{{64}} https://\S+-{build}-\S+\.tar\.gz", row)
        assert "%" not in row, "cmd.exe may take it for an argument"


def test_the_windows_launcher_is_plain():
    """cmd.exe misreads bare line feeds, and letters beyond ASCII."""
    text = (ROOT / WINDOWS).read_bytes()
    assert (text.isascii(), text.count(b"\n")) == (True, text.count(b"\r\n"))


def test_the_windows_launcher_needs_no_revocation_check():
    """Behind some virus scanners curl cannot make one. The checksum vouches for the download."""
    [download] = re.findall(r"curl\.exe.*%URL%", (ROOT / WINDOWS).read_text())
    assert "--ssl-no-revoke" in download

"""What `launch.py` installs and when, with a tiny Gambeson and a stand-in for pip."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.actors import ROOT

HERE = Path(__file__).parent
CURRENT, RELEASED = ROOT / "launcher" / "launch.py", HERE / "launch-0.2.0.py.txt"
EARLY, LATE = 1_600_000_000, 1_900_000_000
RETRY = "WARNING: Retrying (Retry(total={}, connect=None)) after connection broken by '{}'\n"
NO_MATCH = "ERROR: No matching distribution found for "
OFFLINE = {"FAKE_PIP_SAYS": NO_MATCH + "hatchling>=1.27"}


class Computer:
    def __init__(self, folder):
        self.folder, self.private = folder, folder / "app"
        self.record = self.private / "installed.json"

    def download(self, version, *, name=None, edited=EARLY, launcher=CURRENT):
        """Its Gambeson only prints its name, which is the version unless another is given."""
        folder = self.folder / (name := name or version)
        files = {
            "launcher/launch.py": launcher.read_text(),
            "pyproject.toml": (ROOT / "pyproject.toml").read_text(),
            "foundry-module/module.json": json.dumps({"version": version}),
            "daemon/gambeson/__init__.py": "",
            "daemon/gambeson/__main__.py": f"print('Running {name}')",
            "daemon/library.py": "is_imported_late = True",
        }
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
            os.utime(folder / path, (edited, edited))
        return folder

    def start(self, download, **variables):
        launcher = download / "launcher" / "launch.py"
        command = [sys.executable, "-I", HERE / "with_fake_pip.py", launcher, self.private]
        done = subprocess.run(
            command, input=b"", capture_output=True, env=os.environ | variables, timeout=300
        )
        return (done.stderr + done.stdout).decode(errors="replace")

    def file(self, name):
        [found] = {path.resolve() for path in self.private.rglob(name)}
        return found

    def remove_python(self):
        [environment] = self.private.glob("env-*")
        shutil.rmtree(environment / ("Scripts" if os.name == "nt" else "bin"))

    def change_python(self):
        *rest, _ = json.loads(self.record.read_bytes())
        self.record.write_text(json.dumps([*rest, "another Python"]))


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


def test_only_a_higher_version_is_an_update(computer):
    """File times say when a download was unpacked, and not how old its code is."""
    computer.start(computer.download("0.9.0", edited=LATE))
    assert "Running 0.10.0" in computer.start(computer.download("0.10.0"))
    for version in ("0.10.0", "0.9.1"):
        other = computer.download(version, name=f"other {version}", edited=LATE)
        assert "Running 0.10.0" in computer.start(other)


def test_a_released_launcher_and_this_one_read_each_others_record(computer):
    """The download of 0.2.0 calls itself 0.1.0, and may still be started after an update."""
    old = computer.download("0.1.0", edited=LATE, launcher=RELEASED)
    new = computer.download(
        json.loads((ROOT / "foundry-module/module.json").read_bytes())["version"], name="new"
    )
    assert "Running 0.1.0" in computer.start(old)
    assert "Running 0.1.0" in computer.start(new, **OFFLINE)
    assert "Running new" in computer.start(new)
    assert computer.start(old).strip() == "Running new"


def test_another_python_is_no_reason_to_go_back(computer):
    """Only a download that is at least as new moves the installation to that Python."""
    computer.start(newer := computer.download("0.4.0"))
    computer.change_python()
    assert "Running 0.4.0" in computer.start(computer.download("0.3.0"))
    assert "Updating" in computer.start(newer)


def test_an_older_download_does_not_repair_a_newer_installation(computer):
    """It names the version to start."""
    computer.start(computer.download("0.4.0"))
    computer.remove_python()
    said = computer.start(computer.download("0.3.0"))
    assert ("download of 0.4.0 or later" in said, "Running" in said) == (True, False)


DAMAGE = {
    "a lost library": lambda computer: computer.file("library.py").unlink(),
    "a cut library": lambda computer: computer.file("library.py").write_text(""),
    "a garbled file": lambda computer: computer.file("__main__.py").write_text("?" * 22),
    "a lost pyvenv.cfg": lambda computer: computer.file("pyvenv.cfg").unlink(),
    "an empty record": lambda computer: computer.record.write_text("null"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_broken_installation_is_replaced(computer, damage):
    """Also where the damage would show only later in the evening."""
    computer.start(download := computer.download("0.3.0"))
    [broken] = computer.private.glob("env-*")
    DAMAGE[damage](computer)
    assert "Running 0.3.0" in computer.start(download)
    assert not broken.exists()


def test_a_failed_repair_offers_only_what_still_starts(computer):
    """A game can go on offline without a library that it may never need."""
    computer.start(download := computer.download("0.3.0"))
    computer.file("library.py").unlink()
    said = computer.start(download, **OFFLINE)
    assert ("Press Enter to go on" in said, "Running" in said) == (True, True)
    computer.file("__main__.py").unlink()
    said = computer.start(download, **OFFLINE)
    assert ("Press Enter to go on" in said, "internet connection" in said) == (False, True)


def test_nothing_is_repaired_under_another_window(computer):
    """The Gambeson in that window still needs its files."""
    computer.start(download := computer.download("0.3.0"))
    computer.file("library.py").unlink()
    with closing(sqlite3.connect(computer.private / "lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        assert "To repair Gambeson, close its other window" in computer.start(download)


CAUSES = {
    "no ready-made msgspec": RETRY.format(1, "ReadTimeoutError") + NO_MATCH + "msgspec>=0.20",
    "Check your internet": RETRY.format(0, "NewConnectionError") + NO_MATCH + "rocksdict>=0.3",
    "certificate": RETRY.format(0, "SSLError(CERTIFICATE_VERIFY_FAILED)") + NO_MATCH + "hatchling",
    "disk is full": "Processing /connection/gambeson\nOSError: [Errno 28] No space left on device",
    "access to a file": "ERROR: Could not install packages due to an OSError: [WinError 5] Zugriff",
    "Smart App Control": "ImportError: DLL load failed: An Application Control policy has blocked",
    "Unpack the download afresh": "FileNotFoundError: Forced include not found: config.toml",
    "ended with: KeyError: 'odd'": "Processing /Kessler\nKeyError: 'odd'\n[notice] New",
}


@pytest.mark.parametrize("cause", CAUSES)
def test_a_failed_installation_names_its_cause(computer, cause):
    """Neither a folder's name nor a connection that came back misleads it."""
    said = computer.start(computer.download("0.3.0"), FAKE_PIP_SAYS=CAUSES[cause])
    assert (cause in said, "install.log" in said, "Running" in said) == (True, True, False), said


def test_a_blocked_python_fails_an_update_like_any_other_cause(computer):
    """Windows refuses to start it, in the user's language. The old installation goes on."""
    computer.start(computer.download("0.3.0"))
    said = computer.start(computer.download("0.4.0"), FAKE_PIP_IS_BLOCKED="1")
    assert ("Smart App Control" in said, "Running 0.3.0" in said) == (True, True), said
    assert len(list(computer.private.glob("env-*"))) == 1


def test_packages_for_packs_are_left_out_where_they_have_no_wheel(computer):
    """The launcher says what each one costs."""
    said = computer.start(computer.download("0.3.0"), FAKE_PIP_LACKS="google-crc32c rocksdict")
    assert "Running 0.3.0" in said
    assert "no ready-made google-crc32c for this computer, so LevelDB packs are read more" in said
    assert "no ready-made rocksdict for this computer, so LevelDB packs cannot" in said


@pytest.mark.parametrize("part", ["_sqlite3", "_ssl", "venv"])
def test_a_python_that_lacks_a_part_does_not_fit(part):
    """The launcher then takes another Python, or gets its own again."""
    code = f"import runpy, sys; sys.modules['{part}'] = None; runpy.run_path(sys.argv[1])"
    command = [sys.executable, "-I", "-S", "-c", code, ROOT / "launcher" / "fits.py"]
    assert subprocess.run(command, input=b"", capture_output=True).returncode == 1

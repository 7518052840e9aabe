"""Keeps Gambeson installed in a private folder, and runs it.

The arguments are that folder, then `start`'s options or another command. Nothing but the standard
library is there to import.
"""

import hashlib
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

DOWNLOAD = Path(__file__).resolve().parents[1]
_ABOUT_GAMBESON = ("-h", "--help", "--version")
_OFFLINE = re.compile("connection|proxy|ssl|timed out|no matching distribution", re.IGNORECASE)


class LaunchError(Exception):
    """The message says what to do."""


class Edition(NamedTuple):
    version: list[int]
    edited: float
    """When its newest file was. This orders the downloads of one version."""
    digest: str

    def is_newer_than(self, other: "Edition") -> bool:
        return self.digest != other.digest and self[:2] >= other[:2]


class Installation(NamedTuple):
    python: Path
    edition: Edition
    made_with: str


def downloaded() -> Edition:
    files = [DOWNLOAD / "pyproject.toml"]
    for top in ("daemon", "foundry-module"):
        for folder, inner, names in os.walk(DOWNLOAD / top):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            files += [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
    manifest = json.loads((DOWNLOAD / "foundry-module" / "module.json").read_bytes())
    return Edition(
        version=[int(number) for number in re.findall(r"\d+", manifest["version"])],
        edited=max(file.stat().st_mtime for file in files),
        digest=hashlib.sha256(b"\0".join(map(Path.read_bytes, files))).hexdigest(),
    )


def this_python() -> str:
    return f"{sys.base_prefix} {sys.version_info.major}.{sys.version_info.minor}"


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def installed(private: Path) -> Installation | None:
    with suppress(OSError, ValueError):
        name, edition, made_with = json.loads((private / "installed.json").read_bytes())
        if (python := python_in(private / name)).exists():
            return Installation(python, Edition(*edition), made_with)
    return None


def install(private: Path, edition: Edition) -> Installation:
    """Beside the old installation, which stays in use until the new one is known to run."""
    folder = Path(tempfile.mkdtemp(prefix="env-", dir=private))
    python, log = python_in(folder), private / "install.log"
    pip = ("pip", "install", "--only-binary=:all:", "--no-cache-dir", "--no-input", "--retries=2")
    steps = (
        (sys.executable, "-I", "-m", "venv", str(folder)),
        (str(python), "-I", "-m", *pip, str(DOWNLOAD)),
        (str(python), "-I", "-m", "gambeson", "start", "--help"),
    )
    with log.open("wb") as output:
        has_failed = any(
            subprocess.call(step, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            for step in steps
        )
    if has_failed:
        shutil.rmtree(folder, ignore_errors=True)
        is_offline = _OFFLINE.search(log.read_text(errors="replace"))
        check = "your internet connection" if is_offline else "that the disk has 300 MB free"
        raise LaunchError(f"Check {check}, and start again. The details are in {log}")
    record = folder / "installed.json"
    record.write_text(json.dumps([folder.name, edition, this_python()]), encoding="ascii")
    record.replace(private / record.name)
    for old in set(private.glob("env-*")) - {folder}:
        shutil.rmtree(old, ignore_errors=True)
    return Installation(python, edition, this_python())


def up_to_date(private: Path, *, is_alone: bool) -> Installation:
    current, edition = installed(private), downloaded()
    if current is None:
        if not is_alone:
            raise LaunchError("It is being installed in another window. Wait for that one.")
        tell("Installing Gambeson. This happens once, and takes a minute or two.")
        return install(private, edition)
    if not edition.is_newer_than(current.edition) and current.made_with == this_python():
        return current
    if not is_alone:
        tell("To update Gambeson, close its other window and start again.")
        return current
    tell("Updating Gambeson. This takes a minute or two.")
    try:
        return install(private, edition)
    except LaunchError as error:
        tell(f"The update failed. {error}")
        wait("Press Enter to go on with the Gambeson that you have.")
        return current


@contextmanager
def claim(private: Path) -> Iterator[bool]:
    """False if another launcher is at work, whose files must not be replaced under it."""
    # SQLite's is the one file lock that works on every system, and ends with its process.
    with closing(sqlite3.connect(private / "lock", timeout=0)) as lock:
        with suppress(sqlite3.OperationalError):
            lock.execute("BEGIN EXCLUSIVE")
        yield lock.in_transaction


def run(private: Path, arguments: list[str]) -> int:
    private.mkdir(parents=True, exist_ok=True)
    with claim(private) as is_alone:
        python = up_to_date(private, is_alone=is_alone).python
        with subprocess.Popen([python, "-I", "-m", "gambeson", *arguments]) as gambeson:
            signal.signal(signal.SIGINT, lambda *_: None)  # It hears Ctrl-C itself.
            signal.signal(signal.SIGTERM, lambda *_: gambeson.terminate())
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        return gambeson.returncode


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def wait(prompt: str) -> None:
    tell(prompt)
    sys.stdin.buffer.readline()


def main() -> int:
    private, *arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _ABOUT_GAMBESON):
        arguments.insert(0, "start")
    try:
        code = run(Path(private), arguments)
    except (LaunchError, OSError, ValueError, sqlite3.Error) as error:
        tell(f"\nGambeson could not start.\n{error}")
        if not isinstance(error, LaunchError):
            tell(f"Unpack the download afresh. If that does not help, delete {private}")
        code = 2
    if code and arguments[0] == "start":  # A double-click's window closes when we end.
        wait("Press Enter to close this window.")
    return code


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

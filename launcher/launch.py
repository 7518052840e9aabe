"""Keeps Gambeson installed in a private folder, and runs it.

The arguments are that folder, then `start`'s options or another command. Nothing but the standard
library is there to import.
"""

import errno
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

DOWNLOAD = Path(__file__).resolve().parents[1]
_TOP_LEVEL_OPTIONS = ("-h", "--help", "--version")
_TRIAL_ARGUMENTS = ("-m", "gambeson", "start", "--help")
_INVENTORY = "inventory.json"
_MEGABYTE = 2**20

# Gambeson runs without these packages. Each stands beside what its absence costs.
_OPTIONAL_PACKAGES = {
    "google-crc32c": "LevelDB packs are read more slowly",
    "rocksdict": "LevelDB packs cannot be read. Playing in Foundry does not need them",
}
_NO_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+)")
_DISK_FULL = "The disk is full. Free 300 MB, and start again."
# The first pattern that a failed step printed names the cause. Windows words its errors in the
# user's language, so they are known by their numbers.
_CAUSES = {
    r"Errno 28\]|WinError 112\]|No space left|Disk quota exceeded": _DISK_FULL,
    r"WinError (225|1260|4551)\]|Application Control policy": (
        "Windows blocked a program, through Smart App Control, a virus scanner or a policy. "
        "Install Python 3.13 from python.org, and see docs/setup.md."
    ),
    r"CERTIFICATE_VERIFY_FAILED": (
        "The download site's certificate was not accepted. Check this computer's date, and "
        "whether a virus scanner or a proxy inspects secure connections."
    ),
    # Hatchling is fetched first and fits every computer, so only a lost connection hides it.
    r"connection broken by|(Timeout|Protocol|Proxy|Connection\w*)Error|HTTP error \d"
    r"|incomplete-download|No matching distribution found for hatchling": (
        "Check your internet connection, and start again."
    ),
    r"Errno (13|30)\]|WinError (5|32)\]": (
        "The system refused access to a file. Check that no virus scanner holds it, "
        "and start again."
    ),
    r"Long Path support|WinError 206\]": (
        "A file's path is too long for Windows. Enable Win32 long paths, and start again."
    ),
    r"Forced include not found|Readme file does not exist|Errno 2\].*pyproject\.toml": (
        "A file of Gambeson's is missing. Unpack the download afresh."
    ),
}


class LaunchError(Exception):
    """Gambeson cannot be installed or started. The message tells the user what to do."""


class NoWheelError(LaunchError):
    """A package is not published in a form that this computer can use without compiling."""

    def __init__(self, package: str) -> None:
        super().__init__(f"There is no ready-made {package} for this computer and its Python.")
        self.package = package


class Installation(NamedTuple):
    """An environment with Gambeson in it. `made_with` names the Python that it belongs to."""

    folder: Path
    version: list[int]
    made_with: str


def downloaded_version() -> list[int]:
    manifest = json.loads((DOWNLOAD / "foundry-module" / "module.json").read_bytes())
    return [int(number) for number in manifest["version"].split(".")]


def requirements() -> dict[str, str]:
    """Returns each requirement of the download, under its package's name."""
    project = tomllib.loads((DOWNLOAD / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return {re.split(r"[^\w.-]", line)[0]: line for line in project["dependencies"]}


def this_python() -> str:
    return f"{sys.base_prefix} {sys.version_info.major}.{sys.version_info.minor}"


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def read_record(private: Path) -> Installation | None:
    """Returns the recorded installation. Its version counts even if its files are gone."""
    with suppress(OSError, ValueError, TypeError):
        name, (version, *_), made_with = json.loads((private / "installed.json").read_bytes())
        return Installation(private / name, [int(number) for number in version], made_with)
    return None


def save_record(installation: Installation) -> None:
    """Saves the size of every file, and then makes this installation the one in use."""
    folder = installation.folder
    sizes = {
        str(path.relative_to(folder)): path.lstat().st_size
        for path in folder.rglob("*")
        if "__pycache__" not in path.parts and not path.is_dir()
    }
    (folder / _INVENTORY).write_text(json.dumps(sizes), encoding="ascii")
    # The launcher of 0.2.0 needs a file time and a digest after the version. If it could not
    # read the record, it would install its own code over ours.
    entry = [folder.name, [installation.version, 0, ""], installation.made_with]
    draft = folder / "installed.json"
    draft.write_text(json.dumps(entry), encoding="ascii")
    draft.replace(folder.parent / draft.name)


def python_succeeds(folder: Path, *arguments: str) -> bool:
    with suppress(OSError):
        command = [str(python_in(folder)), "-I", *arguments]
        return subprocess.run(command, input=b"", capture_output=True).returncode == 0
    return False


def can_start(folder: Path) -> bool:
    """Tries to import all that `start` needs, which is too slow to do before every run."""
    return python_succeeds(folder, *_TRIAL_ARGUMENTS)


def looks_intact(folder: Path) -> bool:
    """Checks quickly for a Python that is gone, and files that a cleaner or virus scanner took."""
    with suppress(OSError, ValueError):
        sizes = json.loads((folder / _INVENTORY).read_bytes())
        has_files = all(
            os.lstat(f"{folder}/{name}").st_size == size for name, size in sizes.items()
        )
        return has_files and python_succeeds(folder, "-S", "-c", "pass")
    return False


def diagnose(output: str, folder: Path) -> LaunchError:
    """Returns the cause of a failed step, from what the step printed."""
    # Pip's notices, and its warnings while it has tries left, are not why it failed.
    output = re.sub(r"(?m)^.*(\[notice\]|Retry\(total=[1-9]).*$", "", output).strip()
    if shutil.disk_usage(folder).free < _MEGABYTE:  # The log then has no room to say so.
        return LaunchError(_DISK_FULL)
    for pattern, cause in _CAUSES.items():
        if re.search(pattern, output):
            return LaunchError(cause)
    if missing := _NO_WHEEL.search(output):
        return NoWheelError(missing[1])
    last_line = output.splitlines()[-1].strip() if output else "no message"
    return LaunchError(f"The installation ended with: {last_line}")


def run_step(log: Path, python: Path, *arguments: str) -> None:
    start = log.stat().st_size
    with log.open("ab") as output:
        try:
            command = [str(python), "-I", *arguments]
            code = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        except OSError as error:
            code = 1
            output.write(f"{error}\n".encode(errors="replace"))
    if code:
        raise diagnose(log.read_bytes()[start:].decode(errors="replace"), log.parent)


def build_environment(folder: Path, log: Path) -> None:
    """Makes an environment with Gambeson, leaving out optional packages that have no wheel."""
    python, wanted = python_in(folder), requirements()
    pip_options = ("--only-binary=:all:", "--no-cache-dir", "--no-input", "--retries=2")
    pip = ("-m", "pip", "install", *pip_options)
    log.write_bytes(b"")
    run_step(log, Path(sys.executable), "-m", "venv", str(folder))
    run_step(log, python, *pip, "--no-deps", str(DOWNLOAD))
    while True:
        try:
            run_step(log, python, *pip, *wanted.values())
            break
        except NoWheelError as error:
            if error.package not in _OPTIONAL_PACKAGES.keys() & wanted.keys():
                raise
            del wanted[error.package]
            cost = _OPTIONAL_PACKAGES[error.package]
            print_message(f"There is no ready-made {error.package} for this computer, so {cost}.")
    run_step(log, python, *_TRIAL_ARGUMENTS)


def install(private: Path, version: list[int]) -> Path:
    """Installs beside the old environment, which stays in use until the new one has run."""
    folder, log = Path(tempfile.mkdtemp(prefix="env-", dir=private)), private / "install.log"
    try:
        build_environment(folder, log)
        save_record(Installation(folder, version, this_python()))
    except (LaunchError, OSError) as error:
        cause = diagnose(str(error), private) if isinstance(error, OSError) else error
        shutil.rmtree(folder, ignore_errors=True)
        raise LaunchError(f"{cause}\nThe details are in {log}") from None
    for old in set(private.glob("env-*")) - {folder}:
        if (earlier := download_of(old)) and earlier != DOWNLOAD:
            run_gambeson(folder, ["config", "keep", str(earlier)])
        shutil.rmtree(old, ignore_errors=True)
    return folder


def download_of(folder: Path) -> Path | None:
    """Returns the download that pip installed from, whose config may hold the GM's rules."""
    from urllib.request import url2pathname  # At the top, it would slow every start.

    with suppress(OSError, ValueError, KeyError, StopIteration):
        origin = next(folder.rglob("gambeson-*.dist-info/direct_url.json"))
        address = json.loads(origin.read_bytes())["url"].removeprefix("file:")
        return Path(url2pathname(address))
    return None


def prepare_environment(private: Path, *, is_alone: bool, has_crashed: bool = False) -> Path:
    """Returns the environment to run, after installing, updating or repairing it."""
    current, version = read_record(private), downloaded_version()
    if current is None:
        if not is_alone:
            raise LaunchError("It is being installed in another window. Wait for that one.")
        print_message("Installing Gambeson. This happens once, and takes a minute or two.")
        return install(private, version)
    if version < current.version:
        return keep_newer(current, is_intact=not has_crashed and looks_intact(current.folder))
    if version > current.version or current.made_with != this_python():
        task, activity = "update", "Updating"
    elif has_crashed or not looks_intact(current.folder):
        task, activity = "repair", "Repairing"
    else:
        return current.folder
    if not is_alone:
        advice = f"To {task} Gambeson, close its other window and start again."
        return fall_back(current, advice)
    print_message(f"{activity} Gambeson. This takes a minute or two.")
    try:
        return install(private, version)
    except LaunchError as error:
        folder = fall_back(current, f"The {task} failed. {error}")
        wait_for_enter("Press Enter to go on with the Gambeson that you have.")
        return folder


def keep_newer(current: Installation, *, is_intact: bool) -> Path:
    """An older download never replaces an installation, not even a damaged one."""
    number = ".".join(map(str, current.version))
    if is_intact:
        print_message(
            f"This download is older than Gambeson {number}, which is installed and runs instead."
        )
        return current.folder
    advice = f"Gambeson needs a repair. Start it from a download of {number} or later."
    return fall_back(current, advice)


def fall_back(current: Installation, problem: str) -> Path:
    """Returns the current environment and reports the problem, or raises if it cannot start."""
    if not can_start(current.folder):
        raise LaunchError(problem)
    print_message(problem)
    return current.folder


@contextmanager
def lock_folder(private: Path) -> Iterator[bool]:
    """Gives False if another launcher is at work, whose files must not be replaced under it."""
    # SQLite's is the one file lock that works on every system, and ends with its process.
    with closing(sqlite3.connect(private / "lock", timeout=0)) as lock:
        with suppress(sqlite3.OperationalError):
            lock.execute("BEGIN EXCLUSIVE")
        yield lock.in_transaction


def run_gambeson(folder: Path, arguments: list[str]) -> int:
    with subprocess.Popen([python_in(folder), "-I", "-m", "gambeson", *arguments]) as gambeson:
        signal.signal(signal.SIGINT, lambda *_: None)  # Gambeson handles Ctrl-C itself.
        signal.signal(signal.SIGTERM, lambda *_: gambeson.terminate())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return gambeson.returncode


def run(private: Path, arguments: list[str]) -> int:
    private.mkdir(parents=True, exist_ok=True)
    with lock_folder(private) as is_alone:
        folder = prepare_environment(private, is_alone=is_alone)
        code = run_gambeson(folder, arguments)
        # Damage that leaves a file's size alone shows only as a traceback, which exits with 1.
        if code == 1 and arguments[0] in ("start", "serve") and not can_start(folder):
            folder = prepare_environment(private, is_alone=is_alone, has_crashed=True)
            code = run_gambeson(folder, arguments)
        return code


def print_message(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def wait_for_enter(prompt: str) -> None:
    print_message(prompt)
    sys.stdin.buffer.readline()


def main() -> int:
    private, *arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _TOP_LEVEL_OPTIONS):
        arguments.insert(0, "start")
    try:
        code = run(Path(private), arguments)
    except (LaunchError, OSError, ValueError, sqlite3.Error) as error:
        print_message(f"\nGambeson could not start.\n{error}")
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            print_message(_DISK_FULL)
        elif not isinstance(error, LaunchError):
            print_message(f"Unpack the download afresh. If that does not help, delete {private}")
        code = 2
    if code and arguments[0] == "start":  # A double-click's window closes when we end.
        wait_for_enter("Press Enter to close this window.")
    return code


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

"""Sets up a Windows Python under Wine, then runs the tests that need no browser in it.

    wine.py [ARGUMENT...]           those tests; the arguments go to pytest
    wine.py --short [ARGUMENT...]   only those of what Windows does in its own way
    wine.py --run COMMAND...        a Linux command, for which `wine python` and `wine cmd` work

All that it makes lies in .wine/, or in the folder that GAMBESON_WINE names.
"""

import ast
import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

from machine import ROOT, install_node_packages, install_with_apt, locked, run

HOME = Path(os.environ.get("GAMBESON_WINE", ROOT / ".wine")).resolve()
PREFIX = HOME / "prefix"
PYTHON = HOME / "python"  # Has no packages, and needs nothing on the PATH.
VENV = HOME / "venv"
TOOLS = HOME / "tools"
SYSTEM32 = PREFIX / "drive_c" / "windows" / "system32"
PARTS = ROOT / "scripts" / "wine-parts"

COMPILER = "x86_64-w64-mingw32-gcc"
PYTHON_PACKAGES = ["python=3.11"]  # 3.12 crashes Wine 8 in platform.platform().
TOOL_PACKAGES = ["libarchive", "libcurl", "nodejs", "openssl"]
SWITCHED_OFF = [
    "mscoree",  # These two offer downloads.
    "mshtml",
    "mountmgr.sys",  # Every stat would ask it, which makes Python start a third slower.
    "winedbg.exe",  # A crash would wait in a dialog.
    "winemenubuilder.exe",  # It adds to the desktop's menus.
]
# Linux may put a process's heap at an address that Windows needs, and Wine then fails to start it.
FIXED_ADDRESSES = ["setarch", "--addr-no-randomize"]
LINUX_SIDE_ONLY = ("mypy", "playwright", "ruff", "types-")
# Python takes seconds to start under Wine, so of the tests that start it, `--short` has those that
# meet Windows' own files, locks, console, sockets or processes. An empty list is the whole file.
SHORT = {
    "launcher/test_launcher.py": [],
    "launcher/test_installing.py": [
        "test_a_broken_installation_is_replaced[a lost pyvenv.cfg]",
        "test_nothing_is_repaired_under_another_window",
        "test_a_blocked_python_fails_an_update_like_any_other_cause",
    ],
    "files/test_windows.py": [],
    "files/test_forms.py": [],
    "files/test_module_folder.py": [],
    "files/test_removal.py": [],
    "files/test_saving.py": [],
    "files/test_writing.py": [],
    "files/test_large.py": ["test_a_large_database_keeps_its_order[leveldb]"],
    "files/test_watcher.py": [
        "test_files_present_and_dropped[events]",
        "test_downloads_and_atomic_saves[events]",
        "test_a_slow_writer[events]",
        "test_a_folder_that_disappears_and_returns[events-move_away]",
        "test_json_waits_for_its_writer[events]",
        "test_editing_the_config[events]",
        "test_a_file_that_is_made_writable[events]",
    ],
    "bridge/test_connections.py": [],
    "bridge/test_world_rules.py": [],
    "bridge/test_busy.py": ["test_an_edit_overtakes_a_report"],
    "bridge/test_bridge.py": [
        "test_malformed_and_oversized_packets_end_only_that_connection",
        "test_a_renewed_token_ends_the_old_one",
        "test_it_stops_cleanly",
        "test_healthz_and_a_port_in_use",
        "test_tls",
    ],
    "cli/test_commands.py": ["test_a_legacy_console"],
}


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def wine(*command: object) -> None:
    """Windows programs get pipes, since Python cannot use every kind of Linux stream."""
    with subprocess.Popen(
        [*FIXED_ADDRESSES, "wine", *map(str, command)],
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        assert process.stdin
        process.stdin.close()
        # Wine's own services hold the pipe open for as long as any Windows program runs.
        relay = subprocess.Popen(["cat"], stdin=process.stdout)
    with contextlib.suppress(subprocess.TimeoutExpired):
        relay.wait(2)
    relay.terminate()
    if process.returncode:
        sys.exit(process.returncode)


def install_from_conda(folder: Path, packages: list[str]) -> None:
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba and put it on the PATH. It fetches the Windows programs.")
    shutil.rmtree(folder, ignore_errors=True)
    options = ["--yes", "--quiet", "--platform=win-64", "--channel=conda-forge", "--always-copy"]
    run("micromamba", "create", "--prefix", folder, *options, *packages)


def copy_libraries(environment: Path, folder: Path) -> None:
    """Conda leaves them to be found on the PATH. Those that Wine has stay as they are."""
    for library in (environment / "Library" / "bin").glob("*.dll"):
        if not library.name.startswith("api-ms-") and not (folder / library.name).exists():
            shutil.copy(library, folder)


def make_prefix() -> None:
    wine("winecfg", "-v", "win10")


def make_python() -> None:
    install_from_conda(PYTHON, PYTHON_PACKAGES)
    copy_libraries(PYTHON, PYTHON / "DLLs")
    # `lib` holds conda's pip, laid out for Linux. To Windows it is a second folder named `Lib`.
    for folder in ("lib", "bin", "Library"):
        shutil.rmtree(PYTHON / folder, ignore_errors=True)


def make_tools() -> None:
    """Node and OpenSSL for the tests, and what Windows 10 has in System32 and Wine has not."""
    install_from_conda(TOOLS, TOOL_PACKAGES)
    library = TOOLS / "Library"
    copy_libraries(TOOLS, SYSTEM32)
    shutil.copy(library / "bin" / "bsdtar.exe", SYSTEM32 / "tar.exe")
    programs: dict[str, list[object]] = {
        "bcryptprimitives.dll": ["-shared"],
        "certutil.exe": ["-municode", "-lbcrypt"],
        "curl.exe": ["-I", library / "include", library / "bin" / "libcurl.dll"],
    }
    for name, options in programs.items():
        run(COMPILER, (PARTS / name).with_suffix(".c"), "-o", SYSTEM32 / name, *options)


def download_settings() -> dict[str, str]:
    """This machine's settings for pip and certificates, as variables with Windows paths."""
    names = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
    settings = {name: os.environ[name] for name in names if name in os.environ}
    listed = subprocess.run([sys.executable, "-m", "pip", "config", "list"], capture_output=True)
    for section in ("global", "install", ":env:"):  # The last one wins.
        for key, value in re.findall(
            rf"^{section}\.(.+?)=(.*)", listed.stdout.decode(), re.MULTILINE
        ):
            settings["PIP_" + key.upper().replace("-", "_")] = ast.literal_eval(value)
    return {
        name: re.sub(r"(?<!\S)/", "Z:/", " ".join(value.split())).replace("file:///", "file:///Z:/")
        for name, value in settings.items()
    }


def store_variables(variables: dict[str, str]) -> None:
    """Those in the registry reach Windows programs only, and win over those of Linux."""
    for name, value in variables.items():
        wine("reg", "add", r"HKCU\Environment", "/f", "/v", name, "/d", value)


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["dev"]
    return [line for line in wanted if not line.startswith(LINUX_SIDE_ONLY)]


def make_venv() -> None:
    wine(PYTHON / "python.exe", "-m", "venv", windows_path(VENV))
    wine(VENV / "Scripts" / "python.exe", "-m", "pip", "install", "-qq", *requirements())


def once(name: str, make: Callable[[], None], *inputs: object) -> None:
    """Does a step unless it has been finished with the same inputs."""
    stamp = HOME / f"{name}.done"
    digest = hashlib.sha256(repr(inputs).encode()).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Setting up Wine: {name}", file=sys.stderr, flush=True)
        stamp.unlink(missing_ok=True)
        make()
        stamp.write_text(digest)


def set_up() -> None:
    packages = ("--no-install-recommends", "wine", "wine64", "gcc-mingw-w64-x86-64-win32")
    if not (shutil.which("wine") and shutil.which(COMPILER)) and not install_with_apt(*packages):
        sys.exit(f"Install Wine and the MinGW-w64 compiler, {COMPILER}.")
    folders = (VENV / "Scripts", TOOLS, TOOLS / "Library" / "bin")
    os.environ.update(
        GAMBESON_WINE=str(HOME),
        WINEPREFIX=str(PREFIX),
        WINEPATH=";".join(map(windows_path, folders)),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES=f"{','.join(SWITCHED_OFF)}=;certutil.exe=n",  # n: ours, not Wine's.
    )
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Each start would compile all that it imports.
    HOME.mkdir(parents=True, exist_ok=True)
    with locked(HOME):  # Checkouts may share the folder.
        settings = download_settings()
        once("prefix", make_prefix)
        once("python", make_python, PYTHON_PACKAGES)
        once("tools", make_tools, TOOL_PACKAGES, [p.read_bytes() for p in sorted(PARTS.iterdir())])
        once("settings", lambda: store_variables(settings), settings)
        once("packages", make_venv, PYTHON_PACKAGES, requirements())


def short_selection() -> list[str]:
    selection = ["--deselect=tests/files/test_saving.py::test_no_watcher_harms_a_users_file"]
    for file, names in SHORT.items():
        selection += [f"tests/{file}::{name}" for name in names] or [f"tests/{file}"]
    return selection


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in (["--help"], ["-h"], ["--run"]):
        sys.exit(__doc__)
    set_up()
    if arguments[:1] == ["--run"]:
        os.execvp(FIXED_ADDRESSES[0], [*FIXED_ADDRESSES, *arguments[1:]])
    if not (ROOT / "node_modules").exists():
        install_node_packages()
    if arguments[:1] == ["--short"]:
        arguments[:1] = short_selection()
    os.environ["PYTHONPATH"] = windows_path(ROOT / "daemon")
    options = ["--ignore=tests/browser", "--numprocesses=2"]
    wine("python", "-m", "pytest", *options, *arguments)


if __name__ == "__main__":
    main()

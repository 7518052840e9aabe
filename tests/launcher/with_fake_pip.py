"""Runs the `launch.py` that is its first argument, with a stand-in for pip that takes no time.

FAKE_PIP_SAYS makes pip fail with that text, FAKE_PIP_LACKS names the packages that have no wheel,
and FAKE_PIP_IS_BLOCKED keeps it from starting at all.
"""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

real_call = subprocess.call


def pip(environment, arguments):
    """Returns what went wrong, if anything did."""
    if "FAKE_PIP_IS_BLOCKED" in os.environ:
        raise OSError("[WinError 4551] Eine Anwendungssteuerungsrichtlinie hat die Datei blockiert")
    if "FAKE_PIP_SAYS" in os.environ:
        return os.environ["FAKE_PIP_SAYS"]
    download = Path(sys.argv[0]).parents[1]
    wanted = list(arguments)
    if str(download) in arguments:
        [site] = {path.resolve() for path in environment.rglob("site-packages")}
        shutil.copytree(download / "daemon", site, dirs_exist_ok=True)
        if "--no-deps" not in arguments:
            project = tomllib.loads((download / "pyproject.toml").read_text())["project"]
            wanted += project["dependencies"]
    lacking = tuple(os.environ.get("FAKE_PIP_LACKS", "").split())
    missing = next((each for each in wanted if each.startswith(lacking)), None)
    return missing and f"ERROR: No matching distribution found for {missing}"


def call(command, **streams):
    command = list(map(str, command))
    if "venv" in command:
        venv.create(command[-1], symlinks=os.name != "nt")
        return 0
    if "pip" not in command:
        return real_call(command, **streams)
    problem = pip(Path(command[0]).parents[1], command[1:])
    os.write(streams["stdout"].fileno(), f"{problem or 'Done'}\n".encode())
    return 1 if problem else 0


subprocess.call = call
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")

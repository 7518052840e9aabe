"""Installs whatever the tests need, then runs them. Arguments go to pytest."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: object) -> None:
    if code := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(code)


def install_with_apt(*packages: str) -> bool:
    """False where Debian's packages are not to be had."""
    if not shutil.which("apt-get"):
        return False
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    steps = (["update", "-qq"], ["install", "-y", "-qq", *packages])
    return all(subprocess.call([*apt, *step]) == 0 for step in steps)


def main() -> None:
    if not PYTHON.exists():
        venv.create(PYTHON.parents[1], with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]")
    if not shutil.which("npm") and not install_with_apt("nodejs", "npm"):
        sys.exit("The tests need Node.js 20 or later. On Windows: winget install OpenJS.NodeJS.LTS")
    run(shutil.which("npm"), "install", "--no-audit", "--no-fund")
    if not shutil.which("chromium") and not install_with_apt("chromium"):
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")
    if not shutil.which("pdftotext"):
        install_with_apt("poppler-utils")
    # Many tests wait more than they work, and the slow ones lie together.
    run(PYTHON, "-m", "pytest", "--numprocesses=3", "--dist=worksteal", *sys.argv[1:])


if __name__ == "__main__":
    main()

"""Installs whatever the tests need, then runs them. Arguments go to pytest."""

import os
import shutil
import sys
import venv

from machine import ROOT, install_node_packages, install_with_apt, run

PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main() -> None:
    if not PYTHON.exists():
        venv.create(PYTHON.parents[1], with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]")
    install_node_packages()
    if not shutil.which("chromium") and not install_with_apt("chromium"):
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")
    if not shutil.which("pdftotext"):
        install_with_apt("poppler-utils")
    # Many tests wait more than they work, and the slow ones lie together.
    run(PYTHON, "-m", "pytest", "--numprocesses=3", "--dist=worksteal", *sys.argv[1:])


if __name__ == "__main__":
    main()

"""Installs whatever the tests need, then runs them. Arguments go to pytest."""

import os
import shutil
import sys
import venv

from machine import ROOT, install_node_packages, install_with_apt, run

PYTHON = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install_chromium() -> None:
    """The headless shell runs the tests with half the work of the whole browser."""
    shell = "chromium-headless-shell"
    if not (shutil.which(shell) or install_with_apt(shell) or shutil.which("chromium")):
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def main() -> None:
    if not PYTHON.exists():
        venv.create(PYTHON.parents[1], with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[dev]")
    install_node_packages()
    install_chromium()
    if not shutil.which("pdftotext"):
        install_with_apt("poppler-utils")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Each worker would compile every test.
    # Many tests wait more than they work, so there are more workers than two cores could run.
    run(PYTHON, "-m", "pytest", "--numprocesses=4", *sys.argv[1:])


if __name__ == "__main__":
    main()

"""Installs the programs that the tests need on this machine."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command: object) -> None:
    if code := subprocess.call([str(part) for part in command], cwd=ROOT):
        sys.exit(code)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits until no other process has locked that folder."""
    import fcntl  # Late, because Windows has none.

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def install_with_apt(*packages: str) -> bool:
    """False where Debian's packages are not to be had."""
    if not shutil.which("apt-get"):
        return False
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    steps = (["update", "-qq"], ["install", "-y", "-qq", *packages])
    with locked(ROOT):  # CI runs two scripts at once, and apt would refuse the second.
        return all(subprocess.call([*apt, *step]) == 0 for step in steps)


def install_node_packages() -> None:
    if not shutil.which("npm") and not install_with_apt("nodejs", "npm"):
        sys.exit("The tests need Node.js 20 or later. On Windows: winget install OpenJS.NodeJS.LTS")
    run(shutil.which("npm"), "install", "--no-audit", "--no-fund")

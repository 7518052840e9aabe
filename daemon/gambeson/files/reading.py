"""Reads a file, unless it is past the limit, and tells whether it has changed."""

import io
import os
import stat
import sys
from pathlib import Path
from typing import NamedTuple

from gambeson.errors import ActorError, InUseError

MEGABYTE = 1024 * 1024
JSON_LIMIT = 128 * MEGABYTE
YAML_LIMIT = 16 * MEGABYTE
NEDB_LIMIT = 1024 * MEGABYTE


def require_ordinary(path: Path) -> os.stat_result:
    """Opening a pipe or a device could wait for ever."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise ActorError("not an ordinary file")
    return status


def read_limited(path: Path, limit: int = JSON_LIMIT) -> bytes:
    status = require_ordinary(path)
    if status.st_size > limit:
        size = status.st_size / MEGABYTE
        raise ActorError(f"{size:,.0f} MB is past the limit of {limit // MEGABYTE:,} MB")
    with open_to_read(path) as file:
        return file.read()


def open_to_read(path: Path) -> io.FileIO:
    try:
        return io.FileIO(path)
    except PermissionError:
        if _is_held(path):
            raise InUseError("another program has it open, so it cannot be read yet") from None
        raise


def _is_held(path: Path) -> bool:
    """On Windows a program may keep all others out, as Explorer does while it copies a file.

    Python's `open` reports that as a lack of rights. Only Windows' own error tells them apart.
    """
    if sys.platform == "win32":
        import _winapi as api

        share_all, sharing_violation = 7, 32
        try:
            api.CloseHandle(
                api.CreateFile(str(path), api.GENERIC_READ, share_all, 0, api.OPEN_EXISTING, 0, 0)
            )
        except OSError as error:
            return error.winerror == sharing_violation
        return True  # It has been let go just now.
    return False


class Version(NamedTuple):
    time: int
    size: int
    inode: int


def version_of(path: Path) -> Version | None:
    """Differs once the file has been saved again. None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Version(status.st_mtime_ns, status.st_size, status.st_ino)

"""Reads files within a size limit, and tells where they really lie and when they change."""

import io
import os
import stat
import sys
from pathlib import Path
from typing import Any, NamedTuple

from gambeson.decoding import as_utf8, decode
from gambeson.errors import ActorError, InUseError

MEGABYTE = 1024 * 1024
JSON_LIMIT = 128 * MEGABYTE
YAML_LIMIT = 16 * MEGABYTE


def require_ordinary(path: Path) -> os.stat_result:
    """Raises for a pipe or a device, because opening one could wait for ever."""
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


def read_json_object(path: Path) -> dict[str, Any]:
    """Returns the JSON object in a file, or an empty one if the file is missing or damaged."""
    try:
        return decode(as_utf8(read_limited(path)), dict[str, Any])
    except (OSError, ActorError):
        return {}


def open_to_read(path: Path) -> io.FileIO:
    try:
        return io.FileIO(path)
    except PermissionError:
        if _is_held_by_another_program(path):
            raise InUseError("another program has it open, so it cannot be read yet") from None
        raise


def _is_held_by_another_program(path: Path) -> bool:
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


class FileVersion(NamedTuple):
    time: int
    size: int
    inode: int


def version_of(path: Path) -> FileVersion | None:
    """Returns a value that changes whenever the file is saved, or None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return FileVersion(status.st_mtime_ns, status.st_size, status.st_ino)


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve would raise at a link that loops.


def lies_in(path: Path, folder: Path) -> bool:
    return real_path(path).is_relative_to(real_path(folder))

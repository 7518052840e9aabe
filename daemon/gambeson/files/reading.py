"""Reads a file, unless it is past the limit, and tells whether it has changed."""

import io
import os
import stat
from pathlib import Path
from typing import NamedTuple

from gambeson.errors import ActorError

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
    with io.FileIO(path) as file:
        return file.read()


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

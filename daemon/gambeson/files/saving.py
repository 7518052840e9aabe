"""The one rule for saving: we replace only the very file that we read, or our own earlier work.

Read-only files and the folders of databases are never written to.
"""

import os
import stat
from collections.abc import Callable
from pathlib import Path

from gambeson.errors import ActorError, InTheWayError, InUseError
from gambeson.files.discovery import enclosing_database
from gambeson.files.reading import read_limited
from gambeson.files.writing import create_file, replace_file

Objection = Callable[[bytes], str | None]
"""Takes what a file holds, and returns why that is not our own earlier work, or None."""


def save_as_read(path: Path, content: bytes, as_read: bytes, if_read_only: str) -> None:
    """Replaces an actor's file or the config, provided that it still holds the bytes `as_read`."""
    _require_writable(path, if_read_only)
    replace_file(path, content, as_read=as_read, durable=True)


def save_own(path: Path, content: bytes, objection: Objection) -> bool:
    """Saves a copy, a report or an archive, and returns False if the file was current already."""
    existing = require_room(path, objection, content)
    if existing is None:
        create_file(path, content)
    elif existing != content:
        replace_file(path, content, as_read=existing, durable=False)
    return existing != content


def require_room(path: Path, objection: Objection, content: bytes | None = None) -> bytes | None:
    """Raises unless we may write to `path`. Returns what the file holds now, if there is one."""
    if not os.path.lexists(path):
        if database := enclosing_database(path):
            raise InTheWayError(f"{path} is inside the database {database}; choose another place")
        return None
    try:
        existing = read_limited(path)
    except InUseError as error:
        raise InUseError(f"{path}: {error}") from None
    except (ActorError, OSError):
        raise InTheWayError(f"{path} is not a file of ours; choose another name") from None
    if existing != content:
        if reason := objection(existing):
            raise InTheWayError(f"{path} {reason}")
        _require_writable(path, f"{path} is read-only, so it is left alone")
    return existing


def _require_writable(path: Path, message: str) -> None:
    # The mode is checked too, since a move ignores it and an administrator may write anything.
    if not path.stat().st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        raise InTheWayError(message)

"""The one rule for saving: we replace only the very file that we read, or our own earlier work.

Read-only files and the folders of databases are never written to. A kill or a full disk leaves the
old file or the new one, whole.
"""

import os
import shutil
import signal
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gambeson.errors import ActorError, InTheWayError, InUseError
from gambeson.files.discovery import enclosing_database
from gambeson.files.reading import read_limited, real_path

Objection = Callable[[bytes], str | None]
"""Takes what a file holds, and returns why that is not our own earlier work, or None."""

_IN_USE = "another program has it open, so it is left alone"


class ChangedMeanwhileError(Exception):
    """Someone else saved the file after we looked at it."""


def save_as_read(path: Path, content: bytes, as_read: bytes, if_read_only: str) -> None:
    """Replaces an actor's file or the config, provided that it still holds the bytes `as_read`."""
    _require_writable(path, if_read_only)
    _replace_file(path, content, as_read=as_read, durable=True)


def save_own(path: Path, content: bytes, objection: Objection) -> bool:
    """Saves a copy, a report or an archive, and returns False if the file was current already."""
    existing = require_room(path, objection, content)
    if existing is None:
        _create_file(path, content)
    elif existing != content:
        _replace_file(path, content, as_read=existing, durable=False)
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


def _replace_file(path: Path, content: bytes, *, as_read: bytes, durable: bool) -> None:
    """Keeps the file's mode and owner, and writes through a symbolic link.

    What can be made again from its source need not be `durable`, which waits for the disk.
    """
    path = real_path(path)
    with _temporary_beside(path) as temporary:
        # It is private until it has the mode of the file that it replaces.
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        # Some network drives say this of every file, our own closed one included.
        if _is_being_written(path) and not _is_being_written(temporary):
            raise InUseError(_IN_USE)
        if hasattr(os, "chown"):
            status = path.stat()
            with suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        shutil.copymode(path, temporary)
        _move(temporary, path, as_read)


def _create_file(path: Path, content: bytes) -> None:
    with _temporary_beside(path) as temporary:
        try:
            temporary.write_bytes(content)
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.write_bytes(content)
        _move(temporary, path, None)


def _is_being_written(path: Path) -> bool:
    """Tells whether a writer has the file open, whose further output our move would lose.

    Linux refuses a lease on such a file. Windows refuses the move itself.
    """
    if sys.platform != "linux":
        return False
    import fcntl

    with path.open("rb", buffering=0) as file:
        try:
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # The usual signal would end us.
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return False


@contextmanager
def _temporary_beside(path: Path) -> Iterator[Path]:
    """Gives a free name beside `path`, and deletes that file again if the work fails."""
    temporary = path.with_name(f".gambeson-{os.urandom(6).hex()}.tmp")
    try:
        yield temporary
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise


def _move(temporary: Path, path: Path, as_read: bytes | None) -> None:
    """Moves the new file into place if `path` still holds `as_read`, or for None is still free."""
    # On Windows a virus scanner or an indexer may hold the file for a moment.
    for pause in (0.05, 0.2, 0.5, 0):
        try:
            has_changed = os.path.lexists(path) if as_read is None else path.read_bytes() != as_read
            if has_changed:
                raise ChangedMeanwhileError
            temporary.replace(path)
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(pause)
        else:
            return
    raise InUseError(_IN_USE)

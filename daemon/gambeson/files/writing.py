"""Writes a file so that a kill or a full disk leaves the old one or the new one, whole.

Only `saving.py` calls this, because that decides what may be replaced.
"""

import os
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gambeson.errors import InUseError
from gambeson.files.reading import real_path

_IN_USE = "another program has it open, so it is left alone"


class ChangedMeanwhileError(Exception):
    """Someone else saved the file after we looked at it."""


def replace_file(path: Path, content: bytes, *, as_read: bytes, durable: bool) -> None:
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


def create_file(path: Path, content: bytes) -> None:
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

"""Writes a file so that a kill or a full disk leaves the old one or the new one, whole.

Only `saving.py` calls this, because that decides what may be replaced.
"""

import os
import shutil
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from gambeson.errors import InUseError

_IN_USE = "another program has it open, so it is left alone"


class ChangedMeanwhileError(Exception):
    """Someone else saved the file after we looked at it."""


def replace_file(path: Path, content: bytes, *, as_read: bytes, durable: bool) -> None:
    """Keeps the file's mode and owner, and writes through a symbolic link.

    What can be made again from its source need not be `durable`, which waits for the disk.
    """
    path = Path(os.path.realpath(path))
    temporary = _beside(path)
    try:
        # Private until it has the mode of the file that it replaces.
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
    except BaseException:
        _discard(temporary)
        raise


def create_file(path: Path, content: bytes) -> None:
    temporary = _beside(path)
    try:
        try:
            temporary.write_bytes(content)
        except FileNotFoundError:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.write_bytes(content)
        _move(temporary, path, None)
    except BaseException:
        _discard(temporary)
        raise


def _is_being_written(path: Path) -> bool:
    """A writer that has paused would go on into a file that is no longer there.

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


def _beside(path: Path) -> Path:
    return path.with_name(f".gambeson-{os.urandom(6).hex()}.tmp")


def _discard(temporary: Path) -> None:
    with suppress(OSError):
        temporary.unlink()


def _move(temporary: Path, path: Path, as_read: bytes | None) -> None:
    # On Windows a virus scanner or an indexer may hold the file for a moment.
    for pause in (0.05, 0.2, 0.5, 0):
        try:
            if os.path.lexists(path) if as_read is None else path.read_bytes() != as_read:
                raise ChangedMeanwhileError
            temporary.replace(path)
        except PermissionError:
            if sys.platform != "win32":
                raise
            time.sleep(pause)
        else:
            return
    raise InUseError(_IN_USE)

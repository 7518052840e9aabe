"""Writes a file so that a kill or a full disk leaves the old one or the new one, whole."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path


class ChangedMeanwhileError(Exception):
    """Someone else saved the file after we read it."""


def replace_file(path: Path, content: bytes, *, as_read: bytes) -> None:
    """Keeps the file's mode and owner, and writes through a symbolic link."""
    path = path.resolve()
    temporary = _beside(path)
    try:
        # Private until it has the mode of the file that it replaces.
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if hasattr(os, "chown"):
            status = path.stat()
            with suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        shutil.copymode(path, temporary)
        _move(temporary, path, as_read)
    except BaseException:
        _discard(temporary)
        raise


def write_copy(path: Path, content: bytes) -> None:
    """For a file that can be made again from its source, so it need not wait for the disk."""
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


def _beside(path: Path) -> Path:
    return path.with_name(f".gambeson-{os.urandom(6).hex()}.tmp")


def _discard(temporary: Path) -> None:
    with suppress(OSError):
        temporary.chmod(0o600)  # Windows does not delete a read-only file.
        temporary.unlink()


def _move(temporary: Path, path: Path, as_read: bytes | None) -> None:
    # On Windows a virus scanner or an indexer may hold the file for a moment.
    for pause in (0.05, 0.2, 0.5, None):
        if as_read is not None and path.read_bytes() != as_read:
            raise ChangedMeanwhileError
        try:
            temporary.replace(path)
        except PermissionError:
            if pause is None:
                raise
            time.sleep(pause)
        else:
            return

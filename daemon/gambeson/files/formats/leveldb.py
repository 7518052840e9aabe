"""A LevelDB pack or world collection. Opening one rewrites it, so only a copy is ever opened."""

import ctypes
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Raw

from gambeson.decoding import Shape, decode
from gambeson.errors import ActorError
from gambeson.files.discovery import is_leveldb_part
from gambeson.files.formats.leveldb_logs import check_logs, damaged
from gambeson.files.scratch import scratch_folder

if TYPE_CHECKING:
    from rocksdict import Rdict

_NOT_AN_ACTOR = b"{}"
_ATTEMPTS = 5


class _Parent(Shape):
    items: list[Any] | None = None
    effects: list[Any] | None = None


def read_leveldb(path: Path) -> Iterator[bytes | ActorError]:
    """Each top-level document. Actors come with their items and effects inline."""
    try:
        from rocksdict import AccessType, Options, Rdict
    except ImportError as error:
        raise ActorError(f"LevelDB packs cannot be read, because {_cause_of(error)}") from None
    with scratch_folder() as folder:
        _copy(path, Path(folder))
        check_logs(Path(folder), is_tidied=not (path / "LOCK").exists())
        database = None
        try:
            database = Rdict(folder, Options(raw_mode=True), access_type=AccessType.read_only())
            yield from _documents(database)
        except Exception as error:  # rocksdict raises nothing more specific.
            reason = str(error).partition(":")[0]  # The rest is about our private copy.
            raise damaged(reason) from None
        finally:
            if database is not None:
                with suppress(Exception):  # Closing flushes, which a read-only one refuses.
                    database.close()


def _cause_of(error: ImportError) -> str:
    """Says why rocksdict cannot be imported. Windows does not name the DLL that it misses."""
    if isinstance(error, ModuleNotFoundError):
        return "the package rocksdict is not installed; it may not exist for this computer"
    if "DLL load failed" in str(error):
        try:
            ctypes.CDLL("msvcp140.dll")
        except OSError:
            return (
                "Windows lacks MSVCP140.dll; install Microsoft's Visual C++ Redistributable (x64)"
            )
    return f"the package rocksdict does not load ({error})"


def _copy(source: Path, target: Path) -> None:
    """Foundry may be running, so the copy counts only if no file changed while it was made."""
    for _ in range(_ATTEMPTS):
        with suppress(FileNotFoundError):
            before = _parts(source)
            for stale in target.iterdir():
                stale.unlink()
            for name in before:
                shutil.copyfile(source / name, target / name)
            if _parts(source) == before:
                return
    raise ActorError("the database keeps changing; try again when Foundry is less busy")


def _parts(folder: Path) -> dict[str, int]:
    # On Windows the LOCK file of an open database cannot even be read.
    parts = (each for each in folder.iterdir() if each.name not in ("LOCK", "LOG", "LOG.old"))
    return {each.name: each.stat().st_size for each in parts if is_leveldb_part(each.name)}


def _documents(database: "Rdict") -> Iterator[bytes | ActorError]:
    for key, value in _records(database):
        collection, _, document_id = key.decode()[1:].partition("!")
        if collection == "actors":
            try:
                yield msgspec.json.encode(_assembled(database, collection, document_id, value))
            except ActorError as error:
                yield ActorError(f"the actor {document_id} is damaged: {error}")
        elif "." not in collection:
            yield _NOT_AN_ACTOR


def _records(database: "Rdict") -> Iterator[tuple[bytes, bytes]]:
    cursor = database.iter()
    try:
        cursor.seek(b"!")
        while cursor.valid():
            key = cursor.key()
            collection = key[1:].partition(b"!")[0]
            if b"." in collection:  # Embedded documents are fetched by key, so step over them.
                cursor.seek(b'!%b"' % collection)
                continue
            yield key, cursor.value()
            cursor.next()
        cursor.status()  # A damaged block ends the walk quietly unless we ask.
    finally:
        del cursor  # It holds the files open, and Windows could not delete them.


def _assembled(
    database: "Rdict", collection: str, path: str, record: bytes
) -> Raw | dict[str, Any]:
    """A parent's record holds ids in place of its children."""
    parent = decode(record, _Parent)
    if not parent.items and not parent.effects:
        return Raw(record)
    document: dict[str, Any] = decode(record, dict[str, Raw])
    for field, children in (("items", parent.items), ("effects", parent.effects)):
        if not children:
            continue
        inner = f"{collection}.{field}"
        for index, child in enumerate(children):
            if isinstance(child, str):
                found = database.get(f"!{inner}!{path}.{child}".encode())
                if found is None:
                    raise ActorError(f"{field}[{index}] is missing from the database")
                children[index] = _assembled(database, inner, f"{path}.{child}", found)
        document[field] = children
    return document

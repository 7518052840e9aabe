"""Tells the files that a release put into the module's folder from those of the GM.

A name is not enough, because a GM may edit a file, or add one whose name a later release takes.
So each installed folder holds a record of its files' checksums.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from gambeson.decoding import decode
from gambeson.errors import ActorError
from gambeson.files.discovery import is_junction
from gambeson.files.reading import read_limited

RECORD = "gambeson-files.json"

_MANIFEST = "module.json"
# The first two releases wrote no record, so theirs are kept here.
_EARLY_RECORDS = Path(__file__).with_name("early_module_records.json")
_LEFT_BY_FILE_MANAGERS = (".DS_Store", "._*", "Thumbs.db", "desktop.ini")


def record_of(files: Mapping[str, bytes]) -> bytes:
    return json.dumps(_checksums(files), indent=2).encode() + b"\n"


def first_foreign(folder: Path, current: Mapping[str, bytes]) -> Path | None:
    """Returns a link, or a file that no release put there as it now is, if the folder has one."""
    records = [_checksums(current), *json.loads(_EARLY_RECORDS.read_bytes()).values()]
    # The manifest is known by its id, since installing by address gives it further keys.
    exempt = {_MANIFEST}
    with suppress(OSError, ActorError):
        own = decode(read_limited(folder / RECORD), dict[str, str])
        if _MANIFEST in own:
            records.append(own)
            exempt.add(RECORD)
    for path in _all_but_folders(folder):
        name = path.relative_to(folder).as_posix()
        if _is_link(path) or not path.is_file():
            return path
        if name not in exempt and not any(map(path.match, _LEFT_BY_FILE_MANAGERS)):
            shipped = {record[name] for record in records if name in record}
            if not shipped or _checksum(path.read_bytes()) not in shipped:
                return path
    return None


def _all_but_folders(folder: Path) -> Iterator[Path]:
    """Unlike `rglob`, this raises at a folder that it cannot list, which may hold anything."""
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not _is_link(path):
            yield from _all_but_folders(path)
        else:
            yield path


def _is_link(path: Path) -> bool:
    return path.is_symlink() or is_junction(path)


def _checksums(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: _checksum(data) for name, data in files.items()}


def _checksum(data: bytes) -> str:
    """Line ends do not count, because Git and FTP programs change them on Windows."""
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()

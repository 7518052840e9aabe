"""Checks a LevelDB's MANIFEST and logs, which share one format, before RocksDB reads them.

No recovery mode of RocksDB does this. It takes a wrong length for an unfinished record and
drops all that follows, and it loops for ever on some wrong record types.
The format: https://github.com/google/leveldb/blob/main/doc/log_format.md
"""

import struct
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate
from pathlib import Path

from gambeson.errors import ActorError

try:
    from google_crc32c import extend as _extend_crc
except ImportError:  # It has no wheel for musl or macOS 11.
    from gambeson.files.formats.crc32c import extend as _extend_crc

_BLOCK = 32768
_HEADER = struct.Struct("<IHB")  # Checksum, length, type.
_FULL, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4

# What follows each tag of a MANIFEST record: n is a number, s a string (db/version_edit.cc).
_FIELDS = {1: "s", 2: "n", 3: "n", 4: "n", 5: "ns", 6: "nn", 7: "nnnss", 9: "n"}
_LOG_NUMBER = 2


def damaged(reason: str) -> ActorError:
    return ActorError(f"the database is damaged ({reason})")


def check_logs(folder: Path, *, is_tidied: bool) -> None:
    """Authors who tidy a pack for publishing often leave out its log, which is empty by then."""
    files = {each.name: each for each in folder.iterdir()}
    current = files["CURRENT"].read_text("ascii", "replace") if "CURRENT" in files else ""
    if (manifest := files.get(current.strip())) is None:
        raise damaged("CURRENT or the MANIFEST that it names is missing")
    first = _log_number(_records(manifest))
    # Earlier logs are leftovers, whose records are in the tables.
    logs = {int(f.stem): f for f in folder.glob("*.log") if int(f.stem) >= first}
    has_tables = any(name.endswith((".ldb", ".sst")) for name in files)
    if first not in logs and (logs or not (is_tidied and has_tables)):
        raise damaged(f"{first:06}.log is missing, and with it the latest changes")
    for log in logs.values():
        _records(log)


def _records(path: Path) -> list[bytes]:
    records: list[bytes] = []
    pieces: list[bytes] = []
    for kind, piece in _pieces(path):
        if bool(pieces) != (kind in (_MIDDLE, _LAST)):
            raise damaged(f"a part of {path.name} is missing")
        pieces.append(piece)
        if kind in (_FULL, _LAST):
            records.append(b"".join(pieces))
            pieces = []
    return records


def _pieces(path: Path) -> Iterator[tuple[int, bytes]]:
    """A record is split so that no piece crosses a block. The last may be unfinished."""
    data = path.read_bytes()
    # A writer may reserve room ahead, which LevelDB allows to be zeros (db/log_reader.cc).
    written = len(data.rstrip(b"\0"))
    at = 0
    while at + _HEADER.size <= written:
        checksum, length, kind = _HEADER.unpack_from(data, at)
        start = at + _HEADER.size
        end = start + length
        room = _BLOCK - at % _BLOCK - _HEADER.size - length
        is_possible = _FULL <= kind <= _LAST and room >= 0
        summed = data[start - 1 : end]  # The type counts too.
        if is_possible and end <= len(data) and _masked(_extend_crc(0, summed)) == checksum:
            yield kind, data[start:end]
            at = end + room if room < _HEADER.size else end
        # If fewer bytes fit the checksum, the piece is whole and its length is wrong.
        elif is_possible and written < end != len(data) and checksum not in _running_sums(summed):
            return
        else:
            raise damaged(f"{path.name} is corrupt at byte {at}")


def _running_sums(data: bytes) -> Iterator[int]:
    each_byte = (data[n : n + 1] for n in range(len(data)))
    return map(_masked, accumulate(each_byte, _extend_crc, initial=0))


def _masked(crc: int) -> int:
    """As LevelDB stores a checksum (util/crc32c.h)."""
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def _log_number(edits: Iterable[bytes]) -> int:
    """The first log whose records are not in the tables yet."""
    found = None
    for edit in map(BytesIO, edits):
        while tag := _number(edit):
            if tag not in _FIELDS:
                raise damaged("its MANIFEST is not LevelDB's")
            for field in _FIELDS[tag]:
                number = _number(edit)
                if field == "s":
                    edit.read(number)
                elif tag == _LOG_NUMBER:
                    found = number
    if found is None:
        raise damaged("its MANIFEST is cut off")
    return found


def _number(stream: BytesIO) -> int:
    """A varint, or 0 at the end."""
    number = shift = 0
    while (byte := int.from_bytes(stream.read(1))) >= 0x80:
        number |= (byte & 0x7F) << shift
        shift += 7
    return number | byte << shift

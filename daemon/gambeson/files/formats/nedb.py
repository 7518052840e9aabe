"""A NeDB database, from Foundry 10 and earlier: one document per line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import field

from gambeson.decoding import Shape, as_utf8, decode
from gambeson.errors import ActorError, UnsupportedError
from gambeson.files.reading import (
    MEGABYTE,
    NEDB_LIMIT,
    open_to_read,
    read_limited,
    require_ordinary,
)

_BETWEEN_DOCUMENTS = re.compile(rb'}\r?\n{"')


class _Record(Shape):
    id: Any = field(default=None, name="_id")
    deleted: Any = field(default=None, name="$$deleted")


def read_nedb(path: Path) -> Iterator[bytes | ActorError]:
    """Each live document, after an error for each damaged line."""
    require_ordinary(path)
    with open_to_read(path) as file:
        head = file.read(MEGABYTE)
    # Thumbs.db and SQLite files share the suffix. A database may be damaged at its very start.
    if b"{" not in head[:16] and not _BETWEEN_DOCUMENTS.search(head):
        raise UnsupportedError("not a Foundry database")
    latest: dict[str, bytes] = {}
    for number, line in enumerate(as_utf8(read_limited(path, NEDB_LIMIT)).split(b"\n"), 1):
        if not line.strip():
            continue
        try:
            record = decode(line, _Record)
        except ActorError as error:
            yield ActorError(f"line {number} is damaged: {str(error).removesuffix(' on line 1')}")
            continue
        # An update appends the whole document again, so the last line for an id wins.
        key = str(record.id or number)
        if record.deleted:
            latest.pop(key, None)
        else:
            latest[key] = line
    yield from latest.values()

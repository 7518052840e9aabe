"""What tells the game system of an actor that has a field of the wrong type."""

from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import Raw

from gambeson.decoding import decode, value_at
from gambeson.errors import ActorError
from gambeson.systems.document import Document, ExportSource, Stats, Stored

_Kind = TypeVar("_Kind", bound=Stored)


def salvage(text: bytes | Raw) -> Document:
    """Returns the actor's type, system data, stamps and items, without the fields around them."""
    actor = decode(text, dict[str, Any])
    document = _core_of(actor, Document)
    listed = actor.get("items")
    items = listed if isinstance(listed, list) else []
    document.items = [_core_of(item, Stored) for item in items if isinstance(item, dict)]
    document.stats = stats = Stats()
    if isinstance(own := value_at(actor, "_stats.systemId"), str):
        stats.system_id = own
    with suppress(ActorError):
        export = value_at(actor, "_stats.exportSource") or value_at(actor, "flags.exportSource")
        stats.export_source = decode(msgspec.json.encode(export), ExportSource)
    return document


def _core_of(stored: dict[str, Any], kind: type[_Kind]) -> _Kind:
    core = {key: stored[key] for key in ("system", "data") if stored.get(key) is not None}
    return decode(msgspec.json.encode(core | {"type": str(stored.get("type"))}), kind)

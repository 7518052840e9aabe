"""The game systems, the only code that knows their data. This finds an actor's system."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw

from gambeson.decoding import decode, value_at
from gambeson.errors import ActorError, SkippedActorError, UnfinishedError
from gambeson.systems.base import SystemActor
from gambeson.systems.document import ActorDocument, Document, ExportSource, Stats, parse_document
from gambeson.systems.ose import Ose
from gambeson.systems.pf1 import Pf1

SYSTEMS: dict[str, type[SystemActor]] = {"pf1": Pf1, "ose": Ose}

_WHAT_WE_READ = f"Gambeson reads {' and '.join(SYSTEMS)}"
_ACTOR_TYPES = frozenset(kind for system in SYSTEMS.values() for kind in system.actor_types)


def parse_actor(text: bytes | Raw) -> ActorDocument:
    return parse_document(text, _ACTOR_TYPES)


def parse_any_actor(
    text: bytes | Raw, presumed: str | None, *, is_final: bool = False
) -> ActorDocument:
    """Parses an actor that may be of any game system.

    A field of the wrong type is an error only in a system that we read; other actors are skipped.
    `presumed` is the system that a manifest or the user names. If `is_final`, it beats a stamp.
    """
    try:
        return parse_actor(text)
    except UnfinishedError:
        raise
    except ActorError:
        with suppress(ActorError):
            document = _parse_signs_of_system(text)
            if presumed and is_final:
                document.restamp(presumed)
            system_of(document, presumed)  # This raises the reason to skip it, if there is one.
        raise


def system_of(document: ActorDocument, presumed: str | None = None) -> type[SystemActor]:
    """Returns the system that the actor's stamp names, or else the one that its fields suggest."""
    name = document.stamped_system
    if not name and document.type not in _ACTOR_TYPES:
        raise SkippedActorError(f"its type is {str(document.type)[:40]!r}, which is not a creature")
    if not name:
        # A fork has its parent's fields, so a manifest that names another system is final.
        name = presumed if presumed and presumed not in SYSTEMS else _by_fields(document, presumed)
    system = SYSTEMS.get(name)
    if system is None:
        raise SkippedActorError(f"a {name[:40]} actor; {_WHAT_WE_READ}")
    if document.type not in system.actor_types:
        kinds = " and ".join(sorted(system.actor_types))
        raise SkippedActorError(f"its type is {str(document.type)[:40]!r}; Gambeson reads {kinds}")
    return system


def _by_fields(document: ActorDocument, presumed: str | None) -> str:
    for name, system in SYSTEMS.items():
        verdict = None
        with suppress(ActorError):  # Another system may hold anything under the same keys.
            verdict = system.resembles(document)
        if verdict:
            return name
        if verdict is False:
            raise SkippedActorError(f"its game system only looks like {name}; {_WHAT_WE_READ}")
    if presumed is None:
        raise SkippedActorError("its game system is unknown; if it is pf1 or ose, use --system")
    return presumed


def _parse_signs_of_system(text: bytes | Raw) -> ActorDocument:
    """Parses only what `system_of` looks at, for an actor that cannot be parsed whole."""
    actor = decode(text, dict[str, Any])
    document = decode(_type_and_data(actor), ActorDocument)
    items = actor["items"] if isinstance(actor.get("items"), list) else []
    document.items = [decode(_type_and_data(x), Document) for x in items if type(x) is dict]
    system_id = value_at(actor, "_stats.systemId")
    document.stats = stats = Stats(system_id=system_id if isinstance(system_id, str) else None)
    with suppress(ActorError):
        export = value_at(actor, "_stats.exportSource") or value_at(actor, "flags.exportSource")
        stats.export_source = decode(msgspec.json.encode(export), ExportSource)
    return document


def _type_and_data(stored: dict[str, Any]) -> bytes:
    """Returns the JSON of an actor or an item with only its type and its system data."""
    data = {key: stored[key] for key in ("system", "data") if stored.get(key) is not None}
    return msgspec.json.encode(data | {"type": str(stored.get("type"))})

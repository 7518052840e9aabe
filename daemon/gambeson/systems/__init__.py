"""Game systems: the only code that knows Foundry's data shapes."""

from contextlib import suppress

from msgspec import Raw

from gambeson.errors import ActorError, SkippedActorError, UnfinishedError
from gambeson.systems.base import SystemActor
from gambeson.systems.document import Document, parse_document
from gambeson.systems.ose import Ose
from gambeson.systems.pf1 import Pf1
from gambeson.systems.salvage import salvage

SYSTEMS: dict[str, type[SystemActor]] = {"pf1": Pf1, "ose": Ose}

_WHAT_WE_READ = f"Gambeson reads {' and '.join(SYSTEMS)}"
_ACTOR_TYPES = frozenset(kind for system in SYSTEMS.values() for kind in system.actor_types)


def parse_actor(text: bytes | Raw) -> Document:
    return parse_document(text, _ACTOR_TYPES)


def parse_among_others(
    text: bytes | Raw, presumed: str | None, *, is_final: bool = False
) -> Document:
    """Parses an actor that may be of any game system, so that another's odd field is no fault.

    `presumed` is as for `system_of`. If it `is_final`, it outranks the actor's stamp.
    """
    try:
        return parse_actor(text)
    except UnfinishedError:
        raise
    except ActorError:
        with suppress(ActorError):
            document = salvage(text)
            if presumed and is_final:
                document.restamp(presumed)
            system_of(document, presumed)  # This raises the reason to skip it, if there is one.
        raise


def system_of(document: Document, presumed: str | None = None) -> type[SystemActor]:
    """By the actor's stamp, else by its shape. `presumed` comes from a manifest or the user."""
    name = document.stamped_system
    if not name and document.type not in _ACTOR_TYPES:
        raise SkippedActorError(f"its type is {str(document.type)[:40]!r}, which is not a creature")
    if not name:
        # A fork has its parent's shape, so a manifest that names another system is final.
        name = presumed if presumed and presumed not in SYSTEMS else _by_shape(document, presumed)
    system = SYSTEMS.get(name)
    if system is None:
        raise SkippedActorError(f"a {name[:40]} actor; {_WHAT_WE_READ}")
    if document.type not in system.actor_types:
        kinds = " and ".join(sorted(system.actor_types))
        raise SkippedActorError(f"its type is {str(document.type)[:40]!r}; Gambeson reads {kinds}")
    return system


def _by_shape(document: Document, presumed: str | None) -> str:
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

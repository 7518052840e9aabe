"""The parts of a stored Foundry actor that are the same in every game system.

An actor's "stamp" is Foundry's record, in `_stats` or in an export, of the system that saved it.
"""

import re
import unicodedata
from collections.abc import Container, Iterable
from typing import Any

import msgspec
from msgspec import Raw, field

from gambeson.decoding import NULL, Shape, decode
from gambeson.errors import ActorError, SkippedActorError, UnfinishedError, UnsupportedError
from gambeson.systems.effects import Effect, apply_effects

LONGEST_NAME = 1000


class ExportSource(Shape):
    """Where an export is from. Foundry 13 writes the first three fields, 11 and 12 the next two."""

    world_id: str | None = None
    system_id: str | None = None
    uuid: str | None = None
    world: str | None = None
    system: str | None = None
    system_version: str | float | None = None
    core_version: Any = None

    @property
    def system_name(self) -> str | None:
        return self.system_id or self.system


class Stats(Shape):
    system_id: str | None = None
    system_version: str | float | None = None
    core_version: Any = None
    export_source: ExportSource | None = None
    compendium_source: str | None = None


class OurFlags(Shape):
    derived: Any = None
    overrides: Any = None


class CoreFlags(Shape):
    source_id: str | None = None


class Flags(Shape):
    gambeson: OurFlags | None = None
    core: CoreFlags | None = None
    pf1: Raw = NULL
    export_source: ExportSource | None = None


class Document(Shape, eq=False):
    """A stored actor or item. Its `system` data stays unparsed until a game system asks for it."""

    name: str | float | None = None
    type: str | None = None
    system: Raw = NULL
    data: Raw = NULL
    effects: list[Effect | str | None] | None = None
    flags: Flags | None = None
    stats: Stats | None = field(default=None, name="_stats")
    id: Any = field(default=None, name="_id")

    @property
    def title(self) -> str:
        """The name as text. It is cut short, because every line and warning repeats it."""
        name = self.name
        return f"{name:g}" if isinstance(name, float) else (name or "(unnamed)")[:LONGEST_NAME]

    @property
    def root(self) -> str:
        """The key of the system data, which was `data` before Foundry 10."""
        return "data" if self.system == NULL and self.data != NULL else "system"

    @property
    def body(self) -> Raw:
        """The system data, as unparsed JSON."""
        if self.system != NULL:
            return self.system
        return self.data if self.data != NULL else _EMPTY

    @property
    def overrides(self) -> Any:
        return self.flags and self.flags.gambeson and self.flags.gambeson.overrides

    @property
    def compendium_id(self) -> str:
        """The id of the compendium entry that this is a copy of, or an empty string."""
        source = self.stats.compendium_source if self.stats else None
        if not source and self.flags and self.flags.core:
            source = self.flags.core.source_id
        return source.rpartition(".")[2] if source else ""

    def refuse_misspelt_type(self, index: int, types: Container[str | None]) -> None:
        """Raises for a type such as `Equipment`, which would else be passed over as unknown."""
        plain = unicodedata.normalize("NFKC", self.type or "").casefold().strip(" .")
        if plain != self.type and plain in types:
            raise ActorError(f"items[{index}].type: {self.type!r} must be written {plain!r}")

    def enabled_effects(self) -> list[Effect]:
        return [each for each in self.effects or () if type(each) is Effect and each.is_active]


class ActorDocument(Document):
    """A stored actor with its items."""

    id: str | None = field(default=None, name="_id")
    items: list[Document | str | None] | None = None

    @property
    def export_source(self) -> ExportSource:
        source = self.stats and self.stats.export_source
        source = source or (self.flags and self.flags.export_source) or _NOT_EXPORTED
        # Foundry renews its own stamp at each save, but an export's stays on after an import.
        saved_by = self.stats and self.stats.system_id
        return _NOT_EXPORTED if saved_by and source.system_name not in (saved_by, None) else source

    @property
    def stamped_system(self) -> str | None:
        return self.export_source.system_name or (self.stats.system_id if self.stats else None)

    def restamp(self, system: str) -> None:
        """Stamps the actor as this system's, and drops the version that another one has left."""
        stats = self.stats = self.stats or Stats()
        if stats.system_id not in (system, None):
            stats.system_version = None
        stats.system_id = system

    @property
    def stamped_version(self) -> str:
        version = self.export_source.system_version or (self.stats and self.stats.system_version)
        return str(version or "")

    @property
    def foundry_generation(self) -> int | None:
        """The major version of the newest Foundry that has stamped the actor."""
        stamps = (self.export_source.core_version, self.stats and self.stats.core_version)
        majors = (re.match(r"[0-9]{1,3}", str(stamp)) for stamp in stamps)
        return max((int(major[0]) for major in majors if major), default=None)

    @property
    def world(self) -> str | None:
        return self.export_source.world_id or self.export_source.world

    @property
    def stored_result(self) -> Any:
        return self.flags.gambeson.derived if self.flags and self.flags.gambeson else None

    def embedded_items(self) -> list[tuple[int, Document]]:
        """Returns each item with its index in `items`, which error messages name."""
        items = self.items or ()
        if str in map(type, items):
            raise ActorError(
                "items: holds ids in place of the items; use the pack itself, or an export"
            )
        return [(index, item) for index, item in enumerate(items) if type(item) is Document]

    def body_with(self, effects: Iterable[Effect]) -> bytes:
        """Returns the system data with these effects applied, as Foundry hands it to a system."""
        data = decode(self.body, dict[str, Any], self.root)
        apply_effects(effects, data)
        return msgspec.json.encode(data)


_NOT_CREATURES = ("vehicle", "trap", "haunt", "basic")
_EMPTY = Raw(b"{}")
_NOT_EXPORTED = ExportSource()


class _Outline(Shape):
    """Fields that any JSON object can be parsed into, and that tell whether it is an actor."""

    type: Any = None
    system: Raw = NULL
    data: Raw = NULL
    items: Raw = NULL
    actors: Raw = NULL


def parse_document(text: bytes | Raw, actor_types: frozenset[str]) -> ActorDocument:
    """Parses an actor. Raises `UnsupportedError` for valid JSON that is something else."""
    try:
        document = decode(text, ActorDocument)
    except UnfinishedError:
        raise
    except ActorError:
        # A wrong type is a fault in an actor, but nothing special in an unrelated file.
        if not bytes(text).lstrip().startswith(b"{"):
            decode(text, Raw)  # This raises if the rest of the text is not valid JSON.
            raise UnsupportedError("not an actor") from None
        outline = decode(text, _Outline)
        if str(outline.type) in actor_types and _has_data(outline):
            raise
        raise _reason_to_skip(outline) from None
    if document.type in actor_types:
        is_actor = _has_data(document) or bool(document.items or document.stats)
    else:  # Of all that Foundry stores with a type, only actors hold items.
        is_actor = bool(document.type) and _has_data(document) and document.items is not None
    if not is_actor:
        raise _reason_to_skip(decode(text, _Outline))
    return document


def _has_data(document: ActorDocument | _Outline) -> bool:
    return document.system != NULL or document.data != NULL


def _reason_to_skip(outline: _Outline) -> UnsupportedError:
    if re.match(rb"\[\s*\{", outline.actors) and outline.items != NULL:
        return SkippedActorError("an Adventure; import it, and use the world or its exports")
    if not isinstance(outline.type, str) or not _has_data(outline):
        return UnsupportedError("not an actor")
    error = SkippedActorError if outline.type in _NOT_CREATURES else UnsupportedError
    return error(f"its type is {outline.type[:40]!r}, which is not a creature")

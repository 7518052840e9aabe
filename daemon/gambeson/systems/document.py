"""A stored Foundry actor: the parts that are the same in every game system."""

import operator
import unicodedata
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw, field

from gambeson.errors import ActorError, UnfinishedError, UnsupportedError
from gambeson.systems.decoding import NULL, Shape, decode, reach


class Effect(Shape):
    statuses: list[str | None] | None = None
    disabled: bool | None = None
    transfer: bool | None = None
    changes: list[Any] | None = None


class ExportSource(Shape):
    """Foundry 13 writes the first three names, 11 and 12 the next two."""

    world_id: str | None = None
    system_id: str | None = None
    uuid: str | None = None
    world: str | None = None
    system: str | None = None
    system_version: str | float | None = None


class Stats(Shape):
    system_id: str | None = None
    system_version: str | float | None = None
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
    export_source: ExportSource | None = None


class Stored(Shape):
    """What actors and items share. `system` stays unparsed until a game system asks."""

    name: str | float | None = None
    type: str | None = None
    system: Raw = NULL
    data: Raw = NULL
    effects: list[Effect | str | None] | None = None
    flags: Flags | None = None
    stats: Stats | None = field(default=None, name="_stats")

    @property
    def title(self) -> str:
        name = self.name
        return f"{name:g}" if isinstance(name, float) else name or "(unnamed)"

    @property
    def root(self) -> str:
        """Before Foundry 10, `system` was called `data`."""
        return "data" if self.system == NULL and self.data != NULL else "system"

    @property
    def body(self) -> Raw:
        if self.system != NULL:
            return self.system
        return self.data if self.data != NULL else _EMPTY

    @property
    def overrides(self) -> Any:
        return self.flags and self.flags.gambeson and self.flags.gambeson.overrides

    @property
    def compendium_id(self) -> str:
        source = self.stats.compendium_source if self.stats else None
        if not source and self.flags and self.flags.core:
            source = self.flags.core.source_id
        return source.rpartition(".")[2] if source else ""

    def refuse_misspelt_type(self, index: int, types: Container[str | None]) -> None:
        """An item of an unknown type is passed over, which would be wrong for `Equipment`."""
        plain = unicodedata.normalize("NFKC", self.type or "").casefold().strip(" .")
        if plain != self.type and plain in types:
            raise ActorError(f"items[{index}].type: {self.type!r} must be written {plain!r}")

    def enabled_effects(self) -> list[Effect]:
        return [e for e in self.effects or () if isinstance(e, Effect) and not e.disabled]


class Document(Stored):
    id: str | None = field(default=None, name="_id")
    items: list[Stored | str | None] | None = None

    @property
    def export_source(self) -> ExportSource:
        source = self.stats and self.stats.export_source
        return source or (self.flags and self.flags.export_source) or _NOT_EXPORTED

    @property
    def stamped_system(self) -> str | None:
        source = self.export_source
        return source.system_id or source.system or (self.stats.system_id if self.stats else None)

    @property
    def stamped_version(self) -> str:
        version = self.export_source.system_version or (self.stats and self.stats.system_version)
        return str(version or "")

    @property
    def world(self) -> str | None:
        return self.export_source.world_id or self.export_source.world

    @property
    def stored_result(self) -> Any:
        return self.flags.gambeson.derived if self.flags and self.flags.gambeson else None

    def embedded_items(self) -> list[tuple[int, Stored]]:
        items = self.items or ()
        if str in map(type, items):
            raise ActorError(
                "items: holds ids in place of the items; use the pack itself, or an export"
            )
        return [(index, item) for index, item in enumerate(items) if type(item) is Stored]

    def body_with(self, effects: Iterable[Effect]) -> bytes | Raw:
        """The system data after Foundry's own effect changes, which come before the system's."""
        changes = [change for effect in effects for change in effect.changes or ()]
        if not changes:
            return self.body
        data = decode(self.body, dict[str, Any], self.root)
        for change in changes:
            with suppress(TypeError, ValueError, KeyError, AttributeError, OverflowError):
                _apply(change, data)  # Foundry also passes over a change that it cannot apply.
        return msgspec.json.encode(data)


_EMPTY = Raw(b"{}")
_NOT_EXPORTED = ExportSource()
_MODES: dict[int, Callable[[Any, Any], Any]] = {
    1: operator.mul,
    2: operator.add,
    3: min,
    4: max,
    5: lambda _, new: new,
}


def _apply(change: dict[str, Any], data: dict[str, Any]) -> None:
    root, *parents, key = change["key"].split(".")
    holder = reach(data, ".".join(parents)) if parents else data
    if root in ("system", "data"):
        old = holder[key]
        new = change["value"] if isinstance(old, str) else float(change["value"])
        holder[key] = _MODES[change["mode"]](old, new)


class _Outline(Shape):
    type: Any = None
    system: Raw = NULL
    data: Raw = NULL


def parse_document(text: bytes | Raw, actor_types: frozenset[str]) -> Document:
    """Raises `UnsupportedError` for sound JSON that is not one of these types of actor."""
    try:
        document = decode(text, Document)
    except UnfinishedError:
        raise
    except ActorError:
        # A wrong type is a fault in an actor, but nothing special in an unrelated file.
        if bytes(text).lstrip().startswith(b"{"):
            _require_actor(decode(text, _Outline), actor_types)
            raise
        decode(text, Raw)
        raise UnsupportedError("not an actor") from None
    _require_actor(document, actor_types)
    return document


def _require_actor(found: Document | _Outline, actor_types: frozenset[str]) -> None:
    has_data = found.system != NULL or found.data != NULL
    if not isinstance(found.type, str):
        raise UnsupportedError("not an actor")
    if found.type not in actor_types:
        kind = f"its type is {found.type[:40]!r}, which is not a creature"
        raise UnsupportedError(kind if has_data else "not an actor")
    if not has_data and not getattr(found, "items", None) and not getattr(found, "stats", None):
        raise UnsupportedError("not an actor")

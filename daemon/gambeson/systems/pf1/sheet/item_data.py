"""What formulas read from items: their own fields, their tags and their flags."""

from typing import Any, NamedTuple

from gambeson.decoding import decode, number, value_at
from gambeson.systems.document import Stored
from gambeson.systems.pf1.sheet.classes import tag_from_name
from gambeson.systems.pf1.sheet.other_totals import NotComputedError
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item
from gambeson.systems.pf1.stored.shapes import ITEM_SHAPES, ClassData, ItemData, PhysicalData
from gambeson.systems.pf1.stored.tables import ARMOR_TYPES, SHIELD_TYPES

_WORN_TYPES = {"armor": ARMOR_TYPES, "shield": SHIELD_TYPES}
_CLASS_DEFAULTS = {"level": 1, "hd": 8}
_PHYSICAL_DEFAULTS = {"quantity": 1, "equipped": 1, "carried": 1, "hp.value": 10, "hp.max": 10}


def fields(actor: Actor, stored: Stored) -> dict[str, Any]:
    decoded = _decoded(actor)
    if id(stored) not in decoded:
        decoded[id(stored)] = decode(stored.body, dict[str, Any], stored.title)
    return decoded[id(stored)]


@once
def _decoded(_: Actor) -> dict[int, dict[str, Any]]:
    return {}


def own_value(actor: Actor, item: Item, path: list[str], size: int) -> Any:
    """The value of `@item.<path>`."""
    data = item.data
    match path:
        case ["dFlags", *name]:
            return _own_flags(actor, item).dictionary.get(".".join(name), 0)
        case ["bFlags", *name]:
            return _own_flags(actor, item).booleans.get(".".join(name), 0)
        case ["broken"]:
            return item.broken
        case ["size"] if isinstance(data, PhysicalData):
            return size if data.resizing else data.size or "med"
        case ["armor", "total"] if isinstance(data, PhysicalData):
            armor = data.armor or NO_ARMOR
            return number(armor.value) + number(armor.enh)
        case ["auraStrength"] | ["weight", "total" | "contents"] | ["weight", "converted", _]:
            raise NotComputedError
        case ["savingThrows", _, "base"]:
            raise NotComputedError
    name_in_file = ".".join(path)
    value = value_at(fields(actor, item.stored), name_in_file)
    if value is None and isinstance(data, ClassData | PhysicalData):
        defaults = _CLASS_DEFAULTS if isinstance(data, ClassData) else _PHYSICAL_DEFAULTS
        value = defaults.get(name_in_file)
    return value or 0


@once
def worn_values(actor: Actor) -> dict[str, dict[str, float]]:
    """The fields of `@armor` and `@shield`: those of the first of the heaviest kind."""
    found: dict[str, dict[str, float]] = {subtype: {"type": 0} for subtype in _WORN_TYPES}
    for worn in actor.equipped:
        if worn.item.active and (subtype := worn.item.subtype) in found:
            kind = _WORN_TYPES[subtype].get(worn.data.equipment_subtype or "lightArmor", 0)
            if kind > found[subtype]["type"]:
                base, enh = number(worn.armor.value), number(worn.armor.enh)
                found[subtype] = {"type": kind, "ac": base, "enh": enh, "total": base + enh}
    return found


@once
def templates(actor: Actor) -> list[Item]:
    return [item for item in actor.active_items if item.subtype == "template"]


@once
def resources(actor: Actor) -> dict[str, Stored]:
    """The items with limited uses, by tag. Of those that share one, the last counts."""
    return {
        _tag(actor, stored): stored
        for _, stored in actor.document.embedded_items()
        if stored.type != "spell"
        and not issubclass(ITEM_SHAPES.get(stored.type, ItemData), PhysicalData)
        and value_at(fields(actor, stored), "uses.per")
    }


@once
def dictionary_flags(actor: Actor) -> dict[tuple[str, str], Any]:
    """By tag and name. Of items that share both the last counts, and gives 0 while inactive."""
    found: dict[tuple[str, str], Any] = {}
    for item in actor.items:
        if flags := _own_flags(actor, item).dictionary:
            tag = _tag(actor, item.stored)
            found |= {(tag, name): item.active and value for name, value in flags.items()}
    return found


@once
def boolean_flags(actor: Actor) -> set[str]:
    return {name for item in actor.active_items for name in _own_flags(actor, item).booleans}


def _tag(actor: Actor, stored: Stored) -> str:
    return str(fields(actor, stored).get("tag") or tag_from_name(stored.title, actor.version))


class _Flags(NamedTuple):
    booleans: dict[str, bool]
    dictionary: dict[str, Any]


@once
def _own_flags(actor: Actor, item: Item) -> _Flags:
    stored = fields(actor, item.stored).get("flags")
    return _Flags(
        _booleans(value_at(stored, "boolean")), _dictionary(value_at(stored, "dictionary"))
    )


def _booleans(flags: Any) -> dict[str, bool]:
    """Before 9 they are a list of names."""
    if isinstance(flags, list):
        return dict.fromkeys(map(str, flags), True)
    return {name: bool(on) for name, on in flags.items()} if isinstance(flags, dict) else {}


def _dictionary(flags: Any) -> dict[str, Any]:
    """Before 9 they are a list of pairs."""
    if isinstance(flags, list):
        return {str(pair[0]): pair[1] for pair in flags if isinstance(pair, list) and len(pair) > 1}
    return flags if isinstance(flags, dict) else {}

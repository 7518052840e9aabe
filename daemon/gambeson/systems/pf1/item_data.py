"""What formulas read from items: their own fields, their tags and their flags."""

from typing import Any

from gambeson.decoding import decode, number, reach
from gambeson.systems.document import Stored
from gambeson.systems.pf1.actor import Actor
from gambeson.systems.pf1.classes import tag_from_name
from gambeson.systems.pf1.items import NO_ARMOR, Item
from gambeson.systems.pf1.other_totals import NotComputedError
from gambeson.systems.pf1.shapes import ClassData, PhysicalData
from gambeson.systems.pf1.tables import ARMOR_TYPES, SHIELD_TYPES

_CLASS_DEFAULTS = {"level": 1, "hd": 8}
_PHYSICAL_DEFAULTS = {"quantity": 1, "equipped": 1, "carried": 1, "hp.value": 10, "hp.max": 10}


def fields(stored: Stored) -> dict[str, Any]:
    return decode(stored.body, dict[str, Any], stored.title)


def own_value(item: Item, path: list[str], size: int) -> Any:
    """The value of `@item.<path>`."""
    data = item.data
    match path:
        case ["dFlags", *name]:
            return _dictionary(item.stored).get(".".join(name), 0)
        case ["bFlags", *name]:
            return _booleans(item.stored).get(".".join(name), 0)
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
    value = reach(fields(item.stored), name_in_file)
    if value is None and isinstance(data, ClassData | PhysicalData):
        defaults = _CLASS_DEFAULTS if isinstance(data, ClassData) else _PHYSICAL_DEFAULTS
        value = defaults.get(name_in_file)
    return value or 0


def worn_values(actor: Actor, subtype: str) -> dict[str, float]:
    """The fields of `@armor` or `@shield`: those of the first of the heaviest kind."""
    types = ARMOR_TYPES if subtype == "armor" else SHIELD_TYPES
    found: dict[str, float] = {"type": 0}
    for worn in actor.equipped:
        kind = types.get(worn.data.equipment_subtype or "lightArmor", 0)
        if worn.item.active and worn.item.subtype == subtype and kind > found["type"]:
            base, enhancement = number(worn.armor.value), number(worn.armor.enh)
            found = {"type": kind, "ac": base, "enh": enhancement, "total": base + enhancement}
    return found


def has_tag(actor: Actor, stored: Stored, tag: str) -> bool:
    return tag == (fields(stored).get("tag") or tag_from_name(stored.title, actor.version))


def dictionary_flag(actor: Actor, tag: str, name: str) -> Any:
    """Of items that share a tag the last counts, and it gives 0 while it is inactive."""
    for item in reversed(actor.items):
        if has_tag(actor, item.stored, tag) and name in (flags := _dictionary(item.stored)):
            return (item.active and flags[name]) or 0
    return 0


def boolean_flag(actor: Actor, name: str) -> bool:
    return any(name in _booleans(item.stored) for item in actor.active_items)


def _booleans(stored: Stored) -> dict[str, bool]:
    """Before 9 they are a list of names."""
    flags = reach(fields(stored), "flags.boolean")
    if isinstance(flags, list):
        return dict.fromkeys(map(str, flags), True)
    return {name: bool(on) for name, on in flags.items()} if isinstance(flags, dict) else {}


def _dictionary(stored: Stored) -> dict[str, Any]:
    """Before 9 they are a list of pairs."""
    flags = reach(fields(stored), "flags.dictionary")
    if isinstance(flags, list):
        return {str(pair[0]): pair[1] for pair in flags if isinstance(pair, list) and len(pair) > 1}
    return flags if isinstance(flags, dict) else {}

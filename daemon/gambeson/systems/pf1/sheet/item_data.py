"""What formulas read from items: their own fields, check penalties, tags and flags."""

from typing import Any

from gambeson.decoding import decode, number, value_at
from gambeson.systems.document import Document
from gambeson.systems.pf1.sheet.classes import tag_from_name
from gambeson.systems.pf1.sheet.other_totals import NotComputedError
from gambeson.systems.pf1.sheet.totals import Sheet
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import NO_ARMOR, Equipped, Item, check_penalty
from gambeson.systems.pf1.stored.shapes import ITEM_SHAPES, ClassData, ItemData, PhysicalData
from gambeson.systems.pf1.stored.tables import ARMOR_TYPES, SHIELD_TYPES

_WORN_TYPES = {"armor": ARMOR_TYPES, "shield": SHIELD_TYPES}
_PENALTY_BY_LOAD = (0, 3, 6)
_CLASS_DEFAULTS = {"level": 1, "hd": 8}
_PHYSICAL_DEFAULTS = {"quantity": 1, "equipped": 1, "carried": 1, "hp.value": 10, "hp.max": 10}


@once_per_actor
def fields(actor: Actor, stored: Document) -> dict[str, Any]:
    """Returns all the system data of an item, also the fields that no shape names."""
    return decode(stored.body, dict[str, Any], stored.title)


def own_value(actor: Actor, item: Item, path: list[str], size: int) -> Any:
    """Returns the value of `@item.<path>`. `size` is the actor's."""
    data = item.data
    match path:
        case ["dFlags", *name]:
            return _dictionary_flags_of(actor, item).get(".".join(name), 0)
        case ["bFlags", *name]:
            return _boolean_flags_of(actor, item).get(".".join(name), 0)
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
    dotted_path = ".".join(path)
    value = value_at(fields(actor, item.stored), dotted_path)
    if value is None and isinstance(data, ClassData | PhysicalData):
        defaults = _CLASS_DEFAULTS if isinstance(data, ClassData) else _PHYSICAL_DEFAULTS
        value = defaults.get(dotted_path)
    return value or 0


@once_per_actor
def worn_values(actor: Actor, subtype: str) -> dict[str, float]:
    """Returns the fields of `@armor` or `@shield`, which are those of the heaviest one worn."""
    values: dict[str, float] = {"type": 0}
    for worn in actor.equipped:
        if worn.item.active and worn.item.subtype == subtype:
            weight = _WORN_TYPES[subtype].get(worn.data.equipment_subtype or "lightArmor", 0)
            if weight > values["type"]:
                base, enh = number(worn.armor.value), number(worn.armor.enh)
                values = {"type": weight, "ac": base, "enh": enh, "total": base + enh}
    return values


def check_penalty_of(worn: Equipped, sheet: Sheet) -> float:
    """Returns the check penalty of one suit or shield, as a positive number."""
    target = "acpS" if worn.item.subtype == "shield" else "acpA"
    return check_penalty(worn.data, sheet.changed(target))


def check_penalties(sheet: Sheet) -> dict[str, float]:
    """Returns the fields of `@attributes.acp`, as positive numbers."""
    worst: dict[str, float] = {}
    broken: dict[str, float] = {}
    pieces = _distinct_pieces(sheet.actor)
    sheet.actor.budget.spend(len(pieces))
    for worn in pieces:
        kind, penalty = worn.item.subtype, check_penalty_of(worn, sheet)
        worst[kind] = max(penalty, worst.get(kind, 0))
        if penalty and worn.item.broken:
            broken[kind] = penalty
    gear, load = sum(worst.values()), _PENALTY_BY_LOAD[sheet.load]
    return {
        "armorBonus": sheet.changed("acpA"),
        "shieldBonus": sheet.changed("acpS"),
        "gear": gear,
        "encumbrance": load,
        "total": max(gear, load),
        "skill": max(gear + sum(broken.values()), load),
    }


@once_per_actor
def _distinct_pieces(actor: Actor) -> list[Equipped]:
    """Returns the worn suits and shields. Of those that are alike, only the last can matter."""
    last_of_kind = {
        (worn.item.subtype, check_penalty(worn.data), worn.item.broken): worn.item
        for worn in actor.equipped
        if worn.item.subtype in ("armor", "shield")
    }
    kept = set(last_of_kind.values())
    return [worn for worn in actor.equipped if worn.item in kept]


@once_per_actor
def templates(actor: Actor) -> list[Item]:
    return [item for item in actor.active_items if item.subtype == "template"]


@once_per_actor
def resources(actor: Actor) -> dict[str, Document]:
    """Returns the items with limited uses, by tag. Of those that share a tag, the last counts."""
    return {
        _tag(actor, stored): stored
        for _, stored in actor.document.embedded_items()
        if stored.type != "spell"
        and not issubclass(ITEM_SHAPES.get(stored.type, ItemData), PhysicalData)
        and value_at(fields(actor, stored), "uses.per")
    }


@once_per_actor
def dictionary_flags(actor: Actor) -> dict[tuple[str, str], Any]:
    """Returns all `@dFlags` by tag and name. The last item counts, and gives 0 while inactive."""
    values: dict[tuple[str, str], Any] = {}
    for item in actor.items:
        if flags := _dictionary_flags_of(actor, item):
            tag = _tag(actor, item.stored)
            values |= {(tag, name): value if item.active else 0 for name, value in flags.items()}
    return values


@once_per_actor
def boolean_flags(actor: Actor) -> set[str]:
    """Returns the names of all `@bFlags`."""
    return {name for item in actor.active_items for name in _boolean_flags_of(actor, item)}


def _tag(actor: Actor, stored: Document) -> str:
    return str(fields(actor, stored).get("tag") or tag_from_name(stored.title, actor.version))


@once_per_actor
def _boolean_flags_of(actor: Actor, item: Item) -> dict[str, bool]:
    flags = value_at(fields(actor, item.stored), "flags.boolean")
    if isinstance(flags, list):  # Before pf1 9 they are a list of names.
        return dict.fromkeys(map(str, flags), True)
    return {name: bool(on) for name, on in flags.items()} if isinstance(flags, dict) else {}


@once_per_actor
def _dictionary_flags_of(actor: Actor, item: Item) -> dict[str, Any]:
    flags = value_at(fields(actor, item.stored), "flags.dictionary")
    if isinstance(flags, list):  # Before pf1 9 they are a list of pairs.
        return {str(pair[0]): pair[1] for pair in flags if isinstance(pair, list) and len(pair) > 1}
    return flags if isinstance(flags, dict) else {}

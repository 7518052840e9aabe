"""Reads a pf1 item into one form, whichever version of pf1 has stored it."""

import math
from typing import TYPE_CHECKING

from msgspec import Struct

from gambeson.decoding import decode, number
from gambeson.errors import ActorError
from gambeson.model.creature import MEDIUM
from gambeson.systems.document import LONGEST_NAME, Document
from gambeson.systems.pf1.stored import shapes
from gambeson.systems.pf1.stored.shapes import ITEM_SHAPES, Armor, ItemData, PhysicalData
from gambeson.systems.pf1.stored.tables import SIZE_INDEX, V10, Version

if TYPE_CHECKING:
    from gambeson.model.overrides import ItemOverrides

# Loot of these subtypes cannot be equipped, and counts as in use all the same.
_NEVER_EQUIPPED = frozenset(
    {"food", "herb", "reagent", "treasure", "tradeGoods", "vehicle", "entertainment", "ammo"}
)
_DEFAULT_SUBTYPES = {"equipment": "armor", "loot": "misc"}
NO_ARMOR = Armor()


class Item(Struct, eq=False, gc=False):
    stored: Document
    data: ItemData
    name: str
    """The name that players may read, which for an unidentified item is not its true name."""
    true_name: str
    subtype: str
    active: bool
    """Whether its changes apply, as they do for equipped gear or a buff that is switched on."""
    broken: bool = False
    overrides: "ItemOverrides | None" = None

    @property
    def is_unidentified(self) -> bool:
        return isinstance(self.data, PhysicalData) and self.data.identified is False


class Equipped(Struct):
    """A piece of equipment that is worn, with its data typed as such."""

    item: Item
    data: PhysicalData
    armor: Armor


def equipment_among(items: list[Item], *, wear_all: bool = False) -> list[Equipped]:
    """Returns the equipment that is worn. pf1 does not ask here whether it is destroyed."""
    return [
        Equipped(item, item.data, item.data.armor or NO_ARMOR)
        for item in items
        if item.stored.type == "equipment"
        and isinstance(item.data, PhysicalData)
        and (wear_all or item.data.equipped is not False)
    ]


def check_penalty(data: PhysicalData, change: float = 0) -> float:
    """Returns an item's armor check penalty as a positive number, after the sheet's `change`."""
    penalty = abs(number((data.armor or NO_ARMOR).acp))
    if data.masterwork:
        penalty = max(0, penalty - 1)
    return max(0, penalty + change)


def size_of(data: PhysicalData) -> int:
    return SIZE_INDEX.get(data.size or "med", MEDIUM)


def read_item(stored: Document, index: int, version: Version) -> Item | None:
    """Returns the parsed item, or None if its type bears on no defense."""
    shape = ITEM_SHAPES.get(stored.type)
    if shape is None:
        if stored.type not in ("spell", "attack"):
            stored.refuse_misspelt_type(index, ITEM_SHAPES)
        return None
    name = stored.title
    try:
        data = decode(stored.body, shape, "system")
    except ActorError as error:  # Only now is it worth asking what the item calls its data.
        problem = str(error).replace("system", stored.root, 1)
        raise ActorError(f"items[{index}].{problem} (the item {name[:80]!r})") from None
    if type(data) is shapes.FeatData:
        subtype = data.sub_type or data.feat_type or "feat"
        return Item(stored, data, name, name, subtype, not data.disabled)
    if isinstance(data, PhysicalData):
        return _physical_item(stored, data, version)
    if type(data) is shapes.BuffData:
        subtype = data.sub_type or data.buff_type or "temp"
        return Item(stored, data, name, name, subtype, bool(data.active))
    class_type = data.class_type if type(data) is shapes.ClassData else None
    return Item(stored, data, name, name, data.sub_type or class_type or "base", active=True)


def _physical_item(stored: Document, data: PhysicalData, version: Version) -> Item:
    name = true_name = stored.title
    if data.identified is False:
        name = (data.unidentified and data.unidentified.name) or "Unidentified item"
        name = name[:LONGEST_NAME]
        true_name = data.identified_name or true_name
    subtype = data.sub_type or data.equipment_type or _DEFAULT_SUBTYPES.get(stored.type or "", "")
    equipped = data.equipped is not False
    if version < V10:
        always = stored.type == "loot" and subtype != "gear"
        active = always or (equipped and stored.type in ("equipment", "weapon", "loot"))
        return Item(stored, data, name, true_name, subtype, active, bool(data.broken))

    health, max_health = _hit_points(data)
    if stored.type == "implant":
        in_use = bool(data.implanted) and not data.disabled
    else:
        always = stored.type == "loot" and subtype in _NEVER_EQUIPPED
        in_use = (always or equipped) and health > 0 and stored.type != "consumable"
    broken = bool(data.broken) or (max_health > 0 and health <= max_health // 2)
    active = in_use and number(data.quantity, 1) > 0
    return Item(stored, data, name, true_name, subtype, active, broken)


def _hit_points(data: PhysicalData) -> tuple[float, float]:
    """Returns an item's current and maximum hit points. Each step of size doubles them."""
    hp = data.hp
    if hp is None:
        return 10, 10
    if hp.base is None and hp.offset is None:
        return number(hp.value, 10), number(hp.max, 10)
    enhancement = max(number(data.enh), number((data.armor or NO_ARMOR).enh))
    for_its_size = math.floor(number(hp.base, 10) * 2.0 ** (size_of(data) - MEDIUM))
    maximum = max(1, for_its_size) + 10 * enhancement
    return max(0, maximum + number(hp.offset)), maximum

"""An actor's items, with the old shapes normalised."""

import math
from typing import TYPE_CHECKING

from msgspec import Struct

from gambeson.decoding import decode, number
from gambeson.errors import ActorError
from gambeson.model.creature import MEDIUM
from gambeson.systems.document import LONGEST_NAME, Stored
from gambeson.systems.pf1.stored.shapes import (
    ITEM_SHAPES,
    Armor,
    BuffData,
    ClassData,
    FeatData,
    ItemData,
    PhysicalData,
)
from gambeson.systems.pf1.stored.tables import SIZE_INDEX, V10, Version

if TYPE_CHECKING:
    from gambeson.model.overrides import ItemOverrides

_NEVER_EQUIPPED = frozenset(
    {"food", "herb", "reagent", "treasure", "tradeGoods", "vehicle", "entertainment", "ammo"}
)
_DEFAULT_SUBTYPES = {"equipment": "armor", "loot": "misc"}
NO_ARMOR = Armor()


class Item(Struct, eq=False, gc=False):
    stored: Stored
    data: ItemData
    name: str
    """What players may read: an unidentified item goes by its unidentified name."""
    true_name: str
    subtype: str
    active: bool
    broken: bool = False
    overrides: "ItemOverrides | None" = None

    @property
    def is_unidentified(self) -> bool:
        return isinstance(self.data, PhysicalData) and self.data.identified is False


def read_item(stored: Stored, index: int, version: Version) -> Item | None:
    """None for a type of item that bears on no defense."""
    shape = ITEM_SHAPES.get(stored.type)
    if shape is None:
        if stored.type not in ("spell", "attack"):
            stored.refuse_misspelt_type(index, ITEM_SHAPES)
        return None
    name = stored.title
    try:
        data = decode(stored.body, shape, "system")
    except ActorError as error:
        problem = str(error).replace("system", stored.root, 1)
        raise ActorError(f"items[{index}].{problem} (the item {name[:80]!r})") from None
    if type(data) is FeatData:
        subtype = data.sub_type or data.feat_type or "feat"
        return Item(stored, data, name, name, subtype, not data.disabled)
    if isinstance(data, PhysicalData):
        return _physical_item(stored, data, version)
    if isinstance(data, BuffData):
        subtype = data.sub_type or data.buff_type or "temp"
        return Item(stored, data, name, name, subtype, bool(data.active))
    subtype = data.sub_type or (data.class_type if isinstance(data, ClassData) else None) or "base"
    return Item(stored, data, name, name, subtype, active=True)


def _physical_item(stored: Stored, data: PhysicalData, version: Version) -> Item:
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

    health, most = _health(data)
    if stored.type == "implant":
        in_use = bool(data.implanted) and not data.disabled
    else:
        always = stored.type == "loot" and subtype in _NEVER_EQUIPPED
        in_use = (always or equipped) and health > 0 and stored.type != "consumable"
    broken = bool(data.broken) or (most > 0 and health <= most // 2)
    active = in_use and number(data.quantity, 1) > 0
    return Item(stored, data, name, true_name, subtype, active, broken)


def _health(data: PhysicalData) -> tuple[float, float]:
    """Current and maximum hit points."""
    hp = data.hp
    if hp is None:
        return 10, 10
    if hp.base is None and hp.offset is None:
        return number(hp.value, 10), number(hp.max, 10)
    steps = SIZE_INDEX.get(data.size or "med", MEDIUM) - MEDIUM
    enhancement = max(number(data.enh), number((data.armor or NO_ARMOR).enh))
    most = max(1, math.floor(number(hp.base, 10) * 2.0**steps)) + 10 * enhancement
    return max(0, most + number(hp.offset)), most

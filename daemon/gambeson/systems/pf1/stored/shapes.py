"""The stored pf1 fields that the rules use, in every shape from 0.78 to 11."""

from typing import Annotated, Any

from msgspec import Meta, field

from gambeson.decoding import Number, Shape, Valued
from gambeson.model.world import LARGEST
from gambeson.systems.document import Document

Formula = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)] | str | None


class Score(Shape):
    value: Number = 10
    damage: Number = None
    drain: Number = None
    user_penalty: Number = None


class Scores(Shape):
    str: Score | None = None
    dex: Score | None = None
    con: Score | None = None
    int: Score | None = None
    wis: Score | None = None
    cha: Score | None = None


class ArmorClass(Shape):
    ability: str | None = None
    """The ability that adds to this AC in place of Dex."""
    value: Any = None
    """The figure typed on the lite NPC sheet."""
    total: Any = None
    """A stale total, except that the stat block importer leaves the printed figure here."""


class ArmorClasses(Shape):
    normal: ArmorClass | None = None
    touch: ArmorClass | None = None
    flat_footed: ArmorClass | None = None


class ManeuverDefense(Shape):
    str_ability: str | None = "str"
    dex_ability: str | None = None
    value: Any = None


class Attributes(Shape):
    natural_ac: Formula = field(default=None, name="naturalAC")
    ac: ArmorClasses | None = None
    cmd: ManeuverDefense | None = None
    bab: Valued | None = None
    energy_drain: Number = None
    quadruped: bool | None = None
    conditions: dict[str, Any] | None = None


class Adjustment(Shape):
    base: Number = None
    user: Number = None


class CarryCapacity(Shape):
    bonus: Adjustment | None = None
    multiplier: Adjustment | None = None


class Details(Shape):
    carry_capacity: CarryCapacity | None = None


class StoredReduction(Shape):
    amount: Number = None
    types: list[str | None] | None = None
    operator: bool | None = None
    """False if the types are joined by "and", otherwise they are joined by "or"."""


class Reductions(Shape):
    value: list[StoredReduction | None] | None = None
    custom: str | list[str] | None = None


class PreparedTrait(Shape):
    """A size or an age as a running pf1 holds it. A few tools export that form."""

    base: str | None = None


class Traits(Shape):
    size: str | PreparedTrait | None = None
    age_category: str | PreparedTrait | None = None
    dr: Reductions | str | None = None
    eres: Reductions | str | None = None  # Energy resistances
    di: Any = None  # Damage immunities
    dv: Any = None  # Damage vulnerabilities
    ci: Any = None  # Condition immunities
    hardness: Any = None
    armor_prof: Any = None


class Coins(Shape):
    pp: Number = None
    gp: Number = None
    sp: Number = None
    cp: Number = None


class ActorData(Shape):
    abilities: Scores | None = None
    attributes: Attributes | None = None
    details: Details | None = None
    traits: Traits | None = None
    currency: Coins | None = None


class StoredChange(Shape):
    """A change on an item. Before pf1 10, `target` was `subTarget` and `type` was `modifier`."""

    id: Any = field(default=None, name="_id")
    formula: str | float | None = None
    target: str | None = None
    sub_target: str | None = None
    type: str | None = None
    modifier: str | None = None
    operator: str | None = None
    priority: Number = None


class ChangeFlags(Shape):
    lose_dex_to_ac: bool | None = field(default=None, name="loseDexToAC")
    immune_to_morale: bool | None = None


class ItemData(Shape):
    changes: list[StoredChange | list[Any] | None] | None = None
    change_flags: ChangeFlags | None = None
    sub_type: str | None = None
    armor_prof: Any = None
    class_tag: Any = field(default=None, name="class")
    creature_types: Any = None
    creature_subtypes: Any = None


class FeatData(ItemData):
    feat_type: str | None = None
    disabled: bool | None = None
    tags: Any = None


class BuffData(ItemData):
    buff_type: str | None = None
    active: bool | None = None
    conditions: Any = None


class RaceData(ItemData):
    quadruped: bool | None = None
    creature_type: Any = None
    sub_types: Any = None


class ClassData(ItemData):
    class_type: str | None = None
    level: Number = 1
    hd: Number = None
    custom_hd: str | float | None = field(default=None, name="customHD")
    bab: str | None = None
    bab_formula: str | float | None = None
    tag: str | None = None
    use_custom_tag: bool | None = None


class WeightReduction(Shape):
    percent: Number = None
    value: Number = None


class Weight(Shape):
    value: Number = None
    reduction: WeightReduction | None = None


class ItemHealth(Shape):
    value: Number = None
    max: Number = None
    base: Number = None
    offset: Number = None


class Unidentified(Shape):
    name: str | None = None


class Armor(Shape):
    value: Number = None
    enh: Number = None  # Enhancement bonus
    dex: Number = None  # Maximum Dex bonus
    acp: Number = None  # Armor check penalty
    material: Any = None


class PhysicalData(ItemData):
    equipment_type: str | None = None
    equipment_subtype: str | None = None
    equipped: bool | None = None
    carried: bool | None = None
    implanted: bool | None = None
    disabled: bool | None = None
    quantity: Number = None
    weight: Weight | Number = None
    size: str | None = None
    resizing: bool | None = None
    hp: ItemHealth | None = None
    broken: bool | None = None
    masterwork: bool | None = None
    proficient: bool | None = None
    enh: Number = None
    armor: Armor | None = None
    base_types: Any = None
    identified: bool | None = None
    identified_name: str | None = None
    unidentified: Unidentified | None = None


class ContainerData(PhysicalData):
    inventory_items: list[Document | None] | None = None
    items: dict[str, Document | None] | list[Document | None] | None = None
    weight_reduction: Number = None
    currency: Coins | None = None


# Spells and attacks bear on no defense, so their data is never parsed.
ITEM_SHAPES: dict[str | None, type[ItemData]] = {
    "feat": FeatData,
    "buff": BuffData,
    "race": RaceData,
    "class": ClassData,
    **dict.fromkeys(("equipment", "weapon", "loot", "consumable", "implant"), PhysicalData),
    "container": ContainerData,
}


def list_entries(value: Any) -> list[str]:
    """Returns the entries of a list that pf1 stores flat, nested, as `a;b` or `{value, custom}`."""
    if isinstance(value, str):
        return list(filter(None, map(str.strip, value.split(";"))))
    if isinstance(value, dict):
        value = [value.get("value"), value.get("custom")]
    parts = filter(None, value) if isinstance(value, list) else ()
    return [entry for part in parts for entry in list_entries(part)]

"""The fields that pf1 stores for attacks and hit points, in every shape from 0.78 to 11."""

from typing import Any

from msgspec import field

from gambeson.decoding import Number, Shape, Valued
from gambeson.systems.pf1.stored.shapes import Formula, ItemData


class ActionAbilities(Shape):
    attack: str | None = None
    damage: str | None = None
    damage_mult: Number = None
    max: Number = None
    crit_range: Number = None
    crit_mult: Number = None


class StoredPart(Shape):
    formula: Formula = None
    type: Any = None
    types: Any = None


StoredParts = list[StoredPart | list[Any] | None]


class ActionDamage(Shape):
    parts: StoredParts | None = None
    crit_parts: StoredParts | None = None
    non_crit_parts: StoredParts | None = None


class HasFormula(Shape):
    formula: Formula = None
    name: Any = None


class FormulaicAttacks(Shape):
    count: HasFormula | Formula = None
    bonus: HasFormula | Formula = None


class ExtraAttacks(Shape):
    type: str | None = None
    manual: list[HasFormula] | None = None
    formula: FormulaicAttacks | None = None


class Secondary(Shape):
    attack_bonus: Formula = None
    damage_mult: Number = None


class NaturalAttack(Shape):
    primary: bool | None = None
    primary_attack: bool | None = None
    secondary: Secondary | None = None


class ConditionalModifier(Shape):
    formula: Formula = None
    target: str | None = None
    sub_target: str | None = None
    critical: str | None = None
    type: str | None = None
    damage_type: Any = None


class Conditional(Shape):
    name: Any = None
    default: bool | None = None
    modifiers: list[ConditionalModifier] | dict[str, ConditionalModifier] | None = None


class Ammo(Shape):
    type: str | None = None
    cost: Number = None
    default: Any = None
    """The id of the ammunition that the weapon's user has picked."""


class ActionData(Shape):
    name: str | None = None
    action_type: str | None = None
    attack_bonus: Formula = None
    bab: Formula = None
    held: str | None = None
    enh: Valued | Number = None
    ability: ActionAbilities | None = None
    damage: ActionDamage | None = None
    attack_parts: list[list[Any]] | None = None
    formulaic_attacks: FormulaicAttacks | None = None
    extra_attacks: ExtraAttacks | None = None
    natural_attack: NaturalAttack | None = None
    conditionals: list[Conditional] | dict[str, Conditional] | None = None
    touch: bool | None = None
    measure_template: Any = None
    splash: bool | None = None
    nonlethal: bool | None = None
    material: Any = None
    alignments: dict[str, bool | None] | None = None
    ammo: Ammo | None = None
    ammo_type: str | None = None
    uses_ammo: Any = None
    uses: Any = None
    attack_notes: Any = None
    notes: Any = None


class WeaponData(ItemData):
    """The system data of any item that can attack."""

    actions: list[ActionData] | dict[str, ActionData] | None = None
    attack_type: str | None = None
    weapon_type: str | None = None
    weapon_subtype: str | None = None
    ability_type: str | None = None
    weapon: Any = None
    enh: Number = None
    masterwork: bool | None = None
    broken: bool | None = None
    held: str | None = None
    proficient: bool | None = None
    base_types: Any = None
    properties: Any = None
    weapon_groups: Any = None
    attack_notes: Any = None
    material: Any = None
    alignments: dict[str, bool | None] | None = None
    ammo: Ammo | None = None


class AmmunitionData(WeaponData):
    extra_type: str | None = None
    quantity: Number = None
    price: Any = None
    abundant: Any = None


class FavoredClass(Shape):
    hp: Valued | None = None


class ClassHealth(Shape):
    hp: Number = 8
    favored: FavoredClass | None = field(default=None, name="fc")


class Health(Shape):
    base: Number = None


class AttackAbilities(Shape):
    melee_ability: str | None = "str"
    ranged_ability: str | None = "dex"


class CombatAttributes(Shape):
    hp: Health | None = None
    hp_ability: str | None = "con"
    attack: AttackAbilities | None = None


class CombatTraits(Shape):
    weapon_prof: Any = None
    regen: Any = None
    fast_healing: Any = None


class CombatDetails(Shape):
    cr: Any = None


class CombatData(Shape):
    attributes: CombatAttributes | None = None
    details: CombatDetails | None = None
    traits: CombatTraits | None = None

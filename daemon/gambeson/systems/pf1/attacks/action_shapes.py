"""The stored fields of pf1's attacks, in every shape from 0.78 to 11."""

from typing import Any

from msgspec import field

from gambeson.decoding import Number, Shape
from gambeson.systems.pf1.stored.shapes import Formula, ItemData, Valued


class UsedAbilities(Shape):
    attack: str | None = None
    damage: str | None = None
    damage_mult: Number = None
    max: Number = None
    crit_range: Number = None
    crit_mult: Number = None


class Part(Shape):
    formula: Formula = None
    type: Any = None
    types: Any = None


class Parts(Shape):
    parts: list[Part | list[Any] | None] | None = None
    crit_parts: list[Part | list[Any] | None] | None = None
    non_crit_parts: list[Part | list[Any] | None] | None = None


class HasFormula(Shape):
    formula: Formula = None


class Series(Shape):
    count: HasFormula | Formula = None
    bonus: HasFormula | Formula = None


class ExtraAttacks(Shape):
    type: str | None = None
    manual: list[HasFormula] | None = None
    formula: Series | None = None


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
    default: bool | None = None
    modifiers: list[ConditionalModifier] | dict[str, ConditionalModifier] | None = None


class Ammo(Shape):
    type: str | None = None
    cost: Number = None


class Action(Shape):
    name: str | None = None
    action_type: str | None = None
    attack_bonus: Formula = None
    bab: Formula = None
    held: str | None = None
    enh: Valued | Number = None
    ability: UsedAbilities | None = None
    damage: Parts | None = None
    attack_parts: list[list[Any]] | None = None
    formulaic_attacks: Series | None = None
    extra_attacks: ExtraAttacks | None = None
    natural_attack: NaturalAttack | None = None
    conditionals: list[Conditional] | dict[str, Conditional] | None = None
    touch: bool | None = None
    splash: bool | None = None
    nonlethal: bool | None = None
    material: Any = None
    alignments: dict[str, bool | None] | None = None
    ammo: Ammo | None = None
    uses: Any = None


class WeaponData(ItemData):
    """Of any item that can attack."""

    actions: list[Action] | dict[str, Action] | None = None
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
    material: Any = None
    alignments: dict[str, bool | None] | None = None
    ammo: Ammo | None = None


class Favored(Shape):
    hp: Valued | None = None


class ClassHealth(Shape):
    hp: Number = 8
    favored: Favored | None = field(default=None, name="fc")


class Health(Shape):
    base: Number = None


class AttackAbilities(Shape):
    melee_ability: str | None = "str"
    ranged_ability: str | None = "dex"


class FightingAttributes(Shape):
    hp: Health | None = None
    hp_ability: str | None = "con"
    attack: AttackAbilities | None = None


class FightingTraits(Shape):
    weapon_prof: Any = None


class FightingData(Shape):
    attributes: FightingAttributes | None = None
    traits: FightingTraits | None = None

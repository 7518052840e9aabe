"""What an own variant's formulas can know of a creature, with the lines that explain it."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from gambeson.model.creature import MEDIUM, SIZE_MODIFIER, Creature
from gambeson.model.derived import Tally
from gambeson.model.modifier import BonusType
from gambeson.model.stacking import ALL_ADD, STANDARD, Stack
from gambeson.model.terms import Family
from gambeson.model.world import Ability
from gambeson.rules.protection import natural_armor, protection

Fact = Callable[[Creature], Tally]

_UNARMORED_AC = 9


def _plain(label: str, read: Callable[[Creature], float]) -> Fact:
    return lambda creature: Tally().plus(label, float(read(creature)))


def _ability(name: Ability, creature: Creature) -> Tally:
    return Tally().plus(name.title(), creature.abilities.get(name, 0))


def _worn(component: str, creature: Creature) -> Tally:
    if creature.family == "d20":
        return protection(creature, component).tally
    return Stack(ALL_ADD, creature.modifiers_to(component)).tally()


def _armor_enhancement(creature: Creature) -> Tally:
    best = protection(creature, "armor").best
    return Tally().plus(f"Enhancement of {best.gear.name}", best.enhanced_by) if best else Tally()


def _armor_base(creature: Creature) -> Tally:
    enhancement = _armor_enhancement(creature).value
    return _worn("armor", creature).plus("Less its enhancement", -enhancement)


def _total_armor(creature: Creature) -> Tally:
    """An old-school monster has only an AC, so all that is better than unarmored counts."""
    worn = _worn("armor", creature) + _worn("shield", creature) + natural_armor(creature)
    if creature.family == "d20" or creature.is_pc:
        return worn
    return worn.plus("Monster's AC", max(0, _UNARMORED_AC - creature.unprotected_ac.value))


def _bonus(kind: str, creature: Creature) -> Tally:
    kinds = ("dodge", "haste") if kind == "dodge" else (kind,)
    bonuses = [m for m in creature.general_modifiers() if m.value > 0 and m.type in kinds]
    return Stack(STANDARD, bonuses).tally()


def _penalties(creature: Creature) -> Tally:
    penalties = [m for m in creature.general_modifiers() if m.value < 0 and m.type != "size"]
    return Stack(STANDARD, penalties).tally()


_IN_EVERY_SYSTEM: dict[str, Fact] = {
    "level": _plain("Level", lambda each: each.level),
    "class_levels": _plain("Class levels", lambda each: each.class_levels),
    "bab": _plain("Base attack bonus", lambda each: each.base_attack_bonus),
    **{name: partial(_ability, name) for name in get_args(Ability)},
    "dex": lambda each: each.dex,
    "armor": partial(_worn, "armor"),
    "armor_base": _armor_base,
    "shield": partial(_worn, "shield"),
    "natural": natural_armor,
    "total_armor": _total_armor,
    **{
        f"bonus.{kind}": partial(_bonus, kind)
        for kind in get_args(BonusType)
        if kind not in ("base", "haste")
    },
    "penalties": _penalties,
    "armor_weight": _plain("Weight of armor", lambda each: each.armor_weight),
    "is_pc": _plain("Player character", lambda each: each.is_pc),
}
FACTS: dict[Family, dict[str, Fact]] = {
    "descending-AC": _IN_EVERY_SYSTEM,
    "d20": {
        **_IN_EVERY_SYSTEM,
        "size": _plain("Size", lambda each: each.size - MEDIUM),
        "size_modifier": _plain("Size", lambda each: SIZE_MODIFIER[each.size]),
        "armor_enhancement": _armor_enhancement,
        "armor_proficiency": _plain("Armor proficiency", lambda each: each.armor_proficiency),
        "denied": _plain("Denied its Dex bonus", lambda each: each.denied),
        "helpless": _plain("Helpless", lambda each: each.helpless),
    },
}
MAY_NAME_A_VALUE = frozenset({"size", "total_armor"})
"""Configs from before these facts may have values of these names, which then take their place."""

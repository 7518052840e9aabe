"""The heaviest armor in which a creature's Evasion works, which depends on what gives it."""

import re

from gambeson.decoding import number, value_at
from gambeson.systems.pf1.defenses.traits import trait_of_item
from gambeson.systems.pf1.sheet.classes import classes_of
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import Item

_LIGHT, _MEDIUM, _HEAVY = 1, 2, 3
_COMPANION = re.compile("companion|familiar|eidolon")
_BEST_MEDIUM_ARMOR = 6


def heaviest_armor_for_evasion(actor: Actor) -> dict[str, int]:
    """Returns the limit for Evasion and Improved Evasion. One that an override adds has none."""
    limits: dict[str, int] = {}
    for item in actor.items_named("evasion"):
        trait = trait_of_item(item)
        if trait and not any(trait in (each.add_traits or ()) for each in actor.all_overrides):
            limit = _limit_of(item, actor) + (1 if _wears_mithral(actor) else 0)
            limits[trait] = max(limit, limits.get(trait, 0))
    return limits


def _limit_of(item: Item, actor: Actor) -> int:
    """Returns medium armor for a ranger, light for other classes, heavy for a ring or a monster."""
    if item.stored.type != "feat":
        return _HEAVY
    if item.data.class_tag:
        names = [str(item.data.class_tag)]
    else:
        names = [each.item.true_name for each in classes_of(actor) if each.item.subtype != "racial"]
    classes = [name for name in map(str.lower, names) if not _COMPANION.search(name)]
    if not classes:
        return _HEAVY
    return _MEDIUM if any("ranger" in name for name in classes) else _LIGHT


def _wears_mithral(actor: Actor) -> bool:
    """Returns whether the suit is mithral, and the GM has not yet entered it a category lighter."""
    for worn in actor.equipped:
        names = f"{worn.item.true_name} {value_at(worn.armor.material, 'normal.value')}".lower()
        if worn.item.subtype == "armor" and "mithral" in names:
            is_heavy = number(worn.armor.value) > _BEST_MEDIUM_ARMOR
            return worn.data.equipment_subtype == ("heavyArmor" if is_heavy else "mediumArmor")
    return False

"""The heaviest armor in which a creature's Evasion works, which depends on what gives it."""

from gambeson.decoding import number, value_at
from gambeson.systems.pf1.defenses.traits import Traits, trait_of_item
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import Item

_LIGHT, _MEDIUM, _HEAVY = 1, 2, 3
_COMPANIONS = ("companion", "familiar", "eidolon")
_BEST_MEDIUM_ARMOR = 6


def heaviest_armor_for_evasion(actor: Actor, traits: Traits) -> dict[str, int]:
    """Returns the weight for Evasion and Improved Evasion. An override has no limit."""
    limits: dict[str, int] = {}
    for item in actor.named("evasion"):
        if (trait := trait_of_item(item)) and traits.get(trait) != "Override":
            limit = _limit_of(item, actor) + (1 if _wears_mithral(actor) else 0)
            limits[trait] = max(limit, limits.get(trait, 0))
    return limits


def _limit_of(item: Item, actor: Actor) -> int:
    """A ranger may wear medium armor and other classes light. A ring or a monster has no limit."""
    if item.stored.type != "feat":
        return _HEAVY
    levels = (x for x in actor.not_feats if x.stored.type == "class" and x.subtype != "racial")
    givers = [str(item.data.class_tag)] if item.data.class_tag else [x.true_name for x in levels]
    classes = [name for name in map(str.lower, givers) if not any(x in name for x in _COMPANIONS)]
    if not classes:
        return _HEAVY
    return _MEDIUM if any("ranger" in name for name in classes) else _LIGHT


def _wears_mithral(actor: Actor) -> bool:
    """Mithral armor counts as one category lighter, unless the GM has entered it so already."""
    for worn in actor.equipped:
        names = f"{worn.item.true_name} {value_at(worn.armor.material, 'normal.value')}".lower()
        if worn.item.subtype == "armor" and "mithral" in names:
            is_heavy = number(worn.armor.value) > _BEST_MEDIUM_ARMOR
            return worn.data.equipment_subtype == ("heavyArmor" if is_heavy else "mediumArmor")
    return False

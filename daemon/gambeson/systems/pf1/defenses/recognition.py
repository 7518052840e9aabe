"""Recognizes what pf1 has no field for, such as fortification, by an item's name or source."""

import re

from gambeson.decoding import number, value_at
from gambeson.model.derived import Line, Tally
from gambeson.model.modifier import Gear, Modifier
from gambeson.model.stacking import STANDARD, Stack
from gambeson.model.terms import ENERGIES, as_term
from gambeson.systems.overrides import see_gm_notes
from gambeson.systems.pf1.defenses.traits import plain_name, trait_of_item
from gambeson.systems.pf1.sheet.classes import classes_of
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item, check_penalty
from gambeson.systems.pf1.stored.shapes import FeatData, PhysicalData
from gambeson.systems.pf1.stored.tables import ARMOR_TYPES

# These are ids in pf1's compendiums, which still tell an item that was renamed or translated.
_MAGE_ARMOR = "IlO0CNpAIKZtNYu8"
_IMPROVED_CRITICAL = "TbOPtIL8Fv8obXtP"
_CRITICAL_FEATS = frozenset({
    "JNlMhMhcDO8wkXiw", "lRWXptGqGabk1vfH", "K1BvVIrp30BUKQB5", "2Gd0V8lDe6BkG7nl",
    "RE14LhYMDTcjAyHd", "dyTsGfZBwrXNfdH9", "Amz4lAaIp0x0ehPf", "nVNkWyzh4EVyxouV",
    "lgMKavJ4ePylzlqA", "0bpGtfB3ksWHe0lW",
})  # fmt: skip

_FORCE = re.compile(r"mage armou?r|bracers? of armou?r|instant armou?r|\bforce\b")
GHOST_TOUCH = re.compile(r"ghost[- ]?touch")
_ADAMANTINE = re.compile(r"\badamant(ine|ium)\b")
_GRADES = {"light": 25, "moderate": 50, "medium": 50, "heavy": 75, "25": 25, "50": 50, "75": 75}
_MONSTER_FORTIFICATION = 50
_GRADE = "|".join(_GRADES)
# In "Fortification Heavy Shield" the grade word belongs to the shield.
_GRADE_AFTER = re.compile(rf"fortification\W+({_GRADE})(?![ -]?[a-z0-9])")
_GRADE_BEFORE = re.compile(rf"\b({_GRADE})\W+fortification")
_CRITICAL_NAME = re.compile(r"(critical focus|critical mastery|\w critical)( ?\(.*)?$")
_CRITICAL_TAGS = ("Critical", "critical", ["Critical"])
_COMPANION = re.compile("companion|familiar|eidolon")
_BEST_MEDIUM_ARMOR = 6
_LIGHT, _MEDIUM, _HEAVY = 1, 2, 3
_ARMOR_WEIGHTS = {"lgt": _LIGHT, "med": _MEDIUM, "hvy": _HEAVY}


def gear_of(actor: Actor, item: Item, shield_penalty_change: float) -> Gear:
    """Describes an item that gives an armor or shield bonus. Its overrides have the last word."""
    name, data, overrides = item.true_name.lower(), item.data, item.overrides
    gear = Gear(
        item.name,
        force=_is_force(item),
        ghost_touch=bool(GHOST_TOUCH.search(name)),
        adamantine=bool(_ADAMANTINE.search(name)),
    )
    if item.stored.type == "buff":
        gear.magical = item.subtype != "feat"
    elif isinstance(data, PhysicalData):
        is_armor = item.stored.type == "equipment" and item.subtype in ("armor", "shield")
        gear.worn = is_armor and not _is_bracers(item)
        gear.identified = data.identified is not False
        gear.clothing = item.subtype == "clothing"
        gear.magical = not gear.worn
        gear.proficient = not gear.worn or _is_proficient(actor, item, data)
        gear.check_penalty = check_penalty(data, shield_penalty_change)
        if material := value_at((data.armor or NO_ARMOR).material, "normal.value"):
            gear.adamantine = as_term(str(material)) == "adamantine"
    if overrides:
        if overrides.force is not None:
            gear.force = overrides.force
        if overrides.ghost_touch is not None:
            gear.ghost_touch = overrides.ghost_touch
        if overrides.material:
            gear.adamantine = as_term(overrides.material) == "adamantine"
    return gear


def _is_force(item: Item) -> bool:
    # A buff called Shield is the spell, and a piece of equipment of that name is not.
    if item.stored.type == "buff" and plain_name(item) in ("shield", "shield spell"):
        return True
    return bool(_FORCE.search(item.true_name.lower())) or item.stored.compendium_id == _MAGE_ARMOR


def _is_proficient(actor: Actor, item: Item, data: PhysicalData) -> bool:
    for overrides in (item.overrides, actor.overrides):
        if overrides and overrides.proficient is not None:
            return overrides.proficient
    return actor.is_trained_in(item, data, item.true_name)


def armor_weights(actor: Actor) -> tuple[int, int]:
    """Returns the weight of the worn suit, and the actor's heaviest armor proficiency."""
    worn_weight = 0
    proficiency = max([0, *(_ARMOR_WEIGHTS.get(name, 0) for name in actor.armor_proficiencies)])
    for worn in actor.equipped:
        if worn.item.subtype == "armor" and not _is_bracers(worn.item):
            weight = ARMOR_TYPES.get(worn.data.equipment_subtype or "lightArmor", 1)
            worn_weight = max(worn_weight, weight)
            if weight > proficiency and _is_proficient(actor, worn.item, worn.data):
                proficiency = weight
    return worn_weight, proficiency


def _is_bracers(item: Item) -> bool:
    """Recognizes bracers of armor, which are often left at the default subtype, `armor`."""
    return "bracers of arm" in item.true_name.lower()


def fortification(actor: Actor, warnings: list[str], gm_notes: list[str]) -> tuple[Tally, bool]:
    """Returns the percentage of fortification, and whether an unidentified item gives any."""
    if actor.overrides and actor.overrides.fortification is not None:
        return Tally([Line("Override", actor.overrides.fortification)]), False
    percents = {item: _fortification_by_name(item) for item in actor.items_named("fortification")}
    for item in actor.items_with_overrides:
        if item.overrides and item.overrides.fortification is not None:
            percents[item] = item.overrides.fortification
    stack, is_secret = Stack(STANDARD), False
    for item, percent in percents.items():
        if percent is None:
            if item.is_unidentified:
                warnings.append(see_gm_notes(item.name))
            (gm_notes if item.is_unidentified else warnings).append(
                f'"{item.name}" does not say how much fortification it gives, so it gives none. '
                "Put Light, Moderate or Heavy before that word in its name, or set an override"
            )
        elif percent:
            stack.add(Modifier(percent, "fortification", "base", item.name))
            is_secret = is_secret or item.is_unidentified
    return stack.tally(), is_secret


def _fortification_by_name(item: Item) -> int | None:
    name = item.true_name.lower()
    if grade := _GRADE_AFTER.search(name) or _GRADE_BEFORE.search(name):
        return _GRADES[grade[1]]
    is_monster_ability = item.stored.type == "feat" and plain_name(item) == "fortification"
    return _MONSTER_FORTIFICATION if is_monster_ability else None


def greater_energies(actor: Actor, defense: str, ordinary: set[str]) -> set[str]:
    """Returns the energies against which `defense`, a "resistance" or an "immunity", is greater.

    An override may name any energy. An item's name only raises one that is already `ordinary`.
    """
    key = f"greater_{defense}"
    energies: set[str] = set()
    for overrides in actor.all_overrides:
        energies.update(getattr(overrides, key) or ())
    for item in actor.items_named("greater"):
        name = item.true_name.lower()
        if defense in name and getattr(item.overrides, key, None) is None:
            energies |= set(map(as_term, re.findall(r"\w+", name))) & ENERGIES & ordinary
    return energies


def critical_feats(actor: Actor) -> list[str]:
    """Returns the names of the critical feats. Tags decide, and else the source or the name."""
    named = set(filter(_is_named_as_critical_feat, actor.items_named("critical")))
    feats = set()
    for item in actor.active_items:
        if type(item.data) is not FeatData:
            continue
        if tags := item.data.tags:  # Before pf1 9 each tag is a list of its own.
            is_critical = type(tags) is list and any(each in tags for each in _CRITICAL_TAGS)
        else:
            is_critical = item in named or item.stored.compendium_id in _CRITICAL_FEATS
        if is_critical and not _is_improved_critical(item):
            feats.add(item.name)
    return sorted(feats)


def _is_named_as_critical_feat(item: Item) -> bool:
    return item.subtype == "feat" and bool(_CRITICAL_NAME.search(item.true_name.lower().strip()))


def _is_improved_critical(item: Item) -> bool:
    source = item.stored.compendium_id
    return source == _IMPROVED_CRITICAL or "improved critical" in item.true_name.lower()


def heaviest_armor_for_evasion(actor: Actor) -> dict[str, int]:
    """Returns the heaviest armor in which each kind of Evasion works. An override has no limit."""
    limits: dict[str, int] = {}
    for item in actor.items_named("evasion"):
        trait = trait_of_item(item)
        if trait and not any(trait in (each.add_traits or ()) for each in actor.all_overrides):
            limit = _evasion_limit_of(item, actor) + (1 if _wears_mithral(actor) else 0)
            limits[trait] = max(limit, limits.get(trait, 0))
    return limits


def _evasion_limit_of(item: Item, actor: Actor) -> int:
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

"""What pf1 stores no field for, told from an item's name or compendium source."""

import re

from gambeson.decoding import number, value_at
from gambeson.model.derived import Line, Tally
from gambeson.model.modifier import Gear, Modifier
from gambeson.model.stacking import STANDARD, Stack
from gambeson.model.terms import ENERGIES, as_term
from gambeson.systems.overrides import see_gm_notes
from gambeson.systems.pf1.defenses.traits import plain_name
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import NO_ARMOR, Item
from gambeson.systems.pf1.stored.shapes import FeatData, PhysicalData, listed
from gambeson.systems.pf1.stored.tables import ARMOR_TYPES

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
_OF_A_MONSTER = 50
_GRADE = "|".join(_GRADES)
# In "Fortification Heavy Shield" the grade word belongs to the shield.
_GRADE_AFTER = re.compile(rf"fortification\W+({_GRADE})(?![ -]?[a-z0-9])")
_GRADE_BEFORE = re.compile(rf"\b({_GRADE})\W+fortification")
_CRITICAL_NAME = re.compile(r"(critical focus|critical mastery|\w critical)( ?\(.*)?$")
_RANKS = {"lgt": 1, "med": 2, "hvy": 3}
_PROFICIENCIES = {"mediumArmor": "med", "heavyArmor": "hvy", "towerShield": "twr"}


def gear_of(actor: Actor, item: Item, shield_penalty_change: float) -> Gear:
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
        armor = data.armor or NO_ARMOR
        gear.worn = item.stored.type == "equipment" and item.subtype in ("armor", "shield")
        gear.worn &= not _is_bracers(item)
        gear.identified = data.identified is not False
        gear.clothing = item.subtype == "clothing"
        gear.magical = not gear.worn
        gear.proficient = not gear.worn or _is_proficient(actor, item, data)
        penalty = max(0, abs(number(armor.acp)) - bool(data.masterwork))
        gear.check_penalty = max(0, penalty + shield_penalty_change)
        if material := value_at(armor.material, "normal.value"):
            gear.adamantine = as_term(str(material)) == "adamantine"
    if overrides:
        gear.force = gear.force if overrides.force is None else overrides.force
        if overrides.ghost_touch is not None:
            gear.ghost_touch = overrides.ghost_touch
        if overrides.material:
            gear.adamantine = as_term(overrides.material) == "adamantine"
    return gear


def _is_force(item: Item) -> bool:
    """A buff called Shield is the spell, and a piece of equipment of that name is not."""
    if item.stored.type == "buff" and plain_name(item) in ("shield", "shield spell"):
        return True
    return bool(_FORCE.search(item.true_name.lower())) or item.stored.compendium_id == _MAGE_ARMOR


def _is_proficient(actor: Actor, item: Item, data: PhysicalData) -> bool:
    for overrides in (item.overrides, actor.overrides):
        if overrides and overrides.proficient is not None:
            return overrides.proficient
    if actor.document.type == "npc" or data.proficient:
        return True
    lightest = "shl" if item.subtype == "shield" else "lgt"
    needed = _PROFICIENCIES.get(data.equipment_subtype or "", lightest)
    accepted = {text.lower() for text in (needed, item.true_name, *listed(data.base_types))}
    return not actor.armor_proficiencies.isdisjoint(accepted)


def armor_weights(actor: Actor) -> tuple[int, int]:
    """Of the suit that is worn, and of the heaviest that the actor is proficient with."""
    suits = [
        (ARMOR_TYPES.get(worn.data.equipment_subtype or "lightArmor", 1), worn)
        for worn in actor.equipped
        if worn.item.subtype == "armor" and not _is_bracers(worn.item)
    ]
    known = [_RANKS[kind] for kind in actor.armor_proficiencies if kind in _RANKS]
    known += [rank for rank, worn in suits if _is_proficient(actor, worn.item, worn.data)]
    return max((rank for rank, _ in suits), default=0), max(known, default=0)


def _is_bracers(item: Item) -> bool:
    """They are often left at the default type, armor."""
    return "bracers of arm" in item.true_name.lower()


def fortification(actor: Actor, warnings: list[str], gm_notes: list[str]) -> Tally:
    if actor.overrides and actor.overrides.fortification is not None:
        return Tally([Line("Override", actor.overrides.fortification)])
    percents: dict[Item, int | None] = {}
    for item in actor.named("fortification"):
        name = item.true_name.lower()
        found = _GRADE_AFTER.search(name) or _GRADE_BEFORE.search(name)
        is_a_monsters_own = item.stored.type == "feat" and plain_name(item) == "fortification"
        ungraded = _OF_A_MONSTER if is_a_monsters_own else None
        percents[item] = _GRADES[found[1]] if found else ungraded
    for item in actor.overridden:
        if item.overrides and item.overrides.fortification is not None:
            percents[item] = item.overrides.fortification
    stack = Stack(STANDARD)
    for item, percent in percents.items():
        if percent is None:
            if item.is_unidentified:
                warnings.append(see_gm_notes(item.name))
            (gm_notes if item.is_unidentified else warnings).append(
                f'"{item.name}" does not say how much fortification it gives, so it gives none. '
                "Put Light, Moderate or Heavy before that word in its name, or set an override"
            )
        else:
            stack.add(Modifier(percent, "fortification", "base", item.name))
    return stack.tally()


def is_unidentified(actor: Actor, fortification: Tally) -> bool:
    names = {line.label for line in fortification.lines} | {x.label for x in fortification.ignored}
    return bool(names) and any(
        item.name in names and item.is_unidentified for item in actor.not_feats
    )


def greater_grades(actor: Actor, grade: str, has: set[str]) -> set[str]:
    """The energies of a greater `resistance` or `immunity`. A name only raises what it `has`."""
    key = f"greater_{grade}"
    energies: set[str] = set()
    for overrides in (actor.overrides, *(item.overrides for item in actor.overridden)):
        energies.update(getattr(overrides, key, None) or ())
    for item in actor.named("greater") if has else ():
        name = item.true_name.lower()
        if grade in name and getattr(item.overrides, key, None) is None:
            energies |= {as_term(each) for each in re.findall(r"\w+", name)} & ENERGIES & has
    return energies


def critical_feats(actor: Actor) -> list[str]:
    found = {
        item
        for item in actor.named("critical")
        if isinstance(item.data, FeatData)
        and not item.data.tags
        and item.subtype == "feat"
        and _CRITICAL_NAME.search(item.true_name.lower().strip())
    }
    for item in actor.active_items:
        if type(item.data) is FeatData:
            tags = item.data.tags
            # Before 9 each tag is a list of its own.
            is_tagged = type(tags) is list and (
                "Critical" in tags or "critical" in tags or ["Critical"] in tags
            )
            if is_tagged or (not tags and item.stored.compendium_id in _CRITICAL_FEATS):
                found.add(item)
    return sorted({item.name for item in found if not _is_improved_critical(item)})


def _is_improved_critical(item: Item) -> bool:
    source = item.stored.compendium_id
    return source == _IMPROVED_CRITICAL or "improved critical" in item.true_name.lower()

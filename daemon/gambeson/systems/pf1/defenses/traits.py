"""Finds a creature's traits, such as being a swarm, that change the damage it takes or deals."""

import re
from collections.abc import Mapping, Set
from typing import get_args

from gambeson.model.terms import ENERGIES, PHYSICAL, CreatureTrait, as_term
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import RaceData, list_entries
from gambeson.systems.pf1.stored.tables import SIZE_INDEX

Traits = Mapping[CreatureTrait, str]

_CREATURE_TYPES = frozenset({
    "aberration", "animal", "construct", "dragon", "fey", "humanoid", "magical beast",
    "monstrous humanoid", "ooze", "outsider", "plant", "undead", "vermin",
})  # fmt: skip
# Each `_BY_` table gives the trait for a name: of a subtype, an immunity, a feature, another item.
_BY_WORD: dict[str, CreatureTrait] = {as_term(each): each for each in get_args(CreatureTrait)}
_BY_WORD["dhampir"] = "negative-energy-affinity"
_BODIES = (
    "aeon", "amorphous", "construct", "elemental", "incorporeal", "ooze", "ooze like", "swarm",
    "undead",
)  # fmt: skip
_BY_IMMUNITY: dict[str, CreatureTrait] = {
    **{body + ending: _BY_WORD[body] for body in _BODIES for ending in ("", " traits", " trait")},
    **dict.fromkeys(("critical hits", "critical hit", "criticals"), "immune-to-criticals"),
    **dict.fromkeys(("critical", "crits", "crit"), "immune-to-criticals"),
    **dict.fromkeys(("precision", "sneak attack", "sneak attacks"), "immune-to-precision"),
    "nonlethal": "immune-to-nonlethal",
}
# A feature called "Undead" or "Elemental" is as often a favored enemy or a bloodline, and one
# called "Sneak Attack" deals the damage.
_BY_FEATURE: dict[str, CreatureTrait] = {
    **{f"{body} traits": _BY_WORD[body] for body in _BODIES},
    **{each: _BY_WORD[each] for each in ("amorphous", "incorporeal", "ooze like", "swarm")},
    "critical hits": "immune-to-criticals",
    "precision damage": "immune-to-precision",
    "uncanny dodge": "uncanny-dodge",
    "improved uncanny dodge": "uncanny-dodge",
    **{each: _BY_WORD[each] for each in ("evasion", "improved evasion")},
    "negative energy affinity": "negative-energy-affinity",
}
_BY_OTHER_ITEM: dict[str, CreatureTrait] = {
    "ring of evasion": "evasion", "evasion": "evasion", "improved evasion": "improved-evasion",
}  # fmt: skip
# Every name in those two tables has one of these words, so other items need no closer look.
_FEATURE_WORDS = (
    "traits", "amorphous", "incorporeal", "ooze", "swarm", "critical hits", "precision", "uncanny",
    "immun", "evasion", "affinity",
)  # fmt: skip
_BETWEEN_TYPES = re.compile(r"[(),]")
_AROUND_FEATURE = re.compile(r"^special quality:|\([^()]*\)")
_IMMUNITY_FEATURE = re.compile(r"immun(?:e|ity) to (.*?)(?: damage)?")
# Copies and variants are called "Rat Swarm 2" or "Rat Swarm (Advanced)".
_SWARM_NAME = re.compile(r"(?i)\bswarm(?: ?\([^()]*\)| #?[0-9]+){0,3}$")
_OPPOSITES: dict[CreatureTrait, str] = {"fire": "cold", "cold": "fire"}
_DAMAGE_TYPES = ENERGIES | PHYSICAL
_WEAPONS = frozenset({"weapon", "weapons"})


def creature_types(actor: Actor) -> set[str]:
    """Returns the creature's types, such as `animal` or `magical beast`, without the subtypes."""
    types = set(_types_and_subtypes(actor)) & _CREATURE_TYPES
    has_race = any(type(item.data) is RaceData for item in actor.not_feats)
    return types or ({"humanoid"} if has_race else set())  # Packs leave out a race's default.


def read_traits(actor: Actor, immune_to: Set[str]) -> Traits:
    """Returns each trait with the name of its source. `immune_to` has all listed immunities."""
    kinds = _types_and_subtypes(actor)
    traits = {_BY_WORD[kind]: source for kind, source in kinds.items() if kind in _BY_WORD}
    for name in sorted(immune_to & _BY_IMMUNITY.keys()):
        traits.setdefault(_BY_IMMUNITY[name], "Immunities")
    for item in actor.items_named(*_FEATURE_WORDS):
        if trait := trait_of_item(item):
            traits.setdefault(trait, item.name)
    if _SWARM_NAME.search(actor.document.title.strip()):
        traits.setdefault("swarm", "Name")
    if "incorporeal" in actor.conditions:
        traits.setdefault("incorporeal", "Condition")
    for overrides in actor.all_overrides:
        traits |= dict.fromkeys(overrides.add_traits or (), "Override")
        for removed in overrides.remove_traits or ():
            traits.pop(removed, None)
    return traits


def read_immunities(names: Set[str], traits: Traits, size: int) -> set[str]:
    """Returns the damage types among the listed immunities, and that of a fire or cold subtype."""
    immunities = {*(names & _DAMAGE_TYPES), *(traits.keys() & _OPPOSITES)}
    # On a swarm of such small creatures the entry only repeats the swarm rule, which spares spells.
    is_swarm_rule = "swarm" in traits and size < SIZE_INDEX["tiny"]
    if "physical" in names or (names & _WEAPONS and not is_swarm_rule):
        immunities |= PHYSICAL | {"physical"}
    return immunities


def read_vulnerabilities(names: Set[str], traits: Traits) -> set[str]:
    """Returns the listed vulnerabilities, and the opposite of a fire or cold subtype."""
    by_subtype = (opposite for each, opposite in _OPPOSITES.items() if each in traits)
    return {*(names & _DAMAGE_TYPES), *by_subtype}


@once_per_actor
def _types_and_subtypes(actor: Actor) -> dict[str, str]:
    """Returns each creature type and subtype, with the name of the item that gives it."""
    texts = [
        (item, list_entries([item.data.creature_types, item.data.creature_subtypes]))
        for item in actor.active_items
        if item.data.creature_types or item.data.creature_subtypes
    ]
    races = [
        (item, list_entries([item.data.creature_type, item.data.sub_types]))
        for item in actor.not_feats
        if type(item.data) is RaceData
    ]
    # A racial class is named like "Outsider (Air, Elemental)". It counts only if there is no
    # race, because importers reuse such a class for other creatures.
    texts += races or [
        (item, [item.true_name])
        for item in actor.not_feats
        if item.stored.type == "class" and item.subtype == "racial"
    ]
    return {
        as_term(kind): item.name
        for item, entries in texts
        for entry in entries
        for kind in _BETWEEN_TYPES.split(entry)
    }


def plain_name(item: Item) -> str:
    """Returns an item's name without what stat blocks put around it, such as "(Ex)"."""
    return as_term(_AROUND_FEATURE.sub("", item.true_name.lower()))


def trait_of_item(item: Item) -> CreatureTrait | None:
    """Returns the trait that an item gives by its name, if any."""
    plain = plain_name(item)
    if item.stored.type != "feat":
        return _BY_OTHER_ITEM.get(plain)
    if immunity := _IMMUNITY_FEATURE.fullmatch(plain):
        trait = _BY_IMMUNITY.get(as_term(immunity[1]))
        return trait if trait and trait.startswith("immune") else None
    return _BY_FEATURE.get(plain)

"""Reads the dice, damage types and traits of an attack as a GM types them.

An unknown word is refused, because a misspelt one would give a wrong number unseen.
"""

import re
from dataclasses import replace
from difflib import get_close_matches

from gambeson.errors import ConfigError
from gambeson.model.attack import Attack, Outcome
from gambeson.model.creature import Creature
from gambeson.model.roll import Roll
from gambeson.model.terms import ALIGNMENTS, ENERGIES, PHYSICAL, as_term
from gambeson.rules.hit import COUNTS_AS, NOT_A_DAMAGE_TYPE, WEAPON_TRAITS
from gambeson.variants import VARIANTS

MOST_DAMAGE = 300
"""The most that one typed part of an attack may roll."""

_DICE = r"[0-9]{0,3}d[1-9][0-9]{0,2}"
_NUMBER = r"[0-9]{1,3}"
_SUM = rf"(?:{_DICE}|{_NUMBER})(?:\s*\+\s*{_DICE}|\s*[+-]\s*{_NUMBER}){{0,9}}"
_DICE_AND_TYPES = re.compile(rf"\s*\+?({_SUM})(\s+[a-z][^0-9]*)?\s*", re.IGNORECASE)

_DAMAGE_TYPES = frozenset({
    *PHYSICAL, *ENERGIES, *NOT_A_DAMAGE_TYPE, *ALIGNMENTS, *COUNTS_AS, *COUNTS_AS.values(),
    *WEAPON_TRAITS, *(trait for variant in VARIANTS.values() for trait in variant.traits),
    "physical", "incorporeal", "swarm", "divine", "sacred", "profane", "psychic", "light",
    "radiant", "necrotic", "thirst", "pressure", "desiccation", "lava", "water", "wind",
})  # fmt: skip
_TOUCH = frozenset({"touch", "ray"})
# No rule of ours reads these traits, but they are real words and not typing errors.
_ORDINARY_TRAITS = frozenset({
    "thrown", "reach", "unarmed", "improvised", "masterwork", "two handed", "one handed",
    "off hand", "charge", "breath", "breath weapon", "bomb", "trap", "siege",
    "gun", "bow", "crossbow", "arrow", "bolt", "bullet", "ammunition", "bite", "claw", "slam",
    "gore", "sting", "tail", "talon", "tentacle", "wing", "hoof", "grab", "constrict", "trample",
    "rend", "rake", "flaming", "frost", "shock", "corrosive", "thundering", "keen", "vorpal",
    "bane", "vicious", "wounding", "bone", "bronze", "stone", "obsidian", "gold", "glass",
    "darkwood", "supernatural", "extraordinary", "alchemical", "mundane", "nonmagical",
})  # fmt: skip


def parse_roll(text: str) -> Roll:
    """Reads one part of an attack's damage, such as "2d6+4 slashing"."""
    found = _DICE_AND_TYPES.fullmatch(text)
    if not found:
        raise ConfigError(f"damage {text[:80]!r}: give dice and a type, as in '2d6+4 slashing'")
    terms = re.findall(r"-?[0-9d]+", "".join(found[1].lower().split()))
    pairs = (term.split("d") for term in terms if "d" in term)
    dice = tuple((int(count or 1), int(faces)) for count, faces in pairs)
    bonus = sum(int(term) for term in terms if "d" not in term)
    highest = sum(count * faces for count, faces in dice)
    if highest > MOST_DAMAGE or not 1 <= highest + bonus <= MOST_DAMAGE:
        raise ConfigError(f"damage {text[:80]!r}: its highest roll must be from 1 to {MOST_DAMAGE}")
    return Roll(dice, bonus, damage_types((found[2] or "").lower()))


def damage_types(text: str) -> tuple[str, ...]:
    """Returns the rulebook's terms for "slashing and fire" or "piercing/slashing"."""
    parts = map(as_term, re.split(r"[,/+&]|\band\b|\bor\b", re.sub(r"\bdamage\b", "", text)))
    phrases = "|".join(each for each in sorted(_DAMAGE_TYPES) if " " in each)
    found = (re.findall(rf"\b(?:{phrases}|\w+ energy)\b|\S+", part) for part in parts)
    return tuple(as_term(each) for words in found for each in words)


def with_touch_from_traits(attack: Attack) -> Attack:
    """Returns a touch attack if a trait says that it is one. A ray is a ranged touch attack."""
    return attack if _TOUCH.isdisjoint(map(as_term, attack.traits)) else replace(attack, touch=True)


def require_known(attack: Attack, target: Creature | None = None) -> None:
    """Raises at an unknown word. One that only this target's defenses use is known too."""
    known = set(_DAMAGE_TYPES)
    if target:
        known.update(target.resistances, target.immunities, target.vulnerabilities)
        known.update(kind for dr in target.other_dr for needed in dr.bypass for kind in needed)
    for part in (*attack.damage, *(attack.critical_extra or ())):
        for kind in part.types:
            _require("damage type", kind, known, "give a type such as slashing or fire")
    known |= _TOUCH | _ORDINARY_TRAITS
    for trait in attack.traits:
        _require("trait", trait, known, "no rule uses it, so leave it out")


def require_possible_armor_roll(attack: Attack, outcome: Outcome) -> None:
    """Raises if the outcome still waits for armor dice, which means they cannot show this sum."""
    if attack.armor_roll and (roll := outcome.required_roll) and roll.name == "armor":
        raise ConfigError(
            f"the armor dice here are {roll.dice}, and cannot show {attack.armor_roll}"
        )


def _require(what: str, given: str, known: set[str], advice: str) -> None:
    typed = as_term(given)
    if typed in known:
        return
    alike = sorted(each for each in known if abs(len(each) - len(typed)) <= 2)
    if nearest := get_close_matches(typed, alike, n=1, cutoff=0.75):
        advice = f"did you mean {nearest[0].replace(' ', '-')}?"
    raise ConfigError(f"unknown {what} {given!r}; {advice}")

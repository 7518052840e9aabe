"""The words that a typed-in attack may use. A misspelt one would give a wrong number unseen."""

import re
from dataclasses import replace
from difflib import get_close_matches

from gambeson.errors import ConfigError
from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.terms import ALIGNMENTS, ENERGIES, PHYSICAL, as_term
from gambeson.rules.hit import COUNTS_AS, OF_A_WEAPON, WITHOUT_A_TYPE
from gambeson.variants import VARIANTS

_DAMAGE_TYPES = frozenset({
    *PHYSICAL, *ENERGIES, *WITHOUT_A_TYPE, *ALIGNMENTS, *COUNTS_AS, *COUNTS_AS.values(),
    *OF_A_WEAPON, *(trait for variant in VARIANTS.values() for trait in variant.traits),
    "physical", "incorporeal", "swarm", "divine", "sacred", "profane", "psychic", "light",
    "radiant", "necrotic", "thirst", "pressure", "desiccation", "lava", "water", "wind",
})  # fmt: skip
_TOUCH = frozenset({"touch", "ray"})
# No rule of ours reads these, but they are no slips.
_ORDINARY_TRAITS = frozenset({
    "thrown", "reach", "unarmed", "improvised", "masterwork", "two handed", "one handed",
    "off hand", "charge", "breath", "breath weapon", "bomb", "trap", "siege",
    "gun", "bow", "crossbow", "arrow", "bolt", "bullet", "ammunition", "bite", "claw", "slam",
    "gore", "sting", "tail", "talon", "tentacle", "wing", "hoof", "grab", "constrict", "trample",
    "rend", "rake", "flaming", "frost", "shock", "corrosive", "thundering", "keen", "vorpal",
    "bane", "vicious", "wounding", "bone", "bronze", "stone", "obsidian", "gold", "glass",
    "darkwood", "supernatural", "extraordinary", "alchemical", "mundane", "nonmagical",
})  # fmt: skip


def damage_types(text: str) -> tuple[str, ...]:
    """`slashing and fire`, `piercing/slashing` or `negative energy`, as the rulebook's words."""
    parts = map(as_term, re.split(r"[,/+&]|\band\b|\bor\b", re.sub(r"\bdamage\b", "", text)))
    phrases = "|".join(each for each in sorted(_DAMAGE_TYPES) if " " in each)
    found = (re.findall(rf"\b(?:{phrases}|\w+ energy)\b|\S+", part) for part in parts)
    return tuple(as_term(each) for words in found for each in words)


def with_touch_from_traits(attack: Attack) -> Attack:
    """Returns a touch attack if a trait says that it is one. A ray is a ranged touch attack."""
    return attack if _TOUCH.isdisjoint(map(as_term, attack.traits)) else replace(attack, touch=True)


def require_known(attack: Attack, target: Creature | None = None) -> None:
    """A word that only this target's DR or resistance uses is known too."""
    known = set(_DAMAGE_TYPES)
    if target:
        known.update(target.resistances, target.immunities, target.vulnerabilities)
        known.update(kind for dr in target.other_dr for needed in dr.bypass for kind in needed)
    for part in (*attack.damage, *(attack.critical_extra or ())):
        for kind in part.types:
            _require("damage type", kind, known, "give a type such as slashing or fire")
    for trait in attack.traits:
        _require(
            "trait", trait, known | _TOUCH | _ORDINARY_TRAITS, "no rule uses it, so leave it out"
        )


def _require(what: str, given: str, known: set[str], advice: str) -> None:
    typed = as_term(given)
    if typed in known:
        return
    alike = sorted(each for each in known if abs(len(each) - len(typed)) <= 2)
    for nearest in get_close_matches(typed, alike, n=1, cutoff=0.75):
        advice = f"did you mean {nearest.replace(' ', '-')}?"
    raise ConfigError(f"unknown {what} {given!r}; {advice}")

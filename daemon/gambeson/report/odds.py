"""One weapon against one target, at each attack bonus.

The attack roll and the damage dice do not depend on each other, so each is counted by itself.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.words import Family
from gambeson.odds.chances import Chances, chances
from gambeson.odds.harm import NO_HARM, Harm, expected, harm
from gambeson.report.weapons import Weapon
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import aim, spared_criticals

_HIGHEST_BASE_ATTACK_BONUS = 20


@dataclass(frozen=True, slots=True)
class Odds:
    hit: list[float]
    critical: list[float]
    damage: list[float]
    """Expected per attack, misses included."""
    normal_hit: Harm
    critical_hit: Harm
    """No harm if no critical hit can stand at any of these bonuses."""


def odds(defenses: Defenses, weapon: Weapon, bonuses: range) -> Odds:
    hit, critical = _chances(defenses, weapon, bonuses)
    normal = harm(defenses, weapon.blow.normal)
    worse = harm(defenses, weapon.blow.critical) if any(critical) else NO_HARM
    damage = [expected(*pair, normal, worse) for pair in zip(hit, critical, strict=True)]
    return Odds(hit, critical, damage, normal, worse)


@lru_cache(maxsize=1024)
def attacker(family: Family, bonus: int) -> Creature:
    """Its attack bonus is all base attack bonus, as far as that goes. It has no critical feats."""
    base = min(max(bonus, 0), _HIGHEST_BASE_ATTACK_BONUS)
    return Creature(
        system="", family=family, is_pc=False, standard={}, modifiers=[], base_attack_bonus=base
    )


def _chances(defenses: Defenses, weapon: Weapon, bonuses: range) -> Chances:
    family, blow = defenses.creature.family, weapon.blow
    attack, novice = blow.attack, attacker(family, 0)
    # All that the target puts up against the dice. A bestiary has few distinct sets of these.
    known = _known(
        defenses.variant.name,
        weapon.definition,
        aim(defenses, attack).value,
        defenses.critical_defense(attack, novice, 20),
        defenses.fortification,
        spared_criticals(defenses.creature, blow.critical.highest),
    )
    for bonus in bonuses:
        if bonus not in known:
            [hit], [critical] = chances(defenses, blow, [bonus], attacker(family, bonus))
            known[bonus] = hit, critical
    return Chances([known[each][0] for each in bonuses], [known[each][1] for each in bonuses])


@lru_cache(maxsize=16384)
def _known(*_numbers: object) -> dict[int, tuple[float, float]]:
    return {}


def even_match(standard: Defenses) -> int:
    """The attack bonus that hits on an 11 or more, which is half of the time."""
    return math.ceil(aim(standard, Attack()).value) - 11


def bonuses_around(even: int) -> range:
    """From +0 where that is in reach, until the standard rules are hit on all but a natural 1."""
    first = max(even - 30, min(0, even - 5))
    return range(first, max(even + 10, first + 20) + 1)

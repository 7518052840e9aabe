"""One weapon against one target, at each attack bonus.

The attack roll and the damage dice do not depend on each other, so each is counted by itself.
"""

import math
from dataclasses import dataclass

from gambeson.model.attack import Attack
from gambeson.report.chances import chances
from gambeson.report.harm import NO_HARM, Harm, harm
from gambeson.report.weapons import Weapon
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import resolve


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
    hit, critical = chances(defenses, weapon.attack, bonuses)
    normal_hit = harm(defenses, weapon, critical=False)
    critical_hit = harm(defenses, weapon, critical=True) if any(critical) else NO_HARM
    damage = [
        (hits - criticals) * normal_hit.mean + criticals * critical_hit.mean
        for hits, criticals in zip(hit, critical, strict=True)
    ]
    return Odds(hit, critical, damage, normal_hit, critical_hit)


def even_match(standard: Defenses) -> int:
    """The attack bonus that hits on an 11 or more, which is half of the time."""
    return math.ceil(resolve(standard, Attack()).outcome.against) - 11


def bonuses_around(even: int) -> range:
    """From +0 where that is in reach, until the standard rules are hit on all but a natural 1."""
    first = max(even - 30, min(0, even - 5))
    return range(first, max(even + 10, first + 20) + 1)

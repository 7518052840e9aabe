"""The chance of a hit and of a critical hit, counted over the faces of each die."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gambeson.model.creature import Creature
from gambeson.odds.blow import Blow
from gambeson.rules import resolver
from gambeson.rules.defenses import Defenses

_D20 = range(1, 21)


class Chances(NamedTuple):
    """One of each for every attack bonus."""

    hit: list[float]
    critical: list[float]
    """Of a critical hit that stands. These are among the hits."""


def chances(
    defenses: Defenses, blow: Blow, bonuses: Sequence[int], attacker: Creature | None
) -> Chances:
    attack = blow.attack
    if attack.roll is None:
        return Chances([1.0] * len(bonuses), [0.0] * len(bonuses))
    against = resolver.aim(defenses, attack).value
    own = defenses.bonus_of(attacker) if attacker else 0
    threats = _threats(defenses, blow, attacker)
    unfortified = 100 - defenses.fortification if threats else 0

    found = Chances([], [])
    for bonus in bonuses:
        lowest = _lowest_hit(against - own - bonus)
        confirming = 21 - resolver.confirmation_needs(against, bonus)
        faces = sum([confirming if n is None else n for roll, n in threats if roll >= lowest])
        found.hit.append((21 - lowest) / 20)
        found.critical.append(faces * unfortified / (20 * 20 * 100))
    return found


def _threats(
    defenses: Defenses, blow: Blow, attacker: Creature | None
) -> list[tuple[int, int | None]]:
    """Each roll that threatens, and on how many faces the target's check fails, if it has one."""
    attack, target = blow.attack, defenses.creature
    rolls = [roll for roll in _D20[attack.threat - 1 :] if resolver.threatens(attack, target, roll)]
    if not rolls or resolver.spared_criticals(target, blow.critical.highest):
        return []
    checks = ((roll, defenses.critical_defense(attack, attacker, roll)) for roll in rolls)
    return [(roll, resolver.defense_needs(check) - 1 if check else None) for roll, check in checks]


@lru_cache(maxsize=1024)
def _lowest_hit(against: float) -> int:
    return next(roll for roll in _D20 if resolver.is_hit(roll, 0, against))

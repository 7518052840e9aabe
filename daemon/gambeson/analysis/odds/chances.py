"""The chance of a hit and of a critical hit, counted over the faces of each die."""

import math
from functools import lru_cache
from typing import NamedTuple

from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.rules.defenses import AttackerValues, CriticalDefense, Defenses
from gambeson.rules.resolver import immunity_to_criticals, number_to_hit, threat_range
from gambeson.rules.rolls import lowest_hit

AttackRolls = tuple[tuple[int, AttackerValues], ...]
"""The bonus of each attack roll, with the values of the creature that makes it."""


class Chances(NamedTuple):
    """The chances of each attack roll, in the order in which they were asked for."""

    hit: tuple[float, ...]
    critical: tuple[float, ...]
    """The chance of a critical hit that stands. Critical hits are counted among the hits too."""


def chances(
    defenses: Defenses, attack: UnrolledAttack, rolls: AttackRolls, reaching: float = -math.inf
) -> Chances:
    """With `reaching`, only those hits count that would have hit that number as well."""
    facts = attack.facts
    if facts.roll is None:
        return Chances((1.0,) * len(rolls), (0.0,) * len(rolls))
    threats = threat_range(facts, defenses.creature)
    if threats and immunity_to_criticals(defenses, attack.critical.hit):
        threats = range(0)
    against, defense = number_to_hit(defenses, facts).value, defenses.critical_defense(facts)
    return _counted(
        against, max(against, reaching), threats, defense, defenses.fortification, rolls
    )


@lru_cache(maxsize=16384)
def _counted(
    against: float,
    reaching: float,
    threats: range,
    defense: CriticalDefense | None,
    fortification: int,
    rolls: AttackRolls,
) -> Chances:
    """Depends on these numbers alone, which many creatures of a bestiary share."""
    hits, criticals = [], []
    for bonus, attacker in rolls:
        lowest = lowest_hit(reaching, bonus + attacker.attack_bonus)
        threats_that_hit = range(max(threats.start, lowest), threats.stop)
        # This counts the pairs of an attack roll and a second d20 that make a critical hit.
        if defense:
            check = defense._replace(dc_from_attacker=attacker.critical_dc_modifier)
            pairs = sum([check.needs(roll) - 1 for roll in threats_that_hit])
        else:
            pairs = len(threats_that_hit) * (
                21 - lowest_hit(against, bonus + attacker.attack_bonus)
            )
        hits.append((21 - lowest) / 20)
        criticals.append(pairs * (100 - fortification) / (20 * 20 * 100))
    return Chances(tuple(hits), tuple(criticals))

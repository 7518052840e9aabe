"""Joins an attack's chances and its damage. Encounters and the report both take their odds here."""

from collections.abc import Iterable
from typing import NamedTuple

from gambeson.analysis.odds.chances import AttackRolls, Chances, chances
from gambeson.analysis.odds.damage_range import DamageRange, damage_range, damage_ranges
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.rules.defenses import Defenses


class Odds(NamedTuple):
    """What one attack does to one target, at each of the attack rolls that were asked for."""

    chances: Chances
    normal_hit: DamageRange
    critical_hit: DamageRange
    """It is all zeros if no critical hit can stand on any of these rolls."""
    negated: float
    """How much of the mean hit is sneak attack that fortification negates."""

    @property
    def damage(self) -> tuple[float, ...]:
        """The expected damage of each attack roll, with its misses and its critical hits."""
        normal, worse = self.normal_hit.mean, self.critical_hit.mean
        return tuple([
            (hit - critical) * normal + critical * worse - hit * self.negated
            for hit, critical in zip(*self.chances, strict=True)
        ])  # fmt: skip


def odds(defenses: Defenses, attack: UnrolledAttack, rolls: AttackRolls) -> Odds:
    """The attack roll and the damage dice do not depend on each other, so each is counted alone."""
    to_hit = chances(defenses, attack, rolls)
    if any(to_hit.critical):
        normal, critical = damage_ranges(defenses, attack)
    else:
        normal, critical = damage_range(defenses, attack.normal), DamageRange()
    negated = 0.0
    if attack.fortified and defenses.fortification:
        sneak_attack = normal.mean - damage_range(defenses, attack.fortified).mean
        negated = sneak_attack * defenses.fortification / 100
    return Odds(to_hit, normal, critical, negated)


def chance_of_at_least(hits: int, chances_to_hit: Iterable[float]) -> float:
    """Returns the chance that so many of these attacks hit, or more."""
    fewer = [1.0] + [0.0] * (hits - 1)  # These are the chances of 0, 1, 2 and more hits so far.
    for hit in chances_to_hit:
        pairs = zip(fewer, [0.0, *fewer], strict=False)
        fewer = [same * (1 - hit) + one_less * hit for same, one_less in pairs]
    return 1 - sum(fewer)

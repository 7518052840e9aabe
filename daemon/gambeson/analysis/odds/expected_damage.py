"""Joins an attack's chances and its damage. Encounters and the report both take their odds here."""

from typing import NamedTuple

from gambeson.analysis.odds.chances import AttackRolls, Chances, chances
from gambeson.analysis.odds.damage_range import DamageRange, damage_range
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
    def damage(self) -> list[float]:
        """The expected damage of each attack roll, with its misses and its critical hits."""
        normal, worse = self.normal_hit.mean, self.critical_hit.mean
        return [
            (hit - critical) * normal + critical * worse - hit * self.negated
            for hit, critical in zip(*self.chances, strict=True)
        ]


def odds(defenses: Defenses, attack: UnrolledAttack, rolls: AttackRolls) -> Odds:
    """The attack roll and the damage dice do not depend on each other, so each is counted alone."""
    to_hit = chances(defenses, attack, rolls)
    normal = damage_range(defenses, attack.normal)
    critical = damage_range(defenses, attack.critical) if any(to_hit.critical) else DamageRange()
    negated = 0.0
    if defenses.fortification and attack.fortified:
        sneak_attack = normal.mean - damage_range(defenses, attack.fortified).mean
        negated = sneak_attack * defenses.fortification / 100
    return Odds(to_hit, normal, critical, negated)

"""Joins an attack's chances and its damage. Encounters and the report both take their odds here."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from gambeson.analysis.odds.branch_odds import (
    Band,
    bands,
    hit_in_band,
    level_and_bab,
    range_in_band,
)
from gambeson.analysis.odds.chances import AttackRolls, Chances, chances
from gambeson.analysis.odds.damage_range import DamageRange, damage_range, damage_ranges
from gambeson.analysis.odds.unrolled_attack import DamageDistribution, UnrolledAttack
from gambeson.rules.defenses import AttackerValues, Defenses


class Odds(NamedTuple):
    """What one attack does to one target, at each of the attack rolls that were asked for."""

    chances: Chances
    normal_hit: DamageRange
    critical_hit: DamageRange
    """It is all zeros if no critical hit can stand on any of these rolls."""
    negated: float
    """How much of the mean hit is sneak attack that fortification negates."""
    by_band: tuple[float, ...] = ()
    """The expected damage of each attack roll, where a house rule makes the mean hit vary."""

    @property
    def damage(self) -> tuple[float, ...]:
        """The expected damage of each attack roll, with its misses and its critical hits."""
        normal, worse = self.normal_hit.mean, self.critical_hit.mean
        return self.by_band or tuple([
            (hit - critical) * normal + critical * worse - hit * self.negated
            for hit, critical in zip(*self.chances, strict=True)
        ])  # fmt: skip


def odds(defenses: Defenses, attack: UnrolledAttack, rolls: AttackRolls) -> Odds:
    """The attack roll and the damage dice do not depend on each other, so each is counted alone."""
    if defenses.sees_the_hit:
        return _odds_by_band(defenses, attack, rolls)
    to_hit = chances(defenses, attack, rolls)
    if any(to_hit.critical):
        normal, critical = damage_ranges(defenses, attack)
    else:
        normal, critical = damage_range(defenses, attack.normal), DamageRange()
    negated = 0.0
    if attack.fortified:
        negated = _negated_sneak_attack(defenses, attack, normal, partial(damage_range, defenses))
    return Odds(to_hit, normal, critical, negated)


def _odds_by_band(defenses: Defenses, attack: UnrolledAttack, rolls: AttackRolls) -> Odds:
    found: list[Odds] = []
    damage: list[float] = []
    for _, run in groupby(rolls, lambda roll: level_and_bab(roll[1])):
        alike = tuple(run)
        parts = [_in_band(defenses, attack, alike[0][1], x) for x in bands(defenses, attack, alike)]
        damage += map(sum, zip(*[each.damage for each in parts], strict=True))
        found += parts
    if len(found) == 1:
        return found[0]
    normal = _widest([each.normal_hit for each in found])
    critical = _widest([each.critical_hit for each in found if any(each.chances.critical)])
    return Odds(chances(defenses, attack, rolls), normal, critical, 0, tuple(damage))


def _in_band(
    defenses: Defenses, attack: UnrolledAttack, attacker: AttackerValues, band: Band
) -> Odds:
    def range_of(dice: DamageDistribution) -> DamageRange:
        return range_in_band(hit_in_band(defenses, dice, attacker, band.reach))

    normal = range_of(attack.normal)
    critical = range_of(attack.critical) if any(band.chances.critical) else DamageRange()
    return Odds(
        band.chances, normal, critical, _negated_sneak_attack(defenses, attack, normal, range_of)
    )


def _negated_sneak_attack(
    defenses: Defenses,
    attack: UnrolledAttack,
    normal: DamageRange,
    range_of: Callable[[DamageDistribution], DamageRange],
) -> float:
    if not attack.fortified or not defenses.fortification:
        return 0.0
    return (normal.mean - range_of(attack.fortified).mean) * defenses.fortification / 100


def _widest(ranges: Sequence[DamageRange]) -> DamageRange:
    """Returns the range that holds them all. Its mean is that of the best attack rolls."""
    if not ranges:
        return DamageRange()
    return DamageRange(min(x.least for x in ranges), ranges[0].mean, max(x.most for x in ranges))


def chance_of_at_least(hits: int, chances_to_hit: Iterable[float]) -> float:
    """Returns the chance that so many of these attacks hit, or more."""
    fewer = [1.0] + [0.0] * (hits - 1)  # These are the chances of 0, 1, 2 and more hits so far.
    for hit in chances_to_hit:
        pairs = zip(fewer, [0.0, *fewer], strict=False)
        fewer = [same * (1 - hit) + one_less * hit for same, one_less in pairs]
    return 1 - sum(fewer)

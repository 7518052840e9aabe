"""The expected damage of a round of Clustered Shots, in which DR comes off the hits' sum once.

Each hit first meets all else, such as resistance and hardness. The sum then meets the DR that the
best of the hits would: a critical hit if there is one, and the one with the highest roll among
those. Armor dice are rolled once.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gambeson.analysis.odds.branch_odds import bands, by_armor_roll, hit_in_band
from gambeson.analysis.odds.damage_range import DamageOdds, ways_to_deal
from gambeson.analysis.odds.unrolled_attack import DamageDistribution, UnrolledAttack
from gambeson.rules.adjustments import DamageAdjustments, Reduction
from gambeson.rules.damage import adjust
from gambeson.rules.damage_parts import DamagePart
from gambeson.rules.defenses import AttackerValues, Defenses


class _Rank(NamedTuple):
    """How good a hit is. The sum meets the DR of the highest."""

    is_critical: bool = False
    reach: float = -math.inf
    has_sneak_attack: bool = False


_Sums = dict[tuple[int, _Rank], float]
"""The chance of each sum of physical damage, with the rank of the best hit in it."""
_DR = tuple[tuple[float, Reduction], ...]
"""The chance of each sum of the armor dice, with the DR that it gives."""

_NO_HIT = (0, _Rank())
_ONE_AMOUNT = (DamagePart((0,), "", nonlethal=False, multipliers=()),)


class Shot(NamedTuple):
    attack: UnrolledAttack
    bonus: int
    second_arrow: UnrolledAttack | None = None


class _Outcome(NamedTuple):
    """One way in which an attack roll can hit."""

    chance: float
    rank: _Rank
    arrows: tuple[DamageOdds, ...]
    dr: _DR


def clustered_damage(target: Defenses, shots: list[Shot], attacker: AttackerValues) -> float:
    return _expected(tuple(tuple(_outcomes(target, shot, attacker)) for shot in shots))


def _outcomes(target: Defenses, shot: Shot, attacker: AttackerValues) -> Iterator[_Outcome]:
    def possible(dice: DamageDistribution, reach: float) -> tuple[tuple[float, DamageOdds], ...]:
        return by_armor_roll(hit_in_band(target, dice, attacker, reach))

    attack, second_arrow = shot.attack, shot.second_arrow
    for reach, ([hit], [critical]) in bands(target, attack, ((shot.bonus, attacker),)):
        second = [possible(second_arrow.normal, reach)[0][1]] if second_arrow else []
        fortified = hit * target.fortification / 100 if attack.fortified else 0
        for chance, dice in (
            (hit - critical - fortified, attack.normal),
            (critical, attack.critical),
            (fortified, attack.fortified),
        ):
            if chance and dice:
                found = possible(dice, reach)
                has_sneak_attack = dice is attack.normal and bool(attack.fortified)
                rank = _Rank(dice is attack.critical, reach, has_sneak_attack)
                dr = tuple([(weight, _dr(odds)) for weight, odds in found])
                yield _Outcome(chance, rank, (found[0][1], *second), dr)


def _dr(odds: DamageOdds) -> Reduction:
    """Returns the hit's physical reduction, made to meet one amount: the sum."""
    physical = (each for each in odds.alternatives[0].reductions if each.is_physical)
    return next(physical, Reduction("", ()))._replace(parts=_ONE_AMOUNT)


@lru_cache(maxsize=4096)
def _expected(shots: tuple[tuple[_Outcome, ...], ...]) -> float:
    """It is what the hits deal without DR, less what DR takes off their physical damage."""
    dr_of = {outcome.rank: outcome.dr for outcomes in shots for outcome in outcomes}
    enough = max(_enough_to_use_up(each) for dr in dr_of.values() for _, each in dr)
    damage, sums = 0.0, {_NO_HIT: 1.0}
    for outcomes in shots:
        of_shot: _Sums = defaultdict(float, {_NO_HIT: 1 - sum(x.chance for x in outcomes)})
        for chance, rank, arrows, _ in outcomes:
            of_hit = {(0, rank): chance}
            for arrow in arrows:
                dealt = _chances(arrow, _without_dr)
                damage += chance * sum(amount * each for (amount, _), each in dealt.items())
                of_hit = _added(of_hit, _chances(arrow, _physical_without_dr), enough)
            for key, each in of_hit.items():
                of_shot[key] += each
        sums = _added(sums, of_shot, enough)
    for (amount, rank), chance in sums.items():
        for weight, dr in dr_of[rank] if amount else ():
            damage -= chance * weight * (amount - adjust([amount], DamageAdjustments((dr,))).total)
    return damage if damage > 1e-12 else 0  # The subtraction leaves binary noise.


def _enough_to_use_up(dr: Reduction) -> int:
    """Returns a sum above which no more comes off, so that higher ones need not be told apart."""
    return max(0, math.ceil(sum(term.amount for term in dr.terms))) + sum(dr.house_rules) + 1


def _without_dr(reduction: Reduction) -> Reduction:
    return Reduction("", reduction.parts) if reduction.is_physical else reduction


def _physical_without_dr(reduction: Reduction) -> Reduction:
    return Reduction("", reduction.parts if reduction.is_physical else ())


@lru_cache(maxsize=4096)
def _chances(odds: DamageOdds, change: Callable[[Reduction], Reduction]) -> _Sums:
    """Returns the chance of each amount that one arrow deals, with each reduction changed."""
    alternatives, below_one = (
        tuple(x._replace(reductions=tuple(map(change, x.reductions))) for x in each[:1])
        for each in (odds.alternatives, odds.below_one)
    )
    ways = ways_to_deal(DamageOdds(alternatives, odds.totals, below_one))
    total = sum(ways.values())
    return {(amount, _Rank()): count / total for amount, count in ways.items()}


def _added(first: _Sums, second: _Sums, at_most: int) -> _Sums:
    sums: _Sums = defaultdict(float)
    for ((a, rank_of_a), p), ((b, rank_of_b), q) in product(first.items(), second.items()):
        sums[min(a + b, at_most), max(rank_of_a, rank_of_b)] += p * q
    return sums

"""The expected damage of a round of Clustered Shots, in which DR comes off the hits' sum once.

Each hit first meets all else, such as resistance and hardness. If one of them is a critical hit,
the sum meets what the variant takes off a critical hit.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gambeson.analysis.odds.chances import chances
from gambeson.analysis.odds.damage_range import DamageOdds, damage_odds, ways_to_deal
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.rules.adjustments import DamageAdjustments, Reduction
from gambeson.rules.damage import adjust
from gambeson.rules.damage_parts import DamagePart
from gambeson.rules.defenses import AttackerValues, Defenses

_Sums = dict[tuple[int, bool], float]
"""The chance of each sum of physical damage, without and with a critical hit in it."""

_ONE_AMOUNT = (DamagePart((0,), "", nonlethal=False, multipliers=()),)


class Shot(NamedTuple):
    attack: UnrolledAttack
    bonus: int
    second_arrow: UnrolledAttack | None = None


class _Outcome(NamedTuple):
    """One way in which an attack roll can hit."""

    chance: float
    is_critical: bool
    arrows: tuple[DamageOdds, ...]


def clustered_damage(target: Defenses, shots: list[Shot], attacker: AttackerValues) -> float:
    first = shots[0].attack
    normal, critical = (_dr(damage_odds(target, each)) for each in (first.normal, first.critical))
    outcomes = tuple(tuple(_outcomes(target, shot, attacker)) for shot in shots)
    return _expected(outcomes, normal, critical)


def _outcomes(target: Defenses, shot: Shot, attacker: AttackerValues) -> Iterator[_Outcome]:
    attack = shot.attack
    [hit], [critical] = chances(target, attack, ((shot.bonus, attacker),))
    second = (damage_odds(target, shot.second_arrow.normal),) if shot.second_arrow else ()
    fortified = hit * target.fortification / 100 if attack.fortified else 0
    for chance, dice in (
        (hit - critical - fortified, attack.normal),
        (critical, attack.critical),
        (fortified, attack.fortified),
    ):
        if chance and dice:
            yield _Outcome(chance, dice is attack.critical, (damage_odds(target, dice), *second))


def _dr(odds: DamageOdds) -> Reduction:
    """Returns the hit's physical reduction, made to meet one amount: the sum."""
    physical = (each for each in odds.alternatives[0].reductions if each.is_physical)
    return next(physical, Reduction("", ()))._replace(parts=_ONE_AMOUNT)


@lru_cache(maxsize=4096)
def _expected(
    shots: tuple[tuple[_Outcome, ...], ...], normal: Reduction, critical: Reduction
) -> float:
    """It is what the hits deal without DR, less what DR takes off their physical damage."""
    enough = max(map(_enough_to_use_up, (normal, critical)))
    damage, sums = 0.0, {(0, False): 1.0}
    for outcomes in shots:
        of_shot: _Sums = defaultdict(float, {(0, False): 1 - sum(x.chance for x in outcomes)})
        for chance, is_critical, arrows in outcomes:
            of_hit = {(0, is_critical): chance}
            for arrow in arrows:
                dealt = _chances(arrow, _without_dr)
                damage += chance * sum(amount * each for (amount, _), each in dealt.items())
                of_hit = _added(of_hit, _chances(arrow, _physical_without_dr), enough)
            for key, each in of_hit.items():
                of_shot[key] += each
        sums = _added(sums, of_shot, enough)
    for (amount, has_critical), chance in sums.items():
        dr = DamageAdjustments((critical if has_critical else normal,))
        damage -= chance * (amount - adjust([amount], dr).total)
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
    return {(amount, False): count / total for amount, count in ways.items()}


def _added(first: _Sums, second: _Sums, at_most: int) -> _Sums:
    sums: _Sums = defaultdict(float)
    for ((a, a_is_critical), p), ((b, b_is_critical), q) in product(first.items(), second.items()):
        sums[min(a + b, at_most), a_is_critical or b_is_critical] += p * q
    return sums

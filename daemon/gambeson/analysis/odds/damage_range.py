"""What one hit takes off a target, over every way in which the damage dice can fall."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

from gambeson.analysis.odds.dice import DiceTotals
from gambeson.analysis.odds.unrolled_attack import DamageDistribution, UnrolledAttack
from gambeson.errors import ActorError
from gambeson.rules.adjustments import (
    DamageAdjustments,
    Reduction,
    Reductions,
    assemble,
    reductions_of,
)
from gambeson.rules.branches import NO_EFFECT, Effect
from gambeson.rules.creature_types import TargetKind
from gambeson.rules.damage import DamageTaken, adjust, after_hardness
from gambeson.rules.damage_parts import split_damage
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit

MOST_COMBINATIONS = 200_000

# Each of these takes about as long as one step of an actor's budget does elsewhere.
_AMOUNTS_IN_A_STEP = 8
_ADDITIONS_IN_A_STEP = 20

Alternatives = tuple[DamageAdjustments, ...]
Ways = dict[int, int]
"""For each amount of damage, the number of ways in which the dice give it."""


class DamageRange(NamedTuple):
    """The hit points that one hit costs its target, after every reduction."""

    least: int = 0
    mean: float = 0
    most: int = 0


class DamageOdds(NamedTuple):
    """All that decides what one hit deals. Many creatures of a bestiary have equal ones."""

    alternatives: Alternatives
    """Damage of several types at once counts as whichever of these lets most of it through."""
    totals: tuple[DiceTotals, ...]
    below_one: Alternatives
    """What a roll below 1 meets in their place, if the dice can give such a roll."""


def damage_range(defenses: Defenses, dice: DamageDistribution) -> DamageRange:
    """Returns what one hit deals, leaving out any house rule that sees the hit."""
    return range_of(damage_odds(defenses, dice))


def damage_ranges(defenses: Defenses, attack: UnrolledAttack) -> tuple[DamageRange, DamageRange]:
    """Returns the ranges of a normal hit and of a critical hit, which mostly meet the same."""
    normal, critical = damage_odds(defenses, attack.normal), attack.critical
    if defenses.reduces_criticals_alike and attack.has_alike_criticals:
        worse = DamageOdds(normal.alternatives, critical.totals, normal.below_one)
    else:
        worse = damage_odds(defenses, critical)
    return range_of(normal), range_of(worse)


def damage_odds(defenses: Defenses, dice: DamageDistribution) -> DamageOdds:
    below_one = _alternatives(defenses, dice.below_one) if dice.below_one else ()
    return DamageOdds(_alternatives(defenses, dice.hit), dice.totals, below_one)


@lru_cache(maxsize=1024)
def _alternatives(defenses: Defenses, hit: Hit) -> Alternatives:
    """A party meets the same kinds of hit from one monster after another."""
    return assembled(defenses.target_kind, hit, reductions_of(defenses, hit, with_reasons=False))


@lru_cache(maxsize=16384)
def assembled(
    target: TargetKind, hit: Hit, reductions: Reductions, effect: Effect = NO_EFFECT
) -> Alternatives:
    return tuple(map(_without_names, assemble(target, hit, reductions, effect)))


def steps_of_work(dice: DamageDistribution) -> int:
    """Estimates what `damage_range` costs, so that too many dice can be refused beforehand."""
    alternatives = split_damage(TargetKind(), dice.hit.kind).alternatives
    widths = [len(each.amounts) for each in dice.totals]
    additions = sum(count for each in dice.totals for count, _ in each.dice) * sum(widths)
    if len(alternatives) > 1 or dice.below_one:
        combinations = math.prod(widths) * len(alternatives)
    else:
        [groups] = alternatives
        combinations = sum(
            math.prod(widths[index] for part in group.parts for index in part.indexes)
            for group in groups
        )
        if len(groups) > 1:
            additions += sum(widths) * (sum(widths) - max(widths))
    per_combination = math.ceil(len(widths) / _AMOUNTS_IN_A_STEP)
    return combinations * per_combination + additions // _ADDITIONS_IN_A_STEP


def _without_names(adjustments: DamageAdjustments) -> DamageAdjustments:
    """Names change no amount, and without them far more targets share one cached result."""
    reductions = [
        each._replace(damage_name="", parts=tuple(part._replace(name="") for part in each.parts))
        for each in adjustments.reductions
    ]
    return DamageAdjustments(tuple(reductions), *adjustments[1:])


@lru_cache(maxsize=16384)
def range_of(odds: DamageOdds) -> DamageRange:
    ways = ways_to_deal(odds)
    mean = sum(amount * count for amount, count in ways.items()) / sum(ways.values())
    return DamageRange(min(ways), mean, max(ways))


def ways_to_deal(odds: DamageOdds) -> Ways:
    def taken(amounts: tuple[int, ...]) -> int:
        if odds.below_one and sum(amounts) < 1:
            return max([adjust([1], each).total for each in odds.below_one])
        return max([adjust(amounts, each).total for each in odds.alternatives])

    if len(odds.alternatives) > 1 or odds.below_one:
        return _try_every_roll(taken, odds.totals)
    return _reduction_by_reduction(odds.alternatives[0], odds.totals)


def _reduction_by_reduction(adjustments: DamageAdjustments, totals: Sequence[DiceTotals]) -> Ways:
    """Each reduction meets its own dice, so a flaming sword's two rolls need not be combined."""
    each_alone = [_after_reduction(reduction, totals) for reduction in adjustments.reductions]
    ways = reduce(_added, each_alone) if each_alone else {0: 1}
    if not adjustments.hardness:
        return ways
    hardened: Ways = defaultdict(int)
    for amount, count in ways.items():
        hardened[after_hardness(DamageTaken(amount, 0), adjustments).total] += count
    return hardened


def _after_reduction(reduction: Reduction, totals: Sequence[DiceTotals]) -> Ways:
    indexes = {index for part in reduction.parts for index in part.indexes}
    its_own = [each if index in indexes else DiceTotals(0, 0) for index, each in enumerate(totals)]
    return _try_every_roll(_left_after(reduction), its_own)


@lru_cache(maxsize=256)
def _left_after(reduction: Reduction) -> Callable[[tuple[int, ...]], int]:
    """Other dice give many of the same amounts, so what is left of each is remembered."""
    alone = DamageAdjustments((reduction,))
    return lru_cache(maxsize=1024)(lambda amounts: adjust(amounts, alone).total)


def _try_every_roll(taken: Callable[[tuple[int, ...]], int], totals: Sequence[DiceTotals]) -> Ways:
    if (count := math.prod(len(each.amounts) for each in totals)) > MOST_COMBINATIONS:
        raise ActorError(
            f"an attack's dice can fall in {count:,} combinations, and the limit for exact odds is "
            f"{MOST_COMBINATIONS:,}"
        )
    all_amounts = product(*[each.amounts for each in totals])
    all_ways = map(math.prod, product(*[each.ways for each in totals]))
    ways: Ways = {}
    for amount, count in zip(map(taken, all_amounts), all_ways, strict=True):
        ways[amount] = ways.get(amount, 0) + count
    return ways


def _added(first: Ways, second: Ways) -> Ways:
    ways: Ways = defaultdict(int)
    for (amount, count), (more, its_count) in product(first.items(), second.items()):
        ways[amount + more] += count * its_count
    return ways

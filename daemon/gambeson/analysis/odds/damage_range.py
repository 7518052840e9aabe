"""What one hit takes off a target, over every way in which the damage dice can fall."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gambeson.analysis.odds.dice import DiceTotals
from gambeson.analysis.odds.unrolled_attack import DamageDistribution
from gambeson.errors import ActorError
from gambeson.rules.adjustments import DamageAdjustments, Reduction, adjustments_for
from gambeson.rules.creature_types import TargetKind
from gambeson.rules.damage import DamageTaken, adjust, after_hardness
from gambeson.rules.damage_parts import DamagePart, split_damage
from gambeson.rules.defenses import Defenses
from gambeson.rules.steps import Term

MOST_COMBINATIONS = 200_000

# Each of these takes about as long as one step of an actor's budget does elsewhere.
_AMOUNTS_IN_A_STEP = 8
_ADDITIONS_IN_A_STEP = 20

_Ways = Counter[int]
"""For each amount of damage, the number of ways in which the dice give it."""


class DamageRange(NamedTuple):
    """The hit points that one hit costs its target, after every reduction."""

    least: int = 0
    mean: float = 0
    most: int = 0


def damage_range(defenses: Defenses, dice: DamageDistribution) -> DamageRange:
    """Damage of several types at once has alternatives, and counts as the one that hurts most."""
    below_one = None
    if dice.below_one:
        alternatives = adjustments_for(defenses, dice.below_one)
        below_one = max(adjust([1], each).total for each in alternatives)
    alternatives = tuple(map(_without_names, adjustments_for(defenses, dice.highest)))
    return _damage_range(alternatives, dice.totals, below_one)


def steps_of_work(dice: DamageDistribution) -> int:
    """Estimates what `damage_range` costs, so that too many dice can be refused beforehand."""
    alternatives = split_damage(TargetKind(), dice.highest.kind).alternatives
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
        Reduction(
            "",
            tuple([DamagePart(p.indexes, "", p.nonlethal, p.multipliers) for p in each.parts]),
            (Term("", sum([term.amount for term in each.terms])),),
            (),
            each.house_rules,
            each.is_immune_to_nonlethal,
        )
        for each in adjustments.reductions
    ]
    return DamageAdjustments(tuple(reductions), *adjustments[1:])


@lru_cache(maxsize=16384)
def _damage_range(
    alternatives: tuple[DamageAdjustments, ...],
    totals: tuple[DiceTotals, ...],
    below_one: int | None,
) -> DamageRange:
    """`below_one` is the damage that a roll below 1 deals, if the dice can give such a roll."""

    def taken(amounts: tuple[int, ...]) -> int:
        if below_one is not None and sum(amounts) < 1:
            return below_one
        return max([adjust(amounts, each).total for each in alternatives])

    if len(alternatives) > 1 or below_one is not None:
        ways = _try_every_roll(taken, totals)
    else:
        ways = _reduction_by_reduction(alternatives[0], totals)
    mean = sum(amount * count for amount, count in ways.items()) / ways.total()
    return DamageRange(min(ways), mean, max(ways))


def _reduction_by_reduction(adjustments: DamageAdjustments, totals: Sequence[DiceTotals]) -> _Ways:
    """Each reduction meets its own dice, so a flaming sword's two rolls need not be combined."""
    ways = Counter({0: 1})
    for reduction in adjustments.reductions:
        ways = _added(ways, _after_reduction(reduction, totals))
    if not adjustments.hardness:
        return ways
    hardened: _Ways = Counter()
    for amount, count in ways.items():
        hardened[after_hardness(DamageTaken(amount, 0), adjustments).total] += count
    return hardened


def _after_reduction(reduction: Reduction, totals: Sequence[DiceTotals]) -> _Ways:
    indexes = {index for part in reduction.parts for index in part.indexes}
    its_own = [each if index in indexes else DiceTotals(0, 0) for index, each in enumerate(totals)]
    alone = DamageAdjustments((reduction,))
    return _try_every_roll(lambda amounts: adjust(amounts, alone).total, its_own)


def _try_every_roll(taken: Callable[[tuple[int, ...]], int], totals: Sequence[DiceTotals]) -> _Ways:
    if (count := math.prod(len(each.amounts) for each in totals)) > MOST_COMBINATIONS:
        raise ActorError(
            f"an attack's dice can fall in {count:,} combinations, and the limit for exact odds is "
            f"{MOST_COMBINATIONS:,}"
        )
    all_amounts = product(*(each.amounts for each in totals))
    all_ways = product(*(each.ways for each in totals))
    ways: _Ways = Counter()
    for amounts, counts in zip(all_amounts, all_ways, strict=True):
        ways[taken(amounts)] += math.prod(counts)
    return ways


def _added(first: _Ways, second: _Ways) -> _Ways:
    ways: _Ways = Counter()
    for (amount, count), (more, its_count) in product(first.items(), second.items()):
        ways[amount + more] += count * its_count
    return ways

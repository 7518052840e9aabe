"""What a hit takes off a target, over every way in which the damage dice can fall."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

from gambeson.analysis.odds.dice import Spread
from gambeson.analysis.odds.unrolled_attack import DamageDistribution, UnrolledAttack
from gambeson.errors import ActorError
from gambeson.rules.damage import treat
from gambeson.rules.defenses import Defenses
from gambeson.rules.nature import PLAIN_BODY
from gambeson.rules.sorting import DamagePart, sorting
from gambeson.rules.steps import Term
from gambeson.rules.treatment import DamageAdjustments, Reduction, treatments

MOST_COMBINATIONS = 200_000
_PARTS_IN_A_STEP = 8
_SUMS_IN_A_STEP = 20


class DamageRange(NamedTuple):
    """Hit points lost to one hit, after every reduction."""

    least: int
    mean: float
    most: int


_Taken = Callable[[tuple[int, ...]], int]

NO_DAMAGE = DamageRange(0, 0, 0)
_WHAT_IS_LEFT = Reduction("", (DamagePart((0,), "", nonlethal=False, scalings=()),), reductions=())


def expected(
    hit: float, critical: float, normal: DamageRange, worse: DamageRange, negated: float
) -> float:
    """Of one attack, given its chances, what each sort of hit does and `negated_sneak_attack`."""
    return (hit - critical) * normal.mean + critical * worse.mean - hit * negated


def negated_sneak_attack(defenses: Defenses, blow: UnrolledAttack) -> float:
    """Returns how much of the mean hit is sneak attack that fortification negates."""
    if not defenses.fortification or not blow.fortified:
        return 0
    added = harm(defenses, blow.normal).mean - harm(defenses, blow.fortified).mean
    return added * defenses.fortification / 100


def harm(defenses: Defenses, falls: DamageDistribution) -> DamageRange:
    feeble = None
    if falls.feeble:
        feeble = max(treat(each, [1]).total for each in treatments(defenses, falls.feeble))
    return _harm(treatments(defenses, falls.highest), falls.spreads, feeble)


def steps_for(falls: DamageDistribution) -> int:
    """About how many times `harm` takes an amount through the rules, against any target."""
    spreads, choices = falls.spreads, sorting(PLAIN_BODY, falls.highest.sort).choices
    widths = [len(each.amounts) for each in spreads]
    sums = sum(count for each in spreads for count, _ in each.dice) * sum(widths)
    if len(choices) > 1 or falls.feeble:
        tries = math.prod(widths) * len(choices)
    else:
        pools = [[place for each in x.streams for place in each.parts] for x in choices[0]]
        tries = sum(math.prod(widths[place] for place in pool) for pool in pools)
        sums += sum(widths) * (sum(widths) - max(widths, default=0)) if len(pools) > 1 else 0
    return tries * math.ceil(len(spreads) / _PARTS_IN_A_STEP) + sums // _SUMS_IN_A_STEP


@lru_cache(maxsize=16384)
def _harm(
    choices: tuple[DamageAdjustments, ...], spreads: tuple[Spread, ...], feeble: int | None
) -> DamageRange:
    """`feeble` is what a roll below 1 does."""

    ways_to_take = [_taken_by(each) for each in choices]

    def best(amounts: tuple[int, ...]) -> int:
        if feeble is not None and sum(amounts) < 1:
            return feeble
        return max([taken(amounts) for taken in ways_to_take])

    is_entangled = len(choices) > 1 or feeble is not None
    lost = _tally(best, spreads) if is_entangled else _pool_by_pool(choices[0], spreads)
    mean = sum(amount * ways for amount, ways in lost.items()) / lost.total()
    return DamageRange(min(lost), mean, max(lost))


def _pool_by_pool(treatment: DamageAdjustments, spreads: tuple[Spread, ...]) -> Counter[int]:
    """Each pool meets its own reduction, so their dice need not be tried together."""
    total = reduce(_added, [_of_pool(x, spreads) for x in treatment.pools] or [Counter({0: 1})])
    if not treatment.hardness:
        return total
    lost: Counter[int] = Counter()
    for amount, ways in total.items():
        lost[treat(treatment._replace(pools=(_WHAT_IS_LEFT,)), [amount]).total] += ways
    return lost


def _of_pool(pool: Reduction, spreads: tuple[Spread, ...]) -> Counter[int]:
    own = {place for stream in pool.streams for place in stream.parts}
    alone = DamageAdjustments((pool,), hardness=0, is_hardness_ignored=False)
    rolled = [spread if place in own else Spread(0, 0) for place, spread in enumerate(spreads)]
    return _tally(_taken_by(alone), rolled)


def _taken_by(treatment: DamageAdjustments) -> _Taken:
    """What its parts are called makes no difference, and without that far more are equal."""
    pools = [
        pool._replace(
            name="",
            streams=tuple([DamagePart(x.parts, "", x.nonlethal, x.scalings) for x in pool.streams]),
            reductions=(Term("", sum([term.amount for term in pool.reductions])),),
            bypassed=(),
        )
        for pool in treatment.pools
    ]
    return _remembered(treatment._replace(pools=tuple(pools)))


@lru_cache(maxsize=512)
def _remembered(treatment: DamageAdjustments) -> _Taken:
    """Other dice give many of the same amounts."""
    return lru_cache(maxsize=256)(lambda amounts: treat(treatment, amounts).total)


def _tally(taken: _Taken, spreads: Sequence[Spread]) -> Counter[int]:
    if (count := math.prod(len(each.amounts) for each in spreads)) > MOST_COMBINATIONS:
        raise ActorError(
            f"an attack's dice can fall in {count:,} combinations, and the limit for exact odds is "
            f"{MOST_COMBINATIONS:,}"
        )
    amounts = product(*(each.amounts for each in spreads))
    lost: Counter[int] = Counter()
    for rolled, ways in zip(amounts, product(*(each.ways for each in spreads)), strict=True):
        lost[taken(rolled)] += math.prod(ways)
    return lost


def _added(one: Counter[int], other: Counter[int]) -> Counter[int]:
    total: Counter[int] = Counter()
    for (amount, ways), (more, its_ways) in product(one.items(), other.items()):
        total[amount + more] += ways * its_ways
    return total

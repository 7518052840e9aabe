"""What a hit takes off a target, over every way in which the damage dice can fall."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from gambeson.model.attack import Attack, Damage
from gambeson.report.weapons import Part, Weapon
from gambeson.rules.damage import damage_taken
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit, hit_of
from gambeson.rules.resolver import resolve
from gambeson.rules.steps import Step


class Harm(NamedTuple):
    """Hit points lost to one hit, after every reduction."""

    least: int
    mean: float
    most: int


NO_HARM = Harm(0, 0, 0)


@dataclass(frozen=True, slots=True)
class _Target:
    """Equal to any other that the same reductions protect, so that the two share one sum."""

    reductions: tuple[Step, ...]
    defenses: Defenses = field(compare=False)


def harm(defenses: Defenses, weapon: Weapon, *, critical: bool) -> Harm:
    """Ask for a critical hit only if the target can suffer one."""
    _, steps = damage_taken(defenses, _hardest_hit(weapon, critical))
    return _harm(_Target(tuple(steps), defenses), weapon, critical)


@lru_cache(maxsize=256)
def _hardest_hit(weapon: Weapon, critical: bool) -> Hit:
    highest = [part.amounts[-1] for part in weapon.normal]
    return hit_of(_rolled(weapon, highest, critical), None, critical=critical)


def _rolled(weapon: Weapon, amounts: Sequence[int], critical: bool) -> Attack:
    damage = tuple(Damage(n, part.types) for n, part in zip(amounts, weapon.normal, strict=True))
    # A critical's amounts hold its extra dice already.
    return replace(weapon.attack, roll=20 if critical else None, damage=damage, critical_extra=())


@lru_cache(maxsize=8192)
def _harm(target: _Target, weapon: Weapon, critical: bool) -> Harm:
    parts = weapon.critical if critical else weapon.normal
    place, widest = max(enumerate(parts), key=lambda each: len(each[1].amounts))
    others = parts[:place] + parts[place + 1 :]

    def taken(fixed: list[int], amount: int) -> int:
        attack = _rolled(weapon, [*fixed[:place], amount, *fixed[place:]], critical)
        outcome = resolve(target.defenses, attack).outcome
        return outcome.damage if outcome.critical_damage is None else outcome.critical_damage

    total, results = 0, set[int]()
    for fall in product(*map(_falls, others)):
        row = _tabulate(partial(taken, [amount for amount, _ in fall]), widest.amounts)
        weighted = sum(lost * ways for lost, ways in zip(row, widest.ways, strict=True))
        total += weighted * math.prod(ways for _, ways in fall)
        results.update(row)
    return Harm(min(results), total / math.prod(sum(part.ways) for part in parts), max(results))


def _falls(part: Part) -> list[tuple[int, int]]:
    return list(zip(part.amounts, part.ways, strict=True))


def _tabulate(taken: Callable[[int], int], amounts: range) -> list[int]:
    """`taken` of every amount, asking only where its ends leave a stretch in doubt.

    Once there is any damage, one more point rolled takes one more hit point or none. So a stretch
    whose ends are equal is level, and one whose ends differ by its length rises evenly.
    """

    def after(low: int, first: int, high: int, last: int) -> list[int]:
        if first == last or high - low == 1:
            return [last] * (high - low)
        if low > 0 and last - first == high - low:
            return list(range(first + 1, last + 1))
        middle = (low + high) // 2
        between = taken(middle)
        return after(low, first, middle, between) + after(middle, between, high, last)

    first = taken(amounts[0])
    return [first, *after(amounts[0], first, amounts[-1], taken(amounts[-1]))]

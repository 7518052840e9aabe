"""What a hit takes off a target, over every way in which the damage dice can fall."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from gambeson.model.attack import Damage
from gambeson.report.weapons import Weapon
from gambeson.rules.damage import treat
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit, hit_of, kinds_of
from gambeson.rules.treatment import Treatment, treatments


class Harm(NamedTuple):
    """Hit points lost to one hit, after every reduction."""

    least: int
    mean: float
    most: int


NO_HARM = Harm(0, 0, 0)


class _Falls(NamedTuple):
    """Hits that differ only in their amounts."""

    sample: Hit
    ways: Counter[tuple[int, ...]]
    """In how many ways the dice give these amounts for its parts."""


def harm(defenses: Defenses, weapon: Weapon, *, critical: bool) -> Harm:
    """Ask for a critical hit only if the target can suffer one."""
    treated = tuple(treatments(defenses, each.sample) for each in _falls(weapon, critical))
    return _harm(treated, weapon, critical)


@lru_cache(maxsize=8192)
def _harm(treated: tuple[tuple[Treatment, ...], ...], weapon: Weapon, critical: bool) -> Harm:
    lost: Counter[int] = Counter()
    for choices, falls in zip(treated, _falls(weapon, critical), strict=True):
        for amounts, ways in falls.ways.items():
            lost[max(treat(each, amounts).total for each in choices)] += ways
    mean = sum(amount * ways for amount, ways in lost.items()) / lost.total()
    return Harm(min(lost), mean, max(lost))


@lru_cache(maxsize=256)
def _falls(weapon: Weapon, critical: bool) -> list[_Falls]:
    """The rolls of 1 or more, and those below, which are another kind of damage."""
    parts = weapon.critical if critical else weapon.normal

    def hit(amounts: Sequence[int]) -> Hit:
        damage = tuple(Damage(n, part.types) for n, part in zip(amounts, parts, strict=True))
        # A critical's amounts hold its extra dice already.
        return hit_of(
            replace(weapon.attack, damage=damage, critical_extra=()), None, critical=critical
        )

    kinds = kinds_of([Damage(0, part.types) for part in parts], weapon.attack.traits)
    found: dict[bool, _Falls] = {}
    for fall in product(*(zip(part.amounts, part.ways, strict=True) for part in parts)):
        rolled = [amount for amount, _ in fall]
        by_kind = dict.fromkeys(kinds, 0)
        for kind, amount in zip(kinds, rolled, strict=True):
            by_kind[kind] += amount
        is_feeble = sum(rolled) < 1
        if is_feeble not in found:
            found[is_feeble] = _Falls(hit(rolled), Counter())
        amounts = (found[True].sample.parts if is_feeble else by_kind).values()
        found[is_feeble].ways[tuple(amounts)] += math.prod(ways for _, ways in fall)
    return list(found.values())

"""One weapon against one target, at each attack bonus.

The attack roll and the damage dice do not depend on each other, so each is counted by itself.
A bestiary has few distinct sets of the numbers that go in, so what comes out is remembered.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

from gambeson.analysis.odds.chances import Chances, Edge, certain, counted, edge_of, threatening
from gambeson.analysis.odds.damage_range import (
    NO_DAMAGE,
    DamageRange,
    expected,
    harm,
    negated_sneak_attack,
)
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.analysis.report.weapons import Weapon
from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.model.terms import Family
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import number_to_hit

_HIGHEST_BASE_ATTACK_BONUS = 20


@dataclass(frozen=True, slots=True, eq=False)
class Odds:
    hit: list[float]
    critical: list[float]
    damage: list[float]
    """Expected per attack, misses included."""
    normal_hit: DamageRange
    critical_hit: DamageRange
    """No harm if no critical hit can stand at any of these bonuses."""


@dataclass(frozen=True, slots=True, eq=False)
class _Curve:
    """One object for each set of numbers, so that it is a key that costs nothing."""

    chances: Chances
    has_criticals: bool


def odds(defenses: Defenses, weapon: Weapon, bonuses: range) -> Odds:
    blow = weapon.blow
    curve = _curve_of(defenses, blow, bonuses)
    worse = harm(defenses, blow.critical) if curve.has_criticals else NO_DAMAGE
    return _odds(curve, harm(defenses, blow.normal), worse, negated_sneak_attack(defenses, blow))


@lru_cache(maxsize=8192)
def _odds(curve: _Curve, normal: DamageRange, worse: DamageRange, negated: float) -> Odds:
    hit, critical = curve.chances
    damage = [expected(h, c, normal, worse, negated) for h, c in zip(hit, critical, strict=True)]
    return Odds(hit, critical, damage, normal, worse)


@lru_cache(maxsize=1024)
def attacker(family: Family, bonus: int) -> Creature:
    """Its attack bonus is all base attack bonus, as far as that goes. It has no critical feats."""
    return Creature(
        system="",
        family=family,
        is_pc=False,
        standard={},
        modifiers=[],
        base_attack_bonus=_base_of(bonus),
    )


def _base_of(bonus: int) -> int:
    return min(max(bonus, 0), _HIGHEST_BASE_ATTACK_BONUS)


def _curve_of(defenses: Defenses, blow: UnrolledAttack, bonuses: range) -> _Curve:
    if blow.attack.roll is None:
        return _curve(0, 0, None, bonuses)
    against = number_to_hit(defenses, blow.attack).value
    return _curve(against, defenses.fortification, _edges(defenses, blow), bonuses)


@lru_cache(maxsize=8192)
def _curve(
    against: float, fortification: int, edges: tuple[Edge, ...] | None, bonuses: range
) -> _Curve:
    if edges is None:
        return _Curve(certain(len(bonuses)), has_criticals=False)
    found = counted(against, fortification, [(each, edges[_base_of(each)]) for each in bonuses])
    return _Curve(found, any(found.critical))


def _edges(defenses: Defenses, blow: UnrolledAttack) -> tuple[Edge, ...]:
    """For each base attack bonus. The check against a novice holds all of the target's part."""
    family, rolls = defenses.creature.family, threatening(defenses, blow)
    check = defenses.critical_defense(blow.attack, attacker(family, 0), 20) if rolls else None
    if not (known := _known(defenses.variant.work_out, family, rolls, check)):
        bases = range(_HIGHEST_BASE_ATTACK_BONUS + 1)
        known.append(tuple(edge_of(defenses, blow, rolls, attacker(family, n)) for n in bases))
    return known[0]


@lru_cache(maxsize=4096)
def _known(*_facts: object) -> list[tuple[Edge, ...]]:
    return []


def even_match(standard: Defenses) -> int:
    """The attack bonus that hits on an 11 or more, which is half of the time."""
    return math.ceil(number_to_hit(standard, Attack()).value) - 11


def bonuses_around(even: int) -> range:
    """From +0 where that is in reach, until the standard rules are hit on all but a natural 1."""
    first = max(even - 30, min(0, even - 5))
    return range(first, max(even + 10, first + 20) + 1)

"""The chance of a hit and of a critical hit, counted over the faces of each die."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.model.creature import Creature
from gambeson.rules import resolver
from gambeson.rules.defenses import Defenses

_D20 = range(1, 21)


class Chances(NamedTuple):
    """One of each for every attack bonus."""

    hit: list[float]
    critical: list[float]
    """Of a critical hit that stands. These are among the hits."""


Threats = tuple[tuple[int, int | None], ...]
"""Each roll that threatens, and on how many faces the target's check fails, if it has one."""


class Edge(NamedTuple):
    """What a variant makes of who it is that attacks."""

    bonus: float
    threats: Threats


def chances(
    defenses: Defenses, blow: UnrolledAttack, bonuses: Sequence[int], attacker: Creature | None
) -> Chances:
    if blow.attack.roll is None:
        return certain(len(bonuses))
    edge = edge_of(defenses, blow, threatening(defenses, blow), attacker)
    against = resolver.number_to_hit(defenses, blow.attack, attacker).value
    return counted(against, defenses.fortification, [(bonus, edge) for bonus in bonuses])


def certain(count: int) -> Chances:
    """Of attacks that need no roll."""
    return Chances([1.0] * count, [0.0] * count)


def threatening(defenses: Defenses, blow: UnrolledAttack) -> tuple[int, ...]:
    attack, target = blow.attack, defenses.creature
    rolls = [roll for roll in _D20[attack.threat - 1 :] if resolver.threatens(attack, target, roll)]
    return () if rolls and resolver.spared_criticals(defenses, blow.critical.highest) else (*rolls,)


def edge_of(
    defenses: Defenses, blow: UnrolledAttack, rolls: tuple[int, ...], attacker: Creature | None
) -> Edge:
    """`rolls` are those that threaten."""
    checks = [(roll, defenses.critical_defense(blow.attack, attacker, roll)) for roll in rolls]
    threats = [(roll, resolver.defense_needs(x) - 1 if x else None) for roll, x in checks]
    return Edge(defenses.bonus_of(attacker) if attacker else 0, tuple(threats))


def counted(against: float, fortification: int, attacks: Sequence[tuple[int, Edge]]) -> Chances:
    """Each attack is its bonus and its attacker's edge."""
    found = [_chance(against - bonus, fortification, edge) for bonus, edge in attacks]
    return Chances([hit for hit, _ in found], [critical for _, critical in found])


@lru_cache(maxsize=16384)
def _chance(gap: float, fortification: int, edge: Edge) -> tuple[float, float]:
    """`gap` is what the die has to make up."""
    lowest = _lowest_hit(gap - edge.bonus)
    confirming = 21 - resolver.confirmation_needs(gap, 0)
    faces = sum([confirming if n is None else n for roll, n in edge.threats if roll >= lowest])
    return (21 - lowest) / 20, faces * (100 - fortification) / (20 * 20 * 100) if faces else 0.0


@lru_cache(maxsize=1024)
def _lowest_hit(against: float) -> int:
    return next(roll for roll in _D20 if resolver.is_hit(roll, 0, against))

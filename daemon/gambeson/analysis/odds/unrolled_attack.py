"""An attack whose damage dice are not rolled yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from gambeson.analysis.odds.dice import DiceTotals, totals_of
from gambeson.model.attack import Attack, Damage
from gambeson.model.roll import Roll
from gambeson.rules.hit import DamageKind, Hit, hit_of, is_multiplied, kinds_of

_TypesOfEachRoll = tuple[tuple[str, ...], ...]


class DamageDistribution(NamedTuple):
    """All the hits that an attack's damage dice can give."""

    hit: Hit
    """One of the hits. The others differ only in their amounts, and so meet the same defenses."""
    totals: tuple[DiceTotals, ...]
    """What can be rolled for each of those amounts."""
    below_one: Hit | None
    """The hit that a roll below 1 becomes, if the dice can give such a roll."""


@dataclass(frozen=True, eq=False)
class UnrolledAttack:
    facts: Attack
    """All that is known apart from the damage. Its `roll` is None if it needs no attack roll."""
    damage: tuple[Roll, ...]
    critical_extra: tuple[Roll, ...] | None = None
    """What a critical hit adds. With None, it rolls again whatever the rules multiply."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process works the rest out anew, so that it gets its own shared hits."""
        return UnrolledAttack, (self.facts, self.damage, self.critical_extra)

    @cached_property
    def normal(self) -> DamageDistribution:
        return self._distribution(self.damage, critical=False)

    @cached_property
    def critical(self) -> DamageDistribution:
        extra = self.critical_extra
        if extra is None:
            rolls = self._with_kinds(self.damage)
            kinds = [kind for _, kind in rolls]
            again = tuple(roll for roll, kind in rolls if is_multiplied(kind, kinds))
            extra = again * (self.facts.multiplier - 1)
        return self._distribution([*self.damage, *self._without_precision(extra)], critical=True)

    @cached_property
    def has_alike_criticals(self) -> bool:
        """Whether a critical hit differs from a normal one only in its amounts."""
        normal, critical = self.normal, self.critical
        return normal.hit.kind == critical.hit.kind and bool(normal.below_one) == bool(
            critical.below_one
        )

    @cached_property
    def fortified(self) -> DamageDistribution | None:
        """A normal hit once fortification has negated its sneak attack, if it has one."""
        rolls = self._without_precision(self.damage)
        return self._distribution(rolls, critical=False) if len(rolls) < len(self.damage) else None

    def _with_kinds(self, rolls: Sequence[Roll]) -> list[tuple[Roll, DamageKind]]:
        kinds = _kinds(tuple([roll.types for roll in rolls]), self.facts.traits)
        return list(zip(rolls, kinds, strict=True))

    def _without_precision(self, rolls: Sequence[Roll]) -> list[Roll]:
        return [roll for roll, kind in self._with_kinds(rolls) if not kind.precision]

    def _distribution(self, rolls: Sequence[Roll], *, critical: bool) -> DamageDistribution:
        by_kind: dict[DamageKind, list[Roll]] = {}
        for roll, kind in self._with_kinds(rolls):
            by_kind.setdefault(kind, []).append(roll)
        totals = tuple(map(totals_of, by_kind.values()))
        hit = partial(_hit, self.facts, tuple([roll.types for roll in rolls]), critical)
        can_be_below_one = rolls and sum([each.least for each in totals]) < 1
        return DamageDistribution(hit(1), totals, hit(0) if can_be_below_one else None)


unrolled_attack = lru_cache(maxsize=4096)(UnrolledAttack)
"""Makes equal attacks one object, whose dice are then worked out once."""


@lru_cache(maxsize=1024)
def _kinds(types: _TypesOfEachRoll, traits: tuple[str, ...]) -> list[DamageKind]:
    return kinds_of([Damage(0, each) for each in types], traits)


@lru_cache(maxsize=4096)
def _hit(facts: Attack, types: _TypesOfEachRoll, critical: bool, amount: int) -> Hit:
    """All bites of one size get the same object, by which what they meet can be remembered."""
    damage = tuple(Damage(amount, each) for each in types)
    # A critical hit's extra dice are among the rolls already.
    return hit_of(replace(facts, damage=damage, critical_extra=()), critical=critical)

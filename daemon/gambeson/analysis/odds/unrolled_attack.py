"""An attack whose damage dice are not rolled yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from gambeson.analysis.odds.dice import DiceTotals, totals_of
from gambeson.model.attack import Attack, Damage
from gambeson.model.combat_stats import Roll
from gambeson.rules.hit import DamageKind, Hit, hit_of, is_multiplied, kinds_of


class DamageDistribution(NamedTuple):
    """All the hits that an attack's damage dice can give."""

    highest: Hit
    """The hit with every die at its highest. All the others differ only in their amounts."""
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
    def fortified(self) -> DamageDistribution | None:
        """A normal hit once fortification has negated its sneak attack, if it has one."""
        rolls = self._without_precision(self.damage)
        return self._distribution(rolls, critical=False) if len(rolls) < len(self.damage) else None

    def _with_kinds(self, rolls: Sequence[Roll]) -> list[tuple[Roll, DamageKind]]:
        kinds = kinds_of([Damage(0, roll.types) for roll in rolls], self.facts.traits)
        return list(zip(rolls, kinds, strict=True))

    def _without_precision(self, rolls: Sequence[Roll]) -> list[Roll]:
        return [roll for roll, kind in self._with_kinds(rolls) if not kind.precision]

    def _distribution(self, rolls: Sequence[Roll], *, critical: bool) -> DamageDistribution:
        def hit_with_each_roll_at(amount: int) -> Hit:
            damage = tuple(Damage(amount, roll.types) for roll in rolls)
            # A critical hit's extra dice are among the rolls already.
            return hit_of(replace(self.facts, damage=damage, critical_extra=()), critical=critical)

        by_kind: dict[DamageKind, list[Roll]] = {}
        for roll, kind in self._with_kinds(rolls):
            by_kind.setdefault(kind, []).append(roll)
        totals = tuple(map(totals_of, by_kind.values()))
        highest = {kind: each.most for kind, each in zip(by_kind, totals, strict=True)}
        can_be_below_one = rolls and sum(each.least for each in totals) < 1
        return DamageDistribution(
            replace(hit_with_each_roll_at(1), amounts=highest),
            totals,
            hit_with_each_roll_at(0) if can_be_below_one else None,
        )

"""An attack whose dice are not rolled yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from gambeson.analysis.odds.dice import Spread, spread_of
from gambeson.model.attack import Attack, Damage
from gambeson.model.combat_stats import Roll
from gambeson.model.creature import Creature
from gambeson.rules.hit import Hit, Kind, hit_of, kinds_of, multiplied_among


class DamageDistribution(NamedTuple):
    """All the hits that the damage dice can give."""

    highest: Hit
    spreads: tuple[Spread, ...]
    """One for each of its parts."""
    feeble: Hit | None
    """What a roll below 1 becomes, if the dice can give one."""


@dataclass(frozen=True, eq=False)
class UnrolledAttack:
    attack: Attack
    """Without its damage. Its `roll` is None if it needs no attack roll."""
    damage: tuple[Roll, ...]
    critical_extra: tuple[Roll, ...] | None = None
    """If None, a critical hit rolls again whatever the rules multiply."""
    attacker: Creature | None = None

    @cached_property
    def normal(self) -> DamageDistribution:
        return self._falls(self.damage, critical=False)

    @cached_property
    def critical(self) -> DamageDistribution:
        extra = self.critical_extra
        if extra is None:
            kinds = self._kinds(self.damage)
            again = compress(self.damage, map(multiplied_among(kinds), kinds))
            extra = tuple(again) * (self.attack.multiplier - 1)
        pairs = zip(extra, self._kinds(extra), strict=True)
        rolls = (*self.damage, *(roll for roll, kind in pairs if not kind.precision))
        return self._falls(rolls, critical=True)

    @cached_property
    def fortified(self) -> DamageDistribution | None:
        """A normal hit whose sneak attack fortification has negated, if it has one."""
        kinds = self._kinds(self.damage)
        rolls = list(compress(self.damage, (not kind.precision for kind in kinds)))
        return self._falls(rolls, critical=False) if len(rolls) < len(self.damage) else None

    def _kinds(self, rolls: Sequence[Roll]) -> list[Kind]:
        return kinds_of([Damage(0, roll.types) for roll in rolls], self.attack.traits)

    def _falls(self, rolls: Sequence[Roll], *, critical: bool) -> DamageDistribution:
        def hit(amount: int) -> Hit:
            damage = tuple(Damage(amount, roll.types) for roll in rolls)
            # A critical's extra dice are among the rolls already.
            attack = replace(self.attack, damage=damage, critical_extra=())
            return hit_of(attack, self.attacker, critical=critical)

        by_kind: dict[Kind, list[Roll]] = {}
        for roll, kind in zip(rolls, self._kinds(rolls), strict=True):
            by_kind.setdefault(kind, []).append(roll)
        spreads = tuple(map(spread_of, by_kind.values()))
        highest = replace(
            hit(1), parts={kind: each.most for kind, each in zip(by_kind, spreads, strict=True)}
        )
        can_be_feeble = rolls and sum(each.least for each in spreads) < 1
        return DamageDistribution(highest, spreads, hit(0) if can_be_feeble else None)

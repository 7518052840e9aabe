"""Gathers all that a target does to the damage of one kind of hit, whatever the dice show.

The result is plain data. Equal adjustments give equal damage, so the odds over all rolls are
worked out once for each.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from gambeson.model.derived import Tally
from gambeson.rules.creature_types import NO_NONLETHAL, protecting_trait
from gambeson.rules.damage_parts import DamageGroup, DamagePart, split_damage
from gambeson.rules.defenses import Defenses, HouseRules
from gambeson.rules.hit import Hit
from gambeson.rules.steps import Stage, Step, Term

_ADAMANTINE_IGNORES_HARDNESS_BELOW = 20


class Reduction(NamedTuple):
    """The DR or energy resistance that comes off one group of a hit's damage."""

    damage_name: str
    parts: tuple[DamagePart, ...]
    terms: tuple[Term, ...] = ()
    """Each amount that comes off, with its source. A weakness is a negative one."""
    bypassed: tuple[Step, ...] = ()
    """One step for each amount that does not come off, which says why."""
    house_rules: HouseRules = HouseRules()
    is_immune_to_nonlethal: bool = False


class DamageAdjustments(NamedTuple):
    reductions: tuple[Reduction, ...]
    hardness: float = 0
    is_hardness_ignored: bool = False


def adjustments_for(defenses: Defenses, hit: Hit) -> tuple[DamageAdjustments, ...]:
    """Returns one alternative for each way to count damage of several types at once."""
    alternatives, harmless = split_damage(defenses.target_kind, hit.kind)
    if harmless:
        hit = replace(hit, counts_as=hit.counts_as - harmless)
    hardness = defenses.creature.hardness
    is_ignored = 0 < hardness < _ADAMANTINE_IGNORES_HARDNESS_BELOW and "adamantine" in hit.traits
    adjustments = []
    for groups in alternatives:
        reductions = [_reduction(defenses, hit, group) for group in groups]
        adjustments.append(DamageAdjustments(tuple(reductions), hardness, is_ignored))
    return tuple(adjustments)


def _reduction(defenses: Defenses, hit: Hit, group: DamageGroup) -> Reduction:
    if group.energy is None:
        return _physical_reduction(defenses, hit, group)
    resistance = min((defenses.resistance(each, hit) for each in group.energy), default=0)
    if resistance == math.inf:
        return Reduction(group.name, tuple(part.with_immunity() for part in group.parts))
    terms = (Term("resistance", resistance),) if resistance > 0 else ()
    return Reduction(group.name, group.parts, terms)


def _physical_reduction(defenses: Defenses, hit: Hit, group: DamageGroup) -> Reduction:
    tally, house_rules = defenses.physical_reduction(hit), defenses.house_rules
    if hit.attack.ignores_dr:
        # A weakness is a converted DR, and goes with it.
        without_weakness = Tally([line for line in tally.lines if line.value > 0], tally.ignored)
        tally = without_weakness.lost("the attack ignores it")
    terms = [Term(line.label, line.value) for line in tally.lines]
    bypassed = [Step(Stage.NOT_REDUCED, x.value, x.label, reason=x.reason) for x in tally.ignored]
    target = defenses.target_kind
    is_immune = bool(house_rules.converts and protecting_trait(target, NO_NONLETHAL, hit.kind))
    return Reduction(group.name, group.parts, tuple(terms), tuple(bypassed), house_rules, is_immune)

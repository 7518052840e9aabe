"""Gathers all that a target does to the damage of one kind of hit, whatever the dice show.

The result is plain data. Equal adjustments give equal damage, so the odds over all rolls are
worked out once for each.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from gambeson.model.derived import Tally
from gambeson.rules.branches import NO_EFFECT, Effect, Effects
from gambeson.rules.creature_types import NO_NONLETHAL, TargetKind, protecting_trait
from gambeson.rules.damage_parts import DamageGroup, DamagePart, split_damage
from gambeson.rules.defenses import Defenses, HouseRules
from gambeson.rules.hit import Hit
from gambeson.rules.steps import Stage, Step, Term

_ADAMANTINE_IGNORES_HARDNESS_BELOW = 20
_IGNORED = "the attack ignores it"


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
    is_physical: bool = False


class DamageAdjustments(NamedTuple):
    reductions: tuple[Reduction, ...]
    hardness: float = 0
    is_hardness_ignored: bool = False
    reasons: tuple[Step, ...] = ()
    """The steps that say which branches of the house rules apply."""


class Reductions(NamedTuple):
    """What a target's variant says of one kind of hit. The rest follows from the target's type."""

    physical: tuple[Term, ...]
    bypassed: tuple[Step, ...]
    resistances: tuple[tuple[str, float], ...]
    """Each of the hit's other damage types, with how much comes off it."""
    house_rules: HouseRules
    hardness: float


def adjustments_for(defenses: Defenses, hit: Hit, effects: Effects) -> list[DamageAdjustments]:
    """Returns one alternative for each way to count damage of several types at once."""
    target, found = defenses.target_kind, reductions_of(defenses, hit, with_reasons=True)
    return [each for effect in effects for each in assemble(target, hit, found, effect)]


def reductions_of(defenses: Defenses, hit: Hit, *, with_reasons: bool) -> Reductions:
    """Without the reasons it is plain numbers, which many targets of a bestiary share."""
    split = split_damage(defenses.target_kind, hit.kind)
    if split.harmless:
        hit = replace(hit, counts_as=hit.counts_as - split.harmless)
    tally = defenses.physical_reduction(hit) if split.has_physical else Tally()
    if hit.attack.ignores_dr:
        # A weakness is a converted DR, and goes with it.
        without_weakness = Tally([line for line in tally.lines if line.value > 0], tally.ignored)
        tally = without_weakness.lost(_IGNORED)
    terms, bypassed = [Term("", tally.value)], []
    if with_reasons:
        terms = [Term(line.label, line.value) for line in tally.lines]
        bypassed = [
            Step(Stage.NOT_REDUCED, x.value, x.label, reason=x.reason) for x in tally.ignored
        ]
    resistances = tuple([(each, defenses.resistance(each, hit)) for each in split.energies])
    hardness = defenses.creature.hardness
    return Reductions(tuple(terms), tuple(bypassed), resistances, defenses.house_rules, hardness)


def assemble(
    target: TargetKind, hit: Hit, found: Reductions, effect: Effect = NO_EFFECT
) -> tuple[DamageAdjustments, ...]:
    is_adamantine = "adamantine" in hit.traits
    is_ignored = is_adamantine and 0 < found.hardness < _ADAMANTINE_IGNORES_HARDNESS_BELOW
    kind = hit.kind
    if effect != NO_EFFECT:
        found, kind = _with_effect(found, effect, hit), kind._replace(share=effect.share)
    split = split_damage(target, kind)
    reasons = effect.why_share + (effect.why_physical if split.has_physical else ())
    adjustments = []
    for groups in split.alternatives:
        reductions = tuple([_reduction(target, hit, found, group) for group in groups])
        adjustments.append(DamageAdjustments(reductions, found.hardness, is_ignored, reasons))
    return tuple(adjustments)


def _with_effect(found: Reductions, effect: Effect, hit: Hit) -> Reductions:
    if effect.converts is not None:
        found = found._replace(house_rules=found.house_rules._replace(converts=effect.converts))
    if not effect.reduction:
        return found
    if hit.attack.ignores_dr:
        ignored = Step(Stage.NOT_REDUCED, effect.reduction, "DR", reason=_IGNORED)
        return found._replace(bypassed=(ignored, *found.bypassed))
    return found._replace(physical=(Term("house rule", effect.reduction), *found.physical))


def _reduction(target: TargetKind, hit: Hit, found: Reductions, group: DamageGroup) -> Reduction:
    if group.energy is None:
        house_rules = found.house_rules
        is_immune = bool(house_rules.converts and protecting_trait(target, NO_NONLETHAL, hit.kind))
        return Reduction(
            group.name, group.parts, found.physical, found.bypassed, house_rules, is_immune, True
        )
    resistance = min(
        (amount for kind, amount in found.resistances if kind in group.energy), default=0
    )
    if resistance == math.inf:
        return Reduction(group.name, tuple(part.with_immunity() for part in group.parts))
    terms = (Term("resistance", resistance),) if resistance > 0 else ()
    return Reduction(group.name, group.parts, terms)

"""Takes rolled damage through multipliers, reductions and hardness. Each stage rounds down."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gambeson.model.roll import Roll
from gambeson.rules.adjustments import DamageAdjustments, Reduction, adjustments_for
from gambeson.rules.attacker import attacker_values
from gambeson.rules.branches import Effect, Effects, branch_for
from gambeson.rules.damage_parts import DamagePart
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit
from gambeson.rules.steps import Stage, Step, Term

Steps = list[Step] | None
"""A list that collects how the damage came about. The odds pass None, which is faster."""


class DamageTaken(NamedTuple):
    total: int
    nonlethal: int
    """How much of the total is nonlethal."""


class ResolvedDamage(NamedTuple):
    """What the target takes of one hit, with the steps that explain it."""

    taken: DamageTaken | None
    """It is None until the armor dice are rolled."""
    steps: list[Step]
    armor_dice: str = ""
    """The dice that it waits for, if it does."""


def damage_taken(defenses: Defenses, hit: Hit, reach: float) -> ResolvedDamage:
    """`reach` is the highest number that the attack would have hit."""
    branches = defenses.branches(hit, attacker_values(hit.attack), with_reasons=True)
    branch = branch_for(branches, reach)
    effects = branch.effects_at(hit.attack.armor_roll)
    if branch.dice:
        without_dice = [x._replace(reduction=0, why_physical=()) for x in branch.by_sum[0]]
        if not _can_be_reduced(defenses, hit, without_dice[0]):
            effects = tuple(without_dice)
    if effects is None:
        dice = Roll(branch.dice, 0).formula
        why = branch.by_sum[0][0].why_share
        return ResolvedDamage(None, [*why, Step(Stage.ARMOR_DICE, source=dice)], dice)

    best = _most_harmful(defenses, hit, effects)
    steps = [Step(Stage.BELOW_ONE)] if hit.is_below_one else []
    steps += best.reasons
    return ResolvedDamage(adjust(list(hit.amounts.values()), best, steps), steps)


def _most_harmful(defenses: Defenses, hit: Hit, effects: Effects) -> DamageAdjustments:
    """Damage of several types at once counts as whichever of them hurts the target most."""
    amounts = list(hit.amounts.values())
    alternatives = adjustments_for(defenses, hit, effects)
    return max(alternatives, key=lambda each: adjust(amounts, each).total)


def _can_be_reduced(defenses: Defenses, hit: Hit, effect: Effect) -> bool:
    """Nobody has to roll armor dice against fire, or against a weapon that can do no harm."""
    amounts = list(hit.amounts.values())
    physical = (
        part
        for alternative in adjustments_for(defenses, hit, (effect,))
        for reduction in alternative.reductions
        if reduction.is_physical
        for part in reduction.parts
    )
    return not hit.attack.ignores_dr and any(_multiplied(amounts, x, None) for x in physical)


def adjust(
    amounts: Sequence[int], adjustments: DamageAdjustments, steps: Steps = None
) -> DamageTaken:
    """Returns what the target takes of these amounts, which are in the order of `Hit.amounts`."""
    total = nonlethal = 0
    for reduction in adjustments.reductions:
        left = _reduced(amounts, reduction, steps)
        total, nonlethal = total + left.total, nonlethal + left.nonlethal
    return after_hardness(DamageTaken(total, nonlethal), adjustments, steps)


def after_hardness(
    damage: DamageTaken, adjustments: DamageAdjustments, steps: Steps = None
) -> DamageTaken:
    hardness = adjustments.hardness
    if adjustments.is_hardness_ignored and steps is not None:
        steps.append(Step(Stage.NOT_REDUCED, hardness, "hardness", reason="adamantine ignores it"))
    if not hardness or adjustments.is_hardness_ignored:
        return damage
    left = _subtract(damage, hardness)
    if damage.total and steps is not None:
        terms = (Term("hardness", hardness),)
        steps.append(Step(Stage.HARDNESS, damage.total, "in all", left.total, terms))
    return left


def _reduced(amounts: Sequence[int], reduction: Reduction, steps: Steps) -> DamageTaken:
    total = nonlethal = 0
    for part in reduction.parts:
        amount = _multiplied(amounts, part, steps)
        total += amount
        if part.nonlethal:
            nonlethal += amount
    before = DamageTaken(total, nonlethal)
    if not total:  # A weakness adds nothing to a hit that does no harm.
        return before

    left = _subtract(before, sum([term.amount for term in reduction.terms]))
    if steps is not None:
        # A multiplier's step shows the amount already, so it needs no second one.
        if reduction.terms or not all(part.multipliers for part in reduction.parts):
            name = reduction.damage_name
            name = name if nonlethal < total else f"nonlethal {name}"
            steps.append(Step(Stage.REDUCTION, total, name, left.total, reduction.terms))
        steps += reduction.bypassed

    least = min(reduction.house_rules.minimum, total)
    if left.total < least:
        left = _subtract(before, total - least)
        if steps is not None:
            steps.append(Step(Stage.MINIMUM, least))
    return _converted(left, reduction, steps) if reduction.house_rules.converts else left


def _multiplied(amounts: Sequence[int], part: DamagePart, steps: Steps) -> int:
    amount = max(0, sum([amounts[index] for index in part.indexes]))
    for stage, factor, reason in part.multipliers:
        left = int(amount * factor)
        if steps is not None:
            terms = (Term("", float(factor)),)
            steps.append(Step(stage, amount, part.name, left, terms, reason=reason))
        amount = left
    return amount


def _converted(damage: DamageTaken, reduction: Reduction, steps: Steps) -> DamageTaken:
    """Returns the damage after a house rule has turned some of it nonlethal."""
    converted = min(reduction.house_rules.converts, damage.total - damage.nonlethal)
    if converted and steps is not None:
        is_taken = not reduction.is_immune_to_nonlethal
        steps.append(Step(Stage.CONVERSION, converted, passed=is_taken))
    if reduction.is_immune_to_nonlethal:
        return damage._replace(total=damage.total - converted)
    return damage._replace(nonlethal=damage.nonlethal + converted)


def _subtract(damage: DamageTaken, reduction: float) -> DamageTaken:
    """A reduction takes from the lethal damage first. A weakness adds to it, if there is any."""
    total = max(0, damage.total - math.ceil(reduction))
    has_lethal = damage.nonlethal < damage.total
    return DamageTaken(total, min(damage.nonlethal, total) if has_lethal else total)

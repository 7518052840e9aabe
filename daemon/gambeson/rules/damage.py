"""Takes rolled damage through its stages. Each rounds down."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit
from gambeson.rules.sorting import DamagePart
from gambeson.rules.steps import Stage, Step, Term
from gambeson.rules.treatment import DamageAdjustments, Reduction, treatments


class DamageTaken(NamedTuple):
    total: int
    nonlethal: int
    """The part of `total` that is."""


def damage_taken(defenses: Defenses, hit: Hit) -> tuple[DamageTaken, list[Step]]:
    amounts = list(hit.parts.values())
    best, *others = treatments(defenses, hit)
    if others:
        best = max([best, *others], key=lambda each: treat(each, amounts).total)
    steps = [Step(Stage.FEEBLE)] if hit.is_feeble else []
    return treat(best, amounts, steps), steps


def treat(
    treatment: DamageAdjustments, amounts: Sequence[int], steps: list[Step] | None = None
) -> DamageTaken:
    """`steps` collects how it came about."""
    lethal = nonlethal = 0
    for pool in treatment.pools:
        left = _pool(pool, amounts, steps)
        lethal, nonlethal = lethal + left.total - left.nonlethal, nonlethal + left.nonlethal

    hardness = treatment.hardness
    if treatment.is_hardness_ignored and steps is not None:
        steps.append(Step(Stage.NOT_REDUCED, hardness, "hardness", reason="adamantine ignores it"))
    if not hardness or treatment.is_hardness_ignored:
        return DamageTaken(lethal + nonlethal, nonlethal)
    left = _less(lethal, nonlethal, hardness)
    if steps is not None and lethal + nonlethal:
        terms = (Term("hardness", hardness),)
        steps.append(Step(Stage.HARDNESS, lethal + nonlethal, "in all", left.total, terms))
    return left


def _pool(pool: Reduction, amounts: Sequence[int], steps: list[Step] | None) -> DamageTaken:
    lethal = nonlethal = 0
    for stream in pool.streams:
        amount = _scaled(stream, max(0, sum([amounts[place] for place in stream.parts])), steps)
        if stream.nonlethal:
            nonlethal += amount
        else:
            lethal += amount
    reduction = sum([term.amount for term in pool.reductions])
    if not lethal + nonlethal:  # A weakness adds nothing to a hit that does no harm.
        return DamageTaken(0, 0)
    left = _less(lethal, nonlethal, reduction)
    if steps is not None:
        if pool.reductions or not all(stream.scalings for stream in pool.streams):
            name = pool.name if lethal else f"nonlethal {pool.name}"
            steps.append(
                Step(Stage.REDUCTION, lethal + nonlethal, name, left.total, pool.reductions)
            )
        steps += pool.bypassed
    if left.total < (least := min(pool.limits.minimum, lethal + nonlethal)):
        left = _less(lethal, nonlethal, lethal + nonlethal - least)
        if steps is not None:
            steps.append(Step(Stage.MINIMUM, least))
    return _converted(pool, left, steps) if pool.limits.converts else left


def _converted(pool: Reduction, left: DamageTaken, steps: list[Step] | None) -> DamageTaken:
    turned = min(pool.limits.converts, left.total - left.nonlethal)
    if turned and steps is not None:
        steps.append(Step(Stage.CONVERSION, turned, passed=not pool.ignores_nonlethal))
    if pool.ignores_nonlethal:
        return left._replace(total=left.total - turned)
    return left._replace(nonlethal=left.nonlethal + turned)


def _scaled(stream: DamagePart, amount: int, steps: list[Step] | None) -> int:
    for stage, factor, reason in stream.scalings:
        left = int(amount * factor)
        if steps is not None:
            steps.append(Step(stage, amount, stream.name, left, (Term("", factor),), reason=reason))
        amount = left
    return amount


def _less(lethal: int, nonlethal: int, reduction: float) -> DamageTaken:
    """A reduction takes from the lethal damage first. A weakness adds to it, if there is any."""
    points = math.ceil(reduction)
    total = max(0, lethal + nonlethal - points)
    return DamageTaken(total, min(nonlethal, total) if lethal else total)

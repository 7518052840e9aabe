"""All that a target does to one sort of hit, whatever the dice say.

A treatment is plain data. Equal ones give equal damage, so odds are worked out once for each.
"""

import math
from dataclasses import replace
from typing import NamedTuple

from gambeson.model.derived import Tally
from gambeson.rules import nature
from gambeson.rules.defenses import NO_LIMITS, Defenses, Limits
from gambeson.rules.hit import Hit
from gambeson.rules.sorting import IMMUNE, DamagePart, Group, deciding, sorting
from gambeson.rules.steps import Stage, Step, Term

_ADAMANTINE_CUTS_BELOW = 20


class Reduction(NamedTuple):
    """What one reduction meets: all physical damage, or one energy."""

    name: str
    streams: tuple[DamagePart, ...]
    reductions: tuple[Term, ...]
    bypassed: tuple[Step, ...] = ()
    limits: Limits = NO_LIMITS
    ignores_nonlethal: bool = False


class DamageAdjustments(NamedTuple):
    pools: tuple[Reduction, ...]
    hardness: float
    is_hardness_ignored: bool


def treatments(defenses: Defenses, hit: Hit) -> tuple[DamageAdjustments, ...]:
    """One for each way to count damage of several types. The hit gets the best of them."""
    choices, useless = sorting(defenses.body, hit.sort)
    hardness = defenses.creature.hardness
    is_ignored = 0 < hardness < _ADAMANTINE_CUTS_BELOW and "adamantine" in hit.nature
    found = []
    for groups in choices:
        pools = [_pool(defenses, hit, group, useless) for group in groups]
        found.append(DamageAdjustments(tuple(pools), hardness, is_ignored))
    return tuple(found)


def _pool(defenses: Defenses, hit: Hit, group: Group, useless: frozenset[str]) -> Reduction:
    name, streams, energy = group
    if energy is None:
        limits = defenses.limits
        is_spared = limits.converts and nature.protecting_trait(
            defenses.body, nature.NO_NONLETHAL, hit.sort
        )
        terms, bypassed = _physical_reduction(defenses, hit, useless)
        return Reduction(name, streams, terms, bypassed, limits, bool(is_spared))
    resisted = min((defenses.resistance(kind, hit) for kind in energy), default=0)
    if resisted == math.inf:
        streams = tuple(x._replace(scalings=deciding((*x.scalings, IMMUNE))) for x in streams)
    return Reduction(
        name, streams, (Term("resistance", resisted),) if 0 < resisted < math.inf else ()
    )


def _physical_reduction(
    defenses: Defenses, hit: Hit, useless: frozenset[str]
) -> tuple[tuple[Term, ...], tuple[Step, ...]]:
    if useless:
        hit = replace(hit, properties=hit.properties - useless)
    tally = defenses.physical_reduction(hit)
    if hit.attack.ignores_dr:
        # A weakness is a converted DR, and goes with it.
        reductions = Tally([line for line in tally.lines if line.value > 0], tally.ignored)
        tally = reductions.lost("the attack ignores it")
    terms = [Term(line.label, line.value) for line in tally.lines]
    steps = [Step(Stage.NOT_REDUCED, x.value, x.label, reason=x.reason) for x in tally.ignored]
    return tuple(terms), tuple(steps)

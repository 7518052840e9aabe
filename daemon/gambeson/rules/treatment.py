"""All that a target does to one sort of hit, whatever the dice say.

A treatment is plain data. Equal ones give equal damage, so odds are worked out once for each.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple

from gambeson.model.creature import Creature
from gambeson.model.derived import Tally
from gambeson.model.words import ENERGIES, PHYSICAL
from gambeson.rules import nature
from gambeson.rules.defenses import Defenses, Limits
from gambeson.rules.hit import Hit, Kind, is_physical
from gambeson.rules.nature import Scaling
from gambeson.rules.steps import Stage, Step, Term

_MOST_CHOICES = 64  # No real hit comes near: it takes seven parts, each of two energies.
_ADAMANTINE_CUTS_BELOW = 20


class Stream(NamedTuple):
    """Parts of the hit that fare alike, and so are rounded together."""

    parts: tuple[int, ...]
    """Their places in the hit."""
    name: str
    nonlethal: bool
    scalings: tuple[Scaling, ...]


class Pool(NamedTuple):
    """What one reduction meets: all physical damage, or one energy."""

    name: str
    streams: tuple[Stream, ...]
    reductions: tuple[Term, ...]
    bypassed: tuple[Step, ...] = ()
    is_physical: bool = False
    limits: Limits = Limits()
    ignores_nonlethal: bool = False


class Treatment(NamedTuple):
    pools: tuple[Pool, ...]
    hardness: float
    is_hardness_ignored: bool


def treatments(defenses: Defenses, hit: Hit) -> tuple[Treatment, ...]:
    """One for each way to count damage of several types. The hit gets the best of them."""
    choices = product(*(_choices(kind.types, defenses.creature) for kind in hit.parts))
    return tuple(_treatment(defenses, hit, types) for types in islice(choices, _MOST_CHOICES))


def _choices(types: frozenset[str], target: Creature) -> list[frozenset[str]]:
    if len(types) < 2:
        return [types]
    energies = types & ENERGIES
    rest = types - energies
    if not is_physical(rest):
        return [frozenset({each}) for each in sorted(energies)] or [types]
    # Against DR a bite is all three of its types at once, but for those that cannot hurt.
    unhurt = rest - target.immunities
    return [unhurt if is_physical(unhurt) else rest, *(frozenset({e}) for e in sorted(energies))]


def _treatment(defenses: Defenses, hit: Hit, chosen: tuple[frozenset[str], ...]) -> Treatment:
    target = defenses.creature
    grouped: dict[frozenset[str] | None, dict[tuple[bool, tuple[Scaling, ...]], list[int]]] = {}
    for place, (kind, types) in enumerate(zip(hit.parts, chosen, strict=True)):
        fate = (kind.nonlethal, _scalings(defenses, hit, kind._replace(types=types)))
        pool = grouped.setdefault(None if is_physical(types) else types, {})
        pool.setdefault(fate, []).append(place)

    pools = []
    for energy, fates in sorted(grouped.items(), key=lambda each: each[0] is not None):
        kinds = list(hit.parts)
        streams = tuple(
            Stream(tuple(places), _name(chosen, places, kinds), *fate)
            for fate, places in fates.items()
        )
        name = _name(chosen, [place for stream in streams for place in stream.parts])
        if energy is None:
            limits = defenses.limits
            is_spared = limits.converts and nature.protecting_trait(
                target, nature.NO_NONLETHAL, hit
            )
            reduction = _physical_reduction(defenses, hit)
            pools.append(Pool(name, streams, *reduction, True, limits, bool(is_spared)))
        else:
            resisted = _resistance(defenses, energy, hit)
            terms = (Term("resistance", resisted),) if 0 < resisted < math.inf else ()
            pools.append(Pool(name, streams, terms))
    # What the last hit left unused includes hardness.
    hardness = 0 if _follows_a_hit(hit) else target.hardness
    is_ignored = "adamantine" in hit.nature and 0 < hardness < _ADAMANTINE_CUTS_BELOW
    return Treatment(tuple(pools), hardness, is_ignored)


def _scalings(defenses: Defenses, hit: Hit, kind: Kind) -> tuple[Scaling, ...]:
    found = tuple(_each_scaling(defenses, hit, kind))
    return next(((each,) for each in found if not each.factor), found)


def _each_scaling(defenses: Defenses, hit: Hit, kind: Kind) -> Iterator[Scaling]:
    target, types = defenses.creature, kind.types
    if hit.attack.half:
        yield Scaling(Stage.HALF, 0.5)
    for has, among in (
        (kind.precision, nature.NO_PRECISION),
        (kind.nonlethal, nature.NO_NONLETHAL),
    ):
        if has and (trait := nature.protecting_trait(target, among, hit)):
            yield Scaling(Stage.IMMUNITY, 0, trait)
    yield from nature.scalings(target, types, hit)
    if is_physical(types):
        if not is_physical(types - target.immunities):
            yield Scaling(Stage.IMMUNITY, 0)
    elif _resistance(defenses, types, hit) == math.inf:
        yield Scaling(Stage.IMMUNITY, 0)
    if not types.isdisjoint(target.vulnerabilities):
        yield Scaling(Stage.VULNERABILITY, 1.5)


def _resistance(defenses: Defenses, types: frozenset[str], hit: Hit) -> float:
    return min((defenses.resistance(kind, hit) for kind in types), default=0)


def _physical_reduction(defenses: Defenses, hit: Hit) -> tuple[tuple[Term, ...], tuple[Step, ...]]:
    if _follows_a_hit(hit) and not hit.attack.ignores_dr:
        unused = hit.attack.unused_reduction
        return (Term("reduction that the last hit left", unused),) if unused else (), ()
    # What cannot hurt the target neither bypasses nor pierces.
    useless = set(PHYSICAL.intersection(defenses.creature.immunities))
    if nature.protecting_trait(defenses.creature, nature.NO_PRECISION, hit):
        useless.add("precision")
    if not useless.isdisjoint(hit.properties):
        hit = replace(hit, properties=hit.properties - useless)
    tally = defenses.physical_reduction(hit)
    if hit.attack.ignores_dr:
        weaknesses = Tally([line for line in tally.lines if line.value < 0])
        reductions = Tally([line for line in tally.lines if line.value > 0], tally.ignored)
        tally = weaknesses + reductions.lost("the attack ignores it")
    return (
        tuple(Term(line.label, line.value) for line in tally.lines),
        tuple(Step(Stage.NOT_REDUCED, x.value, x.label, reason=x.reason) for x in tally.ignored),
    )


def _follows_a_hit(hit: Hit) -> bool:
    """A sneak attack that was rolled by itself belongs to the attacker's last hit."""
    return hit.attack.unused_reduction is not None and all(kind.precision for kind in hit.parts)


def _name(
    chosen: tuple[frozenset[str], ...], places: list[int], kinds: list[Kind] | None = None
) -> str:
    name = " and ".join(sorted({kind for place in places for kind in chosen[place]})) or "untyped"
    if kinds and all(kinds[place].precision for place in places):
        return "precision"
    return f"nonlethal {name}" if kinds and kinds[places[0]].nonlethal else name

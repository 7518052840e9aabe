"""Sorts a hit's parts by what they meet in a body. No variant has a say in that.

A bestiary has few kinds of body and few sorts of hit, so each pair is worked out once.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from gambeson.model.terms import ENERGIES, PHYSICAL
from gambeson.rules import nature
from gambeson.rules.hit import HitKind, Kind, is_physical
from gambeson.rules.nature import Body, Scaling
from gambeson.rules.steps import Stage

IMMUNE = Scaling(Stage.IMMUNITY, 0)
_MOST_CHOICES = 64  # No real hit comes near: it takes seven parts, each of two energies.


class DamagePart(NamedTuple):
    """Parts of the hit that fare alike, and so are rounded together."""

    parts: tuple[int, ...]
    """Their places in the hit."""
    name: str
    nonlethal: bool
    scalings: tuple[Scaling, ...]


class Group(NamedTuple):
    """All physical damage, or one energy."""

    name: str
    streams: tuple[DamagePart, ...]
    energy: frozenset[str] | None


class Sorting(NamedTuple):
    choices: tuple[tuple[Group, ...], ...]
    """One for each way to count damage of several types."""
    useless: frozenset[str]
    """Properties of the hit that cannot hurt this body, and so neither bypass nor pierce."""


@lru_cache(maxsize=8192)
def sorting(body: Body, sort: HitKind) -> Sorting:
    choices = islice(product(*(_choices(kind.types, body) for kind in sort.kinds)), _MOST_CHOICES)
    useless = PHYSICAL & body.immunities
    if nature.protecting_trait(body, nature.NO_PRECISION, sort):
        useless |= {"precision"}
    return Sorting(tuple(_groups(body, sort, each) for each in choices), useless & sort.properties)


def deciding(scalings: tuple[Scaling, ...]) -> tuple[Scaling, ...]:
    """The first that leaves nothing is the only one worth telling."""
    return next(((each,) for each in scalings if not each.factor), scalings)


def _choices(types: frozenset[str], body: Body) -> list[frozenset[str]]:
    if len(types) < 2:
        return [types]
    energies = types & ENERGIES
    rest = types - energies
    if not is_physical(rest):
        return [frozenset({each}) for each in sorted(energies)] or [types]
    # Against DR a bite is all three of its types at once, but for those that cannot hurt.
    unhurt = rest - body.immunities
    return [unhurt if is_physical(unhurt) else rest, *(frozenset({e}) for e in sorted(energies))]


def _groups(body: Body, sort: HitKind, chosen: tuple[frozenset[str], ...]) -> tuple[Group, ...]:
    grouped: dict[frozenset[str] | None, dict[tuple[bool, tuple[Scaling, ...]], list[int]]] = {}
    for place, (kind, types) in enumerate(zip(sort.kinds, chosen, strict=True)):
        fate = (kind.nonlethal, deciding(tuple(_scalings(body, sort, kind, types))))
        fates = grouped.setdefault(None if is_physical(types) else types, {})
        fates.setdefault(fate, []).append(place)

    groups = []
    for energy, fates in sorted(grouped.items(), key=lambda each: each[0] is not None):
        streams = tuple(
            DamagePart(tuple(places), _name(chosen, places, sort.kinds), *fate)
            for fate, places in fates.items()
        )
        name = _name(chosen, [place for stream in streams for place in stream.parts])
        groups.append(Group(name, streams, energy))
    return tuple(groups)


def _scalings(body: Body, sort: HitKind, kind: Kind, types: frozenset[str]) -> Iterator[Scaling]:
    if sort.half:
        yield Scaling(Stage.HALF, 0.5)
    for has, among in (
        (kind.precision, nature.NO_PRECISION),
        (kind.nonlethal, nature.NO_NONLETHAL),
    ):
        if has and (trait := nature.protecting_trait(body, among, sort)):
            yield Scaling(Stage.IMMUNITY, 0, trait)
    yield from nature.scalings(body, types, sort)
    if is_physical(types) and not is_physical(types - body.immunities):
        yield IMMUNE
    if not types.isdisjoint(body.vulnerabilities):
        yield Scaling(Stage.VULNERABILITY, 1.5)


def _name(
    chosen: tuple[frozenset[str], ...], places: list[int], kinds: tuple[Kind, ...] = ()
) -> str:
    name = " and ".join(sorted({kind for place in places for kind in chosen[place]})) or "untyped"
    if kinds and all(kinds[place].precision for place in places):
        return "precision"
    return f"nonlethal {name}" if kinds and kinds[places[0]].nonlethal else name

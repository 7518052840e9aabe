"""Splits a hit's damage into the parts that a target treats differently.

No variant has a say in this step. A bestiary has few kinds of target and few kinds of hit, so
each pair is worked out once.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from gambeson.model.terms import ENERGIES, PHYSICAL
from gambeson.rules import creature_types
from gambeson.rules.creature_types import Multiplier, TargetKind
from gambeson.rules.hit import DamageKind, HitKind, is_physical
from gambeson.rules.steps import Stage

_IMMUNE = Multiplier(Stage.IMMUNITY, 0)
_MOST_ALTERNATIVES = 64  # No real hit comes near: it takes seven parts, each of two energies.


class DamagePart(NamedTuple):
    """The amounts of a hit that meet the same multipliers, and so are rounded together."""

    indexes: tuple[int, ...]
    """Where they stand in `Hit.amounts`."""
    name: str
    nonlethal: bool
    multipliers: tuple[Multiplier, ...]

    def with_immunity(self) -> "DamagePart":
        return self._replace(multipliers=_worth_telling((*self.multipliers, _IMMUNE)))


class DamageGroup(NamedTuple):
    """The parts that meet one reduction: all of the physical damage, or all of one energy."""

    name: str
    parts: tuple[DamagePart, ...]
    energy: frozenset[str] | None
    """The damage types of the group, or None if it is the physical damage."""


class SplitDamage(NamedTuple):
    alternatives: tuple[tuple[DamageGroup, ...], ...]
    """Damage of several types at once counts as the best of them, so each choice is listed."""
    harmless: frozenset[str]
    """What the hit counts as that cannot hurt this target, and so bypasses none of its DR."""
    has_physical: bool
    energies: tuple[str, ...]
    """The types of all damage that is not physical."""


@lru_cache(maxsize=8192)
def split_damage(target: TargetKind, hit: HitKind) -> SplitDamage:
    choices = product(*(_types_to_choose_from(kind.types, target) for kind in hit.damage_kinds))
    alternatives = [_groups(target, hit, each) for each in islice(choices, _MOST_ALTERNATIVES)]
    types = {group.energy for groups in alternatives for group in groups}
    energies = tuple(sorted({each for kinds in types for each in kinds or ()}))
    harmless = PHYSICAL & target.immunities
    if creature_types.protecting_trait(target, creature_types.NO_PRECISION, hit):
        harmless |= {"precision"}
    return SplitDamage(tuple(alternatives), harmless & hit.counts_as, None in types, energies)


def _types_to_choose_from(types: frozenset[str], target: TargetKind) -> list[frozenset[str]]:
    if len(types) < 2:
        return [types]
    energies = [frozenset({each}) for each in sorted(types & ENERGIES)]
    others = types - ENERGIES
    if not is_physical(others):
        return energies or [types]
    # Against DR a bite is all three of its types at once, but for those that cannot hurt.
    harmful = others - target.immunities
    return [harmful if is_physical(harmful) else others, *energies]


def _groups(
    target: TargetKind, hit: HitKind, chosen: tuple[frozenset[str], ...]
) -> tuple[DamageGroup, ...]:
    """Returns the groups, physical damage first, if each amount counts as its `chosen` types."""
    by_energy: dict[frozenset[str] | None, dict[int, DamageKind]] = {None: {}}
    for index, types in enumerate(chosen):
        kind = hit.damage_kinds[index]._replace(types=types)
        by_energy.setdefault(None if is_physical(types) else types, {})[index] = kind
    return tuple(
        DamageGroup(_type_names(list(members.values())), _parts(target, hit, members), energy)
        for energy, members in by_energy.items()
        if members
    )


def _parts(
    target: TargetKind, hit: HitKind, kinds: dict[int, DamageKind]
) -> tuple[DamagePart, ...]:
    alike: dict[tuple[bool, tuple[Multiplier, ...]], list[int]] = {}
    for index, kind in kinds.items():
        multipliers = _worth_telling(tuple(_multipliers(target, hit, kind)))
        alike.setdefault((kind.nonlethal, multipliers), []).append(index)
    return tuple(
        DamagePart(tuple(indexes), _part_name([kinds[n] for n in indexes]), nonlethal, multipliers)
        for (nonlethal, multipliers), indexes in alike.items()
    )


def _multipliers(target: TargetKind, hit: HitKind, kind: DamageKind) -> Iterator[Multiplier]:
    if hit.half:
        yield Multiplier(Stage.HALF, 0.5)
    if hit.share != 1:
        yield Multiplier(Stage.SHARE, hit.share)
    if kind.precision and (
        trait := creature_types.protecting_trait(target, creature_types.NO_PRECISION, hit)
    ):
        yield Multiplier(Stage.IMMUNITY, 0, trait)
    if kind.nonlethal and (
        trait := creature_types.protecting_trait(target, creature_types.NO_NONLETHAL, hit)
    ):
        yield Multiplier(Stage.IMMUNITY, 0, trait)
    yield from creature_types.multipliers(target, kind.types, hit)
    if is_physical(kind.types) and not is_physical(kind.types - target.immunities):
        yield _IMMUNE
    if kind.types & target.vulnerabilities:
        yield Multiplier(Stage.VULNERABILITY, 1.5)


def _worth_telling(multipliers: tuple[Multiplier, ...]) -> tuple[Multiplier, ...]:
    """Where one multiplier cancels the damage, the others would only confuse the steps."""
    return next(((each,) for each in multipliers if not each.factor), multipliers)


def _part_name(kinds: list[DamageKind]) -> str:
    if all(kind.precision for kind in kinds):
        return "precision"
    return f"nonlethal {_type_names(kinds)}" if kinds[0].nonlethal else _type_names(kinds)


def _type_names(kinds: list[DamageKind]) -> str:
    return " and ".join(sorted({each for kind in kinds for each in kind.types})) or "untyped"

"""Finds who gains and loses most by a variant, and who becomes immune to an attack."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gambeson.analysis.fights.summary import NOTICEABLE, change
from gambeson.analysis.report.profile import Immunity, Profile
from gambeson.variants.standard import STANDARD_RULES

_STANDARD = STANDARD_RULES.name


@dataclass(frozen=True, slots=True)
class Shift:
    """One actor's expected damage under the standard rules and under a variant."""

    actor: int
    """The actor's index among the profiles."""
    overall: float
    """The change over all sample attacks together, where -0.25 is a quarter less."""
    weapon: int
    """The index of the sample attack whose damage moves furthest in the direction asked for."""
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Extreme:
    """The actors whose damage moves in one direction, up or down."""

    count: int
    """How many actors move this way overall."""
    top: Shift | None
    """The actor that moves most overall, or else the one that a single attack moves most."""


@dataclass(frozen=True, slots=True)
class Immune:
    """The actors that a variant makes immune to one sample attack."""

    weapon: int
    to: Immunity
    actors: list[int]


@dataclass(frozen=True, slots=True)
class Findings:
    """What one variant does to either the player characters or the NPCs."""

    variant: str
    of_pcs: bool
    count: int
    gain: Extreme
    loss: Extreme
    immune: list[Immune]


def findings(profiles: Sequence[Profile]) -> Iterator[Findings]:
    offered = dict.fromkeys(name for each in profiles for name in each.exposures)
    for variant in (name for name in offered if name != _STANDARD):
        for of_pcs in (True, False):
            group = {
                index: each
                for index, each in enumerate(profiles)
                if variant in each.exposures and each.is_pc == of_pcs and not each.is_exempt
            }
            if group:
                gain, loss = (_extreme(group, variant, direction) for direction in (-1, 1))
                yield Findings(variant, of_pcs, len(group), gain, loss, _immune(group, variant))


def _extreme(group: dict[int, Profile], variant: str, direction: int) -> Extreme:
    """`direction` is -1 for those who take less damage, and 1 for those who take more."""
    shifts = [_shift(index, actor, variant, direction) for index, actor in group.items()]
    if moved := [each for each in shifts if each.overall * direction > NOTICEABLE]:
        return Extreme(len(moved), max(moved, key=lambda each: abs(each.overall)))
    top = max(shifts, key=lambda each: (each.after - each.before) * direction)
    return Extreme(0, top if change(top.before, top.after) * direction > NOTICEABLE else None)


def _shift(index: int, actor: Profile, variant: str, direction: int) -> Shift:
    before = [each.damage for each in actor.exposures[_STANDARD]]
    after = [each.damage for each in actor.exposures[variant]]
    weapon = max(range(len(before)), key=lambda n: (after[n] - before[n]) * direction)
    return Shift(index, change(sum(before), sum(after)), weapon, before[weapon], after[weapon])


def _immune(group: dict[int, Profile], variant: str) -> list[Immune]:
    found: dict[tuple[int, Immunity], list[int]] = {}
    for index, actor in group.items():
        pairs = zip(actor.exposures[_STANDARD], actor.exposures[variant], strict=True)
        for weapon, (before, after) in enumerate(pairs):
            if before.immunity == "none" and after.immunity != "none":
                found.setdefault((weapon, after.immunity), []).append(index)
    return [Immune(weapon, to, actors) for (weapon, to), actors in sorted(found.items())]

"""A variant's result, as it is stored in `flags.gambeson.derived`."""

import math
from dataclasses import dataclass, field
from typing import Any

import msgspec

from gambeson.model.attack import Attacker
from gambeson.model.world import FoundryTotals

FORMAT = 1


@dataclass(slots=True)
class Line:
    """One named part of a number."""

    label: str
    value: float
    type: str | None = None
    """The bonus type, where it has one."""


@dataclass(slots=True)
class Ignored:
    """A modifier that does not count, and why."""

    label: str
    value: float
    reason: str


class Tally(msgspec.Struct):
    """A sum under construction: what counts, and what does not."""

    lines: list[Line] = msgspec.field(default_factory=list)
    ignored: list[Ignored] = msgspec.field(default_factory=list)

    @property
    def value(self) -> float:
        total: float = 0
        for line in self.lines:
            total += line.value
        return tidy(total)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.lines + other.lines, self.ignored + other.ignored)

    def plus(self, label: str, value: float) -> "Tally":
        """This sum with one more line, unless that line is worth nothing."""
        return Tally([*self.lines, Line(label, tidy(value))], self.ignored) if value else self

    def rounded_down(self) -> "Tally":
        value = self.value
        return self.plus("Rounded down", math.floor(value) - value)

    def lost(self, reason: str) -> "Tally":
        """The same lines, none of them counting."""
        lost = [Ignored(line.label, line.value, reason) for line in self.lines]
        return Tally([], self.ignored + lost)

    def entry(
        self, key: str, label: str, note: str | None = None, gm_only: bool | None = None
    ) -> "Entry":
        return Entry(key, label, self.value, self.lines, self.ignored, note, gm_only)


@dataclass(slots=True)
class Entry:
    """One value and its explanation. A number is the sum of its lines."""

    key: str
    label: str
    value: int | float | str | None = None
    lines: list[Line] = field(default_factory=list)
    ignored: list[Ignored] = field(default_factory=list)
    note: str | None = None
    gm_only: bool | None = None
    """It would give an unidentified item away."""

    @property
    def number(self) -> float:
        return self.value if isinstance(self.value, int | float) else 0


@dataclass(slots=True)
class Figure:
    """One part of a stat line, such as `DR` and `11/adamantine (Huge)`."""

    label: str
    text: str
    for_players: str | None = None
    """In place of `text`, where that would give an unidentified item away. Empty hides it."""


@dataclass(slots=True)
class AtTheTable:
    """What only the module needs."""

    figures: list[Figure]
    """For the sheet, the main one first."""
    attacker: Attacker
    """To store with each attack card that this creature rolls."""


@dataclass(slots=True)
class Card:
    """What an attack card shows of this creature, so that the module needs no rules."""

    normal: float
    touch: float
    flat_footed: float
    maneuver: float
    maneuver_flat_footed: float
    reduction: str
    """What comes off physical damage, in words. Empty if nothing does."""


@dataclass(slots=True, kw_only=True)
class Derived:
    """An actor's defenses under one variant. A missing key and a null mean the same."""

    format: int = FORMAT
    system: str
    variant: str
    values: dict[str, Any]
    standard: dict[str, float]
    """What the game system's own sheet shows."""
    card: Card
    breakdown: list[Entry]
    notes: list[str]
    """Overrides, the cap on Dex, and where we depart from the sheet."""
    warnings: list[str]
    gm_notes: list[str] | None = None
    """Notes that would give an unidentified item away."""
    seen: FoundryTotals | None = None
    """In a live world, Foundry's totals at the time. Stale if they differ from today's."""
    at_the_table: AtTheTable | None = None
    """In a live world."""


def tidy(value: float) -> float:
    """Whole numbers as int and the rest without binary noise, so equal input gives equal bytes."""
    if type(value) is int:
        return value
    value = round(value, 6)
    return int(value) if value == int(value) else value

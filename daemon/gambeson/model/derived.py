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
    """A sum with its explanation: the lines that count, and the modifiers that do not."""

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
        """Returns this sum with one more line, or unchanged if the value is 0."""
        return Tally([*self.lines, Line(label, tidy(value))], self.ignored) if value else self

    def rounded_down(self) -> "Tally":
        value = self.value
        return self.plus("Rounded down", math.floor(value) - value)

    def lost(self, reason: str) -> "Tally":
        """Returns a sum of 0, in which every line of this one is ignored for the reason."""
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
    """Whether players must not see it, because it would give an unidentified item away."""

    @property
    def varies(self) -> bool:
        """Whether it sums up a house rule that sees the hit. No value's key has a dot."""
        return self.key.startswith("attack.")

    @property
    def number(self) -> float:
        return self.value if isinstance(self.value, int | float) else 0


@dataclass(slots=True)
class Figure:
    """One part of a stat line, such as `DR` and `11/adamantine (Huge)`."""

    label: str
    text: str
    for_players: str | None = None
    """What players see if `text` would give an unidentified item away. Empty hides the figure."""


@dataclass(slots=True)
class AtTheTable:
    """The part of a result that only the Foundry module needs."""

    figures: list[Figure]
    """The figures to show on the actor's sheet, the main one first."""
    attacker: Attacker
    """The facts to store with each attack card that this creature rolls."""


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
    """Remarks on overrides, on the cap on Dex, and on where we depart from the sheet."""
    warnings: list[str]
    gm_notes: list[str] | None = None
    """Notes that would give an unidentified item away."""
    seen: FoundryTotals | None = None
    """Foundry's totals at the time, in a live world. The result is stale once they change."""
    at_the_table: AtTheTable | None = None
    """What the Foundry module needs besides. Only a live world stores it."""


def tidy(value: float) -> float:
    """Returns a whole number as an int and rounds off binary noise, so equal sums print alike."""
    if type(value) is int:
        return value
    value = round(value, 6)
    return int(value) if value == int(value) else value

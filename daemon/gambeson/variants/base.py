"""What a variant provides, and how the standard rules handle whatever it leaves alone."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Literal, NamedTuple

from gambeson.model.creature import Creature
from gambeson.model.derived import Card, Entry, Ignored, Line, Tally
from gambeson.model.settings import Rules
from gambeson.model.words import Family, VariantName
from gambeson.variants.hit import Hit

AttackKind = Literal["weapon", "touch", "maneuver"]

BASE = Tally([Line("Base", 10)])


class Against(NamedTuple):
    label: str
    value: float


class Variant(ABC):
    """One creature's defenses under one rule set. Building it has no side effects."""

    name: ClassVar[VariantName]
    families: ClassVar[tuple[Family, ...]] = ("d20",)
    columns: ClassVar[dict[str, str]]
    """The keys that matter most, with titles for a narrow table."""

    def __init__(self, creature: Creature, rules: Rules) -> None:
        self.creature = creature
        self.rules = rules
        self.notes: list[str] = []
        self.entries = self._work_out()
        self.values: dict[str, Any] = self._values()

    @abstractmethod
    def _work_out(self) -> list[Entry]: ...

    @abstractmethod
    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> Against: ...

    def _values(self) -> dict[str, Any]:
        return {entry.key: entry.value for entry in self.entries}

    def against(self, kind: AttackKind, *, flat_footed: bool) -> Against:
        if kind != "maneuver" or self.creature.family != "d20":
            return self._against_weapon(touch=kind == "touch", flat_footed=flat_footed)
        if flat_footed:
            return Against("flat-footed CMD", self.creature.cmd_flat_footed)
        return Against("CMD", self.creature.standard["cmd"].value)

    def critical_defense(self, *, flat_footed: bool) -> float | None:
        """None where the attacker confirms a threat instead."""
        return None

    def physical_reduction(self, hit: Hit) -> Tally:
        """The highest DR that the hit does not bypass."""
        tally = Tally()
        for dr in self.creature.other_dr:
            if dr.is_bypassed_by(hit.properties):
                tally.ignored.append(Ignored(str(dr), dr.amount, "bypassed"))
            elif not tally.lines:
                tally.lines.append(Line(str(dr), dr.amount))
        return tally

    def resistance(self, energy: str) -> float:
        creature = self.creature
        if energy in creature.immunities or energy in creature.greater_immunities:
            return math.inf
        return creature.resistances.get(energy, 0)

    def reduction_in_words(self) -> list[str]:
        return [str(dr) for dr in self.creature.other_dr]

    def card(self) -> Card:
        return Card(
            normal=self.against("weapon", flat_footed=False).value,
            touch=self.against("touch", flat_footed=False).value,
            flat_footed=self.against("weapon", flat_footed=True).value,
            maneuver=self.against("maneuver", flat_footed=False).value,
            maneuver_flat_footed=self.against("maneuver", flat_footed=True).value,
            reduction="; ".join(self.reduction_in_words()),
        )

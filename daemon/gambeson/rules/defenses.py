"""What a variant is, and how the standard rules handle whatever it leaves alone."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from gambeson.model.attack import Attack
from gambeson.model.creature import Creature, DamageReduction
from gambeson.model.derived import Card, Entry, Figure, Ignored, Line, Tally
from gambeson.model.terms import Family
from gambeson.rules.hit import Hit
from gambeson.rules.nature import Body, body_of
from gambeson.rules.steps import Term

AttackKind = Literal["weapon", "touch", "maneuver"]

SHEET_NUMBERS = {"d20": ("ac", "touch", "flat_footed", "cmd"), "descending-AC": ("ac", "aac")}
BASE = Tally([Line("Base", 10)])


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One rule set. The commands, the config, the report and the module all ask this."""

    name: str
    title: str
    help: str = ""
    """One line, for the Rules window."""
    work_out: "Callable[[Variant, Creature, Any], Defenses]"
    """Given this variant, a creature and the options. It has no side effects."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The values that matter most, the main one first, with titles for a narrow table."""
    families: tuple[Family, ...] = ("d20",)
    options: type | None = None
    """A dataclass, which becomes the variant's section of config.toml."""
    options_from: str | None = None
    """For an own variant, the built-in one whose options it follows."""
    traits: frozenset[str] = frozenset()
    """Words for an attack that only this variant gives a meaning."""
    is_default: bool = False
    place: int = 100
    """In lists."""

    @property
    def section(self) -> str:
        return (self.options_from or self.name).replace("-", "_")

    @property
    def misfit(self) -> str:
        """Why it cannot be used for some actor."""
        return f"{self.name} is for {' and '.join(self.families)} systems"

    def fits(self, family: str) -> bool:
        return family in self.families

    def defenses(self, creature: Creature, rules: object) -> "Defenses":
        """`rules` holds each variant's options under the name of its section."""
        return self.work_out(self, creature, getattr(rules, self.section) if self.options else None)

    def blank(self, family: Family) -> "Defenses":
        """Those of a creature with nothing at all, which tell what values there are."""
        standard = {key: Tally() for key in SHEET_NUMBERS[family]}
        creature = Creature(system="", family=family, is_pc=False, standard=standard, modifiers=[])
        return self.work_out(self, creature, self.options() if self.options else None)


class NumberToHit(NamedTuple):
    label: str
    value: float


class CriticalDefense(NamedTuple):
    """The target's own check against a threat."""

    bonus: float
    dc: tuple[Term, ...]


class OwnReductions(NamedTuple):
    dr: Sequence[DamageReduction]
    resistances: Mapping[str, float]
    immunities: set[str]


class Limits(NamedTuple):
    """What house rules do to physical damage after reduction."""

    minimum: int = 0
    converts: int = 0
    """The most that turns nonlethal."""


NO_LIMITS = Limits()


class Defenses(ABC):
    """One creature under one variant: its values, and how it is attacked."""

    def __init__(
        self,
        variant: Variant,
        creature: Creature,
        entries: list[Entry],
        *,
        notes: Sequence[str | None] = (),
        values: dict[str, Any] | None = None,
    ) -> None:
        self.variant = variant
        self.creature = creature
        self.entries = entries
        self.notes = list(filter(None, notes))
        self.values: dict[str, Any] = values or {entry.key: entry.value for entry in entries}
        self._known: dict[tuple[AttackKind, bool], NumberToHit] = {}

    @cached_property
    def body(self) -> Body:
        return body_of(self.creature)

    def with_entries(self, entries: Mapping[str, Entry]) -> Self:
        """A copy in which an own variant's values take the place of those with their keys."""
        changed = copy(self)
        changed.entries = [entries.get(each.key, each) for each in self.entries]
        changed.values = self.values | {k: e.value for k, e in entries.items() if k in self.values}
        changed._known = {}
        return changed

    @abstractmethod
    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit: ...

    def against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        """Remembered, as every attack asks."""
        if (kind, flat_footed) not in self._known:
            self._known[kind, flat_footed] = self._against(kind, flat_footed=flat_footed)
        return self._known[kind, flat_footed]

    def _against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        if kind != "maneuver" or self.creature.family != "d20":
            return self._against_weapon(touch=kind == "touch", flat_footed=flat_footed)
        on_the_sheet = self.creature.standard["cmd"].value
        cmd = self.values.get("cmd", on_the_sheet)
        if flat_footed:
            return NumberToHit(
                "flat-footed CMD", self.creature.cmd_flat_footed + cmd - on_the_sheet
            )
        return NumberToHit("CMD", cmd)

    def lost_to_brilliant_energy(self) -> float:
        """How much of what a weapon rolls against is armor and shield, which it passes through."""
        return 0

    def kept_against_an_incorporeal_touch(self) -> float:
        """How much force effects and ghost touch gear add to the number that it rolls against."""
        return 0

    def bonus_of(self, attacker: Creature) -> float:
        """What the attacker adds to its roll on this variant's scale, beyond the attack's bonus."""
        return 0

    def critical_defense(
        self, attack: Attack, attacker: Creature | None, roll: int
    ) -> CriticalDefense | None:
        """None where the attacker confirms a threat instead."""
        return None

    @property
    def fortification(self) -> int:
        return int(self.creature.fortification.value)

    @property
    def limits(self) -> Limits:
        return NO_LIMITS

    def physical_reduction(self, hit: Hit) -> Tally:
        """The highest DR that the hit does not bypass."""
        tally = Tally()
        for dr in self.creature.other_dr:
            if dr.is_bypassed_by(hit.properties):
                tally.ignored.append(Ignored(str(dr), dr.amount, "bypassed"))
            elif not tally.lines:
                tally.lines.append(Line(str(dr), dr.amount))
        return tally

    def is_armor_bypassed(self, hit: Hit) -> bool:
        """Whether the variant's own reduction, which the creature has, does nothing to this hit."""
        return False

    def resistance(self, energy: str, hit: Hit) -> float:
        creature = self.creature
        if energy in creature.immunities or energy in creature.greater_immunities:
            return math.inf
        return creature.resistances.get(energy, 0)

    def own_reductions(self) -> OwnReductions:
        """Those that the variant leaves as they are."""
        creature = self.creature
        immunities = {*creature.immunities, *creature.greater_immunities}
        return OwnReductions(creature.other_dr, creature.resistances, immunities)

    def reduction_in_words(self) -> list[str]:
        return [str(dr) for dr in self.creature.other_dr]

    def figures(self) -> list[Figure]:
        """As a stat block would put it. By default every number, and the creature's own DR."""
        numbers = (
            each for each in self.entries if isinstance(self.values.get(each.key), int | float)
        )
        figures = [Figure(each.label, f"{each.value:g}") for each in numbers]
        dr = " and ".join(each.stat for each in self.own_reductions().dr)
        return [*figures, Figure("DR", dr)] if dr else figures

    def card(self) -> Card:
        return Card(
            normal=self.against("weapon", flat_footed=False).value,
            touch=self.against("touch", flat_footed=False).value,
            flat_footed=self.against("weapon", flat_footed=True).value,
            maneuver=self.against("maneuver", flat_footed=False).value,
            maneuver_flat_footed=self.against("maneuver", flat_footed=True).value,
            reduction="; ".join(self.reduction_in_words()),
        )

"""What a variant is, and how the standard rules handle whatever a variant leaves alone."""

import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

from gambeson.model.attack import Attack
from gambeson.model.creature import Creature, DamageReduction
from gambeson.model.derived import Card, Entry, Figure, Ignored, Line, Tally
from gambeson.model.terms import Family
from gambeson.rules.branches import ONE_BRANCH, Branches
from gambeson.rules.creature_types import TargetKind, target_kind
from gambeson.rules.hit import Hit
from gambeson.rules.steps import Term

AttackKind = Literal["weapon", "touch", "maneuver"]
BASE = Tally([Line("Base", 10)])

_SHEET_NUMBERS = {"d20": ("ac", "touch", "flat_footed", "cmd"), "descending-AC": ("ac", "aac")}


@dataclass(frozen=True, kw_only=True)
class Variant:
    """One set of armor rules, as the commands, the config, the report and the module offer it."""

    name: str
    title: str
    help: str = ""
    """One line that describes the variant in the Rules window."""
    work_out: "Callable[[Variant, Creature, Any], Defenses]"
    """Builds the defenses from this variant, a creature and the options, with no side effects."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The values that matter most, the main one first, with titles for a narrow table."""
    families: tuple[Family, ...] = ("d20",)
    options: type | None = None
    """A dataclass, which becomes the variant's section of config.toml."""
    options_from: str | None = None
    """The built-in variant whose options an own variant follows. Built-in ones have None."""
    own_options: Mapping[str, object] = field(default_factory=dict)
    """The options that an own variant sets for itself, whatever their section says."""
    traits: frozenset[str] = frozenset()
    """The traits of an attack to which only this variant gives a meaning."""
    is_default: bool = False
    place: int = 100
    """Lists of variants are sorted by this."""

    @property
    def section(self) -> str:
        """The name of the section of config.toml that holds its options."""
        return (self.options_from or self.name).replace("-", "_")

    @property
    def misfit(self) -> str:
        """The reason to give when it is chosen for an actor that it does not fit."""
        return f"{self.name} is for {' and '.join(self.families)} systems"

    def fits(self, family: str) -> bool:
        return family in self.families

    def defenses(self, creature: Creature, rules: object) -> "Defenses":
        """`rules` holds `defender_rolls`, and each variant's options under its section's name."""
        options: Any = getattr(rules, self.section) if self.options else None
        if self.own_options:
            options = replace(options, **self.own_options)
        defenses = self.work_out(self, creature, options)
        who = getattr(rules, "defender_rolls", "none")
        defenses.rolls_for_itself = who == "all" or (who == "pcs" and creature.is_pc)
        return defenses

    def blank(self, family: Family) -> "Defenses":
        """Returns the defenses of a creature with nothing, which show what values there are."""
        creature = Creature.blank(family, standard={key: Tally() for key in _SHEET_NUMBERS[family]})
        return self.work_out(self, creature, self.options() if self.options else None)


class NumberToHit(NamedTuple):
    """What an attack roll has to reach, such as flat-footed AC 15."""

    label: str
    value: float


class AttackerValues(NamedTuple):
    """The values of a variant that count when a creature attacks."""

    attack_bonus: float = 0
    """What the attacker adds to its roll on this variant's scale, beyond the attack's bonus."""
    critical_dc_modifier: float = 0
    level: int = 0
    """This and `base_attack_bonus` are filled in only for a house rule that reads them."""
    base_attack_bonus: int = 0


class CriticalDefense(NamedTuple):
    """The check with which a target turns a threat into a normal hit."""

    bonus: float
    dc_from_attacker: float
    dc_from_size: float

    def dc_terms(self, attack_roll: int) -> tuple[Term, ...]:
        terms = {"die": attack_roll, "attacker": self.dc_from_attacker, "size": self.dc_from_size}
        return tuple(Term(source, amount) for source, amount in terms.items() if amount)

    def dc(self, attack_roll: int) -> float:
        return attack_roll + self.dc_from_attacker + self.dc_from_size

    def needs(self, attack_roll: int) -> int:
        """Returns the lowest natural roll with which the check succeeds, or 21 if none does."""
        return min(max(math.ceil(self.dc(attack_roll) - self.bonus), 1), 21)


class OwnReductions(NamedTuple):
    """The creature's own DR, resistances and immunities that a variant leaves as they are."""

    dr: Sequence[DamageReduction]
    resistances: Mapping[str, float]
    immunities: set[str]


class HouseRules(NamedTuple):
    """What a table's own rules do to physical damage after its reduction."""

    minimum: int = 0
    """This much of a hit always gets through."""
    converts: int = 0
    """Up to this much of what gets through turns nonlethal."""


class Defenses:
    """One creature under one variant: its values, and how it meets an attack.

    The methods here are the standard rules. A variant overrides those that it changes.
    """

    changes_only_ac: ClassVar[bool] = False
    """A variant that sets this has the standard odds wherever its numbers to hit are standard."""
    sees_the_hit = False
    """Whether `branches` has anything to say. If not, the odds can take a shorter way."""
    rolls_for_itself = False
    """The creature rolls its defense, and its attackers make no attack roll."""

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
        self._numbers_to_hit: dict[tuple[AttackKind, bool], NumberToHit] = {}

    @cached_property
    def target_kind(self) -> TargetKind:
        return target_kind(self.creature)

    def with_entries(self, entries: Mapping[str, Entry]) -> Self:
        """Returns a copy in which an own variant's entries replace those with the same keys."""
        changed = copy(self)
        changed.entries = [entries.get(each.key, each) for each in self.entries]
        replaced = {key: entry.value for key, entry in entries.items() if key in self.values}
        changed.values = self.values | replaced
        changed._numbers_to_hit = {}
        return changed

    def against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        """Returns the number to hit. It is remembered, because every attack asks for it."""
        if (kind, flat_footed) not in self._numbers_to_hit:
            self._numbers_to_hit[kind, flat_footed] = self._against(kind, flat_footed=flat_footed)
        return self._numbers_to_hit[kind, flat_footed]

    def _against(self, kind: AttackKind, *, flat_footed: bool) -> NumberToHit:
        if kind != "maneuver" or self.creature.family != "d20":
            return self._against_weapon(touch=kind == "touch", flat_footed=flat_footed)
        on_the_sheet = self.creature.standard["cmd"].value
        cmd = self.values.get("cmd", on_the_sheet)
        if flat_footed:
            shift = cmd - on_the_sheet
            return NumberToHit("flat-footed CMD", self.creature.cmd_flat_footed + shift)
        return NumberToHit("CMD", cmd)

    def _against_weapon(self, *, touch: bool, flat_footed: bool) -> NumberToHit:
        raise NotImplementedError("a variant defines this, or `_against` if it has no CMD")

    def lost_to_brilliant_energy(self) -> float:
        """Returns how much of the number to hit is armor and shield, which that passes through."""
        return 0

    def kept_against_an_incorporeal_touch(self) -> float:
        """Returns what force effects and ghost touch gear add to the number to touch."""
        return 0

    def values_of_attacker(self, attacker: Creature) -> AttackerValues:
        """An attack follows its target's variant, so the attacker's values are asked for here."""
        return AttackerValues()

    def critical_defense(self, attack: Attack) -> CriticalDefense | None:
        """Returns None where the attacker confirms a threat instead."""
        return None

    @property
    def fortification(self) -> int:
        return int(self.creature.fortification.value)

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules()

    def physical_reduction(self, hit: Hit) -> Tally:
        """Returns the highest DR that the hit does not bypass."""
        tally = Tally()
        for dr in self.creature.other_dr:
            if dr.is_bypassed_by(hit.counts_as):
                tally.ignored.append(Ignored(str(dr), dr.amount, "bypassed"))
            elif not tally.lines:
                tally.lines.append(Line(str(dr), dr.amount))
        return tally

    def branches(self, hit: Hit, attacker: AttackerValues, *, with_reasons: bool) -> Branches:
        """Returns what house rules do to this hit besides, by how high its attack roll is."""
        return ONE_BRANCH

    @property
    def reduces_criticals_alike(self) -> bool:
        """A variant may say that it takes as much off a critical hit, to spare the odds asking."""
        return self.changes_only_ac

    def is_armor_bypassed(self, hit: Hit) -> bool:
        """Returns whether the variant gives the creature a reduction that this hit ignores."""
        return False

    def resistance(self, energy: str, hit: Hit) -> float:
        """Returns how much comes off damage of this energy, which is infinite for an immunity."""
        creature = self.creature
        if energy in creature.immunities or energy in creature.greater_immunities:
            return math.inf
        return creature.resistances.get(energy, 0)

    def own_reductions(self) -> OwnReductions:
        creature = self.creature
        immunities = {*creature.immunities, *creature.greater_immunities}
        return OwnReductions(creature.other_dr, creature.resistances, immunities)

    def reduction_in_words(self) -> list[str]:
        return [str(dr) for dr in self.creature.other_dr]

    def figures(self) -> list[Figure]:
        """Returns the parts of a stat line: every value that is a number, and the DR."""
        figures = [
            Figure(entry.label, f"{entry.value:g}")
            for entry in self.entries
            if isinstance(self.values.get(entry.key), int | float)
        ]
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

"""A creature as the rules see it, whichever game system it came from."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace
from typing import Any

from gambeson.model.derived import Tally
from gambeson.model.modifier import Modifier
from gambeson.model.terms import CreatureTrait, Family
from gambeson.model.world import Ability

MEDIUM = 4
SIZE_MODIFIER = (8, 4, 2, 1, 0, -1, -2, -4, -8)
"""To AC and attack rolls, from Fine to Colossal."""
NO_BYPASS = "\u2014"
_NOT_GENERAL = frozenset({"armor", "shield", "natural", "cmd"})


@dataclass(frozen=True, slots=True)
class DamageReduction:
    amount: float
    bypass: tuple[tuple[str, ...], ...] = ()
    """Alternatives, each with all the words that it needs. Empty for DR/-."""

    @property
    def bypass_text(self) -> str:
        return " or ".join(" and ".join(needed) for needed in self.bypass) or "-"

    @property
    def stat(self) -> str:
        """As a stat block has it."""
        return f"{self.amount:g}/{self.bypass_text if self.bypass else NO_BYPASS}"

    def is_bypassed_by(self, properties: Set[str]) -> bool:
        return any(all(each in properties for each in needed) for needed in self.bypass)

    def names(self, kind: str) -> bool:
        return any(kind in needed for needed in self.bypass)

    def __str__(self) -> str:
        return f"DR {self.amount:g}/{self.bypass_text}"


@dataclass(frozen=True, slots=True)
class Override:
    """One key of an actor's or an item's overrides, or one of its extra modifiers."""

    item: str | None
    key: str
    value: Any
    subject: str
    """What a note calls it."""
    is_secret: bool
    """Its item is not identified."""

    @property
    def owner(self) -> str:
        return self.item or "the actor"


def override_counts_in(family: Family, key: str) -> bool:
    """Returns whether the override with this key has a meaning in that family of game systems."""
    return family == "d20" or key in ("variant", "modifiers")


@dataclass(slots=True, kw_only=True)
class Creature:
    system: str
    family: Family
    is_pc: bool
    standard: dict[str, Tally]
    """The numbers on the game system's own sheet."""
    modifiers: list[Modifier]
    own_variant: str | None = None
    overrides: list[Override] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    gm_notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    level: float = 0
    size: int = MEDIUM
    base_attack_bonus: float = 0
    class_levels: float = 0
    abilities: Mapping[Ability, float] = field(default_factory=dict)
    """The modifiers."""
    armor_weight: int = 0
    """Of what is worn: 0 none, 1 light, 2 medium, 3 heavy."""
    armor_proficiency: int = 0
    """The heaviest that it is proficient with."""
    dex: Tally = field(default_factory=Tally)
    """The modifier after the cap from armor, shield and load."""
    cmd_flat_footed: float = 0
    conditions: Set[str] = frozenset()
    denied: bool = False
    helpless: bool = False
    other_dr: list[DamageReduction] = field(default_factory=list)
    resistances: dict[str, float] = field(default_factory=dict)
    immunities: Set[str] = frozenset()
    """Damage types."""
    greater_resistances: Set[str] = frozenset()
    greater_immunities: Set[str] = frozenset()
    fortification: Tally = field(default_factory=Tally)
    hides_fortification: bool = False
    """It comes from an item that is not identified."""
    critical_feats: list[str] = field(default_factory=list)
    traits: Mapping[CreatureTrait, str] = field(default_factory=dict)
    """Each with what gives it, such as an item's name or "Override"."""
    heaviest_armor_for: Mapping[str, int] = field(default_factory=dict)
    """The highest `armor_weight` at which a trait works, for those that have a limit."""
    vulnerabilities: Set[str] = frozenset()
    hardness: float = 0

    # Descending-AC systems
    unprotected_ac: Tally = field(default_factory=Tally)
    thac0: float = 19

    def modifiers_to(self, component: str) -> list[Modifier]:
        return [each for each in self.modifiers if each.component == component]

    def general_modifiers(self) -> list[Modifier]:
        return [each for each in self.modifiers if each.component not in _NOT_GENERAL]

    def without_extra_modifiers(self) -> "Creature":
        """Returns the creature with only the modifiers that its sheet counts."""
        # They are known by source, because other steps put changed copies in their place.
        sources = {each.value.source for each in self.overrides if each.key == "modifiers"}
        if not sources:
            return self
        return replace(self, modifiers=[x for x in self.modifiers if x.source not in sources])


@dataclass(frozen=True, slots=True)
class Correction:
    """The creature after one more of Foundry's own totals was taken over."""

    what: str
    creature: Creature

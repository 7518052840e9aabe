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
"""The size modifier to AC and attack rolls, from Fine to Colossal."""
NO_BYPASS = "\u2014"
_NOT_GENERAL = frozenset({"armor", "shield", "natural", "cmd"})


@dataclass(frozen=True, slots=True)
class DamageReduction:
    amount: float
    bypass: tuple[tuple[str, ...], ...] = ()
    """The ways to bypass it, each with all the words that it needs. DR/- has none."""

    @property
    def bypass_text(self) -> str:
        return " or ".join(" and ".join(needed) for needed in self.bypass) or "-"

    @property
    def stat(self) -> str:
        """The DR as a stat block prints it, such as "10/magic"."""
        return f"{self.amount:g}/{self.bypass_text if self.bypass else NO_BYPASS}"

    def is_bypassed_by(self, properties: Set[str]) -> bool:
        return any(all(each in properties for each in needed) for needed in self.bypass)

    def names(self, kind: str) -> bool:
        return any(kind in needed for needed in self.bypass)

    def __str__(self) -> str:
        return f"DR {self.amount:g}/{self.bypass_text}"


@dataclass(frozen=True, slots=True)
class Invulnerability:
    """An old-school monster's immunity to all but a few means of attack."""

    source: str
    """The name of the ability that gives it."""
    harmed_by: frozenset[str]
    """The means that harm it: `magic`, `silver` or energies."""
    halved: frozenset[str] = frozenset()
    """Those of the means that deal only half damage."""
    form: str = ""
    """The form in which alone it has the immunity, such as a werewolf's "animal form"."""

    @property
    def means(self) -> str:
        """The means as a GM would list them, such as "magic or silver"."""
        return " or ".join(sorted(self.harmed_by))


@dataclass(frozen=True, slots=True)
class Override:
    """One key of an actor's or an item's overrides, or one of its extra modifiers."""

    item: str | None
    """The name of the item that has it, or None if it is the actor's own."""
    key: str
    value: Any
    subject: str
    """The words by which a note to the GM names it."""
    is_secret: bool
    """Its item is not identified, so players must not learn of it."""

    @property
    def owner(self) -> str:
        return self.item or "the actor"


def override_counts_in(family: Family, key: str) -> bool:
    """Returns whether the override with this key has a meaning in that family of game systems."""
    return family == "d20" or key in ("variant", "modifiers")


@dataclass(slots=True, kw_only=True)
class Creature:
    """All that the variants can know of an actor. A game system fills it in."""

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
    """The ability modifiers, and not the scores."""
    armor_weight: int = 0
    """The category of the worn armor: 0 for none, 1 for light, 2 for medium and 3 for heavy."""
    armor_proficiency: int = 0
    """The heaviest category of armor that it is proficient with."""
    dex: Tally = field(default_factory=Tally)
    """The Dex modifier after the cap from armor, shield and load."""
    cmd_flat_footed: float = 0
    conditions: Set[str] = frozenset()
    denied: bool = False
    """It is denied its Dex bonus to AC."""
    helpless: bool = False
    other_dr: list[DamageReduction] = field(default_factory=list)
    """The DR that it has under the standard rules, highest first."""
    resistances: dict[str, float] = field(default_factory=dict)
    immunities: Set[str] = frozenset()
    """The damage types that it is immune to."""
    greater_resistances: Set[str] = frozenset()
    greater_immunities: Set[str] = frozenset()
    fortification: Tally = field(default_factory=Tally)
    hides_fortification: bool = False
    """Its fortification comes from an item that is not identified."""
    critical_feats: list[str] = field(default_factory=list)
    traits: Mapping[CreatureTrait, str] = field(default_factory=dict)
    """Each trait with what gives it, such as an item's name or "Override"."""
    heaviest_armor_for: Mapping[str, int] = field(default_factory=dict)
    """The highest `armor_weight` at which a trait works, for those that have a limit."""
    vulnerabilities: Set[str] = frozenset()
    hardness: float = 0

    # Only systems with descending AC have these.
    unprotected_ac: Tally = field(default_factory=Tally)
    thac0: float = 19
    invulnerability: Invulnerability | None = None

    @classmethod
    def blank(cls, family: Family, **values: Any) -> "Creature":
        """Returns a creature of no actor, which has nothing but these values."""
        values = {"standard": {}, **values}
        return cls(system="", family=family, is_pc=False, modifiers=[], **values)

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
        return replace(self, modifiers=[m for m in self.modifiers if m.source not in sources])


@dataclass(frozen=True, slots=True)
class Correction:
    """The creature after one more of its totals has been corrected to Foundry's own."""

    what: str
    """The name of that total, such as "max Dex"."""
    creature: Creature

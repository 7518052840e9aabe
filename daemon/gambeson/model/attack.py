"""One attack, and what comes of it."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, get_args

from gambeson.model import STRICT
from gambeson.model.world import LARGEST

Size = Literal[
    "fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"
]
SIZES: tuple[Size, ...] = get_args(Size)

Verdict = Literal["miss", "hit", "critical"]
Check = Literal["defense", "confirmation", "fortification"]
Save = Literal["fortitude", "reflex", "will"]
SaveEffect = Literal["half", "negates"]


def _within(low: int, high: int, default: int | None) -> Any:
    """Returns a field whose bounds pydantic checks when the attack comes from outside."""
    return field(default=default, metadata={"ge": low, "le": high})


@dataclass(frozen=True, slots=True)
class Damage:
    """One rolled part of a hit, such as 12 slashing."""

    amount: int = _within(-1_000_000, 1_000_000, 0)
    types: tuple[str, ...] = ()
    """The rulebook's words or pf1's ids. With none, it is the weapon's untyped damage."""


@dataclass(frozen=True, slots=True)
class SavingThrow:
    """The target's save against an attack's damage, such as Reflex half."""

    type: Save
    effect: SaveEffect
    succeeded: bool


@dataclass(frozen=True, slots=True)
class CriticalDCModifier:
    """What an attacker adds to the critical DC under one own variant."""

    variant: str
    value: float = field(metadata={"ge": -LARGEST, "le": LARGEST})


@dataclass(frozen=True, slots=True)
class Attacker:
    """All that the rules ask of whoever attacks, so that a card can outlast its token."""

    __pydantic_config__: ClassVar = STRICT

    size: Size
    base_attack_bonus: int = field(metadata={"ge": -LARGEST, "le": LARGEST})
    critical_feats: int = field(metadata={"ge": 0, "le": LARGEST})
    traits: list[str]
    """What its attacks may count as: its subtypes, and `magic` or `epic` if it has that DR."""
    critical_dc_modifiers: list[CriticalDCModifier]
    """There is one for each own variant, since its formulas may give another than the book."""


@dataclass(frozen=True, slots=True)
class Attack:
    """Everything that is known of one attack. Dice are rolled by the caller."""

    __pydantic_config__: ClassVar = STRICT

    roll: int | None = _within(1, 20, None)
    """The natural die, or None for damage that needs no attack roll."""
    bonus: int = _within(-10_000, 10_000, 0)
    threat: int = _within(1, 20, 20)
    """The lowest natural roll that threatens."""
    multiplier: int = _within(1, 100, 2)
    """The critical multiplier, which is 1 if the attack cannot threaten."""
    damage: tuple[Damage, ...] = ()
    """The damage of a normal hit."""
    critical_extra: tuple[Damage, ...] | None = None
    """What a critical adds, if that was rolled. Otherwise `damage` is multiplied."""
    enhancement: int = _within(0, 100, 0)
    size: Size | None = None
    """The size of the attacker, or of a swarm's members. The default is Medium, or Tiny."""
    traits: tuple[str, ...] = ()
    """Materials, alignments, `natural`, `spell`, `area`, `ghost-touch`, `nonlethal` and so on."""
    base_attack_bonus: int | None = _within(-100, 1000, None)
    """This counts for the critical DC, in place of an attacking actor's own."""
    critical_feats: int | None = _within(0, 100, None)
    """This number counts for the critical DC, in place of an attacking actor's own."""
    maneuver: bool = False
    touch: bool = False
    flat_footed: bool = False
    """The target is caught flat-footed."""
    defense_modifier: int = _within(-1000, 1000, 0)
    """This is added to the number to hit, as for cover or being prone."""
    half: bool = False
    """The damage is halved before any reduction."""
    ignores_dr: bool = False
    """The attack ignores DR as a smite does, and the variant's own reduction too."""
    verdict: Verdict | None = None
    """The GM's word, whatever the dice say. `hit` is a normal hit."""
    confirmation_roll: int | None = _within(1, 20, None)
    """The natural die of the attacker's confirmation roll."""
    confirmation_bonus: int | None = _within(-10_000, 10_000, None)
    """The bonus of the confirmation roll, if it differs from `bonus`."""
    defense_roll: int | None = _within(1, 20, None)
    """The natural die of the target's critical defense check."""
    fortification_roll: int | None = _within(1, 100, None)
    save: SavingThrow | None = None
    """The target's save. Unlike `half`, it lets Evasion count."""
    critical_dc_modifier: float | None = _within(-10_000, 10_000, None)
    """It takes the place of what `base_attack_bonus` and `critical_feats` come to."""


@dataclass(slots=True, kw_only=True)
class Outcome:
    """A resolved attack. The `critical_` fields are set only on a threat."""

    variant: str
    hit: bool
    against: float
    """The number that the attack had to reach."""
    against_label: str
    damage: int
    """The damage of a normal hit after reduction, or 0 on a miss."""
    nonlethal: int = 0
    """How much of `damage` is nonlethal."""
    threat: bool = False
    critical_damage: int | None = None
    critical_nonlethal: int | None = None
    critical_check: Literal["defense", "confirmation"] | None = None
    """Who rolls next: the target to turn the critical, or the attacker to confirm it."""
    critical_dc: float | None = None
    critical_bonus: float | None = None
    """What that roll adds to its d20."""
    critical_needs: int | None = None
    """The lowest natural die with which that roll succeeds, or 21 if none does."""
    fortification: int = 0
    """The percent chance to negate a critical that still stands, and sneak attack."""
    fortified_damage: int | None = None
    """The damage of a normal hit without its sneak attack, which fortification may negate."""
    pending: Check | None = None
    """The roll that is still needed to tell what the target takes."""
    critical: bool = False
    """True once the critical stands."""
    taken: int | None
    """The damage to apply, or None while a roll is pending."""
    taken_nonlethal: int = 0
    """How much of `taken` is nonlethal."""
    steps: list[str]

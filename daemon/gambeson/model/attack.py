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
RollName = Literal["defender", "defense", "confirmation", "fortification", "armor"]
Roller = Literal["attacker", "target"]
Save = Literal["fortitude", "reflex", "will"]
SaveEffect = Literal["half", "negates"]

MOST_ON_ARMOR_DICE = 100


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
    level: int = _within(0, LARGEST, 0)
    confirmation_bonus: int = _within(0, 100, 0)
    """What Critical Focus adds to a confirmation roll, for a threat that pf1 has not seen."""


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
    attacker_level: int | None = _within(0, 1000, None)
    """This counts for a house rule, in place of an attacking actor's own Hit Dice."""
    defender_roll: int | None = _within(1, 20, None)
    """The natural die of a target that rolls instead of its attacker."""
    armor_roll: int | None = _within(1, MOST_ON_ARMOR_DICE, None)
    """The sum of the dice in a house rule's reduction."""
    ranged: bool = False
    """Only a house rule asks for this. A trait such as `ranged` or `thrown` says it too."""


@dataclass(frozen=True, slots=True)
class RequiredRoll:
    """A roll that an attack waits for. Its result goes into the `Attack` as `NAME_roll`."""

    name: RollName
    roller: Roller
    dice: str
    """Such as "1d20". The result is what the dice show, without `bonus`."""
    bonus: float = 0
    against: float | None = None
    """The DC, or the percent chance of fortification. Armor dice are rolled against nothing."""


@dataclass(slots=True, kw_only=True)
class Outcome:
    """A resolved attack. The `critical_` fields are set only on a threat."""

    variant: str
    hit: bool | None
    """It is None until a target that rolls instead of its attacker has done so."""
    against: float
    """The number that the attack had to reach."""
    against_label: str
    damage: int | None
    """The damage of a normal hit after reduction, 0 on a miss, or None if it waits for a roll."""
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
    required_roll: RequiredRoll | None = None
    """The next roll that is needed to tell what the target takes."""
    pending: RollName | None = None
    """The name of that roll."""
    critical: bool = False
    """True once the critical stands."""
    taken: int | None
    """The damage to apply, or None while a roll is pending."""
    taken_nonlethal: int = 0
    """How much of `taken` is nonlethal."""
    steps: list[str]

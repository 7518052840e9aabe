"""One attack, and what comes of it."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, get_args

from gambeson.model import STRICT

Size = Literal[
    "fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"
]
SIZES: tuple[Size, ...] = get_args(Size)

Verdict = Literal["miss", "hit", "critical"]
Check = Literal["defense", "confirmation", "fortification"]


def _within(low: int, high: int, default: int | None) -> Any:
    return field(default=default, metadata={"ge": low, "le": high})


@dataclass(frozen=True, slots=True)
class Damage:
    """One rolled part of a hit, such as 12 slashing."""

    __pydantic_config__: ClassVar = STRICT

    amount: int = _within(-1_000_000, 1_000_000, 0)
    types: tuple[str, ...] = ()
    """Rulebook words or pf1 ids. None means the weapon's untyped damage."""


@dataclass(frozen=True, slots=True)
class Attack:
    """Everything that is known of one attack. Dice are rolled by the caller."""

    __pydantic_config__: ClassVar = STRICT

    roll: int | None = _within(1, 20, None)
    """The natural die. None for damage that needs no attack roll."""
    bonus: int = _within(-10_000, 10_000, 0)
    threat: int = _within(1, 20, 20)
    """The lowest natural roll that threatens."""
    multiplier: int = _within(1, 100, 2)
    """1 if the attack cannot threaten."""
    damage: tuple[Damage, ...] = ()
    """Of a normal hit."""
    critical_extra: tuple[Damage, ...] | None = None
    """What a critical adds, if that was rolled. Otherwise `damage` is multiplied."""
    enhancement: int = _within(0, 100, 0)
    size: Size | None = None
    """The attacker's, or for a swarm its members'. Medium if unknown; Tiny for a swarm."""
    traits: tuple[str, ...] = ()
    """Materials, alignments, `natural`, `spell`, `area`, `ghost-touch`, `nonlethal` and so on."""
    base_attack_bonus: int | None = _within(-100, 1000, None)
    """The attacker's, for the critical DC. It takes the place of an attacking actor's own."""
    critical_feats: int | None = _within(0, 100, None)
    """How many the attacker has; likewise."""
    maneuver: bool = False
    touch: bool = False
    flat_footed: bool = False
    """The target is caught flat-footed."""
    defense_modifier: int = _within(-1000, 1000, 0)
    """Added to the number to hit: cover, prone."""
    half: bool = False
    """Half damage, before any reduction."""
    ignores_dr: bool = False
    """As a smite does. The variant's own reduction is ignored too."""
    verdict: Verdict | None = None
    """The GM's word, whatever the dice say. `hit` is a normal hit."""
    unused_reduction: int | None = _within(0, 1_000_000, None)
    """For precision damage that was rolled by itself: that of the attacker's last hit."""
    confirmation_roll: int | None = _within(1, 20, None)
    """The natural die of the attacker's confirmation roll."""
    confirmation_bonus: int | None = _within(-10_000, 10_000, None)
    """If it differs from `bonus`."""
    defense_roll: int | None = _within(1, 20, None)
    """The natural die of the target's critical defense check."""
    fortification_roll: int | None = _within(1, 100, None)


@dataclass(slots=True, kw_only=True)
class Outcome:
    """A resolved attack. The `critical_` fields are set only on a threat."""

    __pydantic_config__: ClassVar = STRICT

    variant: str
    hit: bool
    against: float
    """The number that the attack had to reach."""
    against_label: str
    damage: int
    """Of a normal hit, after reduction. 0 on a miss."""
    nonlethal: int = 0
    """The part of `damage` that is."""
    threat: bool = False
    critical_damage: int | None = None
    critical_nonlethal: int | None = None
    critical_check: Literal["defense", "confirmation"] | None = None
    """Who rolls next: the target to turn the critical, or the attacker to confirm it."""
    critical_dc: float | None = None
    critical_bonus: float | None = None
    """What that roll adds to its d20."""
    critical_needs: int | None = None
    """The lowest natural die with which that roll succeeds. 21 if none does."""
    fortification: int = 0
    """The percent chance to negate a critical that still stands."""
    pending: Check | None = None
    """The roll that is still needed to tell whether this is a critical hit."""
    critical: bool = False
    """True once the critical stands."""
    taken: int | None
    """The damage to apply. None while a roll is pending."""
    taken_nonlethal: int = 0
    """The part of `taken` that is."""
    unused_reduction: int = 0
    """Reduction and hardness that the hit was too small to use up."""
    steps: list[str]

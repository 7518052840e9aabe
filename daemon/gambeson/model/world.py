"""What a world knows about an actor that the stored actor does not say."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from gambeson.model import STRICT

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]

LARGEST = 1_000_000_000


def _total() -> Any:
    return field(default=None, metadata={"ge": -LARGEST, "le": LARGEST})


@dataclass(frozen=True)
class WorldSettings:
    """The pf1 world settings that change the numbers."""

    fractional_base_bonuses: bool = False
    coin_weight: float = field(default=50, metadata={"ge": 0, "le": LARGEST})
    """This many coins weigh a pound. With 0 they weigh nothing."""
    metric: bool = False
    """Whether weights are shown in kilograms, which rounds load limits differently."""


@dataclass(slots=True)
class AbilityTotals:
    total: float | None = _total()
    mod: float | None = _total()


@dataclass(slots=True)
class FoundryTotals:
    """The totals that Foundry computed. An ose actor has only `ac`, `aac` and `inputs`."""

    __pydantic_config__: ClassVar = STRICT

    ac: float | None = _total()
    aac: float | None = _total()
    touch: float | None = _total()
    flat_footed: float | None = _total()
    cmd: float | None = _total()
    cmd_flat_footed: float | None = _total()
    armor: float | None = _total()
    shield: float | None = _total()
    natural: float | None = _total()
    base_attack_bonus: float | None = _total()
    hit_dice: float | None = _total()
    size: int | None = field(default=None, metadata={"ge": 0, "le": 8})
    """0 is Fine, 4 Medium, 8 Colossal."""
    max_dex: float | None = _total()
    """The cap on the Dex bonus, or null when nothing caps it."""
    abilities: dict[Ability, AbilityTotals] | None = None
    inputs: str | None = field(default=None, metadata={"max_length": 64})
    """The module's digest of what changes our numbers but not Foundry's, such as DR."""

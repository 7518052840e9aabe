"""An own variant as it is typed."""

from dataclasses import dataclass, field
from typing import ClassVar

from gambeson.model import STRICT

Formula = str | float


@dataclass(frozen=True)
class OwnAttack:
    """Formulas for how a creature is attacked. What is left out is inherited."""

    __pydantic_config__: ClassVar = STRICT

    against: Formula | None = None
    against_flat_footed: Formula | None = None
    against_touch: Formula | None = None
    against_maneuver: Formula | None = None
    reduction: Formula | None = None
    """Comes off physical damage, on top of the inherited reduction."""
    converts: Formula | None = None
    """The most physical damage that then turns nonlethal."""


@dataclass(frozen=True)
class OwnVariant:
    """A variant of the table's own."""

    __pydantic_config__: ClassVar = STRICT

    extends: str = field(default="standard", metadata={"is_name": True})
    """A built-in variant, or another of these."""
    title: str | None = field(default=None, metadata={"min_length": 1, "max_length": 80})
    values: dict[str, Formula] = field(default_factory=dict, metadata={"max_length": 50})
    """Worked out in order, and each rounded down. A known key replaces that value."""
    labels: dict[str, str] = field(default_factory=dict)
    """What to call a value."""
    attack: OwnAttack = field(default_factory=OwnAttack)

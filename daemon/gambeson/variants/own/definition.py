"""An own variant as it is typed in config.toml, before its formulas are checked."""

from dataclasses import dataclass, field
from typing import Any

Formula = str | float


@dataclass(frozen=True)
class OwnAttack:
    """Formulas for how a creature is attacked. What is left out is inherited."""

    against: Formula | None = None
    against_flat_footed: Formula | None = None
    against_touch: Formula | None = None
    against_maneuver: Formula | None = None
    reduction: Formula | None = None
    """This comes off physical damage, on top of the inherited reduction."""
    converts: Formula | None = None
    """The most physical damage that then turns nonlethal."""
    share: Formula | None = None
    """The part of the damage that lands, from 0 to 1."""


@dataclass(frozen=True)
class OwnVariant:
    """A variant of the table's own."""

    extends: str = field(default="standard", metadata={"is_name": True})
    """The name of the variant to start from."""
    title: str | None = field(default=None, metadata={"min_length": 1, "max_length": 80})
    values: dict[str, Formula] = field(default_factory=dict, metadata={"max_length": 50})
    """They are worked out in order and rounded down. An inherited key replaces that value."""
    labels: dict[str, str] = field(default_factory=dict)
    """The name to show for each value."""
    attack: OwnAttack = field(default_factory=OwnAttack)
    options: dict[str, Any] = field(default_factory=dict)
    """Options of the extended variant, which hold for this one alone."""
    help: str | None = field(default=None, metadata={"min_length": 1, "max_length": 300})
    """A sentence that describes it in the Rules window."""

"""A bonus or penalty, and the piece of gear that it may belong to."""

from typing import Literal

from msgspec import Struct

# These are the parts of AC that an override may add to. All after `natural` count as general.
Placement = Literal[
    "armor", "shield", "natural", "general", "dex", "deflection", "dodge", "luck", "size", "other"
]
BonusType = Literal[
    "untyped", "base", "enhancement", "dodge", "haste", "inherent", "deflection", "morale", "luck",
    "sacred", "insight", "resistance", "profane", "trait", "racial", "size", "competence",
    "circumstance", "alchemical",
]  # fmt: skip


class Gear(Struct, eq=False):
    """A source of an armor or shield bonus: a suit, a shield, bracers, a spell."""

    name: str
    worn: bool = False
    """Whether it is a real suit of armor or a real shield."""
    clothing: bool = False
    magical: bool = False
    proficient: bool = True
    check_penalty: float = 0
    adamantine: bool = False
    force: bool = False
    """Whether it is a force effect, which stops incorporeal attackers."""
    ghost_touch: bool = False
    identified: bool = True


class Modifier(Struct, eq=False):
    """One bonus or penalty, with the name of its source."""

    value: float
    component: str
    """What it adds to: a `Placement`, or `cmd` for a modifier to CMD alone."""
    type: str
    """Its bonus type: a `BonusType`, or whatever unknown type the user typed."""
    source: str
    gear: Gear | None = None
    void: str | None = None
    """If set, the reason why it counts in no variant, whatever it is stacked with."""

"""The rulebook's terms, and the other spellings that people and game systems use for them."""

import re
from functools import lru_cache
from typing import Literal, get_args

SystemName = Literal["pf1", "ose"]
Family = Literal["d20", "descending-AC"]
"""A group of game systems with the same kind of AC. Each variant is made for one of them."""

Energy = Literal["acid", "cold", "electricity", "fire", "force", "negative", "positive", "sonic"]
CreatureTrait = Literal[
    "aeon", "amorphous", "construct", "elemental", "incorporeal", "ooze", "ooze-like", "swarm",
    "undead", "cold", "fire", "chaotic", "evil", "good", "lawful", "immune-to-criticals",
    "immune-to-precision", "immune-to-nonlethal", "uncanny-dodge", "evasion", "improved-evasion",
    "negative-energy-affinity",
]  # fmt: skip
"""What a creature is, where that changes damage. Energies and alignments are its subtypes."""
ENERGIES = frozenset[str](get_args(Energy))
PHYSICAL = frozenset({"bludgeoning", "piercing", "slashing"})
AMORPHOUS = ("amorphous", "elemental", "ooze", "ooze like")
ALIGNMENTS = frozenset({"chaotic", "evil", "good", "lawful"})

_SPELLINGS = {
    "adamantium": "adamantine", "alchemical silver": "silver", "b": "bludgeoning",
    "blunt": "bludgeoning", "chaos": "chaotic", "coldiron": "cold iron", "elec": "electricity",
    "electric": "electricity", "electrical": "electricity", "law": "lawful",
    "lightning": "electricity", "magical": "magic", "negative energy": "negative",
    "non lethal": "nonlethal", "p": "piercing", "positive energy": "positive", "s": "slashing",
    "silvered": "silver",
}  # fmt: skip


@lru_cache(maxsize=1024)
def as_term(text: str) -> str:
    """Returns the rulebook's spelling, so that `coldIron` and `Cold-Iron` are `cold iron`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", text)
    plain = " ".join(spaced.lower().split())
    return _SPELLINGS.get(plain, plain)


def slug(typed: str) -> str:
    """Returns a name in one spelling, so that `Armor as DR` and `armor_as_dr` are `armor-as-dr`."""
    return "-".join(typed.lower().replace("_", " ").split())

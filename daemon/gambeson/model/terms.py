"""The rulebook's words, and the other spellings that people and game systems use for them."""

import re
from functools import lru_cache
from typing import Literal, get_args

SystemName = Literal["pf1", "ose"]
Family = Literal["d20", "descending-AC"]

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
    "adamantium": "adamantine",
    "alchemical silver": "silver",
    "b": "bludgeoning",
    "blunt": "bludgeoning",
    "chaos": "chaotic",
    "coldiron": "cold iron",
    "elec": "electricity",
    "electric": "electricity",
    "electrical": "electricity",
    "law": "lawful",
    "lightning": "electricity",
    "magical": "magic",
    "negative energy": "negative",
    "non lethal": "nonlethal",
    "p": "piercing",
    "positive energy": "positive",
    "s": "slashing",
    "silvered": "silver",
}


@lru_cache(maxsize=1024)
def as_term(text: str) -> str:
    """`coldIron`, `Cold-Iron` and `cold iron` are all `cold iron`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", text)
    plain = " ".join(spaced.lower().split())
    return _SPELLINGS.get(plain, plain)


def slug(typed: str) -> str:
    """`Armor as DR` and `armor_as_dr` are both `armor-as-dr`."""
    return "-".join(typed.lower().replace("_", " ").split())

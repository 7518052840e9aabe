"""The hit points that a creature gets back each round, and the hits that stop that."""

import re
from collections.abc import Set
from typing import NamedTuple, Self

from gambeson.model.terms import ALIGNMENTS, ENERGIES, PHYSICAL

_AMOUNT = re.compile(r"(?i)(?:(?:healing|regen\w*) *|^\s*)(\d{1,4})(.{0,200})")
_MATERIALS = ("cold iron", "silver", "adamantine", "magic", "epic")
_MEANS = re.compile("|".join([*_MATERIALS, *sorted(ENERGIES | PHYSICAL | ALIGNMENTS)]))
_NO_WEAPON = re.compile(r"spell|artifact|effect|mythic")


class Healing(NamedTuple):
    """Fast healing, or regeneration."""

    amount: int
    stopped_by: tuple[frozenset[str], ...] = ()
    """A hit stops it if it has all the traits and damage types of any one of these."""

    @classmethod
    def from_text(cls, text: str) -> Self | None:
        """Reads a stat block's "regeneration 5 (acid or fire)", or just "5"."""
        if not (found := _AMOUNT.search(text)):
            return None
        ways: list[frozenset[str]] = []
        for way in re.split(r"[,;]|\bor\b", found[2].lower()):
            if "weapon" in way or not _NO_WEAPON.search(way):
                terms = frozenset(_MEANS.findall(way))
                # No hit is "acid and fire", so either is meant. One can be "epic and good".
                ways += [frozenset([each]) for each in terms] if terms <= ENERGIES else [terms]
        return cls(int(found[1]), tuple(ways))

    def is_stopped_by(self, hit: Set[str]) -> bool:
        return any(way <= hit for way in self.stopped_by)

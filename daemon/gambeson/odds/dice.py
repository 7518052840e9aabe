"""Damage dice: as they are typed, and as every total that they can give."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import icepool  # type: ignore[import-untyped]

from gambeson.errors import ConfigError
from gambeson.model.arms import Roll
from gambeson.vocabulary import damage_types

MOST_DAMAGE = 300
"""Of one typed part."""

_DICE = r"[0-9]{0,3}d[1-9][0-9]{0,2}"
_NUMBER = r"[0-9]{1,3}"
_PART = re.compile(
    rf"\s*\+?((?:{_DICE}|{_NUMBER})(?:\s*\+\s*{_DICE}|\s*[+-]\s*{_NUMBER}){{0,9}})(\s+[a-z][^0-9]*)?\s*",
    re.IGNORECASE,
)


class Spread(NamedTuple):
    least: int
    ways: tuple[int, ...]
    """In how many ways the dice give that amount, the next, and so on."""

    @property
    def most(self) -> int:
        return self.least + len(self.ways) - 1


def parse_roll(text: str) -> Roll:
    found = _PART.fullmatch(text)
    if not found:
        raise ConfigError(f"damage {text[:80]!r}: give dice and a type, as in '2d6+4 slashing'")
    terms = re.findall(r"-?[0-9d]+", "".join(found[1].lower().split()))
    pairs = (term.split("d") for term in terms if "d" in term)
    dice = tuple((int(count or 1), int(sides)) for count, sides in pairs)
    bonus = sum(int(term) for term in terms if "d" not in term)
    highest = sum(count * sides for count, sides in dice)
    if highest > MOST_DAMAGE or not 1 <= highest + bonus <= MOST_DAMAGE:
        raise ConfigError(f"damage {text[:80]!r}: its highest roll must be from 1 to {MOST_DAMAGE}")
    return Roll(dice, bonus, damage_types((found[2] or "").lower()))


def spread_of(rolls: Iterable[Roll]) -> Spread:
    """Of their sum."""
    counts: Counter[int] = Counter()
    least = 0
    for roll in rolls:
        least += roll.bonus
        for count, faces in roll.dice:
            # A die that is subtracted has the same shape, further down.
            least += count if count > 0 else count * faces
            counts[faces] += abs(count)
    return Spread(least, _ways(tuple(sorted(counts.items()))))


@lru_cache(maxsize=1024)
def _ways(dice: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
    total = icepool.Die([0])
    for faces, count in dice:
        total += count @ icepool.d(faces)
    return tuple(total.quantities())

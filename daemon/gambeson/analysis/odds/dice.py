"""Damage dice: as they are typed, and as every total that they can give."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from operator import sub
from typing import NamedTuple

from gambeson.analysis.known_traits import damage_types
from gambeson.errors import ConfigError
from gambeson.model.combat_stats import Roll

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
    most: int
    dice: tuple[tuple[int, int], ...] = ()
    """How many, and their faces."""

    @property
    def amounts(self) -> range:
        return range(self.least, self.most + 1)

    @property
    def ways(self) -> tuple[int, ...]:
        """In how many ways the dice give each of the amounts."""
        return _ways(self.dice)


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
    dice = tuple((count, faces) for faces, count in sorted(counts.items()))
    return Spread(least, least + sum(count * (faces - 1) for count, faces in dice), dice)


@lru_cache(maxsize=1024)
def _ways(dice: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
    ways = [1]
    for count, faces in dice:
        for _ in range(count):
            # With one more die, a total has the ways of the `faces` totals that lead up to it.
            running = list(accumulate(ways + [0] * (faces - 1)))
            ways = list(map(sub, running, [0] * faces + running))
    return tuple(ways)

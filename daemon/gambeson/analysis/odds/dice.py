"""Every total that some dice can give, and in how many ways."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from operator import sub
from typing import NamedTuple

from gambeson.model.roll import Roll


class DiceTotals(NamedTuple):
    least: int
    most: int
    dice: tuple[tuple[int, int], ...] = ()
    """The number and the faces of each kind of die."""

    @property
    def amounts(self) -> range:
        return range(self.least, self.most + 1)

    @property
    def ways(self) -> tuple[int, ...]:
        """The number of ways in which the dice give each of the amounts."""
        return ways_to_roll(self.dice)


def totals_of(rolls: Iterable[Roll]) -> DiceTotals:
    """Returns what the sum of these rolls can come to."""
    counts: Counter[int] = Counter()
    least = 0
    for roll in rolls:
        least += roll.bonus
        for count, faces in roll.dice:
            # Subtracting a die gives the same spread of totals as adding it, only lower.
            least += count if count > 0 else count * faces
            counts[faces] += abs(count)
    dice = tuple((count, faces) for faces, count in sorted(counts.items()))
    return DiceTotals(least, least + sum(count * (faces - 1) for count, faces in dice), dice)


@lru_cache(maxsize=1024)
def ways_to_roll(dice: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
    """Returns the number of ways in which the dice give each sum, from the lowest."""
    ways = [1]
    for count, faces in dice:
        for _ in range(count):
            # With one more die, a total has the ways of the `faces` totals that lead up to it.
            running = list(accumulate(ways + [0] * (faces - 1)))
            ways = list(map(sub, running, [0] * faces + running))
    return tuple(ways)

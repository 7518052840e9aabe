"""What a variant does to one fight, or to the fights with many monsters taken together.

The page's `summary.js` takes the same means and medians, of whatever its reader has filtered.
"""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from gambeson.analysis.fights.fight import Comparison, Fight, Verdict

NOTICEABLE = 0.005
"""A smaller change would be shown as 0%."""

NEXT_TO_NOTHING = 0.02
"""A variant whose fights are this near to the standard ones hardly changes them."""
_A_REAL_LOSS = 0.05


class Summary(NamedTuple):
    typical: Comparison
    """The median length and cost, since a few fights never end, and the mean of all else."""
    verdicts: Counter[Verdict]
    distance: float

    @property
    def loses_most(self) -> int | None:
        """The place of the member whose damage taken rises most beside that dealt, if any does."""
        before, after = self.typical
        taken, dealt = (
            map(change, before.taken, after.taken),
            map(change, before.dealt, after.dealt),
        )
        losses = [more - gained for more, gained in zip(taken, dealt, strict=True)]
        losses = [0 if math.isnan(each) else each for each in losses]
        return losses.index(max(losses)) if max(losses) > _A_REAL_LOSS else None


def change(before: float, after: float) -> float:
    """Returns -0.25 for a quarter less."""
    if before == after:
        return 0
    return after / before - 1 if before else math.inf


def summary_of(fights: Sequence[Comparison]) -> Summary:
    typical = Comparison(*map(_typical, zip(*fights, strict=True)))
    verdicts = Counter(each.verdict for each in fights)
    return Summary(typical, verdicts, fmean(each.distance for each in fights))


def _typical(fights: Sequence[Fight]) -> Fight:
    return Fight(
        rounds=median(each.rounds for each in fights),
        cost=median(each.cost for each in fights),
        taken=tuple(map(fmean, zip(*(each.taken for each in fights), strict=True))),
        dealt=tuple(map(fmean, zip(*(each.dealt for each in fights), strict=True))),
        party_bypassed=fmean(each.party_bypassed for each in fights),
        foes_bypassed=fmean(each.foes_bypassed for each in fights),
    )

"""Challenge ratings, as steps on the rulebook's scale: CR 1 is step 1, and CR 1/2 is step 0."""

import math

_FRACTIONS = {0: 2, -1: 3, -2: 4, -3: 6, -4: 8}
"""The denominator of each rating below 1."""
LOWEST_STEP = min(_FRACTIONS)


def step_of(rating: float) -> int:
    """Returns the nearest step, since pf1 stores CR 1/3 as 0.3375."""
    if rating > 0.75:
        return math.floor(rating + 0.5)
    return min(_FRACTIONS, key=lambda step: abs(1 / _FRACTIONS[step] - rating))


def rating_text(step: float) -> str:
    """Returns the nearest rating as the rulebook writes it."""
    nearest = max(math.floor(step + 0.5), LOWEST_STEP)
    return str(nearest) if nearest > 0 else f"1/{_FRACTIONS[nearest]}"

"""pf1's `sizeRoll`: a weapon's damage dice for a wielder of another size."""

from typing import NamedTuple

from gambeson.model.creature import MEDIUM


class Dice(NamedTuple):
    """A flat 1 is one die with one face."""

    number: int
    faces: int


_CHART = [
    Dice(*pair)
    for pair in (
        (1, 1), (1, 2), (1, 3), (1, 4), (1, 6), (1, 8), (1, 10), (2, 6), (2, 8), (3, 6), (3, 8),
        (4, 6), (4, 8), (6, 6), (6, 8), (8, 6), (8, 8), (12, 6), (12, 8), (16, 6), (16, 8),
    )
]  # fmt: skip
_D6, _D8 = _CHART.index(Dice(1, 6)), _CHART.index(Dice(1, 8))


def size_roll(number: int, faces: int, size: int = MEDIUM, start: int = MEDIUM) -> Dice:
    """The dice at `size`, given those at `start`. Sizes run from 0 (Fine) to 8 (Colossal)."""
    if size == start:
        return Dice(number, faces)
    if number > 1 and faces == 10:  # Turning these into d8s uses up one size.
        number, start = (number, start - 1) if size < start else (number * 2, start + 1)
        faces = 8
    dice = _as_listed(number, faces)
    if dice not in _CHART:
        return dice
    place = _CHART.index(dice)
    # Each size moves at least one step, so more sizes than steps can change nothing.
    for current in range(start, size, -1)[: len(_CHART)]:
        place -= 1 if current <= MEDIUM or place <= _D8 else 2
    for current in range(start, size)[: len(_CHART)]:
        place += 1 if current < MEDIUM or place <= _D6 else 2
    return _CHART[min(max(place, 0), len(_CHART) - 1)]


def _as_listed(number: int, faces: int) -> Dice:
    """The chart's stand-in for dice that are not on it, if it has one."""
    if number > 1 and faces == 4:
        number, faces = (number + 1) // 2, 6 if number % 2 else 8
    elif faces == 12:
        number, faces = number * 2, 6
    dice = Dice(number, faces)
    if dice in _CHART:
        return dice
    listed = [each.number for each in _CHART if each.faces == faces]
    if faces == 6 and (fewer := [each for each in listed if each < number]):
        return Dice(fewer[-1], 8)
    if faces == 8 and (more := [each for each in listed if each > number]):
        return Dice(more[0], 6)
    return dice

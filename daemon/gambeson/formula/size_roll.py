"""pf1's `sizeRoll`, which gives a weapon's damage dice for a wielder of another size."""

from gambeson.model.creature import MEDIUM

# The damage dice chart, as pairs of a count and faces. A flat 1 is one die with one face.
_CHART = [
    (1, 1), (1, 2), (1, 3), (1, 4), (1, 6), (1, 8), (1, 10), (2, 6), (2, 8), (3, 6), (3, 8),
    (4, 6), (4, 8), (6, 6), (6, 8), (8, 6), (8, 8), (12, 6), (12, 8), (16, 6), (16, 8),
]  # fmt: skip
_D6, _D8 = _CHART.index((1, 6)), _CHART.index((1, 8))


def size_roll(count: int, faces: int, size: int = MEDIUM, start: int = MEDIUM) -> tuple[int, int]:
    """Returns the count and faces at `size`, given those at `start`. Fine is 0, and Colossal 8."""
    if size == start:
        return count, faces
    if count > 1 and faces == 10:  # Turning these into d8s uses up one size.
        count, start = (count, start - 1) if size < start else (count * 2, start + 1)
        faces = 8
    dice = _equivalent_on_chart(count, faces)
    if dice not in _CHART:
        return dice
    row = _CHART.index(dice)
    # Each size moves at least one row, so more sizes than rows can change nothing.
    for current in range(start, size, -1)[: len(_CHART)]:
        row -= 1 if current <= MEDIUM or row <= _D8 else 2
    for current in range(start, size)[: len(_CHART)]:
        row += 1 if current < MEDIUM or row <= _D6 else 2
    return _CHART[min(max(row, 0), len(_CHART) - 1)]


def _equivalent_on_chart(count: int, faces: int) -> tuple[int, int]:
    """Returns the dice on the chart that stand in for these, or the same dice if none do."""
    if count > 1 and faces == 4:
        count, faces = (count + 1) // 2, 6 if count % 2 else 8
    elif faces == 12:
        count, faces = count * 2, 6
    if (count, faces) in _CHART:
        return count, faces
    counts = [row_count for row_count, row_faces in _CHART if row_faces == faces]
    if faces == 6 and count > counts[0]:
        return max(lower for lower in counts if lower < count), 8
    if faces == 8 and count < counts[-1]:
        return min(higher for higher in counts if higher > count), 6
    return count, faces

"""Damage whose dice are not rolled yet."""

from typing import NamedTuple

Dice = tuple[tuple[int, int], ...]
"""Pairs of a count and a number of faces. Dice with a negative count are subtracted."""


class Roll(NamedTuple):
    """One part of an attack's damage, such as 2d6+4 slashing."""

    dice: Dice
    bonus: int
    types: tuple[str, ...] = ()
    """The damage types, in the rulebook's words."""

    @property
    def mean(self) -> float:
        return self.bonus + sum(count * (faces + 1) / 2 for count, faces in self.dice)

    @property
    def formula(self) -> str:
        """The dice and the bonus as people write them, such as "2d6+4"."""
        text = "".join(f"{count:+}d{faces}" for count, faces in self.dice)
        return (text + f"{self.bonus:+}" if self.bonus or not text else text).removeprefix("+")

    def __str__(self) -> str:
        return f"{self.formula} {'/'.join(self.types)}".strip()

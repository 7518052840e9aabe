"""What house rules that see the hit do to it, as plain data for the resolver and for the odds."""

from fractions import Fraction
from typing import NamedTuple

from gambeson.model.roll import Dice
from gambeson.rules.steps import Step

Share = float | Fraction
"""It is a fraction where a float would not be exact, so that a third of 9 is 3."""


class Effect(NamedTuple):
    """What the formulas come to for one type of damage and one sum of the armor dice."""

    share: Share = 1
    reduction: int = 0
    converts: int | None = None
    """It is None where no formula replaces the amount that the variant converts anyway."""
    why_share: tuple[Step, ...] = ()
    """The step that says which branch gave the share. The odds leave these out."""
    why_physical: tuple[Step, ...] = ()
    """The same for the reduction and the conversion."""


Effects = tuple[Effect, ...]
"""Damage of several types counts as whichever of these gets most through. The best is first."""

NO_EFFECT = Effect()


class Branch(NamedTuple):
    """What happens to a hit whose attack roll reaches `lowest`, and no higher branch."""

    lowest: float
    dice: Dice
    by_sum: tuple[Effects, ...]
    """The effects for each sum of the dice, from the lowest. With no dice there is one entry."""

    def effects_at(self, armor_roll: int | None) -> Effects | None:
        """Returns None if there are dice, and this is no sum that they can show."""
        if not self.dice:
            return self.by_sum[0]
        sums = sums_of(self.dice)
        return self.by_sum[sums.index(armor_roll)] if armor_roll and armor_roll in sums else None


Branches = tuple[Branch, ...]
"""The branch for the highest rolls comes first, and the last one takes any roll."""

ONE_BRANCH: Branches = (Branch(float("-inf"), (), ((NO_EFFECT,),)),)


def branch_for(branches: Branches, reach: float) -> Branch:
    """`reach` is the highest number that the attack would have hit."""
    return next(each for each in branches if reach >= each.lowest)


def sums_of(dice: Dice) -> range:
    return range(sum(count for count, _ in dice), sum(count * faces for count, faces in dice) + 1)

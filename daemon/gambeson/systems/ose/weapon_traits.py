"""Tells whether an old-school weapon is magic, silver or on fire. ose has no field for these."""

import re

from gambeson.systems import attack_names
from gambeson.systems.ose.items import GearData

_DICE_WITH_BONUS = re.compile(r"[0-9]d[0-9]+ ?[+-] ?[0-9]")


def traits_of(name: str, item: GearData) -> tuple[str, ...]:
    """Returns what a weapon or ammunition strikes as, going by its name and its tags."""
    # The plus in `Claw (1d6+1)` is no sign of magic.
    text = _DICE_WITH_BONUS.sub("", ", ".join([name, *item.tag_names]))
    return tuple(trait for trait, words in attack_names.STRIKES_AS.items() if words.search(text))

"""Figures and ids of the pf1 system."""

from typing import NamedTuple, get_args

from gambeson.model.attack import SIZES
from gambeson.model.world import Ability

ABILITIES: tuple[Ability, ...] = get_args(Ability)

_SIZE_KEYS = ("fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col")
SIZE_INDEX = {name: index for names in (_SIZE_KEYS, SIZES) for index, name in enumerate(names)}

AGE_CATEGORIES = ("young", "adult", "middleAge", "old", "venerable")
AGE_MODIFIERS = {
    "str": (-2, 0, -1, -3, -6),
    "dex": (2, 0, -1, -3, -6),
    "con": (-2, 0, -1, -3, -6),
    "int": (0, 0, 1, 2, 3),
    "wis": (-2, 0, 1, 2, 3),
    "cha": (0, 0, 1, 2, 3),
}

TARGET_NAMES = {
    "size": "size", "acpA": "armor check penalty", "acpS": "shield check penalty",
    "mDexA": "armor max Dex", "mDexS": "shield max Dex",
    **{ability: ability.title() for ability in ABILITIES},
    **{f"{ability}Mod": f"the {ability.title()} modifier" for ability in ABILITIES},
    **{f"{ability}Pen": f"the {ability.title()} penalty" for ability in ABILITIES},
    "carryStr": "carrying Strength", "carryMult": "carrying capacity",
    "ageCategory": "age", "ageCategoryPhysical": "physical age", "ageCategoryMental": "mental age",
    "ac": "AC", "aac": "armor AC", "sac": "shield AC", "nac": "natural armor", "tac": "touch AC",
    "ffac": "flat-footed AC", "bab": "base attack bonus", "cmd": "CMD", "ffcmd": "flat-footed CMD",
}  # fmt: skip
"""The targets that Gambeson computes, in the order in which pf1 applies changes to them."""

ATTACK_TARGET_NAMES = {
    **{f"{kind}attack": "attack rolls" for kind in ("", "m", "r", "t", "n", "w")},
    **{f"{kind}damage": "damage" for kind in ("", "w", "m", "r", "n", "mw", "rw", "tw")},
    "mhp": "hit points",
}

ARMOR_TYPES = {"lightArmor": 1, "mediumArmor": 2, "heavyArmor": 3}
SHIELD_TYPES = {"other": 1, "lightShield": 2, "heavyShield": 3, "towerShield": 4}


class Version(NamedTuple):
    major: int
    minor: float


V9, V10, V11 = Version(9, 0), Version(10, 0), Version(11, 0)
OLDEST = Version(0, 78)
NEWEST = Version(11, 11)

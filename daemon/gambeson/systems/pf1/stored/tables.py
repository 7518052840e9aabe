"""The ids, tables, conditions and version numbers of the pf1 system."""

from typing import NamedTuple, get_args

from gambeson.model.attack import SIZES
from gambeson.model.world import Ability

ABILITIES: tuple[Ability, ...] = get_args(Ability)

_SIZE_KEYS = ("fine", "dim", "tiny", "sm", "med", "lg", "huge", "grg", "col")
SIZE_INDEX = {name: index for names in (_SIZE_KEYS, SIZES) for index, name in enumerate(names)}

AGE_CATEGORIES = ("young", "adult", "middleAge", "old", "venerable")
# Each ability has one modifier for each age category.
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
"""The targets of changes that bear on defenses, in the order in which pf1 applies them."""

ATTACK_TARGET_NAMES = {
    **{f"{kind}attack": "attack rolls" for kind in ("", "m", "r", "t", "n", "w")},
    **{f"{kind}damage": "damage" for kind in ("", "w", "m", "r", "n", "mw", "rw", "tw")},
    "mhp": "hit points",
}
"""The targets of changes that are worked out only when attacks are asked for."""

# These are the values that formulas read as `@armor.type` and `@shield.type`.
ARMOR_TYPES = {"lightArmor": 1, "mediumArmor": 2, "heavyArmor": 3}
SHIELD_TYPES = {"other": 1, "lightShield": 2, "heavyShield": 3, "towerShield": 4}
ARMOR_PROFICIENCIES = {"mediumArmor": "med", "heavyArmor": "hvy", "towerShield": "twr"}

# Before pf1 10, the ids of some conditions had a prefix.
OLD_CONDITION_IDS = {f"pf1_{name}": name for name in ("blind", "sleep", "prone", "deaf")}

HELPLESS = frozenset(
    {"helpless", "sleep", "paralyzed", "dying", "stable", "unconscious", "petrified"}
)
DENY_DEX = HELPLESS | {"blind", "cowering", "stunned", "flatFooted", "pinned"}
"""The conditions that deny the Dex bonus to AC, by the rulebook and on the sheet from pf1 10."""
DENY_DEX_BEFORE_10 = frozenset({"blind", "pinned"})
LIMIT_AN_ABILITY = HELPLESS | {"pinned"}
"""The conditions that hold an ability or its modifier down, whatever changes it has."""
_FEAR = ("shaken", "frightened", "panicked")

# Each gives the amount that a condition adds, by the target of the change where there are several.
AC_PENALTIES = {"blind": -2, "cowering": -2, "stunned": -2, "squeezing": -4, "pinned": -4}
ATTACK_PENALTIES = {
    **{name: {"attack": -2} for name in ("entangled", "grappled", *_FEAR)},
    "dazzled": {"attack": -1},
    "prone": {"mattack": -4},
    "sickened": {"attack": -2, "wdamage": -2},
    "squeezing": {"attack": -4},
}
ABILITY_PENALTIES = {
    "entangled": {"dex": -4},
    "grappled": {"dex": -4},
    "fatigued": {"str": -2, "dex": -2},
    "exhausted": {"str": -6, "dex": -6},
}


class Version(NamedTuple):
    major: int
    minor: float


V9, V10, V11 = Version(9, 0), Version(10, 0), Version(11, 0)
OLDEST = Version(0, 78)
NEWEST = Version(11, 11)

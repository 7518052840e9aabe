"""What pf1's conditions do to defenses and attacks, by their ids."""

# Before pf1 10, some ids had a prefix.
OLD_IDS = {"pf1_blind": "blind", "pf1_sleep": "sleep", "pf1_prone": "prone", "pf1_deaf": "deaf"}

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

"""What pf1's conditions do to defenses and attacks."""

OLD_IDS = {"pf1_blind": "blind", "pf1_sleep": "sleep", "pf1_prone": "prone", "pf1_deaf": "deaf"}

HELPLESS = frozenset(
    {"helpless", "sleep", "paralyzed", "dying", "stable", "unconscious", "petrified"}
)
HELD_AT_ZERO = {"dex": HELPLESS, "str": frozenset({"paralyzed"})}
CONTINUOUS = HELPLESS | {"pinned"}
DENIED = HELPLESS | {"blind", "cowering", "stunned", "flatFooted", "pinned"}
DENIED_BEFORE_10 = frozenset({"blind", "pinned"})

AC_PENALTIES = {"blind": -2, "cowering": -2, "stunned": -2, "squeezing": -4, "pinned": -4}
ATTACK_PENALTIES = {
    **{
        condition: {"attack": -2}
        for condition in ("entangled", "grappled", "shaken", "frightened", "panicked")
    },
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

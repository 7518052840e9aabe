"""The English words that tell something about an attack, where a game system has no field for it.

They are sought in the names of items, and in two cases in their descriptions.
"""

import re
from functools import lru_cache
from typing import get_args

from gambeson.model.tactics import Feat, Limb, WeaponKind

# These describe weapons and ammunition.
THROWN = re.compile(
    r"(?i)\b(javelin|dagger|(short)?spear|dart|(throwing|hand) ?axe|trident|light hammer|shuriken"
    r"|chakram|starknife|harpoon|pilum|club|holy water|oil)s?\b"
)
RETURNING = re.compile(r"(?i)returning")
BRILLIANT_ENERGY = re.compile(r"(?i)brilliant[- ]?energy")
MATERIAL = re.compile(r"(?i)\b(?:adamantine|adamantium|cold[- ]?iron|mithral|silver|silvered)\b")
ALIGNED = re.compile(r"(?i)\b(?:holy|unholy|axiomatic|anarchic)\b")
AMMUNITION_OF_LAUNCHERS = {  # The crossbow is first, because its name has "bow" in it.
    "crossbow": re.compile(r"(?i)\b(bolt|quarrel)s?\b"),
    "bow": re.compile(r"(?i)\barrows?\b"),
}
_BUNDLE = re.compile(r"\((?:\w+ of )?(\d{1,4})\)|^(\d{1,4}) ")
_NOT_IN_BARE_NAME = re.compile(r"\(.*\)|^\d+ |\b(mwk|masterwork)\b|s\b|\W")
_WEAPON_KINDS: dict[WeaponKind, str] = {  # The first that fits counts: a short sword is light.
    "other melee": "flurry",
    "double": "double|two-bladed|quarterstaff|dire flail|urgrosh|hooked hammer",
    "light": (
        "dagger|knife|kukri|short ?sword|gladius|wakizashi|dogslicer|hand ?axe|throwing axe"
        r"|sickle|sap|sai|kama|nunchaku|siangham|starknife|gauntlet|cestus|unarmed strike|light \w+"
    ),
    "two-handed": (
        "great ?(?:sword|axe|club)|falchion|glaive|guisarme|halberd|ranseur|scythe|bardiche|lance"
        "|(?:long)?spear|naginata|tetsubo|earth ?breaker|maul|heavy flail|spiked chain|horsechopper"
    ),
    "one-handed": (
        r"\w*sword|\w*axe|\w*hammer|mace|club|flail|pick|morningstar|scimitar|rapier|trident|whip"
        "|shortspear|katana|falcata|cutlass|khopesh|terbutje|aklys|staff|rod|scepter|shield"
    ),
}
_MELEE_WEAPONS = {kind: re.compile(rf"(?i)\b(?:{x})s?\b") for kind, x in _WEAPON_KINDS.items()}
BOW = re.compile(r"(?i)\b(long|short|horn)?bows?\b")
FIREARM = re.compile(r"(?i)\b(pistol|musket|rifle|revolver|blunderbuss|pepperbox|(shot)?gun)s?\b")
CROSSBOW = re.compile(r"(?i)crossbow")
HEAVY = re.compile(r"(?i)\bheavy\b")
SEVERAL_SHOTS = re.compile(r"(?i)repeating|revolver|pepperbox")
FINESSE = re.compile(r"(?i)rapier|whip|spiked chain|curve blade")
SHIELD_BASH = re.compile(r"(?i)shield|\bbash")
OFF_HAND = re.compile(r"(?i)off.?hand")
EXTRA_ATTACKS = re.compile(r"(?i)\b(flurry|speed)\b")
MADE_BY_A_SMITH = re.compile(r"(?i)\b(mwk|masterwork)\b|^weapon qualities")

# These describe features. A stat block marks a bonus feat with a B, and a mythic one with an M.
_AROUND_FEATURE = re.compile(r"^special (?:attack|quality):|\(.*|\+? ?\d+d\d.*|[\W_]")
_LABEL = re.compile(r"(?i)^(?:\([^)]*\)|\[[^]]*\]|[^:(]{0,30}(?:\d|feat|level)\w* ?:) *")
ROGUE = re.compile(r"(?i)rogue|ninja")
_FEATS: dict[str, Feat] = {
    **{_AROUND_FEATURE.sub("", feat.lower()): feat for feat in get_args(Feat)},
    "impvitalstrike": "Improved Vital Strike",
    "superiortwoweaponfighting": "Multiweapon Mastery",
    "hasted": "Haste",
}
_MENTIONS: dict[Feat, re.Pattern[str]] = {
    **{feat: re.compile(re.sub(r"\W", ".?", feat.lower())) for feat in get_args(Feat)},
    "Two-Weapon Fighting": re.compile(r"(?:two|2|multi).?weapon|\btwf\b"),
    "Sneak Attack": re.compile("sneak"),
}
_ANY_MENTION = re.compile("|".join(each.pattern for each in _MENTIONS.values()))
BREATH_WEAPON = re.compile(r"(?i)(?<!hold )(?<!no )(?<!steal )\bbreath\b")

# These describe what a stat block prints about an attack.
TOUCH = re.compile(r"(?i)(?<!ghost )(?<!ghost-)\btouch|\brays?\b|\bincorporeal\b")
TROOP = re.compile(r"(?i)\s*troop(\s+(attack|damage))?\s*(\(.*)?")
NOT_HIT_POINTS = re.compile(
    r"(?i)\b(?:str|dex|con|int|wis|cha|strength|dexterity|constitution|intelligence|wisdom"
    r"|charisma|ability|bleed|drain|levels?)\b"
)
ONLY_SOMETIMES = re.compile(r"(?i)\b(?:vs|versus|against|rounds?|minutes?)\b")

# These describe a monster's attacks. A breath and hull damage are left out of encounters, and an
# attack that is made alone is no part of an old-school monster's routine.
SWARM = re.compile(r"(?i)\s*swarm(\s+(attack|damage))?\s*(\(.*)?")
BREATH = re.compile(r"(?i)\bbreath\b")
HULL_DAMAGE = re.compile(r"(?i)\s*+(<p>)?[\dd+ ]*hull damage")
MADE_ALONE = re.compile(
    r"(?i)\b(boulder|rock|thrown|tail spike|spit|trample|ram|jump|whirlwind)s?\b"
)
CHANGES_FORM = re.compile(r"(?i)change (form|shape)|shape.?chang")
_PAIRED_LIMBS = frozenset({"claw", "hoof", "pincer", "slam", "talon", "tentacle", "wing"})
_HANDS = ("claw", "slam", "pincer", "arm", "fist")

# These tell an old-school monster's heads apart, and what an old-school weapon strikes as.
HEAD = re.compile(r"\b(\w+)(?:['\u2019]s)? head\b")
HEADS = re.compile(r"\bhead(s|ed)\b")
STRIKES_AS = {
    "magic": re.compile(r"(?i)\+ ?[1-9]|(?<!non-)(?<!non )\b(magic(al)?|enchanted|cursed)\b"),
    "silver": re.compile(r"(?i)\bsilver(ed)?\b"),
    "fire": re.compile(r"(?i)\b(torch(es)?|burning|flaming|oil(?! spray))\b"),
}

# These read the abilities that say what harms an old-school monster. Only the first is for a name;
# the rest are for text in lower case. A sentence that `INVULNERABLE` finds is about the subject,
# and is understood only if all of it fits `ONLY_HARMED_BY`, with a list of `MEANS_OF_HARM`.
MUNDANE_IMMUNITY = re.compile(r"(?i)\bmundane (damage |weapons? )?immunity")
WORDS_OF_HARM = ("harm", "immun", "unaffected", "only", "half")
"""Every name and sentence that the patterns here can find has one of these in it."""
_HARMED = r"(?:harmed|hurt|hit|damaged)"
_ONLY = rf"(?:only (?:be )?{_HARMED}|(?:be )?{_HARMED} only) by"
_UNHARMED = r"(?:unharmed by|unaffected by|immune to|cannot be harmed by)"
INVULNERABLE = re.compile(
    rf"\b{_ONLY}|\b{_UNHARMED} (all (attacks|damage)"
    r"|(all )?(normal|mundane|non-?magical) (weapons|attacks|damage))"
)
ONLY_HARMED_BY = re.compile(
    rf"(?:in (?P<form>\w+ form), )?(?:can )?(?:{_ONLY}|{_UNHARMED} all attacks,? (?:except|but)) "
    r"(?P<means>.+)"
)
MEANS_OF_HARM = re.compile(
    r"(?:extreme )?(?P<term>magic(?:al)?|silver(?:ed)?|fire|cold|acid|lightning|electricity)"
    r"(?:-based)?(?: weapons| attacks| damage)?"
    r"|sleep spells|smoke|other attacks as the referee wishes"  # These deal no damage.
)
HALF_DAMAGE = re.compile(r"all damage (?:is )?reduced by half|half damage from (?P<means>.+)")


@lru_cache(maxsize=1024)
def limb_named(name: str, kind: str | None = None) -> Limb:
    """Returns the limb behind a natural attack. `kind` is given if more than its name tells."""
    name = re.sub(r"^\+\d+ | *\(.*", "", name.casefold())
    singular = re.sub(r"^\d+ |s$", "", name.replace("hooves", "hoof"))
    is_one_of_a_pair = singular == name and (kind or name) in _PAIRED_LIMBS
    return Limb(kind or singular, singular, is_one_of_a_pair, (kind or singular).endswith(_HANDS))


@lru_cache(maxsize=1024)
def melee_weapon_named(name: str) -> WeaponKind | None:
    return next((kind for kind, words in _MELEE_WEAPONS.items() if words.search(name)), None)


@lru_cache(maxsize=4096)
def feats_named(name: str) -> tuple[Feat, ...]:
    """Character generators put several into one item, as in "(Feat 1) Power Attack > Cleave"."""
    return tuple(filter(None, map(_feat_named, _LABEL.sub("", name).split(" > "))))


def _feat_named(name: str) -> Feat | None:
    key = _AROUND_FEATURE.sub("", name.lower())
    return _FEATS.get(key) or (_FEATS.get(key[:-1]) if key.endswith(("b", "m")) else None)


def feats_mentioned(text: str) -> frozenset[Feat]:
    """Returns the feats that a label such as "Greatsword (Power Attack)" names."""
    if not _ANY_MENTION.search(text := text.lower()):
        return frozenset()
    return frozenset(feat for feat, words in _MENTIONS.items() if words.search(text))


def bare_name(name: str) -> str:
    """Returns a key that is the same for `Javelin` and `Mwk Javelins (4)`."""
    return _NOT_IN_BARE_NAME.sub("", name.casefold())


def count_in_bundle(name: str, quantity: float) -> int:
    """Returns how many pieces an item holds. One item named `Javelins (4)` is four javelins."""
    bundle = _BUNDLE.search(name)
    return int(bundle[1] or bundle[2]) if bundle and quantity == 1 else max(int(quantity), 0)

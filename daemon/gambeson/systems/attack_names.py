"""The English words that tell something about an attack, where a game system has no field for it.

They are sought in the names of items, and in two cases in their descriptions.
"""

import re

from gambeson.model.combat_stats import Limb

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


def limb_named(name: str) -> Limb:
    """Returns the limb behind a natural attack. `Claw`, `Claws` and `2 Claws` are of one kind."""
    name = name.casefold()
    kind = re.sub(r"^\d+ |s$", "", name.replace("hooves", "hoof"))
    return Limb(kind, is_one_of_a_pair=name in _PAIRED_LIMBS)


def bare_name(name: str) -> str:
    """Returns a key that is the same for `Javelin` and `Mwk Javelins (4)`."""
    return _NOT_IN_BARE_NAME.sub("", name.casefold())


def count_in_bundle(name: str, quantity: float) -> int:
    """Returns how many pieces an item holds. One item named `Javelins (4)` is four javelins."""
    bundle = _BUNDLE.search(name)
    return int(bundle[1] or bundle[2]) if bundle and quantity == 1 else max(int(quantity), 0)

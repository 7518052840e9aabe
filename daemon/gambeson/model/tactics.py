"""What decides the tactics that a creature can use: its feats, and how it holds each weapon."""

from typing import Literal, NamedTuple

from gambeson.model.roll import Dice, Roll

Feat = Literal[
    "Power Attack", "Piranha Strike", "Deadly Aim", "Rapid Shot", "Manyshot", "Clustered Shots",
    "Vital Strike", "Improved Vital Strike", "Greater Vital Strike",
    "Two-Weapon Fighting", "Improved Two-Weapon Fighting", "Greater Two-Weapon Fighting",
    "Double Slice", "Two-Weapon Rend", "Multiweapon Fighting", "Multiweapon Mastery",
    "Rapid Reload", "Crossbow Mastery", "Multiattack", "Weapon Finesse",
    "Haste", "Sneak Attack", "Rend",
]  # fmt: skip
"""The feats that tactics depend on. The last three are not feats, but are had in the same way."""

WeaponKind = Literal[
    "light", "one-handed", "two-handed", "double", "natural", "other melee",
    "bow", "firearm", "other ranged",
]  # fmt: skip


class Limb(NamedTuple):
    """The part of the body that makes a natural attack."""

    kind: str
    """The rulebook's word for it, such as `claw`, or else the same as `name`."""
    name: str
    """A key that is the same however a stat block words the limb, as `Claw` or as `2 Claws`."""
    is_one_of_a_pair: bool
    """True for a single claw or wing, which a stat block may list once for each side."""
    is_hand: bool
    """Whether it could hold a weapon, and then cannot attack."""


class Wielding(NamedTuple):
    """How one attack is made."""

    kind: WeaponKind = "other melee"
    limb: Limb | None = None
    """Only a natural attack has one."""
    weapon: str = ""
    """A key that all actions of one weapon share, and its copy among the attack items too."""
    quantity: int = 1
    """How many of that weapon the creature has."""
    weapon_dice: Dice = ()
    """The weapon's own dice, without those that anything adds."""
    ability_modifier: float = 0
    ability_multiplier: float = 1
    """The damage holds `ability_modifier` this many times."""
    is_secondary: bool = False
    """It is a secondary natural attack, or is made with the off hand."""
    reloads_freely_with: tuple[Feat, ...] = ()
    """It takes an action to load without one of these feats. A bow, which never does, has none."""
    is_shield: bool = False
    is_printed: bool = False
    """A stat block gives its number of attacks, which then holds for the off hand too."""
    counted: frozenset[Feat] = frozenset()
    """The tactics whose modifiers its figures hold already, so that none is counted twice."""

    @property
    def is_ranged(self) -> bool:
        return self.kind in ("bow", "firearm", "other ranged")


class Rend(NamedTuple):
    """The damage that a creature adds, once a round, if enough attacks of one limb hit."""

    limb: str
    hits: int
    damage: tuple[Roll, ...]
    """If this is empty, it is the limb's dice and one and a half times the Strength modifier."""


class Training(NamedTuple):
    """What a creature can do with its attacks."""

    feats: frozenset[Feat] = frozenset()
    base_attack_bonus: float = 0
    strength: float = 0
    """The modifier, and not the score."""
    has_shield: bool = False
    """A shield takes up its off hand. A buckler does not."""
    sneak_attack: Dice = ()
    rend: Rend | None = None

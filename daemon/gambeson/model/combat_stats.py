"""What an actor fights with: its own attacks, and its hit points."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Roll(NamedTuple):
    """One part of an attack's damage, such as 2d6+4 slashing."""

    dice: tuple[tuple[int, int], ...]
    """Pairs of a count and a number of faces. Dice with a negative count are subtracted."""
    bonus: int
    types: tuple[str, ...] = ()
    """The damage types, in the rulebook's words."""


class AttackDamage(NamedTuple):
    """The damage of a normal hit, and all that a critical hit adds to it."""

    hit: tuple[Roll, ...] = ()
    critical_extra: tuple[Roll, ...] = ()


class Limb(NamedTuple):
    """The part of the body that makes a natural attack."""

    kind: str
    """A key that is the same however a stat block words the limb, as `Claw` or as `2 Claws`."""
    is_one_of_a_pair: bool
    """True for a single claw or wing, which a stat block may list once for each side."""


class Supply(NamedTuple):
    """The ammunition or thrown weapons behind an attack. Attacks share a supply of one name."""

    name: str
    amount: int
    cost: int = 1
    """How many each attack spends. A stab with a throwing weapon needs one, but spends 0."""
    returns: bool = False
    """Whether a thrown weapon is back by the next round."""

    @property
    def runs_out(self) -> bool:
        return self.cost > 0 and not self.returns


@dataclass(frozen=True, slots=True, kw_only=True)
class ActorAttack:
    """One way to attack with one item."""

    item: str
    action: str
    bonuses: tuple[int, ...]
    """The bonus of each attack in a full attack. An old-school actor's include 19 less THAC0."""
    threat: int = 20
    multiplier: int = 2
    """The critical multiplier, which is 1 for an attack that cannot threaten."""
    damage: tuple[Roll, ...] = ()
    critical_extra: tuple[Roll, ...] = ()
    later_damage: tuple[AttackDamage, ...] = ()
    """The damage of the second attack and so on. It is empty if all do the same as the first."""
    enhancement: int = 0
    """The bonus that counts against DR. A bow makes its arrows magic, and no more than that."""
    traits: tuple[str, ...] = ()
    """What it counts as, like `Attack.traits`: materials, alignments, `nonlethal` and so on."""
    touch: bool = False
    limb: Limb | None = None
    """The limb that makes it. Only a natural attack has one."""
    supply: Supply | None = None
    with_other_ammunition: tuple["ActorAttack", ...] = ()
    """The same attack with each other sort of ammunition that the actor has for it."""
    why_left_out: str = ""
    """The reason why encounters leave this attack out, or nothing if they use it."""
    sheet_types: tuple[str, ...] = ()
    """The game system's own ids of the damage types."""
    sheet_enhancement: int = 0
    """The weapon's own enhancement bonus, as its sheet shows it."""

    def damage_of(self, index: int) -> AttackDamage:
        """Returns the damage of the attack that has `bonuses[index]`."""
        if index and self.later_damage:
            return self.later_damage[index - 1]
        return AttackDamage(self.damage, self.critical_extra)


@dataclass(slots=True)
class CombatStats:
    """An actor's maximum hit points and its attacks, with warnings about what could not be read."""

    hit_points: int
    attacks: list[ActorAttack]
    warnings: list[str]
    routines: list[tuple[ActorAttack, ...]] = field(default_factory=list)
    """Attacks that it makes together, where a stat block says so. Any attack can be made alone."""

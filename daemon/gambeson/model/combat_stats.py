"""What an actor fights with: its own attacks, and its hit points."""

from dataclasses import dataclass, field
from typing import NamedTuple


class Roll(NamedTuple):
    """One part of an attack's damage, such as 2d6+4 slashing."""

    dice: tuple[tuple[int, int], ...]
    """How many, and their faces. A negative count is subtracted."""
    bonus: int
    types: tuple[str, ...] = ()
    """In the rulebook's words, all that count against DR."""


class OnTheSheet(NamedTuple):
    """What the game system itself lists for an attack, which is not what counts against DR."""

    types: tuple[str, ...]
    """Its own ids."""
    enhancement: int
    """A bow's in full, though its arrows are no more than magic."""


class Supply(NamedTuple):
    """What an attack uses up. Attacks that give the same name share it."""

    name: str
    amount: int
    cost: int = 1
    """Of each attack. 0 for a stab with what could be thrown, which only needs one in hand."""
    returns: bool = False
    """It is back by the next round."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ActorAttack:
    """One way to attack with one item."""

    item: str
    action: str
    bonuses: tuple[int, ...]
    """One for each attack of a full attack. For old-school actors, 19 less THAC0 is in them."""
    threat: int = 20
    multiplier: int = 2
    """1 if it cannot threaten."""
    damage: tuple[Roll, ...] = ()
    """Of a normal hit."""
    critical_extra: tuple[Roll, ...] = ()
    """All that a critical hit adds."""
    enhancement: int = 0
    traits: tuple[str, ...] = ()
    """As `Attack.traits`: materials, alignments, `natural`, `nonlethal` and so on."""
    touch: bool = False
    on_the_sheet: OnTheSheet | None = None
    later_damage: tuple[tuple[tuple[Roll, ...], tuple[Roll, ...]], ...] = ()
    """For the second attack and so on, if they differ from the first. See `damage_of`."""

    supply: Supply | None = None
    aside: str = ""
    """Why it is no part of a round of fighting, though the sheet lists it."""

    def damage_of(self, index: int) -> tuple[tuple[Roll, ...], tuple[Roll, ...]]:
        """`damage` and `critical_extra` for the attack that has `bonuses[index]`."""
        if index and self.later_damage:
            return self.later_damage[index - 1]
        return self.damage, self.critical_extra


@dataclass(slots=True)
class CombatStats:
    hit_points: int
    """The maximum."""
    attacks: list[ActorAttack]
    warnings: list[str] = field(default_factory=list)

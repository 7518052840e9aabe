"""What an actor fights with: its own attacks, and its hit points."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from gambeson.model.healing import Healing
from gambeson.model.roll import Roll
from gambeson.model.tactics import Training, Wielding

RollsChange = Callable[[tuple[Roll, ...]], tuple[Roll, ...]]


class AttackDamage(NamedTuple):
    """The damage of a normal hit, and all that a critical hit adds to it."""

    hit: tuple[Roll, ...] = ()
    critical_extra: tuple[Roll, ...] = ()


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
    is_ranged: bool = False
    """It is made at range. Unlike `wielding.is_ranged`, this holds for a spit or a ray too."""
    effect: str = ""
    """What a hit does that is not hit points, such as "Strength damage"."""
    wielding: Wielding = field(default_factory=Wielding)
    supply: Supply | None = None
    ammunition: str = ""
    """The name of what it shoots, if that counts as more than plain ammunition against DR."""
    with_other_ammunition: tuple["ActorAttack", ...] = ()
    """The same attack with each other sort of ammunition that the actor has for it."""
    why_left_out: str = ""
    """The reason why encounters leave this attack out, or nothing if they use it."""
    sheet_types: tuple[str, ...] = ()
    """The game system's own ids of the damage types."""
    sheet_enhancement: int = 0
    """The weapon's own enhancement bonus, as its sheet shows it."""
    sheet: "ActorAttack | None" = field(default=None, compare=False)
    """The attack as the game system rolls it, if the book gives other figures."""

    @property
    def with_each_ammunition(self) -> tuple["ActorAttack", ...]:
        return self, *self.with_other_ammunition

    @property
    def repeats_its_best_roll(self) -> bool:
        """Whether it has a second attack at its highest bonus, which no iterative attack is."""
        return self.bonuses.count(max(self.bonuses, default=0)) > 1

    def damage_of(self, index: int) -> AttackDamage:
        """Returns the damage of the attack that has `bonuses[index]`."""
        if index and self.later_damage:
            return self.later_damage[index - 1]
        return AttackDamage(self.damage, self.critical_extra)

    def with_damage(self, on_a_hit: RollsChange, on_a_critical: RollsChange | None = None) -> Self:
        """Returns it with each attack's damage changed, by default alike on a critical hit."""
        on_a_critical = on_a_critical or on_a_hit
        first, *later = (
            AttackDamage(on_a_hit(hit), on_a_critical(extra))
            for hit, extra in (self.damage_of(0), *self.later_damage)
        )
        return replace(self, damage=first[0], critical_extra=first[1], later_damage=tuple(later))


class SheetFix(NamedTuple):
    """What a GM should type so that the game system rolls an attack as the book prints it."""

    cause: str
    """A sentence that says what went wrong. All fixes with one cause have the same sentence."""
    item: str
    steps: tuple[str, ...]


@dataclass(slots=True)
class CombatStats:
    """An actor's maximum hit points and its attacks, with warnings about what could not be read."""

    hit_points: int
    attacks: list[ActorAttack]
    warnings: list[str]
    routines: list[tuple[ActorAttack, ...]] = field(default_factory=list)
    """Attacks that it makes together, where a stat block says so. Any attack can be made alone."""
    training: Training = field(default_factory=Training)
    has_more_than_weapons: bool = False
    """It has spells or a breath weapon, which no forecast counts."""
    challenge: int | None = None
    """The step of its CR. An old-school monster has its Hit Dice in that place."""
    healing: tuple[Healing, ...] = ()
    fixes: list[SheetFix] = field(default_factory=list)
    sheet_hit_points: int | None = None
    """The maximum that the game system shows, if that is impossible and so is not used."""

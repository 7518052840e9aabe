"""Reads the attacks and hit points of an Old-School Essentials actor, as ose would roll them."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Raw

from gambeson.decoding import Number, Shape, decode, number
from gambeson.errors import ActorError
from gambeson.formula.dice_sum import DiceSum
from gambeson.model.combat_stats import ActorAttack, CombatStats
from gambeson.model.creature import Creature
from gambeson.model.roll import Roll
from gambeson.systems import attack_names
from gambeson.systems.attack_formulas import MOST_ATTACKS, FormulaReader
from gambeson.systems.beyond_weapons import has_more_than_weapons
from gambeson.systems.budget import ENTRY_STEPS, Budget
from gambeson.systems.document import ActorDocument
from gambeson.systems.ose.attack_line import printed_routines
from gambeson.systems.ose.items import Weapon, WeaponData, plain_text
from gambeson.systems.ose.routines import Routine, routines_of_line, routines_of_patterns
from gambeson.systems.ose.supplies import Missiles, ammunition_of, missiles_of
from gambeson.systems.ose.weapon_traits import traits_of


class _Health(Shape):
    max: Number = None
    hd: str | float | None = None


class _Tweaks(Shape):
    melee: Number = None
    missile: Number = None


class _Tweaked(Shape):
    mod: _Tweaks | None = None


class _Config(Shape):
    ignore_bonus_damage: bool | None = None
    """The tweak that keeps a weapon's bonus out of its damage."""


class _Details(Shape):
    biography: Any = None
    """The text of a monster's Notes tab."""


class _CombatData(Shape):
    hp: _Health | None = None
    thac0: _Tweaked | None = None
    damage: _Tweaked | None = None
    config: _Config | None = None
    details: _Details | None = None


class _Action(NamedTuple):
    """One way to use a weapon, with what its wielder adds to the attack roll and to damage."""

    name: str
    to_hit: float = 0
    to_damage: float = 0
    is_ranged: bool = False


def combat_stats_of(document: ActorDocument, body: bytes | Raw, creature: Creature) -> CombatStats:
    """Returns the actor's hit points and attacks. `body` is its system data after its effects."""
    reader = _AttackReader(document, body, creature)
    stats = reader.read_character() if creature.is_pc else reader.read_monster()
    stats.has_more_than_weapons = has_more_than_weapons(document)
    stats.challenge = max(int(creature.level), 1)
    return stats


class _AttackReader:
    """Reads one actor's attacks, and gathers the warnings about them."""

    def __init__(self, document: ActorDocument, body: bytes | Raw, creature: Creature) -> None:
        self._document = document
        self._creature = creature
        self._warnings: list[str] = []
        self._budget = Budget()
        try:
            self._data = decode(body, _CombatData, document.root)
        except ActorError as error:
            self._data = _CombatData()
            self._warnings.append(f"Its hit points and attack bonuses cannot be read: {error}")
        self._hit_points = self._read_hit_points()
        self._weapons = list(self._read_weapons())

    def read_character(self) -> CombatStats:
        ammunition, attacks = ammunition_of(self._document), []
        for weapon in self._weapons:
            damage = self._damage(weapon)
            for action in self._actions(weapon.data):
                attack = self._attack(weapon, damage, action)
                sorts = missiles_of(weapon, ammunition, is_ranged=action.is_ranged)
                usual, *others = (_loaded(attack, missiles) for missiles in sorts)
                attacks.append(replace(usual, with_other_ammunition=tuple(others)))
        return CombatStats(self._hit_points, attacks, self._warnings)

    def read_monster(self) -> CombatStats:
        routines, most = self._routines(), Routine()
        for routine in routines:
            for place, count in routine.items():
                most[place] = max(most[place], count)
        attacks = [
            self._monsters_attack(weapon, most[place] or weapon.data.attacks_per_round)
            for place, weapon in enumerate(self._weapons)
        ]
        routines = _with_several_weapons(routines, attacks)
        for place in set(chain(*routines)):
            attacks[place] = replace(attacks[place], traits=("natural", *attacks[place].traits))
        together = dict.fromkeys(_attacks_of(routine, attacks) for routine in routines)
        return CombatStats(self._hit_points, attacks, self._warnings, list(together))

    def _read_hit_points(self) -> int:
        """Returns the maximum, or the average of the Hit Dice if they have not been rolled yet."""
        health = self._data.hp or _Health()
        if maximum := number(health.max):
            return math.ceil(maximum)
        return math.floor(self._formulas("Hit points").dice(health.hd, "Hit Dice").mean)

    def _read_weapons(self) -> Iterator[Weapon]:
        for _, item in self._document.embedded_items():
            if item.type == "weapon":
                self._budget.spend(ENTRY_STEPS)
                try:
                    yield Weapon(item.title, decode(item.body, WeaponData, item.root))
                except ActorError as error:
                    self._warnings.append(
                        f"{item.title} is left out, as it cannot be read: {error}"
                    )

    def _actions(self, weapon: WeaponData) -> list[_Action]:
        """Returns a character's ways to use the weapon."""
        strength, dex = self._creature.abilities["str"], self._creature.abilities["dex"]
        to_hit, to_damage = _tweaks(self._data.thac0), _tweaks(self._data.damage)
        actions = []
        if weapon.melee or not weapon.missile:
            # ose adds the melee bonus to damage too, but the missile bonus only to the attack roll.
            bonus = strength + number(to_hit.melee)
            actions.append(_Action("Melee", bonus, bonus + number(to_damage.melee)))
        if weapon.missile:
            bonus = dex + number(to_hit.missile)
            actions.append(_Action("Missile", bonus, number(to_damage.missile), is_ranged=True))
        return actions

    def _damage(self, weapon: Weapon) -> DiceSum:
        return self._formulas(weapon.name).dice(weapon.data.damage, "damage")

    def _attack(self, weapon: Weapon, damage: DiceSum, action: _Action) -> ActorAttack:
        """Returns a single attack with the weapon, whose own dice are `damage`."""
        name, data = weapon
        bonus = number(data.bonus)
        config = self._data.config or _Config()
        damage_bonus = damage.bonus if config.ignore_bonus_damage else damage.bonus + bonus
        traits = traits_of(name, data)
        # On a monster's attack a bonus may be no magic at all, as with the +4 of a trample.
        if bonus > 0 and self._creature.is_pc and "magic" not in traits:
            traits = ("magic", *traits)
        roll = Roll(damage.dice, math.floor(damage_bonus + action.to_damage))
        return ActorAttack(
            item=name,
            action=action.name,
            bonuses=(math.floor(self._creature.base_attack_bonus + action.to_hit + bonus),),
            multiplier=1,
            damage=(roll,) if damage.dice or damage.bonus else (),
            traits=traits,
            is_ranged=action.is_ranged,
        )

    def _routines(self) -> list[Routine]:
        """Returns the routines of the monster's printed attack line, or else of its patterns."""
        stored = self._data.details and self._data.details.biography
        notes = stored if isinstance(stored, str) else None
        printed = printed_routines(plain_text(notes))
        of_line = routines_of_line(printed, self._weapons, self._warnings, self._budget)
        return of_line or routines_of_patterns(self._document, self._weapons, notes)

    def _monsters_attack(self, weapon: Weapon, count: int) -> ActorAttack:
        """ose adds no ability score and no bonus from Tweaks to a monster's attacks."""
        count = self._formulas(weapon.name).at_most(count, MOST_ATTACKS, "attack count")
        self._budget.spend(count)
        action = _Action("Attack", is_ranged=bool(weapon.data.missile and not weapon.data.melee))
        attack = self._attack(weapon, self._damage(weapon), action)
        if not attack.damage:  # Such as a wight's touch, which must not look harmless.
            attack = replace(attack, effect="special attack")
        return replace(attack, bonuses=attack.bonuses * count, why_left_out=_why_left_out(weapon))

    def _formulas(self, item_name: str) -> FormulaReader:
        return FormulaReader(item_name, self._warnings, self._budget)


def _tweaks(field: _Tweaked | None) -> _Tweaks:
    return (field and field.mod) or _Tweaks()


def _loaded(attack: ActorAttack, missiles: Missiles) -> ActorAttack:
    traits = tuple(dict.fromkeys(attack.traits + missiles.traits))
    ammunition = " ".join(missiles.traits)
    return replace(attack, supply=missiles.supply, traits=traits, ammunition=ammunition)


def _with_several_weapons(routines: list[Routine], attacks: list[ActorAttack]) -> list[Routine]:
    """Drops the attacks that encounters cannot use, and then each routine that has only one."""
    usable = {place for place, each in enumerate(attacks) if each.damage and not each.why_left_out}
    left = ({place: each[place] for place in each if place in usable} for each in routines)
    return [Routine(routine) for routine in left if len(routine) > 1]


def _attacks_of(routine: Routine, attacks: list[ActorAttack]) -> tuple[ActorAttack, ...]:
    return tuple(
        replace(attacks[place], bonuses=attacks[place].bonuses[:count])
        for place, count in routine.items()
    )


def _why_left_out(weapon: Weapon) -> str:
    if attack_names.HULL_DAMAGE.match(weapon.data.description or ""):
        return "against ships"
    return "breath weapon" if attack_names.BREATH.search(weapon.name) else ""

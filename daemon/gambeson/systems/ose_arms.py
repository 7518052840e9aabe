"""The weapons and hit points of an Old-School Essentials actor."""

import math
from collections import defaultdict

from gambeson.decoding import Number, Shape, decode, number
from gambeson.errors import ActorError
from gambeson.model.arms import ActorAttack, Arms, Roll
from gambeson.model.creature import Creature
from gambeson.systems.document import Document
from gambeson.systems.rolling import MOST_ATTACKS, Roller

_NO_PATTERN = "transparent"


class _Health(Shape):
    max: Number = None
    hd: str | float | None = None


class _Modifiers(Shape):
    melee: Number = None
    missile: Number = None


class _Thac0(Shape):
    mod: _Modifiers | None = None


class _ActorData(Shape):
    hp: _Health | None = None
    thac0: _Thac0 | None = None


class _Counter(Shape):
    max: Number = None


class _Weapon(Shape):
    damage: str | float | None = "1d6"
    bonus: Number = None
    melee: bool | None = True
    missile: bool | None = None
    pattern: str | None = "white"
    counter: _Counter | None = None


def arms_of(document: Document, creature: Creature) -> Arms:
    arms = Arms(0, [])
    data = _ActorData()
    try:
        data = decode(document.body_with(document.enabled_effects()), _ActorData, document.root)
    except ActorError as error:
        arms.warnings.append(f"Its hit points and attack bonuses cannot be read: {error}")
    arms.hit_points = _hit_points(data.hp or _Health(), arms.warnings)

    weapons = []
    for _, item in document.embedded_items():
        if item.type == "weapon":
            try:
                weapons.append((item.title, decode(item.body, _Weapon, item.root)))
            except ActorError as error:
                arms.warnings.append(f"{item.title} is left out, as it cannot be read: {error}")
    routine = [] if creature.is_pc else _routine([weapon for _, weapon in weapons])
    modifiers = (data.thac0 and data.thac0.mod) or _Modifiers()
    for name, weapon in weapons:
        roller = Roller(name, lambda _: 0, arms.warnings)
        is_natural = any(weapon is each for each in routine)
        count = 1 if creature.is_pc else roller.at_most(_uses(weapon), MOST_ATTACKS, "attack count")
        damage = roller.dice(weapon.damage, "damage")
        for action, to_hit, to_damage in _ways(weapon, creature, modifiers):
            magic = number(weapon.bonus)
            roll = Roll(damage.dice, math.floor(damage.bonus + to_damage + magic))
            attack = ActorAttack(
                item=name,
                action=action,
                bonuses=(math.floor(creature.base_attack_bonus + to_hit + magic),) * count,
                multiplier=1,
                damage=(roll,) if damage.dice or damage.bonus else (),
                traits=("natural",) * is_natural,
            )
            arms.attacks.append(attack)
    return arms


def _hit_points(health: _Health, warnings: list[str]) -> int:
    """A monster's may not have been rolled yet."""
    if most := number(health.max):
        return math.ceil(most)
    dice = Roller("Hit points", lambda _: 0, warnings).dice(health.hd, "Hit Dice")
    return math.floor(dice.mean)


def _uses(weapon: _Weapon) -> int:
    return max(1, int(number(weapon.counter.max if weapon.counter else 1)))


def _routine(weapons: list[_Weapon]) -> list[_Weapon]:
    """Those of one pattern are used together. Of several patterns, the one with most attacks."""
    patterns = defaultdict(list)
    for weapon in weapons:
        if weapon.damage and weapon.pattern != _NO_PATTERN:
            # Whatever its pattern, a giant does not both swing a club and throw a boulder.
            patterns[weapon.pattern, bool(weapon.missile)].append(weapon)
    best = max(patterns.values(), key=lambda each: sum(map(_uses, each)), default=[])
    return best if sum(map(_uses, best)) > 1 else []


def _ways(weapon: _Weapon, creature: Creature, own: _Modifiers) -> list[tuple[str, float, float]]:
    """Each way to use it, with what that adds to the attack and to damage."""
    if not creature.is_pc:
        return [("Attack", 0, 0)]
    strength, dex = creature.abilities["str"], creature.abilities["dex"]
    melee = ("Melee", strength + number(own.melee), strength)
    missile = ("Missile", dex + number(own.missile), 0)
    return [melee] * bool(weapon.melee or not weapon.missile) + [missile] * bool(weapon.missile)

"""The changes that tactics make to one attack."""

import math
from collections.abc import Iterable
from dataclasses import replace

from gambeson.model.combat_stats import ActorAttack
from gambeson.model.roll import Roll


def with_penalty(attack: ActorAttack, penalty: int) -> ActorAttack:
    return replace(attack, bonuses=tuple(bonus - penalty for bonus in attack.bonuses))


def with_rolls(attack: ActorAttack, indexes: Iterable[int]) -> ActorAttack:
    """Returns it with only these of its attack rolls. An index that is repeated is rolled twice."""
    rolls = list(indexes)
    first, *later = map(attack.damage_of, rolls)
    return replace(
        attack,
        bonuses=tuple(attack.bonuses[index] for index in rolls),
        damage=first.hit,
        critical_extra=first.critical_extra,
        later_damage=tuple(later) if attack.later_damage else (),
    )


def best_roll(attack: ActorAttack) -> int:
    """Returns the index of the attack roll with the highest bonus."""
    return attack.bonuses.index(max(attack.bonuses))


def with_damage_bonus(attack: ActorAttack, bonus: int) -> ActorAttack:
    """Adds a bonus that a critical hit multiplies."""

    def raised(rolls: tuple[Roll, ...], by: int) -> tuple[Roll, ...]:
        return (rolls[0]._replace(bonus=rolls[0].bonus + by), *rolls[1:]) if rolls else ()

    again = bonus * (attack.multiplier - 1)
    return attack.with_damage(lambda hit: raised(hit, bonus), lambda extra: raised(extra, again))


def with_extra_dice(attack: ActorAttack, dice: Roll) -> ActorAttack:
    """Adds dice that a critical hit does not multiply."""
    return attack.with_damage(lambda hit: (*hit, dice), lambda extra: extra)


def with_ability_at_most(attack: ActorAttack, multiplier: float) -> ActorAttack:
    """Lowers how many times the damage adds the ability modifier. A penalty always counts once."""
    wielding = attack.wielding
    if wielding.ability_multiplier <= multiplier:
        return attack
    bonus = max(wielding.ability_modifier, 0)
    lost = math.floor(bonus * wielding.ability_multiplier) - math.floor(bonus * multiplier)
    wielding = wielding._replace(ability_multiplier=multiplier)
    return replace(with_damage_bonus(attack, -lost), wielding=wielding)

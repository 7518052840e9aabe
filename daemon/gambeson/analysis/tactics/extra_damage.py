"""The tactics that make each hit deal more, or lose less to DR."""

from collections.abc import Callable, Iterator

from gambeson.analysis.routines import Routine, mean_damage
from gambeson.analysis.tactics import modifying
from gambeson.model.combat_stats import ActorAttack, CombatStats
from gambeson.model.roll import Roll
from gambeson.model.tactics import Feat

_VITAL_STRIKES: tuple[Feat, ...] = ("Vital Strike", "Improved Vital Strike", "Greater Vital Strike")


def power_attack(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    def damage_per_step(attack: ActorAttack) -> int:
        wielding = attack.wielding
        if wielding.is_ranged or attack.touch:
            return 0
        if wielding.is_secondary:
            return 1
        is_two_handed = wielding.kind == "two-handed" or wielding.ability_multiplier >= 1.5
        return 3 if is_two_handed and wielding.kind != "light" else 2

    return _trading_accuracy(routine, stats, "Power Attack", damage_per_step)


def piranha_strike(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    def damage_per_step(attack: ActorAttack) -> int:
        wielding = attack.wielding
        has_power_attack = "Power Attack" in (*routine.tactics, *wielding.counted)
        if wielding.kind not in ("light", "natural") or attack.touch or has_power_attack:
            return 0
        return 1 if wielding.is_secondary else 2

    return _trading_accuracy(routine, stats, "Piranha Strike", damage_per_step)


def deadly_aim(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    def damage_per_step(attack: ActorAttack) -> int:
        is_aimed = attack.wielding.is_ranged and not attack.touch
        return 2 if is_aimed or attack.wielding.kind == "firearm" else 0

    return _trading_accuracy(routine, stats, "Deadly Aim", damage_per_step)


def _trading_accuracy(
    routine: Routine, stats: CombatStats, feat: Feat, damage_per_step: Callable[[ActorAttack], int]
) -> Iterator[Routine]:
    """Each step is -1 to hit. An attack that gains no damage takes no penalty either."""
    steps = 1 + int(max(stats.training.base_attack_bonus, 0) // 4)

    def traded(attack: ActorAttack) -> ActorAttack:
        if not (bonus := damage_per_step(attack) * steps):
            return attack
        return modifying.with_damage_bonus(modifying.with_penalty(attack, steps), bonus)

    return _on_each_attack(routine, feat, traded)


def sneak_attack(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    """It counts on each hit in melee, as a rogue who flanks gets it, but with no bonus to hit."""
    dice = Roll(stats.training.sneak_attack, 0, ("precision",))

    def sneaking(attack: ActorAttack) -> ActorAttack:
        has_it = any(roll.dice and "precision" in roll.types for roll in attack.damage)
        if has_it or attack.wielding.is_ranged or not dice.dice:
            return attack
        return modifying.with_extra_dice(attack, dice)

    return _on_each_attack(routine, "Sneak Attack", sneaking)


def _on_each_attack(
    routine: Routine, feat: Feat, change: Callable[[ActorAttack], ActorAttack]
) -> Iterator[Routine]:
    """Changes the attacks that are rolled and do not count the feat yet, if there are any."""
    old = routine.attacks
    new = tuple(change(x) if x.bonuses and feat not in x.wielding.counted else x for x in old)
    if any(after is not before for after, before in zip(new, old, strict=True)):
        yield routine._replace(attacks=new)


def vital_strike(routine: Routine, stats: CombatStats, times: int) -> Iterator[Routine]:
    """A single attack rolls the weapon's dice this many times. Only the best such feat is tried."""
    if routine.tactics or not stats.training.feats.isdisjoint(_VITAL_STRIKES[times - 1 :]):
        return
    chosen: list[ActorAttack] = []
    for attack in sorted(routine.attacks, key=mean_damage, reverse=True):
        has_it = "Vital Strike" in attack.wielding.counted
        can_strike = attack.bonuses and attack.wielding.weapon_dice and not has_it
        if can_strike and not any(_is_as_good(other, attack) for other in chosen):
            chosen.append(attack)
    for attack in chosen:
        dice = tuple((count * (times - 1), faces) for count, faces in attack.wielding.weapon_dice)
        single = modifying.with_rolls(attack, [modifying.best_roll(attack)])
        struck = modifying.with_extra_dice(single, Roll(dice, 0, attack.damage[0].types))
        yield Routine((struck,), is_full_attack=False)


def _is_as_good(one: ActorAttack, other: ActorAttack) -> bool:
    """A dragon's bite beats its wings against any target, so the wings need not be weighed."""
    dice, other_dice = (Roll(each.wielding.weapon_dice, 0).mean for each in (one, other))
    types, other_types = ({x for roll in each.damage for x in roll.types} for each in (one, other))
    is_as_sure = max(one.bonuses) >= max(other.bonuses) and one.touch >= other.touch
    is_as_deadly = one.threat <= other.threat and one.multiplier >= other.multiplier
    return is_as_sure and is_as_deadly and dice >= other_dice and types >= other_types


def clustered_shots(routine: Routine, _stats: CombatStats) -> Iterator[Routine]:
    shots = sum(len(attack.bonuses) for attack in routine.attacks)
    if shots > 1 and all(attack.wielding.is_ranged for attack in routine.attacks):
        yield routine._replace(is_clustered=True)

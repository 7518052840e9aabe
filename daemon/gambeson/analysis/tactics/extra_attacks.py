"""The tactics that add an attack to a full attack, or damage that follows from its hits."""

import math
from collections.abc import Iterator
from dataclasses import replace

from gambeson.analysis.routines import Rending, Routine
from gambeson.analysis.tactics import modifying
from gambeson.model.combat_stats import ActorAttack, CombatStats
from gambeson.model.roll import Dice, Roll
from gambeson.model.tactics import Feat


def rapid_shot(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    attack, *others = routine.attacks
    is_one_ranged_weapon = attack.wielding.is_ranged and not others
    if routine.is_full_attack and is_one_ranged_weapon and _can_attack_again(attack, stats):
        if "Rapid Shot" not in attack.wielding.counted:
            attack = modifying.with_penalty(attack, 2)
        if not _has_extra_attack(routine.attacks[0], "Rapid Shot"):
            yield routine._replace(attacks=(_with_one_more(attack),))


def haste(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    """The extra attack may be made with any one of the routine's weapons."""
    attacks = routine.attacks
    if routine.is_full_attack and not any(_has_extra_attack(each, "Haste") for each in attacks):
        for place, attack in enumerate(attacks):
            if _can_attack_again(attack, stats):
                hasted = (*attacks[:place], _with_one_more(attack), *attacks[place + 1 :])
                yield routine._replace(attacks=hasted)


def _can_attack_again(attack: ActorAttack, stats: CombatStats) -> bool:
    """A weapon that takes an action to load has no time for one more shot."""
    needed = attack.wielding.reloads_freely_with
    return bool(attack.bonuses) and (not needed or not stats.training.feats.isdisjoint(needed))


def _has_extra_attack(attack: ActorAttack, feat: Feat) -> bool:
    return feat in attack.wielding.counted and attack.repeats_its_best_roll


def _with_one_more(attack: ActorAttack) -> ActorAttack:
    rolls = sorted([modifying.best_roll(attack), *range(len(attack.bonuses))])
    return modifying.with_rolls(attack, rolls)


def manyshot(routine: Routine, _stats: CombatStats) -> Iterator[Routine]:
    """The second arrow deals neither a critical hit nor precision damage."""
    bow, *others = routine.attacks
    can_shoot_two = bow.wielding.kind == "bow" and "Manyshot" not in bow.wielding.counted
    if routine.is_full_attack and can_shoot_two and bow.bonuses and not others:
        damage = tuple(roll for roll in bow.damage if "precision" not in roll.types)
        arrow = replace(modifying.with_rolls(bow, [0]), damage=damage, multiplier=1)
        yield routine._replace(attacks=(bow, arrow), has_second_arrow=True)


def rend(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    """A feature that names no limb is for claws, or else for the first that attacks so often."""
    if not (feature := stats.training.rend):
        return
    by_limb: dict[str, list[int]] = {}
    for place, attack in enumerate(routine.attacks):
        limb = attack.wielding.limb
        by_limb.setdefault(limb.kind if limb else attack.item.casefold(), []).append(place)
    for limb_name in sorted(by_limb, key=lambda name: "claw" not in name):
        places = tuple(by_limb[limb_name])
        first = routine.attacks[places[0]]
        is_named = feature.limb in f"{limb_name} {first.item.casefold()}"
        attacks = sum(len(routine.attacks[place].bonuses) for place in places)
        if is_named and (feature.limb or first.wielding.limb) and attacks >= feature.hits:
            damage = feature.damage or (_with_strength(first.wielding.weapon_dice, stats),)
            yield routine._replace(rend=Rending(_rend_of(first, damage), ((places, feature.hits),)))
            return


def two_weapon_rend(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    if "Two-Weapon Fighting" in routine.tactics and not routine.rend:
        attack = _rend_of(routine.attacks[0], (_with_strength(((1, 10),), stats),))
        yield routine._replace(rend=Rending(attack, (((0,), 1), ((1,), 1))))


def _with_strength(dice: Dice, stats: CombatStats) -> Roll:
    strength = stats.training.strength
    return Roll(dice, math.floor(strength * 1.5 if strength > 0 else strength))


def _rend_of(limb: ActorAttack, damage: tuple[Roll, ...]) -> ActorAttack:
    """A rend counts as its limb does against DR."""
    first, *rest = damage
    return ActorAttack(
        item="Rend",
        action="Rend",
        bonuses=(),
        multiplier=1,
        damage=(first._replace(types=first.types or limb.damage[0].types), *rest),
        enhancement=limb.enhancement,
        traits=limb.traits,
    )

"""The tactics that join a weapon with a second weapon, or with natural attacks."""

import heapq
from collections.abc import Iterator
from dataclasses import replace

from gambeson.analysis.routines import Routine, each_limb_once, mean_damage, natural_attacks, usable
from gambeson.analysis.tactics import modifying
from gambeson.model.combat_stats import ActorAttack, CombatStats
from gambeson.model.tactics import Training

MOST_OFF_HAND_WEAPONS = 8
"""Only so many of a creature's weapons are tried in its off hand, the hardest hitting first."""

_ONE_HANDED = ("light", "one-handed", "double")
_WEAPONS = (*_ONE_HANDED, "two-handed")


def two_weapons(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    main, training = routine.attacks[0], stats.training
    if not routine.is_full_attack or not _is_for_one_hand(main) or main.wielding.is_secondary:
        return
    others = (x for x in usable(stats.attacks) if _can_be_off_hand(x, main, training))
    for other in heapq.nlargest(MOST_OFF_HAND_WEAPONS, others, key=mean_damage):
        penalty = 4 if other.wielding.kind == "one-handed" else 2
        if "Multiweapon Mastery" in training.feats:
            penalty = 0
        pair = (modifying.with_ability_at_most(main, 1), _in_the_off_hand(other, training))
        charged = (x if _has_its_penalty(x) else modifying.with_penalty(x, penalty) for x in pair)
        yield routine._replace(attacks=tuple(charged))


def _has_its_penalty(attack: ActorAttack) -> bool:
    return "Two-Weapon Fighting" in attack.wielding.counted


def _is_for_one_hand(attack: ActorAttack) -> bool:
    """An attack such as "2 short swords" has both hands in it already."""
    has_both_hands = attack.repeats_its_best_roll and "Haste" not in attack.wielding.counted
    return attack.wielding.kind in _ONE_HANDED and not has_both_hands


def _can_be_off_hand(attack: ActorAttack, main: ActorAttack, training: Training) -> bool:
    off, first = attack.wielding, main.wielding
    has_many_hands = not training.feats.isdisjoint(("Multiweapon Fighting", "Multiweapon Mastery"))
    fits = _is_for_one_hand(attack) or (has_many_hands and off.kind in _ONE_HANDED)
    if (
        not fits
        or off.is_printed != first.is_printed
        or (training.has_shield and not off.is_shield)
    ):
        return False
    if off.weapon != first.weapon:
        return "double" not in (off.kind, first.kind)
    has_two = off.quantity > 1 or off.kind == "double" or off.is_secondary
    return has_two and not (attack is main and off.is_printed)


def _in_the_off_hand(attack: ActorAttack, training: Training) -> ActorAttack:
    feats, wielding = training.feats, attack.wielding
    if not wielding.is_printed:
        later = feats & {"Improved Two-Weapon Fighting", "Greater Two-Weapon Fighting"}
        attack = modifying.with_rolls(attack, [modifying.best_roll(attack)] * (1 + len(later)))
        attack = replace(attack, bonuses=tuple(x - 5 * n for n, x in enumerate(attack.bonuses)))
    # A line that holds the penalty is the book's own off hand, whose damage is as printed.
    if not (wielding.is_printed and _has_its_penalty(attack)):
        attack = modifying.with_ability_at_most(attack, 1 if "Double Slice" in feats else 0.5)
    return replace(attack, wielding=attack.wielding._replace(is_secondary=True))


def weapon_and_natural_attacks(routine: Routine, stats: CombatStats) -> Iterator[Routine]:
    main, training = routine.attacks[0], stats.training
    if not routine.is_full_attack or main.wielding.kind not in _WEAPONS:
        return
    in_two_hands = main.wielding.kind == "double" or main.wielding.ability_multiplier > 1
    has_free_hand = _is_for_one_hand(main) and len(routine.attacks) == 1 and not in_two_hands
    hands_in_use = 1 if has_free_hand and not training.has_shield else 2

    natural = natural_attacks(stats)
    # A stat block's secondary line is made along with its weapon, so its hands are free.
    printed = [x for x in natural if x.wielding.is_printed and x.wielding.is_secondary]
    others = each_limb_once([x for x in natural if not any(x is each for each in printed)])
    secondary = [_as_secondary(x, training) for x in _less_hands(others, hands_in_use)]
    limbs = {x.wielding.limb.name for x in printed if x.wielding.limb}
    secondary = [x for x in secondary if x.wielding.limb and x.wielding.limb.name not in limbs]
    if added := each_limb_once(printed) + secondary:
        yield routine._replace(attacks=(*routine.attacks, *added))


def _less_hands(natural: list[ActorAttack], hands_in_use: int) -> Iterator[ActorAttack]:
    """Yields the attacks that are left. A creature with one slam has a second hand besides."""
    hands = [x for x in natural if x.wielding.limb and x.wielding.limb.is_hand]
    free = max(2, *(len(x.bonuses) for x in hands), sum(len(x.bonuses) == 1 for x in hands))
    free -= hands_in_use
    for attack in natural:
        if not any(attack is each for each in hands):
            yield attack
        elif count := min(free, len(attack.bonuses)):
            free -= count
            yield modifying.with_rolls(attack, range(count))


def _as_secondary(attack: ActorAttack, training: Training) -> ActorAttack:
    if attack.wielding.is_secondary:
        return attack
    attack = modifying.with_ability_at_most(attack, 0.5)
    attack = modifying.with_penalty(attack, 2 if "Multiattack" in training.feats else 5)
    return replace(attack, wielding=attack.wielding._replace(is_secondary=True))

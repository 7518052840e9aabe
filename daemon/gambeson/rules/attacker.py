"""Puts what the rules need to know of an attacker into its attack, for the resolver to read."""

import math
from dataclasses import replace

from gambeson.model.attack import SIZES, Attack
from gambeson.model.creature import Creature
from gambeson.rules.defenses import AttackerValues, Defenses
from gambeson.rules.hit import passed_on, traits_of_attacker

_CRITICAL_FOCUS = 4


def made_by(attacker: Creature, attack: Attack, target: Defenses) -> Attack:
    """Returns the attack as this creature makes it. What the attack says already is kept."""
    values = target.values_of_attacker(attacker)
    attack = with_size_and_traits(attacker, attack)
    bonus, feats = attack.base_attack_bonus, attack.critical_feats
    dc_modifier, level = attack.critical_dc_modifier, attack.attacker_level
    if dc_modifier is None and bonus is None and feats is None:
        dc_modifier = values.critical_dc_modifier
    return replace(
        attack,
        bonus=attack.bonus + math.floor(values.attack_bonus),
        base_attack_bonus=math.floor(attacker.base_attack_bonus) if bonus is None else bonus,
        critical_feats=len(attacker.critical_feats) if feats is None else feats,
        critical_dc_modifier=dc_modifier,
        attacker_level=math.floor(attacker.level) if level is None else level,
    )


def attacker_values(attack: Attack) -> AttackerValues:
    """Returns what house rules may ask of the attacker. What is not known is 0."""
    level, bonus = attack.attacker_level or 0, attack.base_attack_bonus or 0
    return AttackerValues(level=level, base_attack_bonus=bonus)


def confirmation_bonus(attacker: Creature) -> int:
    """Returns what the attacker adds to a confirmation roll, beyond its attack bonus."""
    feats = map(str.lower, attacker.critical_feats)
    return _CRITICAL_FOCUS if any("critical focus" in each for each in feats) else 0


def with_size_and_traits(attacker: Creature, attack: Attack) -> Attack:
    """Returns the attack with the facts of its attacker that are the same under every variant."""
    gained = passed_on(traits_of_attacker(attacker), attack.traits).difference(attack.traits)
    size = attack.size or SIZES[attacker.size]
    return replace(attack, size=size, traits=(*attack.traits, *sorted(gained)))

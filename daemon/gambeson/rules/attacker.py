"""Puts what the rules need to know of an attacker into its attack, for the resolver to read."""

import math
from dataclasses import replace

from gambeson.model.attack import SIZES, Attack
from gambeson.model.creature import Creature
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import passed_on, traits_of_attacker


def made_by(attacker: Creature, attack: Attack, target: Defenses) -> Attack:
    """Returns the attack as this creature makes it. What the attack says already is kept."""
    values = target.values_of_attacker(attacker)
    attack = with_size_and_traits(attacker, attack)
    attack = replace(attack, bonus=attack.bonus + math.floor(values.attack_bonus))
    bonus, feats = attack.base_attack_bonus, attack.critical_feats
    if attack.critical_dc_modifier is not None:
        return attack
    if bonus is None and feats is None:
        return replace(attack, critical_dc_modifier=values.critical_dc_modifier)
    return replace(
        attack,
        base_attack_bonus=math.floor(attacker.base_attack_bonus) if bonus is None else bonus,
        critical_feats=len(attacker.critical_feats) if feats is None else feats,
    )


def with_size_and_traits(attacker: Creature, attack: Attack) -> Attack:
    """Returns the attack with the facts of its attacker that are the same under every variant."""
    gained = passed_on(traits_of_attacker(attacker), attack.traits).difference(attack.traits)
    size = attack.size or SIZES[attacker.size]
    return replace(attack, size=size, traits=(*attack.traits, *sorted(gained)))

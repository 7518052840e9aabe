"""Turns a pf1 actor with a finished sheet into its attacks and hit points."""

import math
from dataclasses import replace
from functools import partial

from gambeson.decoding import decode, number, number_in
from gambeson.errors import ActorError
from gambeson.model.combat_stats import ActorAttack, AttackDamage, CombatStats
from gambeson.model.creature import SIZE_MODIFIER
from gambeson.systems.attack_formulas import FormulaReader
from gambeson.systems.attack_names import limb_named
from gambeson.systems.pf1.attacks.action_damage import action_damage
from gambeson.systems.pf1.attacks.action_shapes import ClassHealth
from gambeson.systems.pf1.attacks.actions import ItemAction, attack_actions
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.full_attack import attack_bonuses
from gambeson.systems.pf1.attacks.stored_facts import stored_weapon_traits
from gambeson.systems.pf1.attacks.supplies import loads_of
from gambeson.systems.pf1.importer.stray_attacks import stray_attacks
from gambeson.systems.pf1.sheet.totals import Change, Sheet
from gambeson.systems.pf1.stored.items import Item

_LOST_PER_NEGATIVE_LEVEL = 5
_MOST_MULTIPLIER = 20
_MOST_ROLLED = 2400
"""The most that the dice of one hit may roll. Exact odds take time by the square of it."""


def combat_stats_of(sheet: Sheet, *, is_swarm: bool) -> CombatStats:
    budget = sheet.actor.budget
    spent_before = budget.spent
    try:
        attacker = AttackingActor(sheet)
        attacks = _attacks(attacker, is_swarm=is_swarm)
        return CombatStats(_hit_points(attacker), attacks, list(dict.fromkeys(attacker.warnings)))
    finally:
        budget.spent = spent_before  # To be asked twice is no reason to refuse an actor.


def _hit_points(attacker: AttackingActor) -> int:
    """Returns the maximum hit points, which an export does not hold."""
    sheet, attributes = attacker.sheet, attacker.attributes
    from_classes = sum(_class_hit_points(entry.item, attacker.warnings) for entry in sheet.classes)
    from_ability = attacker.ability_modifier(attributes.hp_ability) * sheet.hit_dice
    own = from_classes + from_ability - _LOST_PER_NEGATIVE_LEVEL * sheet.actor.negative_levels
    changes = [(Change("mhp", "untyped", own, "Hit Dice"), own)]
    changes += [(change, dice.mean) for change, dice in attacker.changes if change.target == "mhp"]
    scratch = Sheet(sheet.actor)  # The actor's own sheet is finished, and must stay as it is.
    for change, value in sorted(changes, key=lambda pair: -pair[0].priority):
        scratch.apply(change, value)
    return math.ceil(scratch.changed("mhp", number(attributes.hp.base if attributes.hp else 0)))


def _class_hit_points(item: Item, warnings: list[str]) -> float:
    try:
        data = decode(item.stored.body, ClassHealth, item.stored.root)
    except ActorError as error:
        warnings.append(f"{item.name} gives no hit points, as they cannot be read: {error}")
        return 0
    if data.favored and item.subtype in ("base", "prestige", "npc"):
        return number(data.hp) + number_in(data.favored.hp)
    return number(data.hp)


def _attacks(attacker: AttackingActor, *, is_swarm: bool) -> list[ActorAttack]:
    strays = stray_attacks(attacker.actor.document)
    if strays:
        names = ", ".join(stray.title for stray in strays)
        attacker.warnings.append(
            f"It holds the attacks of more than one stat block. These fit its Strength least, "
            f"so encounters leave them out: {names}. Delete the ones that are not its own"
        )
    left_out = set(strays)
    actions = attack_actions(attacker.actor, attacker.warnings, is_swarm=is_swarm)
    attacks = (_attack(attacker, action, action.item.stored in left_out) for action in actions)
    return [attack for attack in attacks if attack]


def _attack(attacker: AttackingActor, action: ItemAction, is_stray: bool) -> ActorAttack | None:
    """Returns the action's attack, or None if it has too many dice."""
    formulas = _formula_reader(attacker, action)
    threat, multiplier = _threat_and_multiplier(action, formulas)
    bonuses = attack_bonuses(attacker, action, formulas) if action.rolls_to_hit else ()
    damage_for = partial(action_damage, attacker, action, formulas.variables, multiplier)
    first, type_ids = damage_for(0)
    varies = any(modifier.sub_target != "allDamage" for modifier in action.conditionals["damage"])
    later = [damage_for(index)[0] for index in range(1, len(bonuses))] if varies else []
    if max(map(_highest_dice, [first, *later])) > _MOST_ROLLED:
        formulas.warn(f"the dice of one hit can roll more than {_MOST_ROLLED:,}, so it is left out")
        return None
    unloaded = ActorAttack(
        item=action.item.name,
        action=action.data.name or "Attack",
        bonuses=bonuses,
        threat=threat,
        multiplier=multiplier,
        damage=first.hit,
        critical_extra=first.critical_extra,
        later_damage=tuple(later),
        touch=bool(action.data.touch),
        limb=limb_named(action.item.name) if action.is_natural else None,
        why_left_out="of another stat block" if is_stray else "",
        sheet_types=type_ids,
        sheet_enhancement=action.enhancement,
    )
    loaded = []
    for ammunition, supply in loads_of(attacker, action):
        enhancement, traits = stored_weapon_traits(action, ammunition)
        loaded.append(replace(unloaded, enhancement=enhancement, traits=traits, supply=supply))
    return replace(loaded[0], with_other_ammunition=tuple(loaded[1:]))


def _formula_reader(attacker: AttackingActor, action: ItemAction) -> FormulaReader:
    """Returns a reader that knows the `@paths` which pf1 adds when an action is used."""
    size, bab = attacker.sheet.size, attacker.sheet.base_attack_bonus
    variables: dict[str, float] = {"fullAttack": 1, "critMult": 1, "sizeBonus": SIZE_MODIFIER[size]}
    formulas = attacker.formula_reader(action.item, variables)
    if action.data.bab:
        bab = formulas.number(action.data.bab, "base attack bonus")
    formulas.variables |= {"bab": bab, "attributes.bab.total": bab}
    formulas.variables["size"] = size + _sum_of_conditionals(action, "size", formulas)
    return formulas


def _threat_and_multiplier(action: ItemAction, formulas: FormulaReader) -> tuple[int, int]:
    if not action.rolls_to_hit:
        return 20, 1
    threat = int(number(action.abilities.crit_range) or 20)
    multiplier = int(number(action.abilities.crit_mult, 2))
    if action.item.broken:
        threat, multiplier = 20, 2
    multiplier += _sum_of_conditionals(action, "critMult", formulas)
    multiplier = formulas.at_most(multiplier, _MOST_MULTIPLIER, "critical multiplier")
    return min(max(threat, 1), 20), max(multiplier, 1)


def _sum_of_conditionals(action: ItemAction, target: str, formulas: FormulaReader) -> int:
    modifiers = action.conditionals[target]
    return sum(formulas.number(modifier.formula, "conditional modifier") for modifier in modifiers)


def _highest_dice(damage: AttackDamage) -> int:
    rolls = damage.hit + damage.critical_extra
    return sum(abs(count) * faces for roll in rolls for count, faces in roll.dice)

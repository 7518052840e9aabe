"""Works out one action's attack as pf1 rolls it."""

from functools import partial

from gambeson.decoding import number
from gambeson.model.combat_stats import ActorAttack, AttackDamage
from gambeson.model.creature import SIZE_MODIFIER
from gambeson.systems.attack_formulas import FormulaReader
from gambeson.systems.pf1.attacks.action_damage import action_damage
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.full_attack import attack_bonuses
from gambeson.systems.pf1.attacks.weapon_traits import RANGED_ACTIONS

_MOST_MULTIPLIER = 20
_MOST_ROLLED = 2400
"""The most that the dice of one hit may roll. Exact odds take time by the square of it."""


def sheet_attack(attacker: AttackingActor, action: ItemAction) -> ActorAttack | None:
    """Returns its figures without its traits, or None if it has too many dice."""
    formulas = reader_for(attacker, action)
    threat, multiplier = _threat_and_multiplier(action, formulas)
    bonuses = attack_bonuses(attacker, action, formulas) if action.rolls_to_hit else ()
    damage_for = partial(action_damage, attacker, action, formulas.variables, multiplier)
    first, type_ids = damage_for(0)
    varies = any(modifier.sub_target != "allDamage" for modifier in action.conditionals["damage"])
    later = [damage_for(index)[0] for index in range(1, len(bonuses))] if varies else []
    if max(map(_highest_dice, [first, *later])) > _MOST_ROLLED:
        formulas.warn(f"the dice of one hit can roll more than {_MOST_ROLLED:,}, so it is left out")
        return None
    return ActorAttack(
        item=action.item.name,
        action=action.data.name or "Attack",
        bonuses=bonuses,
        threat=threat,
        multiplier=multiplier,
        damage=first.hit,
        critical_extra=first.critical_extra,
        later_damage=tuple(later),
        touch=bool(action.data.touch),
        is_ranged=action.data.action_type in RANGED_ACTIONS,
        sheet_types=type_ids,
        sheet_enhancement=action.enhancement,
    )


def reader_for(attacker: AttackingActor, action: ItemAction) -> FormulaReader:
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

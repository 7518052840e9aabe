"""Works out the bonus of each attack in a pf1 action's full attack."""

import math

from gambeson.model.creature import SIZE_MODIFIER
from gambeson.systems.attack_formulas import MOST_ATTACKS, FormulaReader
from gambeson.systems.pf1.attacks import action_shapes as shapes
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.stored.shapes import Formula

# These are the targets of the changes that apply to a melee, a ranged and a thrown attack.
_CHANGE_TARGETS = {"mwak": ("mattack",), "rwak": ("rattack",), "twak": ("rattack", "tattack")}


def attack_bonuses(
    attacker: AttackingActor, action: ItemAction, formulas: FormulaReader
) -> tuple[int, ...]:
    shared = math.floor(formulas.variables["bab"] + _modifiers(attacker, action, formulas))
    bonuses = [shared + offset for offset in _offsets(action.data, formulas)]
    formulas.budget.spend(len(bonuses))
    bonuses = bonuses[: formulas.at_most(len(bonuses), MOST_ATTACKS, "number of attacks")]
    for modifier in action.conditionals["attack"]:
        if (modifier.critical or "normal") == "normal":  # The others are for confirmation rolls.
            value = formulas.number(modifier.formula, "conditional modifier")
            formulas.budget.spend(len(bonuses))
            for index in range(len(bonuses)):
                if modifier.sub_target in ("allAttack", f"attack_{index}"):
                    bonuses[index] += value
    return tuple(bonuses)


def count_iteratives(base_attack_bonus: float) -> int:
    """Returns how many attacks a weapon makes after its first."""
    return max(0, min(3, math.ceil(base_attack_bonus / 5) - 1))


def _modifiers(attacker: AttackingActor, action: ItemAction, formulas: FormulaReader) -> float:
    """Returns all that is added to the base attack bonus in every attack of the action."""
    action_type, ability = action.data.action_type or "", action.abilities.attack
    if ability == "_default":
        defaults = attacker.attributes.attack or shapes.AttackAbilities()
        ability = defaults.melee_ability if action_type == "mwak" else defaults.ranged_ability
    targets = ("attack", *_CHANGE_TARGETS[action_type])
    targets += ("nattack",) if action.is_natural else ("wattack",)
    enhancement = max(action.enhancement, 1) if action.item_data.masterwork else action.enhancement
    total = attacker.ability_modifier(ability) + SIZE_MODIFIER[attacker.sheet.size]
    total += formulas.number(action.data.attack_bonus, "attack bonus")
    total += formulas.average(attacker.bonus_to(targets, enhancement), "attack bonus")
    if secondary := action.secondary:
        total += formulas.number(secondary.attack_bonus or -5, "secondary attack penalty")
    if action.item.broken:
        total -= 2
    if not attacker.is_proficient(action):
        total -= 4
    return total - attacker.actor.negative_levels - attacker.armor_penalty


def _offsets(action: shapes.ActionData, formulas: FormulaReader) -> list[int]:
    """Returns what each attack adds to the shared bonus, such as 0 and -5 for an iterative."""
    extra = action.extra_attacks or shapes.ExtraAttacks()
    if not extra.type:  # Before pf1 10 there was no type, and so no automatic iterative attack.
        pairs = filter(None, action.attack_parts or ())  # Each has a bonus and a name.
        manual = [shapes.HasFormula(str(pair[0] or "")) for pair in pairs]
        extra = shapes.ExtraAttacks("custom", manual, action.formulaic_attacks)
    iteratives = count_iteratives(formulas.variables["bab"])
    if extra.type == "flurry":
        more = min(formulas.number("ceil(@class.level / 7)", "flurry"), MOST_ATTACKS)
        return [-2 - 5 * (index // 2) for index in range(1 + iteratives + more)]
    offsets = [0]
    if extra.type == "unflurry":  # This is the flurry of the unchained monk.
        more = min(formulas.number("floor((@class.level + 9) / 10)", "flurry"), MOST_ATTACKS)
        offsets += [0] * more
    if extra.type in ("standard", "advanced", "unflurry"):
        offsets += [-5, -10, -15][:iteratives]
    if extra.type in ("advanced", "custom"):
        offsets += [formulas.number(entry.formula, "extra attack") for entry in extra.manual or ()]
        formulaic = extra.formula or shapes.FormulaicAttacks()
        count = formulas.number(_formula(formulaic.count), "number of extra attacks")
        for index in range(min(count, MOST_ATTACKS)):
            formulas.variables |= {"formulaicAttack": index + 1, "attackSetCount": index}
            offsets.append(formulas.number(_formula(formulaic.bonus), "extra attack"))
    return offsets


def _formula(stored: shapes.HasFormula | Formula) -> Formula:
    return stored.formula if isinstance(stored, shapes.HasFormula) else stored

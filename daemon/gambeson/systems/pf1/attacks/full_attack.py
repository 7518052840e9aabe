"""The attack bonus of each attack in a full attack."""

import math
from collections.abc import Iterator

from gambeson.model.creature import SIZE_MODIFIER
from gambeson.systems.pf1.attacks.action_shapes import (
    Action,
    AttackAbilities,
    ExtraAttacks,
    HasFormula,
    Series,
)
from gambeson.systems.pf1.attacks.actions import Use
from gambeson.systems.pf1.attacks.fighter import Fighter
from gambeson.systems.pf1.stored.shapes import Formula
from gambeson.systems.rolling import MOST_ATTACKS, Roller

_TARGETS = {"mwak": ("mattack",), "rwak": ("rattack",), "twak": ("rattack", "tattack")}
_BONUS = "attack bonus"


def bonuses(fighter: Fighter, use: Use, roller: Roller, paths: dict[str, float]) -> tuple[int, ...]:
    """`paths` are those that `roller` reads for this action."""
    shared = math.floor(paths["bab"] + _modifiers(fighter, use, roller))
    offsets = list(_offsets(use.action, roller, paths))
    fighter.actor.budget.spend(len(offsets))
    del offsets[roller.at_most(len(offsets), MOST_ATTACKS, "number of attacks") :]
    for modifier in use.conditionals("attack"):
        if (modifier.critical or "normal") == "normal":
            value = roller.number(modifier.formula, "conditional modifier")
            fighter.actor.budget.spend(len(offsets))
            for index in range(len(offsets)):
                offsets[index] += value * (modifier.sub_target in ("allAttack", f"attack_{index}"))
    return tuple(shared + offset for offset in offsets)


def _modifiers(fighter: Fighter, use: Use, roller: Roller) -> float:
    action, kind = use.action, use.action.action_type or ""
    ability = action.ability.attack if action.ability else None
    if ability == "_default":
        usual = fighter.attributes.attack or AttackAbilities()
        ability = usual.melee_ability if kind == "mwak" else usual.ranged_ability
    targets = ("attack", "nattack" if use.is_natural else "wattack", *_TARGETS[kind])
    enhancement = max(use.enhancement, 1) if use.data.masterwork else use.enhancement
    secondary = action.natural_attack.secondary if action.natural_attack else None
    penalty = (secondary.attack_bonus if secondary else None) or -5
    return (
        fighter.modifier(ability)
        + SIZE_MODIFIER[fighter.sheet.size]
        + roller.number(action.attack_bonus, _BONUS)
        + roller.average(fighter.pool(targets, enhancement), _BONUS)
        + (roller.number(penalty, "secondary attack penalty") if use.is_secondary else 0)
        - 2 * use.item.broken
        - 4 * (not fighter.is_proficient(use))
        - fighter.negative_levels
        - fighter.armor_penalty
    )


def _offsets(action: Action, roller: Roller, paths: dict[str, float]) -> Iterator[int]:
    extra = action.extra_attacks or ExtraAttacks()
    if not extra.type:  # Before 10 there was no type, and so no automatic iterative attack.
        manual = [HasFormula(str(part[0] or "")) for part in action.attack_parts or () if part]
        extra = ExtraAttacks("custom", manual, action.formulaic_attacks)
    iteratives = max(0, min(3, math.ceil(paths["bab"] / 5) - 1))
    if extra.type == "flurry":
        more = roller.number("ceil(@class.level / 7)", "flurry")
        yield from (-2 - 5 * (n // 2) for n in range(1 + iteratives + min(more, MOST_ATTACKS)))
        return
    yield 0
    if extra.type == "unflurry":
        yield from [0] * min(
            roller.number("floor((@class.level + 9) / 10)", "flurry"), MOST_ATTACKS
        )
    if extra.type in ("standard", "advanced", "unflurry"):
        yield from (-5 * n for n in range(1, iteratives + 1))
    if extra.type in ("advanced", "custom"):
        yield from (roller.number(each.formula, "extra attack") for each in extra.manual or ())
        series = extra.formula or Series()
        count = roller.number(_formula(series.count), "number of extra attacks")
        for index in range(min(count, MOST_ATTACKS)):
            paths |= {"formulaicAttack": index + 1, "attackSetCount": index}
            yield roller.number(_formula(series.bonus), "extra attack")


def _formula(stored: HasFormula | Formula) -> Formula:
    return stored.formula if isinstance(stored, HasFormula) else stored

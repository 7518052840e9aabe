"""Works out the damage of a pf1 action: that of a hit, and what a critical hit adds."""

import math
import re
from typing import Any, NamedTuple

from gambeson.decoding import number
from gambeson.formula.dice_sum import DiceSum, add_up
from gambeson.model.combat_stats import AttackDamage
from gambeson.model.roll import Roll
from gambeson.model.terms import as_term
from gambeson.systems.attack_formulas import FormulaReader
from gambeson.systems.budget import ENTRY_STEPS
from gambeson.systems.pf1.attacks.action_shapes import StoredPart, StoredParts
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.stored.shapes import list_entries

# These are the targets of the changes that apply to a melee, a ranged and a thrown attack.
_CHANGE_TARGETS = {
    "mwak": ("wdamage", "mdamage", "mwdamage"),
    "rwak": ("wdamage", "rdamage", "rwdamage"),
    "twak": ("wdamage", "rdamage", "twdamage"),
}
_BETWEEN_TYPES = re.compile(r"[,/;&]|\b(?:and|or)\b", re.IGNORECASE)


class _ParsedPart(NamedTuple):
    amount: DiceSum
    type_ids: list[str]
    """The types that were picked from pf1's list."""
    types: tuple[str, ...]
    """Those and the ones that were typed in, all in the rulebook's words."""

    def roll(self, times: int = 1) -> Roll:
        dice = tuple((count * times, faces) for count, faces in self.amount.dice)
        return Roll(dice, math.floor(self.amount.bonus) * times, self.types)


def action_damage(
    attacker: AttackingActor,
    action: ItemAction,
    variables: dict[str, float],
    multiplier: int,
    index: int,
) -> tuple[AttackDamage, tuple[str, ...]]:
    """Returns the damage of the attack at `index` in a full attack, and pf1's ids of its types."""
    stored = action.data.damage
    if not stored or not stored.parts or not any(stored.parts):
        return AttackDamage(), ()
    every_hit, bonus = stored.parts, _bonus(attacker, action)
    modifiers, budget = action.conditionals["damage"], attacker.actor.budget
    budget.spend(len(modifiers) + len(bonus.dice))
    this_attack = ("allDamage", f"attack_{index}")
    modifiers = [modifier for modifier in modifiers if modifier.sub_target in this_attack]
    variables = variables | {"ablMult": action.ability_multiplier, "attackCount": index}

    def read_parts(when: str, extra: StoredParts | None, times: int) -> list[_ParsedPart]:
        formulas = attacker.formula_reader(action.item, variables | {"critMult": times})
        parts = every_hit + (extra or [])
        budget.spend(ENTRY_STEPS * (len(parts) + len(modifiers)))
        for modifier in modifiers:
            if modifier.critical in ("normal", when):
                parts.append(StoredPart(modifier.formula, modifier.damage_type))
        first, *rest = [_parse_part(part, formulas) for part in parts if part]
        return [first._replace(amount=add_up(first.amount, bonus)), *rest]

    hit = read_parts("nonCrit", stored.non_crit_parts, 1)
    critical = read_parts("crit", stored.crit_parts, multiplier) if multiplier > 1 else []
    critical_extra = tuple(part.roll(multiplier - 1) for part in critical)
    type_ids = {type_id for part in hit for type_id in part.type_ids}
    return AttackDamage(tuple(part.roll() for part in hit), critical_extra), tuple(sorted(type_ids))


def part_as_typed(stored: StoredPart | list[Any], formulas: FormulaReader) -> Roll:
    """Returns one part's own formula and types, without all that pf1 adds to it."""
    return _parse_part(stored, formulas).roll()


def as_stored_part(stored: StoredPart | list[Any]) -> StoredPart:
    if isinstance(stored, list):  # Before pf1 9, a part is a pair of its formula and its types.
        return StoredPart(str(stored[0] or ""), stored[1] if len(stored) > 1 else None)
    return stored


def _bonus(attacker: AttackingActor, action: ItemAction) -> DiceSum:
    """Returns what pf1 adds to the first part: the ability, the enhancement and the changes."""
    targets = ("damage", *_CHANGE_TARGETS.get(action.data.action_type or "", ()))
    if action.is_natural:
        targets += ("ndamage",)
    flat: float = 0
    if action.abilities.damage:
        modifier = attacker.ability_modifier(action.abilities.damage)
        flat = min(modifier, number(action.abilities.max, math.inf))
        if modifier >= 0:  # A penalty is not multiplied.
            flat = math.floor(flat * action.ability_multiplier)
    if action.item.broken:
        flat -= 2
    return add_up(attacker.bonus_to(targets, action.enhancement), DiceSum(bonus=flat))


def _parse_part(stored: StoredPart | list[Any], formulas: FormulaReader) -> _ParsedPart:
    stored = as_stored_part(stored)
    stored_types = stored.types or stored.type
    if isinstance(stored_types, dict):
        ids = list_entries(stored_types.get("values"))
        custom = list_entries(stored_types.get("custom"))
    else:
        ids, custom = list_entries(stored_types), []
    formulas.budget.spend(sum(len(text) + 1 for text in ids + custom))
    words = [as_term(word) for text in ids + custom for word in _BETWEEN_TYPES.split(text)]
    types = tuple(dict.fromkeys(filter(None, words)))
    if isinstance(stored_types, str):  # pf1 0.78 has only text, such as "B, P and S".
        ids = ["electric" if word == "electricity" else word for word in types]
    return _ParsedPart(formulas.dice(stored.formula, "damage"), ids, types)

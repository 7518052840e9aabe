"""The damage of one action: of a hit, and what a critical hit adds."""

import math
import re
from typing import Any, NamedTuple

from gambeson.decoding import number, optional
from gambeson.formula.rolls import Rolled, total
from gambeson.model.combat_stats import Roll
from gambeson.model.terms import as_term
from gambeson.systems.budget import PART, Budget
from gambeson.systems.pf1.attacks.action_shapes import Part, Parts, Secondary, UsedAbilities
from gambeson.systems.pf1.attacks.actions import Use
from gambeson.systems.pf1.attacks.fighter import Fighter
from gambeson.systems.pf1.stored.shapes import listed
from gambeson.systems.rolling import Roller

_TARGETS = {
    "mwak": ("wdamage", "mdamage", "mwdamage"),
    "rwak": ("wdamage", "rdamage", "rwdamage"),
    "twak": ("wdamage", "rdamage", "twdamage"),
}
_BY_GRIP = {"2h": 1.5, "oh": 0.5}
_BETWEEN_TYPES = re.compile(r"[,/;&]|\b(?:and|or)\b", re.IGNORECASE)


class Damage(NamedTuple):
    hit: tuple[Roll, ...] = ()
    critical_extra: tuple[Roll, ...] = ()
    type_ids: tuple[str, ...] = ()


class _Part(NamedTuple):
    rolled: Rolled
    ids: list[str]
    """The types that were picked from pf1's list."""
    types: tuple[str, ...]

    def roll(self, times: int = 1) -> Roll:
        dice = tuple((count * times, faces) for count, faces in self.rolled.dice)
        return Roll(dice, math.floor(self.rolled.bonus) * times, self.types)


def damage(
    fighter: Fighter, use: Use, paths: dict[str, float], multiplier: int, index: int
) -> Damage:
    """Of one attack of the full attack, counted from 0. `paths` are the action's own."""
    stored = use.action.damage or Parts()
    if not any(stored.parts or ()):
        return Damage()
    kind = use.action.action_type or ""
    targets = ("damage", *_TARGETS.get(kind, ()), *["ndamage"] * use.is_natural)
    flat = Rolled((), _of_ability(fighter, use) - 2 * use.item.broken)
    added = total(fighter.pool(targets, use.enhancement), flat)
    budget = fighter.actor.budget
    budget.spend(len(use.conditionals("damage")) + len(added.dice))
    conditionals = [
        each
        for each in use.conditionals("damage")
        if each.sub_target in ("allDamage", f"attack_{index}")
    ]
    own = {"ablMult": _share(use, use.action.ability or UsedAbilities()), "attackCount": index}

    def parts(occasion: str, more: list[Part | list[Any] | None] | None, times: int) -> list[_Part]:
        roller = fighter.roller(use.item, paths | own | {"critMult": times})
        given = [*(stored.parts or ()), *(more or ())]
        budget.spend(PART * (len(given) + len(conditionals)))
        formulas = [each for each in given if each]
        formulas += [
            Part(each.formula, each.damage_type)
            for each in conditionals
            if each.critical in ("normal", occasion)
        ]
        first, *rest = (_part(each, roller, budget) for each in formulas)
        return [first._replace(rolled=total(first.rolled, added)), *rest]

    hit = parts("nonCrit", stored.non_crit_parts, 1)
    critical = parts("crit", stored.crit_parts, multiplier) if multiplier > 1 else []
    return Damage(
        tuple(part.roll() for part in hit),
        tuple(part.roll(multiplier - 1) for part in critical),
        tuple(sorted({each for part in hit for each in part.ids})),
    )


def _of_ability(fighter: Fighter, use: Use) -> float:
    used = use.action.ability or UsedAbilities()
    if not used.damage:
        return 0
    modifier = fighter.modifier(used.damage)
    capped = min(modifier, number(used.max, math.inf))
    return capped if modifier < 0 else math.floor(capped * _share(use, used))


def _share(use: Use, used: UsedAbilities) -> float:
    if use.is_secondary and use.action.natural_attack:
        return number((use.action.natural_attack.secondary or Secondary()).damage_mult, 0.5)
    if (typed := optional(used.damage_mult)) is not None:
        return typed
    is_held = use.item.stored.type == "weapon" or use.item.subtype in ("weapon", "item")
    return _BY_GRIP.get(use.action.held or use.data.held or "", 1) if is_held else 1


def _part(stored: Part | list[Any], roller: Roller, budget: Budget) -> _Part:
    if isinstance(stored, list):
        stored = Part(str(stored[0] or ""), stored[1] if len(stored) > 1 else None)
    kinds = stored.types or stored.type
    ids = listed(kinds.get("values") if isinstance(kinds, dict) else kinds)
    texts = ids + listed(kinds.get("custom") if isinstance(kinds, dict) else None)
    budget.spend(sum(map(len, texts)) + len(texts))
    words = (as_term(each) for text in texts for each in _BETWEEN_TYPES.split(text))
    types = tuple(dict.fromkeys(filter(None, words)))
    if isinstance(kinds, str):  # 0.78 has only text, such as "B, P and S".
        ids = ["electric" if each == "electricity" else each for each in types]
    return _Part(roller.dice(stored.formula, "damage"), ids, types)

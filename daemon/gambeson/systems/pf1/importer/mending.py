"""Corrects the fields of an imported attack, so that pf1 would roll what its line prints.

Forecasts work the corrected action out as they would any other, so a buff moves it as it moves the
sheet. `check` tells the GM to type the same corrections.
"""

from collections.abc import Set
from dataclasses import replace
from typing import Any

from msgspec import structs

from gambeson.decoding import number
from gambeson.model.combat_stats import ActorAttack, SheetFix
from gambeson.model.roll import Roll
from gambeson.model.tactics import Feat
from gambeson.systems import attack_names
from gambeson.systems.pf1.attacks import action_shapes as shapes
from gambeson.systems.pf1.attacks.action_damage import as_stored_part, part_as_typed
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.full_attack import count_iteratives
from gambeson.systems.pf1.attacks.sheet_attack import reader_for, sheet_attack
from gambeson.systems.pf1.importer.attack_lines import PrintedAttack

_TROOP = "A troop rolls to hit, although its attack needs no roll"
_FALSE_PLUS = "The attack bonus was taken for an enhancement bonus, which bypasses DR"
_LOST_BONUS = "The weapon's plus was taken for its attack bonus, so Gambeson's own sum is used"
_NOT_HIT_POINTS = "Ability damage, drain or bleed is rolled as hit points"
_TOUCH = "A touch attack is rolled against full AC"
_SECONDARY = "A secondary attack is rolled as a primary one"
_OTHER = "The sheet's figures differ from the printed line in another way"

_LOWEST_THREAT = 15


def mend(
    imported: AttackingActor,
    action: ItemAction,
    line: PrintedAttack,
    feats: Set[Feat],
    rolled: ActorAttack | None = None,
) -> tuple[ItemAction, SheetFix | None]:
    """Returns the corrected action, and the fix if it needed one.

    `imported` is the actor before play, and `rolled` the action's attack then, if that is known.
    """
    mending = _Mending(imported, action, line, feats)
    mending.correct_settings()
    if mending.steps or not rolled:
        rolled = sheet_attack(imported, mending.action)
    if rolled:
        mending.correct_figures(rolled)
    if not mending.steps:
        return action, None
    cause = next(iter(mending.causes), _OTHER)
    return mending.action, SheetFix(cause, action.item.name, tuple(mending.steps))


class _Mending:
    """One action, with the corrections so far. The steps use the labels of pf1's own sheets."""

    def __init__(
        self, imported: AttackingActor, action: ItemAction, line: PrintedAttack, feats: Set[Feat]
    ) -> None:
        self.action = action
        self.steps: list[str] = []
        self.causes: list[str] = []
        self._imported = imported
        self._line = line
        self._feats = feats

    def _set(self, step: str, cause: str | None = None, **fields: Any) -> None:
        self.action = replace(self.action, data=structs.replace(self.action.data, **fields))
        self.steps.append(step)
        self.causes += [cause] if cause else []

    def correct_settings(self) -> None:
        """Corrects what the figures depend on, and what needs no sums."""
        action, line = self.action, self._line
        if line.is_troop and action.rolls_to_hit:
            self._set("Action Type: Other", _TROOP, action_type="other")
        if line.has_false_plus and action.enhancement == line.plus:
            item_data = structs.replace(action.item_data, enh=None, masterwork=False)
            self.action = replace(self.action, item_data=item_data)
            self._set("Enhancement Bonus: 0; untick Masterwork", _FALSE_PLUS, enh=None)
        # The importer has read the threat range of "/x19" as a multiplier.
        if _LOWEST_THREAT <= (threat := number(action.abilities.crit_mult)) <= 20:
            abilities = structs.replace(action.abilities, crit_range=threat, crit_mult=2)
            step = f"Critical Threat Range: {threat}; Critical Multiplier: 2"
            self._set(step, ability=abilities)

    def correct_figures(self, rolled: ActorAttack) -> None:
        if rolled.bonuses and self._line.bonus is not None:
            self._correct_bonus(rolled.bonuses[0], self._line.bonus)
            self._correct_extra_attacks(rolled.bonuses)
        self._correct_damage(rolled)
        if self._line.is_touch and rolled.bonuses and not rolled.touch:
            self._set("tick Touch", _TOUCH, touch=True)

    def _correct_bonus(self, rolled: int, printed: int) -> None:
        action, sheet = self.action, self._imported.sheet
        typed = reader_for(self._imported, action).number(action.data.attack_bonus, "attack bonus")
        if not self._line.has_lost_its_bonus:
            if rolled != printed:
                is_secondary = action.is_natural and rolled - printed in (2, 5)
                step = f"Attack Roll Bonus: {typed + printed - rolled}"
                cause = _SECONDARY if is_secondary else None
                self._set(step, cause, attack_bonus=str(typed + printed - rolled))
        # If the sheet rolls well above the plus, a GM has typed in the book's bonus since.
        elif typed and (rolled == printed or rolled - printed < -typed):
            self._set("Attack Roll Bonus: 0", _LOST_BONUS, attack_bonus="0")
            name = action.item.true_name
            is_light = attack_names.melee_weapon_named(name) == "light"
            may_use_dex = "Weapon Finesse" in self._feats and action.abilities.attack == "str"
            is_better = sheet.modifier("dex") > sheet.modifier("str")
            if may_use_dex and is_better and (is_light or attack_names.FINESSE.search(name)):
                abilities = structs.replace(action.abilities, attack="dex")
                self._set("Attack Ability: Dexterity", ability=abilities)

    def _correct_extra_attacks(self, rolled: tuple[int, ...]) -> None:
        _, *offsets = self._printed_offsets()
        if sorted((each - rolled[0] for each in rolled[1:]), reverse=True) != offsets:
            manual = [shapes.HasFormula(str(each)) for each in offsets]
            step = f"Custom, at {', '.join(map(str, offsets))}" if offsets else "None"
            self._set(f"Extra Attacks: {step}", extra_attacks=shapes.ExtraAttacks("custom", manual))

    def _printed_offsets(self) -> list[int]:
        """Iterative attacks fall by 5. A flurry, a second weapon or Rapid Shot starts over."""
        action, line = self.action, self._line
        usual = min(line.attacks, 1 + count_iteratives(self._imported.sheet.base_attack_bonus))
        feat: Feat = "Rapid Shot" if action.is_ranged else "Two-Weapon Fighting"
        if line.limbs > 1:  # In "2 short swords +6/+6" the second bonus is the second sword's.
            offsets = [-5 * index for index in range(usual)] * line.limbs
        elif feat in self._feats or attack_names.EXTRA_ATTACKS.search(action.item.true_name):
            offsets = [-5 * index for index in (*range(usual), *range(line.attacks - usual))]
        else:
            offsets = [-5 * index for index in range(line.attacks)]
        return sorted(offsets, reverse=True)

    def _correct_damage(self, rolled: ActorAttack) -> None:
        stored = self.action.data.damage or shapes.ActionDamage()
        if not (first := self.action.first_part):
            return
        if not self._line.damage:
            step = "delete each Base Formula, and put the damage into Effect Notes"
            self._set(step, _NOT_HIT_POINTS, damage=None)
            return
        formulas = reader_for(self._imported, self.action)
        parts = filter(None, [*(stored.parts or ()), *(stored.non_crit_parts or ())])
        typed, *typed_extras = (part_as_typed(each, formulas) for each in parts)
        printed, *extras = self._line.damage

        part = as_stored_part(first)
        gap = printed.bonus - rolled.damage[0].bonus
        if gap or typed.dice != printed.dice:
            formula = Roll(printed.dice, typed.bonus + gap).formula
            if typed.dice == printed.dice and "@" in str(part.formula):  # It may follow the size.
                formula = f"{part.formula}{gap:+}"
            part = structs.replace(part, formula=formula)
            stored = structs.replace(stored, parts=[part, *_later_parts(stored)])
            self._set(f"Base Formula: {formula}", damage=stored)
        if (types := _printed_types(typed, printed, extras)) != typed.types:
            part = structs.replace(part, type=" and ".join(types), types=None)
            stored = structs.replace(stored, parts=[part, *_later_parts(stored)])
            self._set(f"Damage Type: {' and '.join(types) or 'none'}", damage=stored)
        if sorted(map(_as_printed, typed_extras)) != sorted(extras):
            added: shapes.StoredParts = [
                shapes.StoredPart(x.formula, "/".join(x.types)) for x in extras
            ]
            stored = structs.replace(stored, parts=[part], non_crit_parts=added)
            step = f"Non-multiplying Bonus Formula: {' and '.join(map(str, extras)) or 'delete it'}"
            self._set(step, _NOT_HIT_POINTS if self._line.effect else None, damage=stored)


def _later_parts(damage: shapes.ActionDamage) -> shapes.StoredParts:
    parts: shapes.StoredParts = [each for each in damage.parts or () if each]
    return parts[1:]


def _printed_types(typed: Roll, printed: Roll, extras: list[Roll]) -> tuple[str, ...]:
    """Returns the types of the first part. Most lines name none, and then the sheet's stand."""
    if printed.types and printed.types[0] not in typed.types:
        return (*typed.types, "nonlethal") if printed.types == ("nonlethal",) else printed.types
    # Of "1d3 plus 1 fire", the importer has made 1d3 fire.
    is_borrowed = not printed.types and any(not x.dice and x.types == typed.types for x in extras)
    return () if is_borrowed else typed.types


def _as_printed(roll: Roll) -> Roll:
    return roll._replace(types=tuple(each for each in roll.types if each != "untyped"))

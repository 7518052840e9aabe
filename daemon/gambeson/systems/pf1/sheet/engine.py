"""The pf1 changes engine: works out each change in its turn, and applies it to the sheet."""

import re

from gambeson.formula import RESULT_LIMIT
from gambeson.model.derived import tidy
from gambeson.model.world import FoundryTotals
from gambeson.systems.pf1.sheet.changes import changes_in_order
from gambeson.systems.pf1.sheet.formulas import FormulaField
from gambeson.systems.pf1.sheet.roll_data import RollData
from gambeson.systems.pf1.sheet.totals import NOTHING_ADOPTED, Change, Sheet
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.tables import TARGET_NAMES

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]{1,6}")


def work_out_sheet(actor: Actor, adopted: FoundryTotals = NOTHING_ADOPTED) -> Sheet:
    sheet = Sheet(actor, adopted)
    changes = changes_in_order(actor)
    actor.budget.spend(sum([len(each.amount) for each in changes if type(each.amount) is str]))
    for change in changes:
        if not (change.type == "morale" and actor.immune_to_morale):
            sheet.apply(change, _value_of(change, sheet))
    return sheet


def _value_of(change: Change, sheet: Sheet) -> float:
    amount = change.amount
    if callable(amount):
        return amount(sheet)
    if not isinstance(amount, str):
        if abs(amount) <= RESULT_LIMIT:  # A larger number gets the same warning as a formula.
            return tidy(amount)
    elif _PLAIN_NUMBER.fullmatch(amount):  # Most formulas are one, and need no roll data.
        return int(amount)
    if change.item:
        name = f"{change.item.name}: its change to {TARGET_NAMES[change.target]}"
        field = FormulaField(name, sheet.warnings)
    elif change.target == "nac":
        remedy = "type a plain number into the sheet's Natural Armor box"
        field = FormulaField("The natural armor bonus", sheet.warnings, remedy)
    else:
        return float(amount)
    return field.evaluate(str(amount), RollData(sheet, change.item, field, change))

"""The pf1 changes engine: works out each change in its turn, and applies it to the sheet."""

from gambeson.formula import RESULT_LIMIT
from gambeson.model.derived import tidy
from gambeson.model.world import FoundryTotals
from gambeson.systems.pf1.sheet.changes import changes_in_order
from gambeson.systems.pf1.sheet.formulas import Field, work_out
from gambeson.systems.pf1.sheet.roll_data import RollData
from gambeson.systems.pf1.sheet.totals import Change, Sheet
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.tables import TARGET_NAMES

_NATURAL_ARMOR = Field(
    "The natural armor bonus", "type a plain number into the sheet's Natural Armor box"
)


def work_out_sheet(actor: Actor, adopted: FoundryTotals | None = None) -> Sheet:
    sheet = Sheet(actor, adopted)
    changes = changes_in_order(actor)
    actor.budget.spend(sum(len(each.amount) for each in changes if type(each.amount) is str))
    for change in changes:
        if not (change.type == "morale" and actor.immune_to_morale):
            sheet.apply(change, _amount(change, sheet))
    return sheet


def _amount(change: Change, sheet: Sheet) -> float:
    amount = change.amount
    if callable(amount):
        return amount(sheet)
    if not isinstance(amount, str) and abs(amount) <= RESULT_LIMIT:
        return tidy(float(amount))
    if change.item:
        field = Field.of(change.item, f"change to {TARGET_NAMES[change.target]}")
    elif change.target == "nac":
        field = _NATURAL_ARMOR
    else:
        return float(amount)
    data = RollData(sheet, change.item, field, change)
    return work_out(str(amount), data, field, sheet.warnings)

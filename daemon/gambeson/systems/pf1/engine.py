"""The pf1 changes engine: works out each change in its turn, and applies it to the sheet."""

from gambeson.formula import RESULT_LIMIT
from gambeson.model.derived import tidy
from gambeson.model.world import FoundryTotals
from gambeson.systems.pf1.actor import Actor
from gambeson.systems.pf1.changes import changes_in_order
from gambeson.systems.pf1.roll_data import RollData
from gambeson.systems.pf1.sheet import Change, Sheet


def work_out_sheet(actor: Actor, adopted: FoundryTotals | None = None) -> Sheet:
    sheet = Sheet(actor, adopted)
    for change in changes_in_order(actor):
        if not (change.type == "morale" and actor.immune_to_morale):
            sheet.apply(change, _amount(change, sheet))
    return sheet


def _amount(change: Change, sheet: Sheet) -> float:
    amount = change.amount
    if callable(amount):
        return amount(sheet)
    if change.item and (isinstance(amount, str) or abs(amount) > RESULT_LIMIT):
        return sheet.evaluate(str(amount), change.item, RollData(sheet, change.item))
    return tidy(float(amount))

"""Works out the formulas on a sheet, and tells the GM of those that give no number."""

from typing import NamedTuple

from gambeson.errors import FormulaError
from gambeson.formula import Lookup, evaluate
from gambeson.systems.pf1.stored.items import Item


class Field(NamedTuple):
    """Where a formula was typed, and what the GM can do about it there."""

    name: str
    remedy: str

    @classmethod
    def of(cls, item: Item, what: str) -> "Field":
        return cls(f"{item.name}: its {what}", "open the item and put a number in its place")

    def warning(self, problem: str) -> str:
        return f"{self.name} {problem}. In Foundry, {self.remedy}."


def work_out(formula: str, lookup: Lookup, field: Field, warnings: list[str]) -> float:
    """As in pf1, a formula that fails is 0."""
    try:
        return evaluate(formula, lookup)
    except FormulaError as error:
        shown = formula if len(formula) <= 200 else formula[:200] + "..."
        if str(error).startswith(f'"{shown.strip()}" is not a number'):
            warnings.append(field.warning(f'says "{shown}" in place of a number, so 0 is used'))
        else:
            warnings.append(field.warning(f'says "{shown}", but {error}, so 0 is used'))
        return 0

"""Turns the formulas of attacks into dice, within limits, and tells the GM where that fails."""

import math
import re
from dataclasses import dataclass, field

from gambeson.errors import FormulaError
from gambeson.formula import LENGTH_LIMIT, Lookup
from gambeson.formula.dice_sum import DiceSum, as_dice_sum
from gambeson.systems.budget import Budget

MOST_ATTACKS = 100
"""The most attacks that one item makes in a full attack."""

_WHAT_TO_DO = "In Foundry, open the item and check it."
_NAN = re.compile(r"\bNaN\b")


@dataclass(slots=True)
class FormulaReader:
    """Reads one item's formulas. Each method takes `what`, the field's name in a warning."""

    item_name: str
    warnings: list[str]
    budget: Budget
    lookup: Lookup = lambda _: 0
    variables: dict[str, float] = field(default_factory=dict)
    """The values of an action's own `@paths`, which go before those of `lookup`."""

    def dice(self, formula: str | float | None, what: str) -> DiceSum:
        """Returns the formula's dice and bonus. A formula that cannot be read counts as 0."""
        text = str(formula or "")
        self.budget.spend(1 + min(len(text), LENGTH_LIMIT))  # A longer one is not read.
        if not text:
            return DiceSum()
        excerpt = f"{text[:200]}..." if len(text) > 200 else text
        quote = f'its {what} says "{excerpt}"'
        if _NAN.search(text):  # Importers write "2d6+NaN", in which the dice are right.
            self.warn(f'{quote}, so 0 is used for the "NaN"')
        try:
            dice = as_dice_sum(_NAN.sub("0", text), self._value_of_path)
        except FormulaError as error:
            self.warn(f"{quote}, but {error}, so 0 is used")
            return DiceSum()
        if not dice.is_exact:
            self.warn(f"{quote}, which is more than a sum of dice, so their average is used")
        return dice

    def number(self, formula: str | float | None, what: str) -> int:
        return self.average(self.dice(formula, what), what)

    def average(self, amount: DiceSum, what: str) -> int:
        if amount.dice:
            self.warn(f"its {what} has dice in it, so their average is used")
        return math.floor(amount.mean)

    def at_most(self, count: int, limit: int, what: str) -> int:
        if count > limit:
            self.warn(f"its {what} is {count}, so Gambeson's limit of {limit} is used")
        return min(count, limit)

    def warn(self, problem: str) -> None:
        self.warnings.append(f"{self.item_name}: {problem}. {_WHAT_TO_DO}")

    def _value_of_path(self, path: str) -> float:
        return self.variables[path] if path in self.variables else self.lookup(path)

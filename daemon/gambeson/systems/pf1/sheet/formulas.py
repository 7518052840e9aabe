"""Works out the formulas on a sheet, and tells the GM of those that give no number."""

from typing import NamedTuple

from gambeson.errors import FormulaError
from gambeson.formula import Lookup, evaluate


class FormulaField(NamedTuple):
    """The box that a formula was typed into, and what the GM can do there if it is wrong."""

    name: str
    warnings: list[str]
    remedy: str = "open the item and put a number in its place"

    def warn(self, problem: str) -> None:
        self.warnings.append(f"{self.name} {problem}. In Foundry, {self.remedy}.")

    def evaluate(self, formula: str, lookup: Lookup) -> float:
        """Returns the formula's value. One that fails adds a warning and is 0, as it is in pf1."""
        try:
            return evaluate(formula, lookup)
        except FormulaError as error:
            shown = formula if len(formula) <= 200 else formula[:200] + "..."
            # The error quotes the faulty word. If that is the whole formula, say it only once.
            is_one_word = str(error).startswith(f'"{shown.strip()}"')
            problem = " in place of a number" if is_one_word else f", but {error}"
            self.warn(f'says "{shown}"{problem}, so 0 is used')
            return 0

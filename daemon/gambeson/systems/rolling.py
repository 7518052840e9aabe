"""Turns the formulas of attacks into dice, within limits, and tells the GM where that fails."""

import math
import re

from gambeson.errors import FormulaError
from gambeson.formula import LENGTH_LIMIT, Lookup
from gambeson.formula.rolls import Rolled, as_dice
from gambeson.model.combat_stats import ActorAttack
from gambeson.systems.budget import Budget

MOST_ATTACKS = 100
"""In one full attack with one item."""
MOST_MULTIPLIER = 20
MOST_ROLLED = 2400
"""By the dice of one hit. Exact odds take time by the square of it."""

_LOST_NUMBER = re.compile(r"\bNaN\b")


class Roller:
    """For the formulas of one item."""

    def __init__(self, item: str, lookup: Lookup, warnings: list[str], budget: Budget) -> None:
        self._item = item
        self._lookup = lookup
        self._warnings = warnings
        self._budget = budget

    def dice(self, formula: str | float | None, what: str) -> Rolled:
        text = str(formula or "")
        self._budget.spend(1 + min(len(text), LENGTH_LIMIT))  # A longer one is not read.
        if not text:
            return Rolled()
        says = f'its {what} says "{text[:200]}{"..." * (len(text) > 200)}"'
        text, lost = _LOST_NUMBER.subn("0", text)  # Importers write "2d6+NaN". The dice are right.
        if lost:
            self.warn(f'{says}, so 0 is used for the "NaN"')
        try:
            rolled = as_dice(text, self._lookup)
        except FormulaError as error:
            self.warn(f"{says}, but {error}, so 0 is used")
            return Rolled()
        if not rolled.is_exact:
            self.warn(f"{says}, which is more than a sum of dice, so their average is used")
        return rolled

    def number(self, formula: str | float | None, what: str) -> int:
        return self.average(self.dice(formula, what), what)

    def average(self, rolled: Rolled, what: str) -> int:
        if rolled.dice:
            self.warn(f"its {what} has dice in it, so their average is used")
        return math.floor(rolled.mean)

    def at_most(self, count: int, limit: int, what: str) -> int:
        if count > limit:
            self.warn(f"its {what} is {count}, so Gambeson's limit of {limit} is used")
        return min(count, limit)

    def is_within_limits(self, attack: ActorAttack) -> bool:
        hits = [hit + extra for hit, extra in (attack.damage_of(0), *attack.later_damage)]
        most = max(
            sum(abs(count) * faces for roll in hit for count, faces in roll.dice) for hit in hits
        )
        if most <= MOST_ROLLED:
            return True
        self.warn(f"the dice of one hit can roll more than {MOST_ROLLED:,}, so it is left out")
        return False

    def warn(self, problem: str) -> None:
        self._warnings.append(f"{self._item}: {problem}. In Foundry, open the item and check it.")

"""Evaluates the formulas of a table's own variants with fractions, so that three thirds are 1."""

from fractions import Fraction
from typing import Any

from gambeson.formula.evaluation import Evaluator, Lookup
from gambeson.formula.functions import OPERATORS
from gambeson.formula.syntax import Node

Exact = int | Fraction


def exact(number: float | Fraction) -> Exact:
    """Returns the number as it is written, so that 0.1 is a tenth."""
    if not isinstance(number, float):
        return number
    return int(number) if number == int(number) else Fraction(repr(number))


EXACT_OPERATORS: dict[str, Any] = {**OPERATORS, "/": Fraction}
_WITH_FRACTIONS = Evaluator(exact, EXACT_OPERATORS)


def exact_value(tree: Node, lookup: Lookup) -> Exact:
    """Returns the value of a tree that `parse_strictly` made."""
    return exact(_WITH_FRACTIONS.evaluate(tree, lookup))

"""Works out the value of a formula's syntax tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gambeson.errors import FormulaError
from gambeson.formula.functions import FUNCTIONS, OPERATORS, highest_roll
from gambeson.formula.syntax import Call, Chain, Choice, Name, Node, Number, Signed, Sum
from gambeson.model.derived import tidy

Lookup = Callable[[str], float]
"""Gives the value of a name in a formula, such as `abilities.str.mod`."""

RESULT_LIMIT = 1_000_000


@dataclass(slots=True)
class Evaluator:
    """Evaluates trees with one kind of number: floats for Foundry, or fractions in `exact.py`."""

    convert: Callable[[Any], Any]
    """Turns a constant, the value of a name or a result into that kind of number."""
    operators: Mapping[str, Callable[[Any, Any], Any]]

    def evaluate(self, tree: Node, lookup: Lookup) -> Any:
        """Returns the tree's value, or raises a `FormulaError` that says why it has none."""
        try:
            result = self.value(tree, lookup)
        except ZeroDivisionError:
            raise FormulaError("it divides by zero") from None
        except (ArithmeticError, ValueError):
            raise FormulaError("its result is not a usable number") from None
        if not abs(result) <= RESULT_LIMIT:  # Written so, it refuses NaN as well.
            raise FormulaError(f"its result is beyond {RESULT_LIMIT:,}")
        return result

    def value(self, node: Any, lookup: Lookup) -> Any:
        """Returns one node's value. A subclass may give some kinds of node a meaning of its own."""
        # This runs for every node, and `isinstance` and `match` are slow on msgspec's structs.
        kind, convert = type(node), self.convert
        if kind is Number:
            return convert(node.value)
        if kind is Name:
            return convert(lookup(node.name))
        # Every other node needs its first operand, and some need the rest only in some cases.
        operands = node.operands
        result = self.value(operands[0], lookup)
        if kind is Sum or kind is Chain:
            for index, operator in enumerate(node.operators, 1):
                if (operator == "&&" and not result) or (operator == "||" and result):
                    break  # The rest is not evaluated, so `armor && 10 / armor` is safe.
                right = self.value(operands[index], lookup)
                result = convert(self.operators[operator](result, right))
            return result
        if kind is Choice:
            return self.value(operands[1] if result else operands[2], lookup)
        if kind is Signed:
            return -result if node.sign == "-" else +result
        values = [result] + [self.value(operand, lookup) for operand in operands[1:]]
        if kind is Call:
            return convert(FUNCTIONS[node.function].apply(*values))
        count, faces = values  # Only dice are left.
        return highest_roll(count, faces, node.modifiers)


# Every result becomes a float, as in JavaScript, because an integer could grow without bound.
_WITH_FLOATS = Evaluator(float, OPERATORS)


def value_of(tree: Node, lookup: Lookup) -> float:
    """Returns the value that Foundry would give the tree, with dice at their maximum."""
    return tidy(_WITH_FLOATS.evaluate(tree, lookup))

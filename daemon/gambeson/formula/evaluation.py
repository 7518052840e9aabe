"""Works out the value of a formula's syntax tree."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gambeson.errors import FormulaError
from gambeson.formula.functions import FUNCTIONS, OPERATORS, SIGNS, highest_roll
from gambeson.formula.syntax import And, Call, Chain, Choice, Dice, Name, Node, Number, Signed, Sum
from gambeson.model.derived import tidy

Lookup = Callable[[str], float]
"""Gives the value of a name in a formula, such as `abilities.str.mod`."""

RESULT_LIMIT = 1_000_000


@dataclass(frozen=True, slots=True)
class Evaluator:
    """Evaluates trees with one kind of number: floats for Foundry, or fractions in `exact.py`."""

    convert: Callable[[Any], Any]
    """Turns a constant, the value of a name or a result into that kind of number."""
    operators: Mapping[str, Callable[[Any, Any], Any]]

    def evaluate(self, tree: Node, lookup: Lookup) -> Any:
        """Returns the tree's value, or raises a `FormulaError` that says why it has none."""
        try:
            result = self._value(tree, lookup)
        except ZeroDivisionError:
            raise FormulaError("it divides by zero") from None
        except (ArithmeticError, ValueError):
            raise FormulaError("its result is not a usable number") from None
        if not abs(result) <= RESULT_LIMIT:  # Written so, it refuses NaN as well.
            raise FormulaError(f"its result is beyond {RESULT_LIMIT:,}")
        return result

    def _value(self, node: Node, lookup: Lookup) -> Any:
        # This runs for every node, and `isinstance` and `match` are slow on msgspec's structs.
        convert, operands = self.convert, node.operands
        if type(node) is Number:
            return convert(node.value)
        if type(node) is Name:
            return convert(lookup(node.name))
        if type(node) is Sum or type(node) is Chain:
            result = self._value(operands[0], lookup)
            for index, operator in enumerate(node.operators, 1):
                right = self._value(operands[index], lookup)
                result = convert(self.operators[operator](result, right))
            return result
        if type(node) is Call:
            arguments = [self._value(operand, lookup) for operand in operands]
            return convert(FUNCTIONS[node.function].apply(*arguments))
        if type(node) is Signed:
            return convert(SIGNS[node.sign](self._value(operands[0], lookup)))
        if type(node) is Choice:
            test, then, otherwise = operands
            return self._value(then if self._value(test, lookup) else otherwise, lookup)
        if type(node) is Dice:
            count, faces = [self._value(operand, lookup) for operand in operands]
            return highest_roll(count, faces, node.modifiers)
        # `&&` stops at a false operand and `||` at a true one, so `armor && 10 / armor` is safe.
        stops_at = type(node) is not And
        for operand in operands:
            result = self._value(operand, lookup)
            if bool(result) == stops_at:
                break
        return result


# Every result becomes a float, as in JavaScript, because an integer could grow without bound.
_WITH_FLOATS = Evaluator(float, OPERATORS)


def value_of(tree: Node, lookup: Lookup) -> float:
    """Returns the value that Foundry would give the tree, with dice at their maximum."""
    return tidy(_WITH_FLOATS.evaluate(tree, lookup))

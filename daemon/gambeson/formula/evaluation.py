"""The value of a syntax tree, with dice at their maximum."""

from collections.abc import Callable
from typing import Any

from gambeson.errors import FormulaError
from gambeson.formula import syntax
from gambeson.formula.functions import FUNCTIONS, OPERATORS, SIGNS
from gambeson.model.derived import tidy

Lookup = Callable[[str], float]

RESULT_LIMIT = 1_000_000


def value_of(tree: syntax.Node, lookup: Lookup) -> float:
    """`lookup` gives the value of a name."""
    try:
        result = _value(tree, lookup)
    except ZeroDivisionError:
        raise FormulaError("it divides by zero") from None
    except (ArithmeticError, ValueError):
        raise FormulaError("its result is not a usable number") from None
    if not abs(result) <= RESULT_LIMIT:
        raise FormulaError(f"its result is beyond {RESULT_LIMIT:,}")
    return tidy(result)


def _value(node: syntax.Node, lookup: Lookup) -> float:
    # Floats throughout: an integer could grow without bound.
    return float(_MEANINGS[type(node)](node, lookup))


def _number(node: syntax.Number, _: Lookup) -> float:
    return node.value


def _name(node: syntax.Name, lookup: Lookup) -> float:
    return lookup(node.name)


def _call(node: syntax.Call, lookup: Lookup) -> float:
    return FUNCTIONS[node.function].apply(*[_value(each, lookup) for each in node.operands])


def _signed(node: syntax.Signed, lookup: Lookup) -> float:
    return SIGNS[node.sign](_value(node.operands[0], lookup))


def _chain(node: syntax.Chain, lookup: Lookup) -> float:
    operands = iter(node.operands)
    result = _value(next(operands), lookup)
    for operator in node.operators:
        result = OPERATORS[operator](result, _value(next(operands), lookup))
    return result


def _both(node: syntax.Both, lookup: Lookup) -> float:
    for operand in node.operands:
        if not (result := _value(operand, lookup)):
            break
    return result


def _either(node: syntax.Either, lookup: Lookup) -> float:
    for operand in node.operands:
        if result := _value(operand, lookup):
            break
    return result


def _choice(node: syntax.Choice, lookup: Lookup) -> float:
    test, then, otherwise = node.operands
    return _value(then if _value(test, lookup) else otherwise, lookup)


def _dice(node: syntax.Dice, lookup: Lookup) -> float:
    count, sides = node.operands
    return _value(count, lookup) * _value(sides, lookup)


_MEANINGS: dict[type[syntax.Node], Callable[[Any, Lookup], float]] = {
    syntax.Number: _number,
    syntax.Name: _name,
    syntax.Call: _call,
    syntax.Signed: _signed,
    syntax.Chain: _chain,
    syntax.Sum: _chain,
    syntax.Both: _both,
    syntax.Either: _either,
    syntax.Choice: _choice,
    syntax.Dice: _dice,
}

"""The value of a syntax tree, with dice at their maximum."""

from collections.abc import Callable
from typing import Any

from gambeson.errors import FormulaError
from gambeson.formula import syntax
from gambeson.formula.dice import highest_roll
from gambeson.formula.functions import FUNCTIONS, OPERATORS, SIGNS
from gambeson.model.derived import tidy

Lookup = Callable[[str], float]

RESULT_LIMIT = 1_000_000


def value_of(tree: syntax.Node, lookup: Lookup) -> float:
    """`lookup` gives the value of a name."""
    return tidy(bounded(_MEANINGS[type(tree)], tree, lookup))


def bounded(meaning: Callable[[Any, Lookup], Any], tree: syntax.Node, lookup: Lookup) -> Any:
    """Returns what `meaning` makes of the tree, or says why that is no usable number."""
    try:
        result = meaning(tree, lookup)
    except ZeroDivisionError:
        raise FormulaError("it divides by zero") from None
    except (ArithmeticError, ValueError):
        raise FormulaError("its result is not a usable number") from None
    if not abs(result) <= RESULT_LIMIT:
        raise FormulaError(f"its result is beyond {RESULT_LIMIT:,}")
    return result


# Each gives a float, as an integer could grow without bound. They go to the table themselves,
# because a helper's extra call for each node makes a formula about a sixth slower.


def _number(node: syntax.Number, _: Lookup) -> float:
    return node.value


def _name(node: syntax.Name, lookup: Lookup) -> float:
    return float(lookup(node.name))


def _call(node: syntax.Call, lookup: Lookup) -> float:
    values = [_MEANINGS[type(each)](each, lookup) for each in node.operands]
    return float(FUNCTIONS[node.function].apply(*values))


def _signed(node: syntax.Signed, lookup: Lookup) -> float:
    [operand] = node.operands
    return float(SIGNS[node.sign](_MEANINGS[type(operand)](operand, lookup)))


def _chain(node: syntax.Chain, lookup: Lookup) -> float:
    operand = node.operands[0]
    result = _MEANINGS[type(operand)](operand, lookup)
    for index, operator in enumerate(node.operators, 1):
        operand = node.operands[index]
        result = float(OPERATORS[operator](result, _MEANINGS[type(operand)](operand, lookup)))
    return result


def _both(node: syntax.Both, lookup: Lookup) -> float:
    for operand in node.operands:
        if not (result := _MEANINGS[type(operand)](operand, lookup)):
            break
    return result


def _either(node: syntax.Either, lookup: Lookup) -> float:
    for operand in node.operands:
        if result := _MEANINGS[type(operand)](operand, lookup):
            break
    return result


def _choice(node: syntax.Choice, lookup: Lookup) -> float:
    test, then, otherwise = node.operands
    taken = then if _MEANINGS[type(test)](test, lookup) else otherwise
    return _MEANINGS[type(taken)](taken, lookup)


def _dice(node: syntax.Dice, lookup: Lookup) -> float:
    count, sides = [_MEANINGS[type(each)](each, lookup) for each in node.operands]
    return highest_roll(count, sides, node.modifiers)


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

"""The exact value of an own variant's formula, in which three thirds are always 1."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from gambeson.formula import syntax
from gambeson.formula.evaluation import bounded
from gambeson.formula.functions import FUNCTIONS, OPERATORS, SIGNS

Exact = int | Fraction

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {**OPERATORS, "/": Fraction}


@lru_cache(maxsize=1024)
def exact(number: float) -> Exact:
    """Returns the number as it is written, so that 0.1 is a tenth."""
    return int(number) if number == int(number) else Fraction(repr(number))


def exact_value(tree: syntax.Node, lookup: Callable[[str], float]) -> Exact:
    """Returns the value of a tree from `parse_strictly`. `lookup` gives the value of a name."""
    result: Exact = bounded(_value, tree, lookup)
    return result


def _value(node: syntax.Node, lookup: Callable[[str], float]) -> Any:
    # An operand is worked out only when it is asked for, so `armor && 10 / armor` is safe.
    values = (_value(each, lookup) for each in node.operands)
    match node:
        case syntax.Number():
            return exact(node.value)
        case syntax.Name():
            return exact(lookup(node.name))
        case syntax.Call():
            return FUNCTIONS[node.function].apply(*values)
        case syntax.Signed():
            return SIGNS[node.sign](next(values))
        case syntax.Chain():
            result = next(values)
            for operator, value in zip(node.operators, values, strict=True):
                result = _OPERATORS[operator](result, value)
            return result
        case syntax.Both() | syntax.Either():
            for result in values:
                if bool(result) == isinstance(node, syntax.Either):
                    break
            return result
        case _:
            _, then, otherwise = node.operands
            return _value(then if next(values) else otherwise, lookup)

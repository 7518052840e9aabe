"""The operators and functions of a formula, with JavaScript's meanings."""

import math
import operator
from collections.abc import Callable
from typing import NamedTuple

from gambeson.formula.size_roll import size_roll

ANY = 1000


class Function(NamedTuple):
    apply: Callable[..., float]
    fewest: int = 1
    most: int = 1


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _lookup(index: float, fallback: float, *results: float) -> float:
    return results[int(index) - 1] if index in range(1, len(results) + 1) else fallback


def _highest_size_roll(*values: float) -> float:
    return math.prod(size_roll(*map(int, values)))


OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "**": math.pow,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "===": operator.eq,
    "!=": operator.ne,
    "!==": operator.ne,
}

SIGNS: dict[str, Callable[[float], float]] = {
    "+": operator.pos,
    "-": operator.neg,
    "!": operator.not_,
}

_FROM_MATH = "floor ceil trunc sqrt cbrt exp log log2 log10 sin cos tan asin acos atan"
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}

FUNCTIONS: dict[str, Function] = {
    **{name: Function(getattr(math, name)) for name in _FROM_MATH.split()},
    **{name: Function(OPERATORS[sign], 2, 2) for name, sign in _COMPARISONS.items()},
    "abs": Function(abs),
    "round": Function(lambda value: math.floor(value + 0.5)),
    "sign": Function(lambda value: (value > 0) - (value < 0)),
    "pow": Function(math.pow, 2, 2),
    "hypot": Function(math.hypot, 1, ANY),
    "min": Function(lambda *values: min(values), 1, ANY),
    "max": Function(lambda *values: max(values), 1, ANY),
    "clamp": Function(_clamp, 3, 3),
    "clamped": Function(_clamp, 3, 3),
    "if": Function(lambda test, then=1, otherwise=0: then if test else otherwise, 1, 3),
    "ifelse": Function(lambda test, then=1, otherwise=0: then if test else otherwise, 1, 3),
    "and": Function(lambda *values: all(values), 1, ANY),
    "or": Function(lambda *values: any(values), 1, ANY),
    "xor": Function(lambda *values: sum(map(bool, values)) == 1, 1, ANY),
    "not": Function(operator.not_),
    "lookup": Function(_lookup, 2, ANY),
    "sizeRoll": Function(_highest_size_roll, 2, 4),
}

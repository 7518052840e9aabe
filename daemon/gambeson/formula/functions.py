"""The operators, functions and dice modifiers of a formula, with Foundry's meanings."""

import math
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from gambeson.errors import FormulaError
from gambeson.formula.size_roll import size_roll

_MANY = 1000
_DICE_MODIFIER = re.compile(r"([a-z]+)([<>]?=?)([0-9]*)")


class Function(NamedTuple):
    apply: Callable[..., float]
    fewest_arguments: int = 1
    most_arguments: int = 1


def _clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _lookup(index: float, fallback: float, *results: float) -> float:
    return results[int(index) - 1] if index in range(1, len(results) + 1) else fallback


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
    **dict.fromkeys(("==", "==="), operator.eq),
    **dict.fromkeys(("!=", "!=="), operator.ne),
    # These two are applied only if the left side has not decided the result.
    "&&": lambda _, right: right,
    "||": lambda _, right: right,
}

_FROM_MATH = "floor ceil trunc sqrt cbrt exp log log2 log10 sin cos tan asin acos atan"
_COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "lte": "<=", "gt": ">", "gte": ">="}

FUNCTIONS: dict[str, Function] = {
    **{name: Function(getattr(math, name)) for name in _FROM_MATH.split()},
    **{name: Function(OPERATORS[sign], 2, 2) for name, sign in _COMPARISONS.items()},
    "abs": Function(abs),
    "round": Function(lambda value: math.floor(value + 0.5)),
    "sign": Function(lambda value: int(value > 0) - int(value < 0)),
    "pow": Function(math.pow, 2, 2),
    "hypot": Function(math.hypot, 1, _MANY),
    "min": Function(lambda *values: min(values), 1, _MANY),
    "max": Function(lambda *values: max(values), 1, _MANY),
    "clamp": Function(_clamp, 3, 3),
    "clamped": Function(_clamp, 3, 3),
    "if": Function(lambda test, then=1, otherwise=0: then if test else otherwise, 1, 3),
    "ifelse": Function(lambda test, then=1, otherwise=0: then if test else otherwise, 1, 3),
    "and": Function(lambda *values: all(values), 1, _MANY),
    "or": Function(lambda *values: any(values), 1, _MANY),
    "xor": Function(lambda *values: sum(map(bool, values)) == 1, 1, _MANY),
    "not": Function(operator.not_),
    "lookup": Function(_lookup, 2, _MANY),
    "sizeRoll": Function(lambda *values: math.prod(size_roll(*map(int, values))), 2, 4),
}


def highest_roll(count: float, faces: float, modifiers: str) -> float:
    """Returns the total of dice that all show their highest face, after modifiers such as `kh3`."""
    per_die = faces
    for name, comparison, digits in _DICE_MODIFIER.findall(modifiers.lower()):
        default = faces if name in ("cs", "x", "xo") else 1
        number = float(digits) if digits else default
        matches = OPERATORS[comparison if comparison.strip("=") else "=="](per_die, number)
        match name:
            case "k" | "kh" | "kl":  # Keep so many dice.
                count = min(count, number)
            case "d" | "dh" | "dl":  # Drop so many.
                count = max(0, count - number)
            case "min":
                per_die = max(per_die, number)
            case "max":
                per_die = min(per_die, number)
            case "cs" | "cf":  # Count successes or failures.
                per_die = float(matches)
            case "r" | "rr" | "x" | "xo":  # Reroll or explode.
                if matches:
                    raise FormulaError("it rolls more dice, so it differs every time")
            case _:
                raise FormulaError(f'"{name}" is not a dice modifier that Gambeson knows')
    return count * per_die

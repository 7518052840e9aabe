"""The total of dice that all show their highest face, after modifiers such as `kh3`."""

import re

from gambeson.errors import FormulaError
from gambeson.formula.functions import OPERATORS

_MODIFIER = re.compile(r"([a-z]+)([<>]?=?)([0-9]*)")


def highest_roll(count: float, faces: float, modifiers: str) -> float:
    each = faces
    for name, comparison, digits in _MODIFIER.findall(modifiers.lower()):
        number = float(digits) if digits else faces if name in ("cs", "x", "xo") else 1
        matches = OPERATORS[comparison if comparison.strip("=") else "=="](each, number)
        match name:
            case "k" | "kh" | "kl":
                count = min(count, number)
            case "d" | "dh" | "dl":
                count = max(0, count - number)
            case "min":
                each = max(each, number)
            case "max":
                each = min(each, number)
            case "cs" | "cf":
                each = float(matches)
            case "r" | "rr" | "x" | "xo":
                if matches:
                    raise FormulaError("it rolls more dice, so it differs every time")
            case _:
                raise FormulaError(f'"{name}" is not a dice modifier that Gambeson knows')
    return count * each

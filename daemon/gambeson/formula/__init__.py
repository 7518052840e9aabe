"""Foundry roll formulas: parsed, never passed to `eval`, and bounded."""

import re
from collections.abc import Callable
from functools import lru_cache

from gambeson.errors import FormulaError
from gambeson.model.derived import tidy

Lookup = Callable[[str], float]
Compiled = Callable[[Lookup], float]

LENGTH_LIMIT = 2000
DEPTH_LIMIT = 64
RESULT_LIMIT = 1_000_000

_CONSTANT = re.compile(r"\s*([-+]?[0-9]{1,6})?\s*")


def evaluate(formula: str, lookup: Lookup) -> float:
    """The formula's value, with dice at their maximum. `lookup` gives the value of an `@path`."""
    if len(formula) > LENGTH_LIMIT:
        raise FormulaError(f"it is longer than {LENGTH_LIMIT} characters")
    compiled = _compile(formula)
    if isinstance(compiled, int):
        return compiled
    if isinstance(compiled, str):
        raise FormulaError(compiled)
    try:
        result = compiled(lookup)
    except ZeroDivisionError:
        raise FormulaError("it divides by zero") from None
    except (ArithmeticError, ValueError):
        raise FormulaError("its result is not a usable number") from None
    if not abs(result) <= RESULT_LIMIT:
        raise FormulaError(f"its result is beyond {RESULT_LIMIT:,}")
    return tidy(result)


@lru_cache(maxsize=4096)
def _compile(formula: str) -> Compiled | int | str:
    """A function, a constant, or why the text is not a formula."""
    if constant := _CONSTANT.fullmatch(formula):
        return int(constant[1] or 0)
    from gambeson.formula.parser import parse  # Most actors never need the parser.

    try:
        return parse(formula)
    except FormulaError as error:
        return str(error)

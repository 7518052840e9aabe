"""Parses and evaluates Foundry's roll formulas, within limits and never with `eval`."""

import re
from functools import lru_cache

from gambeson.errors import FormulaError
from gambeson.formula.evaluation import RESULT_LIMIT, Lookup, value_of
from gambeson.formula.syntax import Node, Number, names, terms

__all__ = ["RESULT_LIMIT", "Lookup", "evaluate", "names", "parse", "terms", "value_of"]

LENGTH_LIMIT = 2000

_CONSTANT = re.compile(r"\s*([-+]?[0-9]{1,6})?\s*")


def check_length(formula: str) -> None:
    """Refuses a formula that is too long. Call it before a cache, which must keep no huge text."""
    if len(formula) > LENGTH_LIMIT:
        raise FormulaError(f"it is longer than {LENGTH_LIMIT} characters")


def parse(formula: str) -> Node:
    """Returns the formula's syntax tree. An empty formula is 0."""
    check_length(formula)
    if constant := _CONSTANT.fullmatch(formula):
        start, end = constant.span(1) if constant[1] else (0, 0)
        return Number(start, end, (), float(constant[1] or 0))
    from gambeson.formula.parser import read_tree  # Most actors never need Lark.

    return read_tree(formula)


def evaluate(formula: str, lookup: Lookup) -> float:
    """Returns the formula's value, with dice at their maximum."""
    check_length(formula)
    prepared = _prepare(formula)
    if isinstance(prepared, (int, float)):
        return prepared
    if isinstance(prepared, str):
        raise FormulaError(prepared)
    return value_of(prepared, lookup)


@lru_cache(maxsize=4096)
def _prepare(formula: str) -> Node | float | str:
    """Returns the formula's tree, or its value if it uses no names, or the text of its error."""
    try:
        tree = parse(formula)
        return tree if names(tree) else value_of(tree, lambda _: 0)
    except FormulaError as error:
        return str(error)

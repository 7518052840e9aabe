"""Foundry roll formulas: parsed, never passed to `eval`, and bounded."""

import re
from functools import lru_cache

from gambeson.errors import FormulaError
from gambeson.formula.evaluation import RESULT_LIMIT, Lookup, value_of
from gambeson.formula.syntax import Node, Number, names, terms

__all__ = ["RESULT_LIMIT", "Lookup", "Node", "evaluate", "names", "parse", "terms", "value_of"]

LENGTH_LIMIT = 2000

TOO_LONG = f"it is longer than {LENGTH_LIMIT} characters"
_CONSTANT = re.compile(r"\s*([-+]?[0-9]{1,6})?\s*")


def parse(formula: str) -> Node:
    """The formula's tree, for `names`, `terms` and `value_of`. An empty formula is 0."""
    if len(formula) > LENGTH_LIMIT:
        raise FormulaError(TOO_LONG)
    if constant := _CONSTANT.fullmatch(formula):
        start, end = constant.span(1) if constant[1] else (0, 0)
        return Number(start, end, (), float(constant[1] or 0))
    from gambeson.formula.parser import read_tree  # Most actors never need Lark.

    return read_tree(formula)


def evaluate(formula: str, lookup: Lookup) -> float:
    """The formula's value, with dice at their maximum. `lookup` gives the value of an `@path`."""
    if len(formula) > LENGTH_LIMIT:  # Checked here too, so that the cache keeps no huge text.
        raise FormulaError(TOO_LONG)
    prepared = _prepare(formula)
    if isinstance(prepared, (int, float)):
        return prepared
    if isinstance(prepared, str):
        raise FormulaError(prepared)
    return value_of(prepared, lookup)


@lru_cache(maxsize=4096)
def _prepare(formula: str) -> Node | float | str:
    """A tree, the value of one that uses no names, or why the text has no value."""
    try:
        tree = parse(formula)
        return tree if names(tree) else value_of(tree, lambda _: 0)
    except FormulaError as error:
        return str(error)

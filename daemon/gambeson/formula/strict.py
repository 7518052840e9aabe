"""The dialect of a table's own variants. What Foundry's would pass over is an error here."""

import re

from gambeson.errors import FormulaError
from gambeson.formula import LENGTH_LIMIT, TOO_LONG
from gambeson.formula.parser import read_tree
from gambeson.formula.syntax import Node

FUNCTIONS = ("floor", "ceil", "min", "max", "abs")

_NAME_OF_A_CALL = re.compile(r"([a-zA-Z_][\w.]*)\s*\(")


def parse_strictly(formula: str) -> Node:
    if len(formula) > LENGTH_LIMIT:
        raise FormulaError(TOO_LONG)
    if not formula.strip():
        raise FormulaError("it is empty")
    for mark, why in (("@", "a name needs no @ here"), ("[", "brackets must be round")):
        if mark in formula:
            raise FormulaError(why)
    for name in _NAME_OF_A_CALL.findall(formula):
        if name not in FUNCTIONS:
            raise FormulaError(f"there is no function {name}, only {', '.join(FUNCTIONS)}")
    return read_tree(formula, strict=True)

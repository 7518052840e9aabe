"""The dialect of a table's own variants. What Foundry's would pass over is an error here."""

import re
from itertools import pairwise

from gambeson.errors import FormulaError
from gambeson.formula import LENGTH_LIMIT, TOO_LONG
from gambeson.formula.parser import read_tree
from gambeson.formula.syntax import Chain, Node, levels

FUNCTIONS = ("floor", "ceil", "min", "max", "abs")

_NAME_OF_A_CALL = re.compile(r"([a-zA-Z_][\w.]*)\s*\(")
_COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "===", "!=", "!=="})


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
    tree = read_tree(formula, strict=True)
    for node in (node for level in levels(tree) for node in level):
        _refuse_chained_comparison(node, formula)
    return tree


def _refuse_chained_comparison(node: Node, formula: str) -> None:
    """`1 < a < 5` would compare 5 with the 1 or 0 that `1 < a` gives, and so always be true."""
    sides = _compared(node)
    if len(sides) > 2:
        pairs = " && ".join(formula[left.start : right.end] for left, right in pairwise(sides))
        raise FormulaError(f"comparisons cannot be chained; type {pairs}")


def _compared(node: Node) -> list[Node]:
    """Returns the sides of a run of comparisons. What stands in brackets is one side."""
    if not isinstance(node, Chain) or node.operators[0] not in _COMPARISONS:
        return [node]
    return [
        side
        for each in node.operands
        for side in ([each] if _is_in_brackets(each) else _compared(each))
    ]


def _is_in_brackets(node: Node) -> bool:
    return bool(node.operands) and node.start < node.operands[0].start

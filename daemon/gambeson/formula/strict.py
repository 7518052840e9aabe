"""Parses the formulas of a table's own variants, refusing slips that Foundry would let pass."""

import re
from itertools import chain, pairwise

from gambeson.errors import FormulaError
from gambeson.formula import check_length
from gambeson.formula.parser import read_tree
from gambeson.formula.syntax import Chain, Node, levels

FUNCTIONS = ("floor", "ceil", "min", "max", "abs")

_NAME_OF_A_CALL = re.compile(r"([a-zA-Z_][\w.]*)\s*\(")
_COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "===", "!=", "!=="})


def parse_strictly(formula: str) -> Node:
    check_length(formula)
    if not formula.strip():
        raise FormulaError("it is empty")
    if "@" in formula:
        raise FormulaError("a name needs no @ here")
    if "[" in formula:
        raise FormulaError("brackets must be round")
    for name in _NAME_OF_A_CALL.findall(formula):
        if name not in FUNCTIONS:
            raise FormulaError(f"there is no function {name}, only {', '.join(FUNCTIONS)}")
    tree = read_tree(formula, strict=True)
    for node in chain.from_iterable(levels(tree)):
        # `1 < a < 5` would compare 5 with the 1 or 0 that `1 < a` gives, and so always be true.
        if len(sides := _compared(node)) > 2:
            pairs = " && ".join(formula[left.start : right.end] for left, right in pairwise(sides))
            raise FormulaError(f"comparisons cannot be chained; type {pairs}")
    return tree


def _compared(node: Node) -> list[Node]:
    """Returns the sides of a run of comparisons. What stands in brackets is one side."""
    if not isinstance(node, Chain) or node.operators[0] not in _COMPARISONS:
        return [node]
    sides = []
    for operand in node.operands:
        is_in_brackets = operand.operands and operand.start < operand.operands[0].start
        sides += [operand] if is_in_brackets else _compared(operand)
    return sides

"""Parses the formulas of a table's own variants, refusing slips that Foundry would let pass."""

import re
from itertools import pairwise

from gambeson.errors import FormulaError
from gambeson.formula import check_length
from gambeson.formula.parser import read_tree
from gambeson.formula.syntax import Chain, Choice, Dice, Node, Reaches, Sum, nodes

FUNCTIONS = ("floor", "ceil", "min", "max", "abs")

_NAME_OF_A_CALL = re.compile(r"([a-zA-Z_][\w.]*)\s*\(")
_IN_PLACE_OF = {
    "and": "&&", "or": "||", "if": "test ? then : otherwise", "=": "==",
    "%": "a fraction, such as 1 / 2", "\u00d7": "*", "\u2013": "-", "\u2212": "-",
}  # fmt: skip
_STRAY = re.compile(
    r"(?i)(?<=\s)(?:and|or)(?=\s+[\w(!])|^if(?=\s+\w)|(?<![<>=!])=(?!=)|[%\u00d7\u2013\u2212]"
)
_COMPARISONS = frozenset({"<", "<=", ">", ">=", "==", "===", "!=", "!=="})


def parse_strictly(formula: str) -> Node:
    check_length(formula)
    if not formula.strip():
        raise FormulaError("it is empty")
    if "@" in formula:
        raise FormulaError("a name needs no @ here")
    if "[" in formula:
        raise FormulaError("brackets must be round")
    if stray := _STRAY.search(formula):
        raise FormulaError(f'it has "{stray[0]}"; type {_IN_PLACE_OF[stray[0].lower()]}')
    for name in _NAME_OF_A_CALL.findall(formula):
        if name not in (*FUNCTIONS, "reaches") and name.lower() != "d":  # 1d(armor) is a die.
            raise FormulaError(f"there is no function {name}, only {', '.join(FUNCTIONS)}, reaches")
    tree = read_tree(formula, strict=True)
    for node in nodes(tree):
        # `1 < a < 5` would compare 5 with the 1 or 0 that `1 < a` gives, and so always be true.
        if len(sides := _compared(node)) > 2:
            pairs = " && ".join(formula[left.start : right.end] for left, right in pairwise(sides))
            raise FormulaError(f"comparisons cannot be chained; type {pairs}")
        _require_one_sum(node)
    return tree


def has_dice(tree: Node) -> bool:
    return any(isinstance(node, Dice) for node in nodes(tree))


def _require_one_sum(node: Node) -> None:
    """A formula's dice are rolled at once and only their sum is known, so that has to be enough."""
    with_dice = list(filter(has_dice, node.operands))
    if with_dice and isinstance(node, Dice | Reaches):
        raise FormulaError("dice cannot stand inside other dice, or inside reaches")
    is_one_or_the_other = isinstance(node, Choice) and not has_dice(node.operands[0])
    if len(with_dice) > 1 and not is_one_or_the_other and not _adds_its_dice(node):
        raise FormulaError("its dice are rolled as one sum, so only + can join them")


def _adds_its_dice(node: Node) -> bool:
    """Tells whether each point on any of the node's dice adds 1 to its value."""
    if isinstance(node, Dice) or not has_dice(node):
        return True
    if isinstance(node, Choice):
        test, *results = node.operands
        return not has_dice(test) and all(map(_adds_its_dice, results))
    if not isinstance(node, Sum):
        return False
    terms = zip(("+", *node.operators), node.operands, strict=True)
    return all(_adds_its_dice(term) if sign == "+" else not has_dice(term) for sign, term in terms)


def _compared(node: Node) -> list[Node]:
    """Returns the sides of a run of comparisons. What stands in brackets is one side."""
    if not isinstance(node, Chain) or node.operators[0] not in _COMPARISONS:
        return [node]
    sides = []
    for operand in node.operands:
        is_in_brackets = operand.operands and operand.start < operand.operands[0].start
        sides += [operand] if is_in_brackets else _compared(operand)
    return sides

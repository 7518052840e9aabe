"""A formula's syntax tree. It is plain data, which needs no parser to be read or pickled."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace


class Node(Struct, frozen=True):
    """`start` and `end` are its stretch of the formula, with any brackets around it."""

    start: int
    end: int
    operands: tuple["Node", ...]

    def text(self, formula: str) -> str:
        return formula[self.start : self.end]


class Number(Node, frozen=True):
    value: float


class Name(Node, frozen=True):
    """A value from outside the formula. `name` is a dotted path, with no `@`."""

    name: str


class Call(Node, frozen=True):
    function: str


class Signed(Node, frozen=True):
    sign: str


class Chain(Node, frozen=True):
    """A run of operators of one precedence, one between each two operands. It is one level deep."""

    operators: tuple[str, ...]


class Sum(Chain, frozen=True):
    """A chain of `+` and `-`."""


class Both(Node, frozen=True):
    """`a && b && c`"""


class Either(Node, frozen=True):
    """`a || b || c`"""


class Choice(Node, frozen=True):
    """`test ? then : otherwise`"""


class Dice(Node, frozen=True):
    """The operands are how many, and their sides."""

    modifiers: str = ""


class Term(Struct, frozen=True):
    """`sign` is 1 or -1, and is part of neither `text` nor `node`."""

    sign: int
    text: str
    node: Node


def levels(tree: Node) -> Iterator[list[Node]]:
    """The nodes at each depth. It does not recurse, so it can measure a tree that is too deep."""
    level = [tree]
    while level:
        yield level
        level = [operand for node in level for operand in node.operands]


def names(tree: Node) -> list[str]:
    """Each name once, in reading order, even in a branch that would not be taken."""
    used = [node for level in levels(tree) for node in level if isinstance(node, Name)]
    return list(dict.fromkeys(node.name for node in sorted(used, key=lambda node: node.start)))


def renamed(tree: Node, new_names: Mapping[str, str]) -> Node:
    if isinstance(tree, Name):
        return replace(tree, name=new_names[tree.name])
    return replace(tree, operands=tuple(renamed(each, new_names) for each in tree.operands))


def terms(tree: Node, formula: str) -> list[Term]:
    """The terms of the outermost sum. What is no sum is one term."""
    if not isinstance(tree, Sum):
        return [_term("+", tree, formula)]
    signed = zip(("+", *tree.operators), tree.operands, strict=True)
    return [_term(operator, node, formula) for operator, node in signed]


def _term(operator: str, node: Node, formula: str) -> Term:
    sign = -1 if operator == "-" else 1
    while isinstance(node, Signed) and node.sign != "!":
        sign = -sign if node.sign == "-" else sign
        [node] = node.operands
    return Term(sign, node.text(formula), node)

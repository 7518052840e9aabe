"""A formula's syntax tree. It is plain data, which needs no parser to be read or pickled."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace


class Node(Struct, frozen=True):
    """A part of a formula. `start` and `end` are its place in the text, brackets included."""

    start: int
    end: int
    operands: tuple["Node", ...]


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
    """Operands joined by operators of one precedence. However long, it is one level of the tree."""

    operators: tuple[str, ...]


class Sum(Chain, frozen=True):
    """A chain of `+` and `-`."""


class Choice(Node, frozen=True):
    """`test ? then : otherwise`"""


class Dice(Node, frozen=True):
    """Dice such as `4d6kh3`. The operands are their count and their faces."""

    modifiers: str = ""


class Reaches(Node, frozen=True):
    """`reaches(number)`, which only a house rule has."""


class Term(Struct, frozen=True):
    """One term of a sum. Its `sign` is 1 or -1, and is part of neither `text` nor `node`."""

    sign: int
    text: str
    node: Node


def levels(tree: Node) -> Iterator[list[Node]]:
    """Yields the nodes at each depth. It does not recurse, so no tree is too deep for it."""
    level = [tree]
    while level:
        yield level
        level = [operand for node in level for operand in node.operands]


def nodes(tree: Node) -> Iterator[Node]:
    return (node for level in levels(tree) for node in level)


def names(tree: Node) -> list[str]:
    """Returns each name once, in reading order, even from a branch that would not be taken."""
    used = [node for node in nodes(tree) if isinstance(node, Name)]
    return list(dict.fromkeys(node.name for node in sorted(used, key=lambda node: node.start)))


def renamed(tree: Node, new_names: Mapping[str, str]) -> Node:
    if isinstance(tree, Name):
        return replace(tree, name=new_names[tree.name])
    return replace(tree, operands=tuple(renamed(node, new_names) for node in tree.operands))


def terms(tree: Node, formula: str) -> list[Term]:
    """Returns the terms of the outermost sum. A formula that is no sum is one term."""
    if not isinstance(tree, Sum):
        return [_term("+", tree, formula)]
    signed = zip(("+", *tree.operators), tree.operands, strict=True)
    return [_term(operator, node, formula) for operator, node in signed]


def _term(operator: str, node: Node, formula: str) -> Term:
    sign = -1 if operator == "-" else 1
    while isinstance(node, Signed):
        sign = -sign if node.sign == "-" else sign
        [node] = node.operands
    return Term(sign, formula[node.start : node.end], node)

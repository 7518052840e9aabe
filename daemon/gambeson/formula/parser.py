"""Compiles a formula's text into a function of its `@paths`."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from gambeson.errors import FormulaError
from gambeson.formula import DEPTH_LIMIT, Compiled, Lookup
from gambeson.formula.functions import FUNCTIONS, OPERATORS, SIGNS


class Node(NamedTuple):
    value: Compiled
    depth: int = 1


def parse(formula: str) -> Compiled:
    try:
        node: Any = _parser().parse(formula)
    except UnexpectedInput as error:
        found = getattr(error, "char", None) or getattr(error, "token", "")
        where = f"{str(found)!r} at position {error.column}" if found else "end"
        raise FormulaError(f"unexpected {where}") from None
    compiled: Compiled = node.value
    return compiled


def _above(children: list[Node], value: Compiled) -> Node:
    depth = 1 + max(child.depth for child in children)
    if depth > DEPTH_LIMIT:
        raise FormulaError(f"it is nested more than {DEPTH_LIMIT} deep")
    return Node(value, depth)


def _applied(function: Callable[..., float], arguments: list[Node]) -> Node:
    values = [argument.value for argument in arguments]
    # Floats throughout: an integer could grow without bound.
    return _above(arguments, lambda data: float(function(*[value(data) for value in values])))


class _Compiler(Transformer[Token, Node]):
    def constant(self, children: list[Token]) -> Node:
        value = float(children[0])
        return Node(lambda _: value)

    def truth(self, children: list[Token]) -> Node:
        value = float(children[0] == "true")
        return Node(lambda _: value)

    def path(self, children: list[Token]) -> Node:
        path = children[0][1:]
        return Node(lambda data: float(data(path)))

    def call(self, children: list[Any]) -> Node:
        name = children[0].removeprefix("Math.")
        arguments = [child for child in children[1:] if child is not None]
        function = FUNCTIONS.get(name)
        if function is None:
            raise FormulaError(f"there is no function {name!r}")
        if not function.fewest <= len(arguments) <= function.most:
            raise FormulaError(f"{name} cannot take {len(arguments)} arguments")
        if name in ("if", "ifelse") and len(arguments) > 1:
            return self.choice([*arguments, Node(lambda _: 0.0)][:3])
        return _applied(function.apply, arguments)

    def choice(self, children: list[Node]) -> Node:
        test, then, otherwise = (child.value for child in children)
        return _above(children, lambda data: then(data) if test(data) else otherwise(data))

    def signed(self, children: list[Any]) -> Node:
        return _applied(SIGNS[children[0]], children[1:])

    def power(self, children: list[Node]) -> Node:
        return _applied(math.pow, children)

    def dice(self, children: list[Node]) -> Node:
        return _applied(OPERATORS["*"], children)

    def die(self, children: list[Node]) -> Node:
        return children[0]

    def chain(self, children: list[Any]) -> Node:
        """A run of operators of one precedence. It is a loop, so its length adds no depth."""
        first = children[0].value
        signs, operands = children[1::2], children[2::2]
        rest = [(OPERATORS[sign], node.value) for sign, node in zip(signs, operands, strict=True)]

        def value(data: Lookup) -> float:
            result: float = first(data)
            for apply, operand in rest:
                result = float(apply(result, operand(data)))
            return result

        return _above(children[::2], value)

    either = both = equality = order = terms = factors = chain


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", lexer="basic", transformer=_Compiler())

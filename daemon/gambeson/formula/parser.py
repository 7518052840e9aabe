"""From a formula's text to its syntax tree, by way of `grammar.lark`."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedInput
from msgspec.structs import replace

from gambeson.errors import FormulaError
from gambeson.formula import syntax
from gambeson.formula.functions import FUNCTIONS
from gambeson.formula.syntax import Node

DEPTH_LIMIT = 64

# The group is a word that is no flavor, path, function, truth or die.
_WORD = re.compile(r"\[[^\]]*\]|@[\w.-]+|[\w.]+\s*\(|true|false|d[0-9]\w*|([a-zA-Z]{2,})")


def read_tree(formula: str, *, strict: bool = False) -> Node:
    try:
        parsed: Any = _parser(strict).parse(formula)
    except UnexpectedInput as error:
        raise FormulaError(_fault("" if strict else formula, error)) from None
    tree: Node = parsed
    if len(list(syntax.levels(tree))) > DEPTH_LIMIT:
        raise FormulaError(f"it is nested more than {DEPTH_LIMIT} deep")
    return tree


def _fault(formula: str, error: UnexpectedInput) -> str:
    if word := next(filter(None, _WORD.findall(formula)), None):
        return f'"{word}" is not a number'
    found = str(getattr(error, "char", None) or getattr(error, "token", ""))
    if not found:
        return "it is unfinished"
    if not found.isprintable():
        return f"it has an invisible character at position {error.column}"
    return f'the "{found}" at position {error.column} does not belong there'


def _parts(children: list[Any]) -> tuple[int, int, tuple[Node, ...]]:
    """What every node has: its start, its end and its operands."""
    first, last = children[0], children[-1]
    return (
        first.start if isinstance(first, Node) else first.start_pos,
        last.end if isinstance(last, Node) else last.end_pos,
        tuple(child for child in children if isinstance(child, Node)),
    )


def _modifiers(children: list[Any]) -> str:
    return "" if isinstance(children[-1], Node) else str(children[-1])


def _operators(children: list[Any]) -> tuple[str, ...]:
    return tuple(map(str, children[1::2]))


class _Builder(Transformer[Token, Node]):
    """One method for each rule of the grammar. `children` are its nodes and all of its tokens."""

    def constant(self, children: list[Token]) -> Node:
        return syntax.Number(*_parts(children), float(children[0]))

    def truth(self, children: list[Token]) -> Node:
        return syntax.Number(*_parts(children), float(children[0] == "true"))

    def size(self, children: list[Token]) -> Node:
        return syntax.Number(*_parts(children), float("FDTSMLHGC".index(children[0][1].upper())))

    def path(self, children: list[Token]) -> Node:
        return syntax.Name(*_parts(children), str(children[0]).removeprefix("@"))

    def brackets(self, children: list[Any]) -> Node:
        start, end, [inner] = _parts(children)
        return replace(inner, start=start, end=end)

    def call(self, children: list[Any]) -> Node:
        name = str(children[0]).removeprefix("Math.")
        start, end, arguments = _parts(children)
        function = FUNCTIONS.get(name)
        if function is None:
            raise FormulaError(f'"{name}" is not a function that Gambeson knows')
        if not function.fewest <= len(arguments) <= function.most:
            raise FormulaError(f'"{name}" has the wrong number of values in its brackets')
        if name in ("if", "ifelse") and len(arguments) > 1:
            return syntax.Choice(start, end, (*arguments, syntax.Number(end, end, (), 0.0))[:3])
        return syntax.Call(start, end, arguments, name)

    def choice(self, children: list[Any]) -> Node:
        return syntax.Choice(*_parts(children))

    def either(self, children: list[Any]) -> Node:
        return syntax.Either(*_parts(children))

    def both(self, children: list[Any]) -> Node:
        return syntax.Both(*_parts(children))

    def terms(self, children: list[Any]) -> Node:
        return syntax.Sum(*_parts(children), _operators(children))

    def chain(self, children: list[Any]) -> Node:
        return syntax.Chain(*_parts(children), _operators(children))

    equality = order = factors = power = chain

    def signed(self, children: list[Any]) -> Node:
        return syntax.Signed(*_parts(children), str(children[0]))

    def dice(self, children: list[Any]) -> Node:
        return syntax.Dice(*_parts(children), _modifiers(children))

    def die(self, children: list[Any]) -> Node:
        start, end, [sides] = _parts(children)
        one = syntax.Number(start, start, (), 1.0)
        return syntax.Dice(start, end, (one, sides), _modifiers(children))


@cache
def _parser(strict: bool) -> Lark:
    files = ["grammar.lark", *["strict.lark"] * strict]
    grammar = "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in files)
    return Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True, transformer=_Builder())

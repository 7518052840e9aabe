"""Turns the text of a formula into its syntax tree, with Lark and `grammar.lark`."""

import re
from functools import cache
from pathlib import Path
from typing import Any, cast

from lark import Lark, Token, Transformer, UnexpectedInput
from msgspec.structs import replace

from gambeson.errors import FormulaError
from gambeson.formula import syntax
from gambeson.formula.functions import FUNCTIONS
from gambeson.formula.syntax import Node

DEPTH_LIMIT = 64

# The group captures a stray word: one that is no [flavor], @path, function, true, false or die.
_WORD = re.compile(r"\[[^\]]*\]|@[\w.-]+|[\w.]+\s*\(|true|false|d[0-9]\w*|([a-zA-Z]{2,})")


def read_tree(formula: str, *, strict: bool = False) -> Node:
    """Returns the formula's tree. `strict` picks the dialect of a table's own variants."""
    try:
        tree = cast(Node, _parser(strict).parse(formula))
    except UnexpectedInput as error:
        # In the strict dialect a bare word is a name, and so not the mistake.
        words = [] if strict else [word for word in _WORD.findall(formula) if word]
        problem = f'"{words[0]}" is not a number' if words else _describe_error(error)
        raise FormulaError(problem) from None
    if len(list(syntax.levels(tree))) > DEPTH_LIMIT:
        raise FormulaError(f"it is nested more than {DEPTH_LIMIT} deep")
    return tree


def _describe_error(error: UnexpectedInput) -> str:
    unexpected = str(getattr(error, "char", None) or getattr(error, "token", ""))
    if not unexpected:
        return "it is unfinished"
    if not unexpected.isprintable():
        return f"it has an invisible character at position {error.column}"
    return f'the "{unexpected}" at position {error.column} does not belong there'


def _node_fields(children: list[Any]) -> tuple[int, int, tuple[Node, ...]]:
    """Returns the fields that every node has: its start, its end and its operands."""
    first, last = children[0], children[-1]
    return (
        first.start if isinstance(first, Node) else first.start_pos,
        last.end if isinstance(last, Node) else last.end_pos,
        tuple(child for child in children if isinstance(child, Node)),
    )


def _operators(children: list[Any]) -> tuple[str, ...]:
    return tuple(map(str, children[1::2]))


class _Builder(Transformer[Token, Node]):
    """Lark calls the method named after a rule of the grammar, with the rule's nodes and tokens."""

    def constant(self, children: list[Token]) -> Node:
        return syntax.Number(*_node_fields(children), float(children[0]))

    def truth(self, children: list[Token]) -> Node:
        return syntax.Number(*_node_fields(children), float(children[0] == "true"))

    def size(self, children: list[Token]) -> Node:
        letter = children[0][1].upper()  # A size's initial stands in quotes, as in "M".
        return syntax.Number(*_node_fields(children), float("FDTSMLHGC".index(letter)))

    def path(self, children: list[Token]) -> Node:
        return syntax.Name(*_node_fields(children), str(children[0]).removeprefix("@"))

    def brackets(self, children: list[Any]) -> Node:
        start, end, [inner] = _node_fields(children)
        return replace(inner, start=start, end=end)

    def call(self, children: list[Any]) -> Node:
        name = str(children[0]).removeprefix("Math.")
        start, end, arguments = _node_fields(children)
        function = FUNCTIONS.get(name)
        if function is None:
            raise FormulaError(f'"{name}" is not a function that Gambeson knows')
        if not function.fewest_arguments <= len(arguments) <= function.most_arguments:
            raise FormulaError(f'"{name}" has the wrong number of values in its brackets')
        if name in ("if", "ifelse") and len(arguments) > 1:
            # As with `?:`, only the branch that is taken is evaluated. A missing "else" is 0.
            return syntax.Choice(start, end, (*arguments, syntax.Number(end, end, (), 0.0))[:3])
        return syntax.Call(start, end, arguments, name)

    def reaches(self, children: list[Any]) -> Node:
        return syntax.Reaches(*_node_fields(children))

    def choice(self, children: list[Any]) -> Node:
        return syntax.Choice(*_node_fields(children))

    def terms(self, children: list[Any]) -> Node:
        return syntax.Sum(*_node_fields(children), _operators(children))

    def chain(self, children: list[Any]) -> Node:
        return syntax.Chain(*_node_fields(children), _operators(children))

    either = both = equality = order = factors = power = chain

    def signed(self, children: list[Any]) -> Node:
        if children[0] == "!":
            return syntax.Call(*_node_fields(children), "not")
        return syntax.Signed(*_node_fields(children), str(children[0]))

    def dice(self, children: list[Any]) -> Node:
        start, end, operands = _node_fields(children)
        if len(operands) == 1:  # `d6` means `1d6`.
            operands = (syntax.Number(start, start, (), 1.0), *operands)
        modifiers = "" if isinstance(children[-1], Node) else str(children[-1])
        return syntax.Dice(start, end, operands, modifiers)


@cache
def _parser(strict: bool) -> Lark:
    files = ["grammar.lark", "strict.lark"] if strict else ["grammar.lark"]
    grammar = "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in files)
    return Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True, transformer=_Builder())

"""Reads a formula as a sum of dice and a bonus, so that its odds can be worked out."""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from gambeson.errors import FormulaError
from gambeson.formula import Lookup, check_length, parse, syntax, value_of
from gambeson.formula.size_roll import size_roll
from gambeson.formula.syntax import Node

MOST_DICE = 200
MOST_FACES = 100


class DiceSum(NamedTuple):
    """Dice that are not yet rolled, and a bonus, such as 2d6 + 1d4 + 3."""

    dice: tuple[tuple[int, int], ...] = ()
    """Pairs of a count and a number of faces. Dice with a negative count are subtracted."""
    bonus: float = 0
    is_exact: bool = True
    """False if some dice were not simply added, as in `1d6 * 2`. `bonus` then has their average."""

    @property
    def mean(self) -> float:
        return self.bonus + sum(count * (faces + 1) / 2 for count, faces in self.dice)


def as_dice_sum(formula: str, lookup: Lookup) -> DiceSum:
    check_length(formula)
    prepared = _prepare(formula)
    result = prepared if isinstance(prepared, DiceSum) else _dice_sum(prepared, lookup)
    if sum(abs(count) for count, _ in result.dice) > MOST_DICE:
        raise FormulaError(f"it rolls more than {MOST_DICE} dice")
    return result


@lru_cache(maxsize=4096)
def _prepare(formula: str) -> Node | DiceSum:
    """Returns the formula's tree, or its dice if it uses no names."""
    tree = parse(formula)
    return tree if syntax.names(tree) else _dice_sum(tree, lambda _: 0)


def add_up(*parts: DiceSum) -> DiceSum:
    counts: dict[tuple[int, bool], int] = {}
    bonus: float = 0
    for part in parts:
        bonus += part.bonus
        for count, faces in part.dice:
            key = faces, count < 0  # The signs stay apart, as 1d6 - 1d6 is not always 0.
            counts[key] = counts.get(key, 0) + count
    dice = tuple([(count, faces) for (faces, _), count in counts.items()])
    return DiceSum(dice, bonus, all(part.is_exact for part in parts))


def _dice_sum(node: Node, lookup: Lookup) -> DiceSum:
    if not _has_dice(node):
        return DiceSum(bonus=value_of(node, lookup))
    if isinstance(node, syntax.Sum):
        terms = zip(("+", *node.operators), node.operands, strict=True)
        return add_up(*(_with_sign(sign, _dice_sum(term, lookup)) for sign, term in terms))
    if isinstance(node, syntax.Signed):
        return _with_sign(node.sign, _dice_sum(node.operands[0], lookup))
    if isinstance(node, syntax.Choice) and not _has_dice(node.operands[0]):
        test, then, otherwise = node.operands
        return _dice_sum(then if value_of(test, lookup) else otherwise, lookup)

    # Any other node needs numbers for operands, so dice among them count as their average.
    operands = [_dice_sum(operand, lookup) for operand in node.operands]
    means = [operand.mean for operand in operands]
    is_exact = all(operand.is_exact and not operand.dice for operand in operands)
    if not _is_dice(node):
        numbers = tuple(syntax.Number(0, 0, (), mean) for mean in means)
        return DiceSum((), value_of(replace(node, operands=numbers), lookup), is_exact)
    if isinstance(node, syntax.Dice) and node.modifiers:
        raise FormulaError(f'Gambeson cannot work out the odds of dice with "{node.modifiers}"')
    count, faces = map(int, means) if isinstance(node, syntax.Dice) else size_roll(*map(int, means))
    if not 0 <= faces <= MOST_FACES:
        raise FormulaError(f"a die must have from 1 to {MOST_FACES} faces")
    if faces <= 1 or not count:
        return DiceSum((), count * faces, is_exact)
    return DiceSum(((count, faces),), 0, is_exact)


def _with_sign(sign: str, term: DiceSum) -> DiceSum:
    if sign == "+":
        return term
    return DiceSum(tuple((-count, faces) for count, faces in term.dice), -term.bonus, term.is_exact)


def _is_dice(node: Node) -> bool:
    return type(node) is syntax.Dice or (type(node) is syntax.Call and node.function == "sizeRoll")


def _has_dice(node: Node) -> bool:
    return _is_dice(node) or any(map(_has_dice, node.operands))

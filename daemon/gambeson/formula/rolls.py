"""A formula as dice and a bonus, so that its odds can be worked out."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from gambeson.errors import FormulaError
from gambeson.formula import LENGTH_LIMIT, TOO_LONG, Lookup, parse, syntax, value_of
from gambeson.formula.size_roll import size_roll
from gambeson.formula.syntax import Node

MOST_DICE = 200
MOST_FACES = 100


class Rolled(NamedTuple):
    dice: tuple[tuple[int, int], ...] = ()
    """How many, and their faces. A negative count is subtracted."""
    bonus: float = 0
    is_exact: bool = True
    """If not, some dice were more than added or subtracted, and `bonus` has their average."""

    @property
    def mean(self) -> float:
        return self.bonus + sum(count * (faces + 1) / 2 for count, faces in self.dice)


def as_dice(formula: str, lookup: Lookup) -> Rolled:
    if len(formula) > LENGTH_LIMIT:  # Checked here too, so that the cache keeps no huge text.
        raise FormulaError(TOO_LONG)
    rolled = _rolled(_parse(formula), lookup)
    if sum(abs(count) for count, _ in rolled.dice) > MOST_DICE:
        raise FormulaError(f"it rolls more than {MOST_DICE} dice")
    return rolled


def total(*parts: Rolled) -> Rolled:
    counts: Counter[tuple[int, bool]] = Counter()
    for count, faces in (pair for part in parts for pair in part.dice):
        counts[faces, count < 0] += count  # 1d6 - 1d6 is not always 0.
    dice = tuple((count, faces) for (faces, _), count in counts.items())
    return Rolled(dice, sum(part.bonus for part in parts), all(part.is_exact for part in parts))


_parse = lru_cache(maxsize=4096)(parse)


def _rolled(node: Node, lookup: Lookup) -> Rolled:
    if not _has_dice(node):
        return Rolled((), value_of(node, lookup))
    if isinstance(node, syntax.Sum):
        signed = zip(("+", *node.operators), node.operands, strict=True)
        return total(*(_signed(sign, _rolled(each, lookup)) for sign, each in signed))
    if isinstance(node, syntax.Signed) and node.sign != "!":
        return _signed(node.sign, _rolled(node.operands[0], lookup))
    if isinstance(node, syntax.Choice) and not _has_dice(node.operands[0]):
        test, then, otherwise = node.operands
        return _rolled(then if value_of(test, lookup) else otherwise, lookup)
    operands = [_rolled(each, lookup) for each in node.operands]
    means = [each.mean for each in operands]
    is_exact = all(each.is_exact and not each.dice for each in operands)
    if not _is_dice(node):
        numbers = tuple(syntax.Number(0, 0, (), mean) for mean in means)
        return Rolled((), value_of(replace(node, operands=numbers), lookup), is_exact)
    if isinstance(node, syntax.Dice) and node.modifiers:
        raise FormulaError(f'Gambeson cannot work out the odds of dice with "{node.modifiers}"')
    count, faces = map(int, means) if isinstance(node, syntax.Dice) else size_roll(*map(int, means))
    if not 0 <= faces <= MOST_FACES:
        raise FormulaError(f"a die must have from 1 to {MOST_FACES} faces")
    if faces <= 1 or not count:
        return Rolled((), count * faces, is_exact)
    return Rolled(((count, faces),), 0, is_exact)


def _signed(sign: str, rolled: Rolled) -> Rolled:
    if sign == "+":
        return rolled
    return Rolled(tuple((-n, faces) for n, faces in rolled.dice), -rolled.bonus, rolled.is_exact)


def _is_dice(node: Node) -> bool:
    return type(node) is syntax.Dice or (type(node) is syntax.Call and node.function == "sizeRoll")


def _has_dice(node: Node) -> bool:
    return _is_dice(node) or any(map(_has_dice, node.operands))

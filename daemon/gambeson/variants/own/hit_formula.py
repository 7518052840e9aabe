"""A formula that sees the hit or rolls dice, and what it comes to for one hit."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from gambeson.errors import FormulaError, VariantError
from gambeson.formula import Lookup, syntax
from gambeson.formula.evaluation import Evaluator
from gambeson.formula.exact import EXACT_OPERATORS, Exact, exact
from gambeson.model.attack import MOST_ON_ARMOR_DICE
from gambeson.model.derived import Entry
from gambeson.model.roll import Dice
from gambeson.rules.branches import sums_of

HitKey = Literal["share", "reduction", "converts"]

# A ratio may come out somewhat above 1, and then counts as 1.
_SURELY_A_PERCENTAGE = 5


@dataclass(frozen=True, slots=True)
class HitFormula:
    """A formula that is worked out for each hit. Equal texts share their cached results."""

    variant: str
    key: HitKey
    text: str
    tree: syntax.Node = field(compare=False)
    of_the_target: tuple[str, ...]
    """The names of the target's facts and values that it uses."""
    of_the_hit: tuple[str, ...] = field(compare=False)


class BoundFormula(NamedTuple):
    """A formula with one target's numbers. Many creatures of a bestiary have equal ones."""

    formula: HitFormula
    numbers: tuple[float, ...]
    labels: tuple[str, ...]
    """What each number is called, or nothing. Both are in the order of `of_the_target`."""

    def with_entries(self, entries: Mapping[str, Entry]) -> Self:
        """Returns it with the values that a variant which builds on its own has replaced."""
        pairs = zip(self.formula.of_the_target, self.numbers, strict=True)
        numbers = (entries[name].number if name in entries else old for name, old in pairs)
        return self._replace(numbers=tuple(numbers))


class Comparison(NamedTuple):
    """One use of `reaches`."""

    label: str
    number: int
    is_reached: bool


class Evaluation(Evaluator):
    """Works a formula out for one hit, and notes what it has looked at on the way.

    `facts` are those of the hit, and any that it lacks is 0. With no `armor_roll`, each die is 1.
    """

    def __init__(
        self,
        bound: BoundFormula,
        facts: Mapping[str, int],
        reach: float,
        armor_roll: int | None = None,
    ) -> None:
        super().__init__(exact, EXACT_OPERATORS)
        formula = bound.formula
        self._numbers = dict(zip(formula.of_the_target, bound.numbers, strict=True))
        self._labels = dict(zip(formula.of_the_target, bound.labels, strict=True))
        self.facts, self._reach, self._armor_roll = facts, reach, armor_roll
        self._dice: Counter[int] = Counter()
        self.facts_read: dict[str, int] = {}
        self.comparisons: list[Comparison] = []
        try:
            self.result: Exact = self.evaluate(formula.tree, self._read)
            if formula.key == "share" and self.result >= _SURELY_A_PERCENTAGE:
                raise FormulaError(f"it gives {float(self.result):g}, and a share runs from 0 to 1")
        except FormulaError as error:
            raise VariantError(
                f"{formula.key} of the variant {formula.variant} cannot be worked out, "
                f"because {error}"
            ) from None

    @property
    def dice(self) -> Dice:
        return tuple((count, faces) for faces, count in sorted(self._dice.items(), reverse=True))

    def value(self, node: Any, lookup: Lookup) -> Any:
        if type(node) is syntax.Reaches:
            return self._reaches(node.operands[0])
        if type(node) is syntax.Dice:
            return self._rolled(*(math.floor(self.value(x, lookup)) for x in node.operands))
        return super().value(node, lookup)

    def _number(self, name: str) -> float:
        return self._numbers[name] if name in self._numbers else self.facts.get(name, 0)

    def _read(self, name: str) -> float:
        if name not in self._numbers:
            self.facts_read[name] = self.facts.get(name, 0)
        return self._number(name)

    def _reaches(self, node: syntax.Node) -> int:
        """The number takes the label of a value that it equals, such as AC."""
        used: list[str] = []

        def lookup(name: str) -> float:
            used.append(name)
            return self._number(name)

        number = math.ceil(self.value(node, lookup))
        labels = (self._labels[name] for name in used if self._numbers.get(name) == number)
        self.comparisons.append(Comparison(next(labels, ""), number, self._reach >= number))
        return int(self._reach >= number)

    def _rolled(self, count: int, faces: int) -> int:
        """A formula can only add its dice up, so the first may stand for the sum of them all."""
        if count < 1 or faces < 2:
            return max(count, 0) * max(faces, 0)
        is_first = not self._dice
        self._dice[faces] += count
        if sums_of(self.dice)[-1] > MOST_ON_ARMOR_DICE:
            raise FormulaError(f"its dice can show more than {MOST_ON_ARMOR_DICE}")
        if self._armor_roll is None:
            return count
        return self._armor_roll if is_first else 0

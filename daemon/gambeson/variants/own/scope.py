"""Works out the formulas of an own variant for one creature, with the lines that explain them."""

import math
from dataclasses import replace

from gambeson.errors import FormulaError, VariantError
from gambeson.formula.exact import Exact, exact, exact_value
from gambeson.formula.syntax import Name, Number, Term
from gambeson.model.derived import Entry, Line, Tally, tidy
from gambeson.rules.defenses import Defenses, Variant
from gambeson.variants.own.facts import FACTS
from gambeson.variants.own.hit_formula import BoundFormula, HitFormula

_NEVER_BELOW_ZERO = ("attack_reduction", "attack_converts")


class Scope:
    """The names that a formula can use, each worked out once."""

    def __init__(self, variant: Variant, base: Defenses) -> None:
        self._variant = variant
        self._creature = base.creature
        self._known = {f"base.{e.key}": Tally(e.lines, e.ignored) for e in base.entries}
        self._labels = {f"base.{entry.key}": entry.label for entry in base.entries}
        self.values = {entry.key: entry for entry in base.entries if entry.key in base.values}

    def entry(self, key: str, label: str, terms: list[Term]) -> Entry:
        try:
            tally = self._sum(terms)
        except FormulaError as error:
            raise VariantError(
                f"{key} of the variant {self._variant.name} cannot be worked out, because {error}"
            ) from None
        if key in _NEVER_BELOW_ZERO:
            tally = tally.plus("Never below 0", max(0, -tally.value))
        return tally.entry(key, label)

    def value_named(self, terms: list[Term]) -> Entry | None:
        """Returns a value's own entry if the formula is nothing but that value's name."""
        first = terms[0]
        if len(terms) == 1 and first.sign > 0 and isinstance(first.node, Name):
            return self.values.get(first.node.name)
        return None

    def bound(self, formula: HitFormula) -> BoundFormula:
        """Returns the formula with this creature's numbers, ready for any hit."""
        used, values = formula.of_the_target, self.values
        labels = [values[x].label if x in values else self._labels.get(x, "") for x in used]
        return BoundFormula(formula, tuple([self._tally(x).value for x in used]), tuple(labels))

    def _sum(self, terms: list[Term]) -> Tally:
        """Adds the terms exactly, and rounds only their sum down."""
        tally = Tally()
        total: Exact = 0
        for term in terms:
            if isinstance(term.node, Name):
                named = self._tally(term.node.name)
                total += term.sign * exact(named.value)
                lines = [replace(each, value=each.value * term.sign) for each in named.lines]
                tally += Tally(lines, named.ignored)
            else:
                total += term.sign * exact_value(term.node, lambda name: self._tally(name).value)
                # A line has six decimals. Each makes up the total so far, so that they add up.
                label = "Base" if isinstance(term.node, Number) else term.text
                tally = tally.plus(label, tidy(tidy(float(total)) - tally.value))
        return tally.plus("Rounded down", math.floor(total) - tally.value)

    def _tally(self, name: str) -> Tally:
        if entry := self.values.get(name):
            return Tally([Line(entry.label, entry.number)])
        if name not in self._known:
            self._known[name] = FACTS[self._creature.family][name](self._creature)
        return self._known[name]

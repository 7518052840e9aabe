"""Takes immunity, resistance and the variant's reduction off a hit."""

import math

from gambeson.model.derived import Line, Tally, tidy
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import Hit
from gambeson.rules.steps import Stage, Step, Term


def damage_taken(defenses: Defenses, hit: Hit) -> tuple[int, list[Step]]:
    """The hit points lost, and the steps that lead there."""
    immunities = defenses.creature.immunities
    steps: list[Step] = []
    physical: dict[frozenset[str], float] = {}
    other: dict[frozenset[str], float] = {}
    for types, amount in hit.parts.items():
        kinds = types - {"precision"}
        is_physical = Hit.is_physical(kinds)
        if ("precision" in types & immunities) or (is_physical and kinds <= immunities):
            steps.append(Step(Stage.IMMUNITY, amount, _name(types)))
        else:
            parts = physical if is_physical else other
            parts[kinds] = parts.get(kinds, 0) + amount

    taken: float = 0
    if (amount := sum(physical.values())) > 0:
        name = _name(frozenset[str]().union(*physical))
        taken += _reduce(amount, name, defenses.physical_reduction(hit), steps)
    for kinds, amount in other.items():
        # Damage of several types gets through as whichever is resisted least.
        resisted = min(map(defenses.resistance, kinds), default=0)
        if resisted == math.inf:
            steps.append(Step(Stage.IMMUNITY, amount, _name(kinds)))
        else:
            reduction = Tally([Line("resistance", resisted)] if resisted else [])
            taken += _reduce(amount, _name(kinds), reduction, steps)
    return math.floor(taken), steps


def _reduce(amount: float, name: str, reduction: Tally, steps: list[Step]) -> float:
    left = tidy(max(0, amount - reduction.value))
    terms = tuple(Term(line.label, line.value) for line in reduction.lines)
    steps.append(Step(Stage.REDUCTION, amount, name, left, terms))
    steps += [Step(Stage.NOT_REDUCED, x.value, x.label, reason=x.reason) for x in reduction.ignored]
    return left


def _name(types: frozenset[str]) -> str:
    return " and ".join(sorted(types)) or "untyped"

"""Takes immunity, resistance and the variant's reduction off a hit."""

import math

from gambeson.model.derived import Line, Tally, tidy
from gambeson.variants.base import Variant
from gambeson.variants.hit import Hit


def damage_taken(defender: Variant, hit: Hit) -> tuple[int, list[str]]:
    """The hit points lost, and the steps that lead there."""
    immunities = defender.creature.immunities
    steps: list[str] = []
    physical: dict[frozenset[str], float] = {}
    other: dict[frozenset[str], float] = {}
    for types, amount in hit.parts.items():
        kinds = types - {"precision"}
        is_physical = Hit.is_physical(kinds)
        if ("precision" in types & immunities) or (is_physical and kinds <= immunities):
            steps.append(f"{amount:g} {_name(types)}: immune")
        else:
            parts = physical if is_physical else other
            parts[kinds] = parts.get(kinds, 0) + amount

    taken: float = 0
    if (amount := sum(physical.values())) > 0:
        name = _name(frozenset[str]().union(*physical))
        taken += _reduce(amount, name, defender.physical_reduction(hit), steps)
    for kinds, amount in other.items():
        # Damage of several types gets through as whichever is resisted least.
        resisted = min(map(defender.resistance, kinds), default=0)
        if resisted == math.inf:
            steps.append(f"{amount:g} {_name(kinds)}: immune")
        else:
            reduction = Tally([Line("resistance", resisted)] if resisted else [])
            taken += _reduce(amount, _name(kinds), reduction, steps)
    return math.floor(taken), steps


def _reduce(amount: float, name: str, reduction: Tally, steps: list[str]) -> float:
    left = tidy(max(0, amount - reduction.value))
    terms = "".join(
        f" {'-' if line.value > 0 else '+'} {abs(line.value):g} ({line.label})"
        for line in reduction.lines
    )
    steps.append(f"{amount:g} {name}{terms} = {left:g}" if terms else f"{amount:g} {name}")
    steps += [f"Not taken off: {x.value:g} of {x.label}; {x.reason}" for x in reduction.ignored]
    return left


def _name(types: frozenset[str]) -> str:
    return " and ".join(sorted(types)) or "untyped"

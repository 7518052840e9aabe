"""Many monsters, each fought alone: the CR that each plays like, and which are fair."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from gambeson.analysis.encounter import Combatant
from gambeson.analysis.fights.fight import Comparison, Comparisons, compare
from gambeson.analysis.fights.opponents import Opponent, Party, opponent_of

MOST_IN_ONE_FIGHT = 12
"""A side with more kinds of monster than this is a bestiary to choose from."""

_NEAR = 2
_ENOUGH_OF_ONE_CR = 5
# Two of one monster are 2 CR higher by the rulebook. They cost three times as much as one,
# because the second fights twice as long.
_STEPS_PER_TRIPLING = 2


class FoughtAlone(NamedTuple):
    """An opponent, and the party's fight with just one of it."""

    opponent: Opponent
    comparisons: Comparisons

    def times(self, number: int) -> "FoughtAlone":
        return self._replace(opponent=self.opponent._replace(number=number))


class Monster(NamedTuple):
    """One row of the list of monsters, under one choice of rules."""

    opponent: Opponent
    alone: Comparison | None
    plays_like: float | None
    """The step of the CR that a fight of its cost usually has, for this party."""


def fought_alone(party: Party, foe: Combatant, choices: Sequence[str]) -> FoughtAlone:
    opponent = opponent_of(foe, party.members, choices)
    return FoughtAlone(opponent, compare(party, [opponent], choices))


def rated(fought: Sequence[FoughtAlone], choice: str) -> list[Monster]:
    monsters = [Monster(each.opponent, each.comparisons[choice], None) for each in fought]
    usual = _usual_costs(monsters, _ENOUGH_OF_ONE_CR)
    # Without a bestiary to go by, a monster's standard cost is taken as usual for its CR.
    return [x._replace(plays_like=_plays_like(x, usual or _usual_costs([x], 1))) for x in monsters]


def near_the_level(party: Party, opponents: Sequence[Opponent]) -> range | None:
    """Returns the steps of CR near the party's level, or None if no opponent has one of them."""
    near = range(party.fair_challenge - _NEAR, party.fair_challenge + _NEAR + 1)
    return near if any(x.challenge in near and not x.why_left_out for x in opponents) else None


def fairness(monster: Monster, fair_challenge: int) -> tuple[bool, bool, float, bool, float]:
    """Returns a key that puts fair fights first, and last those that are lost or in doubt."""
    opponent, plays_like = monster.opponent, monster.plays_like
    gap = 0 if plays_like is None else abs(plays_like - fair_challenge)
    is_in_doubt = bool(opponent.warnings or (monster.alone and monster.alone.after.cost >= 1))
    return plays_like is None, is_in_doubt, round(gap), opponent.has_more_than_weapons, gap


def _usual_costs(monsters: list[Monster], enough: int) -> list[tuple[float, int]]:
    """Returns the median standard cost of each CR that has enough monsters, with its step."""
    costs = defaultdict(list)
    for opponent, alone, _ in monsters:
        if alone and opponent.challenge is not None and 0 < alone.before.cost < math.inf:
            costs[opponent.challenge].append(alone.before.cost)
    medians = {step: median(each) for step, each in costs.items() if len(each) >= enough}
    # They are sorted apart, so that a costlier fight never plays like a lower CR.
    return list(zip(sorted(medians.values()), sorted(medians), strict=True))


def _plays_like(monster: Monster, usual: list[tuple[float, int]]) -> float | None:
    if not usual or not monster.alone or not 0 < (cost := monster.alone.after.cost) < math.inf:
        return None
    place = bisect_left(usual, cost, key=lambda each: each[0])
    if 0 < place < len(usual):
        (lower_cost, lower), (higher_cost, higher) = usual[place - 1 : place + 1]
        return lower + (higher - lower) * math.log(cost / lower_cost, higher_cost / lower_cost)
    last_cost, last = usual[-1 if place else 0]
    return last + _STEPS_PER_TRIPLING * math.log(cost / last_cost, 3)

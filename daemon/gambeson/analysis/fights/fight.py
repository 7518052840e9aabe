"""How long a fight takes, and what it costs the party.

The party drops its foes one at a time, the one that falls soonest first. Foes spread their attacks
evenly over the party until they fall, and characters fight on whatever they have lost.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from gambeson.analysis.encounter import Forecast
from gambeson.analysis.fights.opponents import STANDARD, Attempt, Exchange, Opponent, Party

Verdict = Literal["easier", "about the same", "harder"]

_ABOUT_THE_SAME = 0.1


class Fight(NamedTuple):
    rounds: float
    """It is infinite if weapons cannot end the fight, and so is the cost."""
    cost: float
    """The share of the party's hit points that is lost until the last foe falls."""
    taken: tuple[float, ...]
    """The damage that each member takes in a round while all foes stand."""
    dealt: tuple[float, ...]
    """The damage that each member deals in a round, as the mean over the foes."""
    party_bypassed: float
    """The share of the pairs of a foe and a member in which the member's armor does nothing."""
    foes_bypassed: float
    unbeaten: str = ""
    """The name of a foe that the party cannot drop, with its healing if it has any."""


class Comparison(NamedTuple):
    """One fight under the standard rules, and under a variant."""

    before: Fight
    after: Fight

    @property
    def verdict(self) -> Verdict:
        before, after = self.before.cost, self.after.cost
        if before == after or abs(after - before) <= before * _ABOUT_THE_SAME < math.inf:
            return "about the same"
        return "easier" if after < before else "harder"

    @property
    def distance(self) -> float:
        """How far its cost, its length and its damage are from the standard ones, from 0 to 1."""
        before, after = ((x.cost, x.rounds, sum(x.taken), sum(x.dealt)) for x in self)
        return sum(map(_gap, before, after)) / len(before)


Comparisons = dict[str, Comparison | None]
"""One fight under each choice of rules."""


def _gap(one: float, other: float) -> float:
    """Returns 0 for equal figures, 0.5 if one is twice the other, and 1 if only one is endless."""
    return 0 if one == other else 1 - min(one, other) / max(one, other)


def compare(party: Party, foes: Iterable[Opponent], choices: Iterable[str]) -> Comparisons:
    """A choice gets None if there is no fight to work out, or if its variant fails in it."""
    fighting = [each for each in foes if not each.why_left_out]
    hit_points = sum(max(each.hit_points, 0) for each in party.members)
    comparisons: Comparisons = dict.fromkeys(choices)
    if fighting and hit_points:
        standard = _fight(hit_points, fighting, STANDARD)
        for choice in comparisons:
            if not any(each.exchanges[choice].failures for each in fighting):
                comparisons[choice] = Comparison(standard, _fight(hit_points, fighting, choice))
    return comparisons


def _fight(party_hit_points: int, opponents: Sequence[Opponent], choice: str) -> Fight:
    foes = []
    for opponent in opponents:
        exchange = opponent.exchanges[choice]
        to_drop = _rounds_to_drop(opponent.hit_points, exchange)
        foes += [(to_drop, opponent.name, exchange)] * opponent.number
    foes.sort(key=lambda foe: foe[0])
    exchanges = [exchange for _, _, exchange in foes]
    members = len(exchanges[0].incoming)

    rounds, lost, unbeaten = 0.0, 0.0, ""
    for to_drop, name, exchange in foes:
        rounds += to_drop
        if rounds == math.inf:
            lost, unbeaten = math.inf, name
            unbeaten += f", which heals {exchange.healing} a round" if exchange.healing else ""
            break
        lost += sum(each.damage_within(rounds) for each in _forecasts(exchange.incoming)) / members

    incoming = list(zip(*(each.incoming for each in exchanges), strict=True))
    outgoing = list(zip(*(each.outgoing for each in exchanges), strict=True))
    return Fight(
        rounds=rounds,
        cost=lost / party_hit_points,
        taken=tuple([_damage(on_member) / members for on_member in incoming]),
        dealt=tuple([_damage(of_member) / len(foes) for of_member in outgoing]),
        party_bypassed=_share_bypassed(incoming),
        foes_bypassed=_share_bypassed(outgoing),
        unbeaten=unbeaten,
    )


def _rounds_to_drop(hit_points: int, exchange: Exchange) -> float:
    """The party's damage is steady between the moments at which somebody's missiles run out."""
    party = _forecasts(exchange.outgoing)
    start, left = 0.0, float(hit_points)
    for end in sorted({stage.until for each in party for stage in each.stages}):
        damage = sum(each.damage_after(start) for each in party) - exchange.healing
        if damage > 0 and left <= damage * (end - start):
            return start + left / damage
        if end < math.inf:
            start, left = end, min(left - damage * (end - start), hit_points)
    return math.inf


def _forecasts(attempts: Iterable[Attempt]) -> list[Forecast]:
    return [each for each in attempts if isinstance(each, Forecast)]


def _damage(attempts: Iterable[Attempt]) -> float:
    return sum([each.damage for each in _forecasts(attempts)])


def _share_bypassed(by_member: list[tuple[Attempt, ...]]) -> float:
    pairs = [each for attempts in by_member for each in attempts]
    return len([each for each in _forecasts(pairs) if each.is_bypassed]) / len(pairs)

"""The verdict on a fight in words, for the terminal and for the page."""

import math
from collections.abc import Iterator, Sequence

from gambeson.analysis.fights.fight import Fight, compare
from gambeson.analysis.fights.opponents import Opponent, Party

ASSUMED = (
    "Weapons only, with average rolls. The party drops one foe at a time, and foes spread their "
    "attacks evenly."
)
_MOST_NAMED = 5


def verdict(party: Party, foes: Sequence[Opponent], choice: str) -> str:
    """Returns a sentence such as "Easier: the party wins in 3 rounds and loses 12% ..."."""
    if not (found := compare(party, foes, [choice])[choice]):
        return f"No verdict: {why_no_result(party, foes, choice)}."
    before, after = found
    if before.unbeaten and after.unbeaten:
        return f"Weapons cannot end this fight: the party cannot drop {after.unbeaten}."
    standard = f"{_rounds(before.rounds)}, {cost_text(before.cost)}"
    if before.unbeaten:
        standard = "weapons cannot end it"
    elif before.cost >= 1 > after.cost:
        standard = f"it loses, with {standard}"
    return f"{found.verdict.capitalize()}: {_outcome(after, before)} (standard: {standard})."


def why_no_result(party: Party, foes: Sequence[Opponent], choice: str) -> str:
    if all(each.is_of_another_game for each in foes):
        return "the two sides are from different games"
    if all(each.hit_points < 1 for each in party.members):
        return "the party has no hit points"
    failures = (failure for each in foes for failure in each.exchanges[choice].failures)
    return next(failures, "no opponent has hit points")


def left_out(party: Party, foes: Sequence[Opponent]) -> Iterator[str]:
    """Yields a sentence for each kind of thing that the verdict does not count."""
    absent = [f"{each.name} ({each.why_left_out})" for each in foes if each.why_left_out]
    absent += [f"{name} (of another game)" for name in party.of_another_game]
    if absent:
        yield f"Left out: {first_names(absent)}."
    fighting = [each for each in foes if not each.why_left_out]
    uncounted = [f"{each.name}'s {each.effect}" for each in fighting if each.effect]
    if casters := [each.name for each in fighting if each.has_more_than_weapons]:
        uncounted.append(f"the spells or breath of {first_names(casters)}")
    if uncounted:
        yield f"Not counted: {'; '.join(dict.fromkeys(uncounted))}."


def first_names(names: Sequence[str]) -> str:
    first = ", ".join(names[:_MOST_NAMED])
    return f"{first} and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else first


def rounds_text(rounds: float) -> str:
    if rounds == math.inf:
        return "never"
    return "100+" if rounds >= 100 else f"{max(rounds, 0.1):.1f}".removesuffix(".0")


def cost_text(cost: float) -> str:
    if cost == math.inf:
        return "no end"
    if 0 < cost < 0.005:
        return "<1%"
    return "1000%+" if cost >= 10 else f"{cost:.0%}"


def _rounds(rounds: float) -> str:
    return "1 round" if rounds_text(rounds) == "1" else f"{rounds_text(rounds)} rounds"


def _outcome(fight: Fight, standard: Fight) -> str:
    if fight.unbeaten:
        return f"weapons cannot end this fight, as the party cannot drop {fight.unbeaten}"
    length, cost = _rounds(fight.rounds), cost_text(fight.cost)
    if fight.cost >= 1:
        loses = "still loses" if standard.cost >= 1 else "loses"
        return f"the party {loses}, as winning would take {length} and {cost} of its hit points"
    return f"the party wins in {length} and loses {cost} of its hit points"

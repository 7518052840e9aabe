"""Chooses which attacks a creature makes in each round, as its missiles run out."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gambeson.model.combat_stats import ActorAttack


class AttackForecast(NamedTuple):
    """What a full attack with one item is expected to do to one target."""

    attack: ActorAttack
    hit: float
    """The chance that its first attack hits."""
    damages: tuple[float, ...]
    """The expected damage of each of its attacks."""
    is_bypassed: bool
    """Whether the target's armor does nothing against it."""
    hurts_normally: bool
    """Whether it can do damage without a critical hit."""


Routine = list[AttackForecast]
"""The attacks that are made together in one round."""


def damage_of(routine: Routine) -> float:
    return sum(sum(forecast.damages) for forecast in routine)


def plan(forecasts: list[AttackForecast]) -> Iterator[tuple[Routine, float]]:
    """Yields routines from the best down, each with the rounds for which its supply lasts."""
    supplies = [forecast.attack.supply for forecast in forecasts]
    left = {supply.name: supply.amount for supply in supplies if supply}
    missiles = [forecast for forecast in forecasts if _runs_out(forecast)]
    lasting = [forecast for forecast in forecasts if not _runs_out(forecast)]
    possible = [_limited_by_supply(routine, left) for routine in _routines(lasting)]
    fallback = max(filter(None, possible), key=_rating, default=[])
    if fallback and (held := fallback[0].attack.supply):
        left[held.name] -= 1  # Nobody throws the dagger that they will need to stab with.
    yield from _spend_missiles(missiles, left, fallback)
    if fallback:
        yield fallback, math.inf


def _routines(forecasts: list[AttackForecast]) -> list[Routine]:
    """Returns the routines to choose from: each weapon alone, and all natural attacks together."""
    weapons = [[forecast] for forecast in forecasts if not forecast.attack.limb]
    natural = [forecast for forecast in forecasts if forecast.attack.limb]
    return [*weapons, _each_limb_once(natural) if len(natural) > 1 else natural]


def _spend_missiles(
    missiles: list[AttackForecast], left: dict[str, int], fallback: Routine
) -> Iterator[tuple[Routine, float]]:
    """Takes the best missiles out of `left`, for as long as any are better than `fallback`."""

    def queued(place: int, routine: Routine) -> tuple[float, float, int, Routine]:
        damage, hit = _rating(routine)
        return -damage, -hit, place, routine  # A heap gives its lowest entry first.

    queue = sorted(queued(place, [missile]) for place, missile in enumerate(missiles))
    while queue:
        _, _, place, routine = heapq.heappop(queue)
        limited = _limited_by_supply(routine, left)
        supply, attacks = routine[0].attack.supply, len(routine[0].damages)
        if not limited or not supply:
            continue
        if len(limited[0].damages) == attacks:
            if fallback and _rating(routine) <= _rating(fallback):
                return
            rounds, left[supply.name] = divmod(left[supply.name], supply.cost * attacks)
            yield routine, rounds
        # What is left may still do for a round of fewer attacks, which ranks lower.
        heapq.heappush(queue, queued(place, limited))


def _runs_out(forecast: AttackForecast) -> bool:
    return bool(forecast.attack.supply and forecast.attack.supply.runs_out)


def _limited_by_supply(routine: Routine, left: dict[str, int]) -> Routine:
    """Returns the routine with only the attacks that its supplies allow in one round."""
    limited = []
    for forecast in routine:
        supply = forecast.attack.supply
        if not supply:
            limited.append(forecast)
        elif left[supply.name] >= max(supply.cost, 1):
            attacks = left[supply.name] // supply.cost if supply.cost else len(forecast.damages)
            limited.append(forecast._replace(damages=forecast.damages[:attacks]))
    return limited


def _rating(routine: Routine) -> tuple[float, float]:
    """Returns a key by which more damage is better, and between equals the surer hit."""
    return damage_of(routine), routine[0].hit


def _each_limb_once(natural: list[AttackForecast]) -> Routine:
    """Returns each limb at its best, as a stat block lists it again for each of its routines."""
    copies: dict[ActorAttack, Routine] = {}
    for forecast in natural:
        copies.setdefault(forecast.attack, []).append(forecast)
    # Two equal claws are a pair, unless the bite is there twice too: then all is listed twice.
    unpaired = [attack for attack in copies if attack.limb and not attack.limb.is_one_of_a_pair]
    times_listed = max((len(copies[attack]) for attack in unpaired), default=1)
    entries = [equal[::times_listed] for equal in copies.values()]
    # Of the entries with one name the best counts, as another routine only changes a bite's
    # bonus. But one with the same bonus and other dice is a second head, and counts too.
    by_name = _grouped(entries, lambda attack: attack.item.casefold())
    heads = _grouped(entries, _name_and_bonuses)
    counted = []
    for namesakes in by_name.values():
        best = max(namesakes, key=damage_of)
        counted += heads[_name_and_bonuses(best[0].attack)]
    # The `Claw` beside a weapon is one of the `Claws` without it, unless their dice differ.
    by_limb = _grouped(counted, _limb_and_dice)
    return [forecast for group in by_limb.values() for forecast in max(group, key=damage_of)]


def _name_and_bonuses(attack: ActorAttack) -> object:
    return attack.item.casefold(), attack.action, attack.bonuses


def _limb_and_dice(attack: ActorAttack) -> object:
    return attack.limb and attack.limb.kind, attack.damage[0].dice


def _grouped(
    entries: list[Routine], key: Callable[[ActorAttack], object]
) -> dict[object, list[Routine]]:
    groups: dict[object, list[Routine]] = {}
    for entry in entries:
        groups.setdefault(key(entry[0].attack), []).append(entry)
    return groups

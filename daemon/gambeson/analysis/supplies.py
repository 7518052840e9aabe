"""Chooses which routine a creature uses in each round, as its missiles run out."""

import heapq
import math
from collections.abc import Iterator

from gambeson.analysis.forecasts import RoutineForecast


def plan(forecasts: list[RoutineForecast]) -> Iterator[tuple[RoutineForecast, float]]:
    """Yields routines from the best down, each with the rounds for which its supply lasts."""
    supplies = (attack.supply for each in forecasts for attack in each.routine.attacks)
    left = {supply.name: supply.amount for supply in supplies if supply}
    if not left:
        yield max(forecasts, key=_rating), math.inf
        return
    missiles = [each for each in forecasts if _runs_out(each)]
    lasting = (_limited_by_supply(each, left) for each in forecasts if not _runs_out(each))
    fallback = max(filter(None, lasting), key=_rating, default=None)
    for attack in fallback.routine.attacks if fallback else ():
        if attack.supply:
            left[attack.supply.name] -= 1  # Nobody throws the dagger that they need to stab with.
    yield from _spend_missiles(missiles, left, fallback)
    if fallback:
        yield fallback, math.inf


def _spend_missiles(
    missiles: list[RoutineForecast], left: dict[str, int], fallback: RoutineForecast | None
) -> Iterator[tuple[RoutineForecast, float]]:
    """Takes the best missiles out of `left`, for as long as any are better than `fallback`."""

    def queued(place: int, forecast: RoutineForecast) -> tuple[float, float, int, RoutineForecast]:
        damage, hit = _rating(forecast)
        return -damage, -hit, place, forecast  # A heap gives its lowest entry first.

    queue = sorted(queued(place, missile) for place, missile in enumerate(missiles))
    while queue:
        _, _, place, forecast = heapq.heappop(queue)
        limited, supply = _limited_by_supply(forecast, left), forecast.routine.attacks[0].supply
        if not limited or not supply:
            continue
        if limited is forecast:
            if fallback and _rating(forecast) <= _rating(fallback):
                return
            rounds, left[supply.name] = divmod(left[supply.name], supply.cost * forecast.rolls)
            yield forecast, rounds
        # What is left may still do for a round of fewer attacks, which ranks lower.
        heapq.heappush(queue, queued(place, limited))


def _runs_out(forecast: RoutineForecast) -> bool:
    supply = forecast.routine.attacks[0].supply
    return bool(supply and supply.runs_out)


def _limited_by_supply(forecast: RoutineForecast, left: dict[str, int]) -> RoutineForecast | None:
    """Returns the routine with only the attacks that its supplies allow in one round, if any."""
    supplies = [attack.supply for attack in forecast.routine.attacks]
    if any(supply and left[supply.name] < max(supply.cost, 1) for supply in supplies):
        return None
    missile = supplies[0]
    if not missile or left[missile.name] >= missile.cost * forecast.rolls:
        return forecast
    if not forecast.routine.can_be_cut_short:
        return None
    [attack] = forecast.attacks
    fewer = attack._replace(damages=attack.damages[: left[missile.name] // missile.cost])
    return RoutineForecast(forecast.routine, [fewer], sum(fewer.damages))


def _rating(forecast: RoutineForecast) -> tuple[float, float]:
    """Returns a key by which more damage is better, and between equals the surer hit."""
    # Without the rounding, binary noise could prefer a tactic that adds nothing.
    return round(forecast.damage, 9), forecast.attacks[0].hits[0]

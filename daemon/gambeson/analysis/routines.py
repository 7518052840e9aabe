"""Which attacks are made together, and for how long they can be."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from gambeson.model.combat_stats import ActorAttack

_Kind = Callable[[ActorAttack], object]
_PAIRED = frozenset({"claw", "hoof", "pincer", "slam", "talon", "tentacle", "wing"})


class AttackForecast(NamedTuple):
    """What one item's attacks do to one target."""

    attack: ActorAttack
    hit: float
    """The chance of the first."""
    damages: tuple[float, ...]
    """Expected of each."""
    is_bypassed: bool
    hurts_normally: bool


Routine = list[AttackForecast]


class Stretch(NamedTuple):
    routine: Routine
    rounds: float
    """For which it can be kept up."""


def damage_of(routine: Routine) -> float:
    return sum(sum(each.damages) for each in routine)


def plan(yields: list[AttackForecast]) -> Iterator[Stretch]:
    """The best routine for as long as its supply lasts, then the next best."""
    left = {supply.name: supply.amount for each in yields if (supply := each.attack.supply)}
    steady = [each for each in yields if not _is_spent(each)]
    routines = [[each] for each in steady if "natural" not in each.attack.traits]
    lasting = _best([*routines, _natural_attacks(steady)], left)
    if lasting and (held := lasting[0].attack.supply):
        left[held.name] -= 1  # Nobody throws the dagger that they will need to stab with.
    for best in _by_merit([each for each in yields if _is_spent(each)], left):
        if lasting and _merit([best]) <= _merit(lasting):
            break
        if spent := best.attack.supply:
            rounds, left[spent.name] = divmod(left[spent.name], spent.cost * len(best.damages))
            yield Stretch([best], rounds)
    if lasting:
        yield Stretch(lasting, math.inf)


def _by_merit(missiles: list[AttackForecast], left: dict[str, int]) -> Iterator[AttackForecast]:
    """Always the best with what is left by then. With less, an attack can only get worse."""

    def ranked(place: int, each: AttackForecast) -> tuple[float, float, int, AttackForecast]:
        damage, hit = _merit([each])
        return -damage, -hit, place, each

    queue = sorted(ranked(*pair) for pair in enumerate(missiles))
    while queue:
        _, _, place, each = queue[0]
        if not (cut := _within(each, left)):
            heapq.heappop(queue)
        elif len(cut.damages) < len(each.damages):
            heapq.heapreplace(queue, ranked(place, cut))
        else:
            yield each


def _is_spent(each: AttackForecast) -> bool:
    supply = each.attack.supply
    return bool(supply and supply.cost and not supply.returns)


def _best(routines: list[Routine], left: dict[str, int]) -> Routine:
    possible = ([cut for each in routine if (cut := _within(each, left))] for routine in routines)
    return max(filter(None, possible), key=_merit, default=[])


def _within(each: AttackForecast, left: dict[str, int]) -> AttackForecast | None:
    """With no more attacks than its supply allows in one round."""
    if not (supply := each.attack.supply):
        return each
    most = left[supply.name] // supply.cost if supply.cost else len(each.damages)
    return each._replace(damages=each.damages[:most]) if most and left[supply.name] else None


def _merit(routine: Routine) -> tuple[float, float]:
    return damage_of(routine), routine[0].hit


def _natural_attacks(yields: list[AttackForecast]) -> Routine:
    """Each limb once, at its best: a stat block lists it again for each of its routines."""
    natural = [each for each in yields if "natural" in each.attack.traits]
    if len(natural) < 2:
        return natural
    # Two items named Claw are a pair, unless the bite is there twice as well.
    single = Counter(each.attack for each in natural if each.attack.item.casefold() not in _PAIRED)
    listings = max(single.values(), default=1)
    alike: dict[ActorAttack, Routine] = {}
    for each in natural:
        alike.setdefault(each.attack, []).append(each)
    ways = [same[::listings] for same in alike.values()]
    by_name = _best_of_each(ways, lambda attack: attack.item.casefold())
    # Another routine changes a bite's bonus. Other dice at the same bonus are a second head.
    heads = _grouped(ways, _listing)
    limbs = (way for best in by_name for way in heads[_listing(best[0].attack)])
    return [each for way in _best_of_each(limbs, _limb) for each in way]


def _listing(attack: ActorAttack) -> object:
    return attack.item.casefold(), attack.action, attack.bonuses


def _grouped(ways: Iterable[Routine], kind: _Kind) -> dict[object, list[Routine]]:
    groups: dict[object, list[Routine]] = {}
    for way in ways:
        groups.setdefault(kind(way[0].attack), []).append(way)
    return groups


def _best_of_each(ways: Iterable[Routine], kind: _Kind) -> list[Routine]:
    return [max(group, key=damage_of) for group in _grouped(ways, kind).values()]


def _limb(attack: ActorAttack) -> object:
    """`Claw` beside a weapon is one of the `Claws` without it. With other dice, it is another."""
    name = re.sub(r"^\d+ |s$", "", attack.item.casefold().replace("hooves", "hoof"))
    return name, attack.damage[0].dice

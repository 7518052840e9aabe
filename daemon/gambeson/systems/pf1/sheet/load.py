"""Carried weight, and the load that it makes."""

import math

from gambeson.decoding import number
from gambeson.systems.budget import ENTRY_STEPS
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item, read_item, size_of
from gambeson.systems.pf1.stored.shapes import Coins, ContainerData, PhysicalData, RaceData, Weight
from gambeson.systems.pf1.stored.tables import V10, Version

LIGHT, MEDIUM, HEAVY = 0, 1, 2

# These are the heaviest loads in pounds, by Strength.
_HEAVY_LIMITS = (
    0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 115, 130, 150, 175, 200, 230, 260, 300, 350, 400,
    460, 520, 600, 700, 800, 920, 1040, 1200, 1400, 1600,
)  # fmt: skip
# These are factors by size: two for carrying capacity, and one for the weight of arms and armor.
_BIPED = (0.125, 0.25, 0.5, 0.75, 1, 2, 4, 8, 16)
_QUADRUPED = (0.25, 0.5, 0.75, 1, 1.5, 3, 6, 12, 24)
_ARMOR_WEIGHT = (0.1, 0.1, 0.1, 0.5, 1, 2, 5, 8, 12)
_STRONGEST = 1000  # This Strength carries any load, and is well short of an overflow.


def limits(actor: Actor, strength: float, multiplier: float, size: int) -> dict[str, float]:
    """Returns the most that each load may weigh, in the world's units."""
    if strength >= len(_HEAVY_LIMITS):
        limit = 1600 * 4 ** ((min(strength, _STRONGEST) - 30) / 10)
    elif strength in range(len(_HEAVY_LIMITS)):
        limit = _HEAVY_LIMITS[int(strength)]
    else:  # The sheet finds no row for a Strength below 0 or with a fraction, and so no load.
        return dict.fromkeys(("light", "medium", "heavy", "carry", "drag"), math.inf)
    factor = (_QUADRUPED if _is_quadruped(actor) else _BIPED)[size]
    heavy = _in_world_units(actor, math.floor(limit * (multiplier * factor)))
    loads = {"light": heavy // 3, "medium": 2 * heavy // 3, "heavy": heavy}
    return loads | {"carry": heavy * 2, "drag": heavy * 5}


def _in_world_units(actor: Actor, pounds: float) -> float:
    return pounds / 2 if actor.settings.metric else pounds


@once_per_actor
def carried_weight(actor: Actor, size: int) -> float:
    """Returns the weight of the items and coins that the actor carries, in the world's units."""
    weight: float = 0
    for item in actor.not_feats:
        if isinstance(item.data, PhysicalData) and item.data.carried is not False:
            weight += _weight(actor, item, item.data, size)
    pounds = round(weight + _coin_weight(actor, actor.data.currency), 6)
    return _in_world_units(actor, max(0, pounds))


@once_per_actor
def _is_quadruped(actor: Actor) -> bool:
    if actor.attributes.quadruped is not None:
        return actor.attributes.quadruped
    return any(isinstance(item.data, RaceData) and item.data.quadruped for item in actor.not_feats)


def _weight(actor: Actor, item: Item, data: PhysicalData, size: int) -> float:
    if data.implanted:
        return 0
    weight = number(data.weight.value if isinstance(data.weight, Weight) else data.weight)
    is_armor = item.stored.type == "equipment" and item.subtype in ("armor", "shield")
    if actor.version >= V10 and (is_armor or item.stored.type == "weapon"):
        weight *= _ARMOR_WEIGHT[size if data.resizing else size_of(data)]
    weight *= number(data.quantity, 1)
    return weight + _contents(actor, data, size) if isinstance(data, ContainerData) else weight


def _contents(actor: Actor, container: ContainerData, size: int) -> float:
    """Returns the weight of what a container holds, less the container's reduction."""
    held = container.items or container.inventory_items or []
    actor.budget.spend(ENTRY_STEPS * len(held))
    # Coins in a container have had weight since 0.82.
    weight = _coin_weight(actor, container.currency) if actor.version >= Version(0, 82) else 0
    for index, stored in enumerate(held.values() if isinstance(held, dict) else held):
        if stored and stored.type == "container":  # Its text is parsed again at each depth.
            actor.budget.spend(len(stored.body) // 1000)
        item = stored and read_item(stored, index, actor.version)
        if item and isinstance(item.data, PhysicalData):
            weight += _weight(actor, item, item.data, size)
    percent, pounds = container.weight_reduction, None
    if isinstance(container.weight, Weight) and (reduction := container.weight.reduction):
        percent, pounds = reduction.percent, reduction.value
    return max(0, weight * (1 - number(percent) / 100) - number(pounds))


def _coin_weight(actor: Actor, coins: Coins | None) -> float:
    per_pound = actor.settings.coin_weight
    if not coins or not per_pound:
        return 0
    return (number(coins.pp) + number(coins.gp) + number(coins.sp) + number(coins.cp)) / per_pound

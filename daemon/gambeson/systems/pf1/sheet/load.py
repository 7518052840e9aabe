"""Carried weight, and the load that it makes."""

import math

from gambeson.decoding import number
from gambeson.model.creature import MEDIUM
from gambeson.systems.budget import PART
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.items import Item, read_item
from gambeson.systems.pf1.stored.shapes import (
    Coins,
    ContainerData,
    PhysicalData,
    RaceData,
    Weight,
    WeightReduction,
)
from gambeson.systems.pf1.stored.tables import SIZE_INDEX, V10, Version

LIGHT, HEAVY = 0, 2

_HEAVY_LIMITS = (
    0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 115, 130, 150, 175, 200, 230, 260, 300, 350, 400,
    460, 520, 600, 700, 800, 920, 1040, 1200, 1400, 1600,
)  # fmt: skip
_BIPED = (0.125, 0.25, 0.5, 0.75, 1, 2, 4, 8, 16)
_QUADRUPED = (0.25, 0.5, 0.75, 1, 1.5, 3, 6, 12, 24)
_ARMOR_WEIGHT = (0.1, 0.1, 0.1, 0.5, 1, 2, 5, 8, 12)
_STRONGEST = 1000  # Far past any load, and well short of overflow.


def limits(actor: Actor, strength: float, multiplier: float, size: int) -> dict[str, float]:
    """The most that each load may weigh, in the world's units."""
    if strength >= len(_HEAVY_LIMITS):
        limit = 1600 * 4 ** ((min(strength, _STRONGEST) - 30) / 10)
    elif strength in range(len(_HEAVY_LIMITS)):
        limit = _HEAVY_LIMITS[int(strength)]
    else:  # The sheet finds no row for a Strength below 0 or with a fraction, and so no load.
        return dict.fromkeys(("light", "medium", "heavy", "carry", "drag"), math.inf)
    factor = (_QUADRUPED if _is_quadruped(actor) else _BIPED)[size]
    heavy = _in_world_units(actor, math.floor(limit * (multiplier * factor)))
    return {
        "light": heavy // 3,
        "medium": 2 * heavy // 3,
        "heavy": heavy,
        "carry": heavy * 2,
        "drag": heavy * 5,
    }


def _in_world_units(actor: Actor, pounds: float) -> float:
    return pounds / 2 if actor.settings.metric else pounds


@once
def carried_weight(actor: Actor, size: int) -> float:
    """In the world's units."""
    weight = sum(
        _weight(actor, item, item.data, size)
        for item in actor.not_feats
        if isinstance(item.data, PhysicalData) and item.data.carried is not False
    )
    pounds = round(weight + _coin_weight(actor, actor.data.currency), 6)
    return _in_world_units(actor, max(0, pounds))


@once
def _is_quadruped(actor: Actor) -> bool:
    if actor.attributes.quadruped is not None:
        return actor.attributes.quadruped
    return any(isinstance(item.data, RaceData) and item.data.quadruped for item in actor.not_feats)


def _weight(actor: Actor, item: Item, data: PhysicalData, size: int) -> float:
    if data.implanted:
        return 0
    each = number(data.weight.value if isinstance(data.weight, Weight) else data.weight)
    is_armor = item.stored.type == "equipment" and item.subtype in ("armor", "shield")
    if actor.version >= V10 and (is_armor or item.stored.type == "weapon"):
        each *= _ARMOR_WEIGHT[size if data.resizing else SIZE_INDEX.get(data.size or "", MEDIUM)]
    weight = each * number(data.quantity, 1)
    return weight + _contents(actor, data, size) if isinstance(data, ContainerData) else weight


def _contents(actor: Actor, container: ContainerData, size: int) -> float:
    held = container.items or container.inventory_items or []
    actor.budget.spend(PART * len(held))
    # Coins in a container have had weight since 0.82.
    weight = _coin_weight(actor, container.currency) if actor.version >= Version(0, 82) else 0
    for index, stored in enumerate(held.values() if isinstance(held, dict) else held):
        if stored and stored.type == "container":  # It is read again at each depth.
            actor.budget.spend(len(stored.body) // 1000)
        item = stored and read_item(stored, index, actor.version)
        if item and isinstance(item.data, PhysicalData):
            weight += _weight(actor, item, item.data, size)
    reduction = container.weight.reduction if isinstance(container.weight, Weight) else None
    reduction = reduction or WeightReduction(percent=container.weight_reduction)
    return max(0, weight * (1 - number(reduction.percent) / 100) - number(reduction.value))


def _coin_weight(actor: Actor, coins: Coins | None) -> float:
    per_pound = actor.settings.coin_weight
    if not coins or not per_pound:
        return 0
    return (number(coins.pp) + number(coins.gp) + number(coins.sp) + number(coins.cp)) / per_pound

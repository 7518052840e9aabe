"""Counts what a pf1 attack uses up: its ammunition, or the weapon that is thrown."""

import math
from typing import NamedTuple

from gambeson.decoding import number, value_at
from gambeson.model.combat_stats import Supply
from gambeson.systems.attack_names import RETURNING, THROWN, bare_name, count_in_bundle
from gambeson.systems.pf1.attacks.actions import ItemAction
from gambeson.systems.pf1.attacks.attacking_actor import AttackingActor
from gambeson.systems.pf1.attacks.weapon_traits import ItemFacts
from gambeson.systems.pf1.sheet import item_data
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import PhysicalData, list_entries

_Key = str | tuple[str, ...]


class Stock(NamedTuple):
    """All the gear of one name, or of one base type."""

    first: Item
    amount: int = 0
    returns: bool = False


class Load(NamedTuple):
    """One thing that an attack can shoot or throw, and how much of it there is."""

    ammunition: ItemFacts | None = None
    supply: Supply | None = None
    """It is None if the attack uses nothing up, or the actor does not say how much there is."""


def loads_of(attacker: AttackingActor, action: ItemAction) -> list[Load]:
    """Returns one load, or one for each sort of ammunition, beginning with the next to be shot."""
    name, kind = action.item.true_name, action.ammunition_type
    is_ranged = action.is_ranged
    is_throwable = action.data.action_type == "twak" or THROWN.search(name)
    if not (kind or is_ranged or is_throwable):
        return [Load()]
    # An attack item is often a copy of a weapon, without its quantity and its kind of ammunition.
    weapons = stock_of(attacker.actor, action)
    if is_ranged and not kind and weapons:
        kind = value_at(item_data.fields(attacker.actor, weapons.first.stored), "ammo.type")
    if isinstance(kind, str) and kind not in ("", "none"):
        loads = _ammunition(attacker, action, kind)
        # The card of such a copy names no ammunition, so only its amount counts.
        return loads if action.ammunition_type else [Load(None, load.supply) for load in loads]
    is_free = str(value_at(action.data.uses, "autoDeductChargesCost")) == "0"
    if not weapons or not is_throwable or (is_ranged and is_free):
        return [Load()]
    returns = weapons.returns or bool(RETURNING.search(name))
    cost = 1 if is_ranged else 0
    return [Load(None, Supply(weapons.first.true_name, weapons.amount, cost, returns))]


def stock_of(actor: Actor, action: ItemAction) -> Stock | None:
    """Returns the gear that the action's item is, or that an attack item is a copy of."""
    stocks, base_types = _stocks(actor), tuple(list_entries(action.item_data.base_types))
    return stocks.get(bare_name(action.item.true_name)) or stocks.get(base_types)


def _ammunition(attacker: AttackingActor, action: ItemAction, kind: str) -> list[Load]:
    def supply(name: str, amount: float) -> Supply | None:
        cost = action.ammunition_cost
        return Supply(name, int(amount), cost) if cost > 0 and amount < math.inf else None

    quivers = attacker.ammunition.quivers_for(action, kind)
    loads = [Load(each.first.facts, supply(each.first.key, each.amount)) for each in quivers]
    # A launcher with nothing to shoot is shown with plain arrows.
    return loads or [Load(ItemFacts(type="loot"), supply(kind, 0))]


@once_per_actor
def _stocks(actor: Actor) -> dict[_Key, Stock]:
    """Returns the actor's gear by its bare name, and again by its base types."""
    stocks: dict[_Key, Stock] = {}
    for item in actor.not_feats:
        if isinstance(item.data, PhysicalData):
            name, base_types = item.true_name, tuple(list_entries(item.data.base_types))
            count = count_in_bundle(name, number(item.data.quantity, 1))
            keys: list[_Key] = [bare_name(name), base_types] if base_types else [bare_name(name)]
            for key in keys:
                first, amount, returns = stocks.get(key, Stock(item))
                stocks[key] = Stock(first, amount + count, returns or bool(RETURNING.search(name)))
    return stocks

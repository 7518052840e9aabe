"""What an attack uses up: its ammunition, or the weapon that is thrown."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from gambeson.decoding import decode, number, value_at
from gambeson.model.combat_stats import Supply
from gambeson.systems.missiles import THROWN, comes_back, how_many
from gambeson.systems.pf1.attacks.action_shapes import Ammo
from gambeson.systems.pf1.attacks.actions import Use
from gambeson.systems.pf1.sheet import item_data
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import PhysicalData, listed

_QUALITIES = re.compile(r"\(.*\)|^\d+ |\b(mwk|masterwork)\b|s\b|\W")


class _Stock(NamedTuple):
    """Gear of one name, or of one base type."""

    first: Item
    amount: int
    returns: bool


def supply_of(actor: Actor, use: Use) -> Supply | None:
    """None if it uses nothing up, or the actor does not say how much there is."""
    kind, is_ranged = use.ammunition, use.action.action_type in ("rwak", "twak")
    if not (kind or is_ranged or THROWN.search(use.item.true_name)):
        return None
    weapons = _weapons(actor, use)
    if is_ranged and not kind and weapons:
        kind = value_at(item_data.fields(actor, weapons.first.stored), "ammo.type")
    if isinstance(kind, str) and kind not in ("", "none"):
        amount = _ammunition(actor).get(kind, 0)
        cost = int(number((use.action.ammo or Ammo()).cost, 1))
        return Supply(kind, amount, cost) if cost > 0 and amount is not None else None
    is_thrown = use.action.action_type == "twak" or THROWN.search(use.item.true_name)
    is_free = str(value_at(use.action.uses, "autoDeductChargesCost")) == "0"
    if not weapons or not is_thrown or (is_ranged and is_free):
        return None
    returns = weapons.returns or comes_back(use.item.true_name)
    return Supply(weapons.first.true_name, weapons.amount, cost=int(is_ranged), returns=returns)


def _weapons(actor: Actor, use: Use) -> _Stock | None:
    """The gear behind an attack. An attack item is often a copy of a weapon, with no quantity."""
    stocks = _stocks(actor)
    return stocks.get(_plain(use.item)) or stocks.get(tuple(listed(use.data.base_types)))


@once
def _stocks(actor: Actor) -> dict[str | tuple[str, ...], _Stock]:
    """By name, and by base types."""
    alike: dict[str | tuple[str, ...], list[Item]] = {}
    for item in actor.not_feats:
        if isinstance(item.data, PhysicalData):
            alike.setdefault(_plain(item), []).append(item)
            if types := listed(getattr(item.data, "base_types", None)):
                alike.setdefault(tuple(types), []).append(item)
    return {
        key: _Stock(
            items[0],
            sum(how_many(each.true_name, _quantity(each)) for each in items),
            any(comes_back(each.true_name) for each in items),
        )
        for key, items in alike.items()
    }


def _plain(item: Item) -> str:
    return _QUALITIES.sub("", item.true_name.casefold())


def _quantity(item: Item) -> float:
    return number(getattr(item.data, "quantity", None), 1)


@once
def _ammunition(actor: Actor) -> dict[str, int | None]:
    """How much there is of each kind. None if it is abundant."""
    counts: dict[str, int] = {}
    abundant: dict[str, None] = {}
    for fields, flags in _loot(actor):
        kind = value_at(fields, "extraType")
        if value_at(fields, "subType") == "ammo" and isinstance(kind, str):
            if value_at(fields, "abundant") or value_at(flags, "abundant"):  # A flag before pf1 11.
                abundant[kind] = None
            quantity = value_at(fields, "quantity")
            count = max(int(quantity), 0) if isinstance(quantity, int | float) else 1
            counts[kind] = counts.get(kind, 0) + count
    return counts | abundant


def _loot(actor: Actor) -> Iterator[tuple[Any, Any]]:
    """The fields and pf1's flags of each item, those in a quiver or a pack included."""
    for _, stored in actor.document.embedded_items():
        if stored.type in ("loot", "container"):
            fields = item_data.fields(actor, stored)
            yield fields, stored.flags and decode(stored.flags.pf1, object)
            inside = fields.get("items")
            for each in inside.values() if isinstance(inside, dict) else ():
                yield value_at(each, "system"), value_at(each, "flags.pf1")

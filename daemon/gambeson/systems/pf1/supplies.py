"""What an attack uses up: its ammunition, or the weapon that is thrown."""

import re
from collections.abc import Iterator
from typing import Any

from gambeson.decoding import decode, number, reach
from gambeson.model.arms import Supply
from gambeson.systems.missiles import THROWN, comes_back, how_many
from gambeson.systems.pf1 import item_data
from gambeson.systems.pf1.action_shapes import Ammo
from gambeson.systems.pf1.actions import Use
from gambeson.systems.pf1.actor import Actor
from gambeson.systems.pf1.items import Item
from gambeson.systems.pf1.shapes import PhysicalData, listed

_QUALITIES = re.compile(r"\(.*\)|^\d+ |\b(mwk|masterwork)\b|s\b|\W")


def supply_of(actor: Actor, use: Use) -> Supply | None:
    """None if it uses nothing up, or the actor does not say how much there is."""
    kind, is_ranged = use.ammunition, use.action.action_type in ("rwak", "twak")
    if not (kind or is_ranged or THROWN.search(use.item.true_name)):
        return None
    weapons = _weapons(actor, use)
    if is_ranged and not kind and weapons:
        kind = reach(item_data.fields(actor, weapons[0].stored), "ammo.type")
    if isinstance(kind, str) and kind not in ("", "none"):
        return _ammunition(actor, kind, int(number((use.action.ammo or Ammo()).cost, 1)))
    is_thrown = use.action.action_type == "twak" or THROWN.search(use.item.true_name)
    is_free = str(reach(use.action.uses, "autoDeductChargesCost")) == "0"
    if not weapons or not is_thrown or (is_ranged and is_free):
        return None
    count = sum(how_many(each.true_name, _quantity(each)) for each in weapons)
    returns = any(comes_back(each.true_name) for each in (use.item, *weapons))
    return Supply(weapons[0].true_name, count, cost=int(is_ranged), returns=returns)


def _weapons(actor: Actor, use: Use) -> list[Item]:
    """The gear behind an attack. An attack item is often a copy of a weapon, with no quantity."""
    gear = [item for item in actor.not_feats if isinstance(item.data, PhysicalData)]
    name, types = _plain(use.item), listed(use.data.base_types)
    return [item for item in gear if _plain(item) == name] or [
        item for item in gear if types and listed(getattr(item.data, "base_types", None)) == types
    ]


def _plain(item: Item) -> str:
    return _QUALITIES.sub("", item.true_name.casefold())


def _quantity(item: Item) -> float:
    return number(getattr(item.data, "quantity", None), 1)


def _ammunition(actor: Actor, kind: str, cost: int) -> Supply | None:
    count = 0
    for fields, flags in _loot(actor):
        if reach(fields, "subType") == "ammo" and reach(fields, "extraType") == kind:
            if reach(fields, "abundant") or reach(flags, "abundant"):  # A flag before pf1 11.
                return None
            quantity = reach(fields, "quantity")
            count += max(int(quantity), 0) if isinstance(quantity, int | float) else 1
    return Supply(kind, count, cost) if cost > 0 else None


def _loot(actor: Actor) -> Iterator[tuple[Any, Any]]:
    """The fields and pf1's flags of each item, those in a quiver or a pack included."""
    for _, stored in actor.document.embedded_items():
        if stored.type in ("loot", "container"):
            fields = item_data.fields(actor, stored)
            yield fields, stored.flags and decode(stored.flags.pf1, object)
            inside = fields.get("items")
            for each in inside.values() if isinstance(inside, dict) else ():
                yield reach(each, "system"), reach(each, "flags.pf1")

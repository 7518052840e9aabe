"""Finds a pf1 actor's ammunition, and which of it an attack would shoot."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gambeson.decoding import decode, number, value_at
from gambeson.errors import ActorError
from gambeson.systems.budget import ENTRY_STEPS
from gambeson.systems.pf1.attacks.action_shapes import Ammo, AmmunitionData
from gambeson.systems.pf1.attacks.actions import ItemAction, as_list
from gambeson.systems.pf1.attacks.stored_facts import item_facts
from gambeson.systems.pf1.attacks.weapon_traits import ActionFacts, ItemFacts, weapon_traits
from gambeson.systems.pf1.stored.actor import Actor, once_per_actor
from gambeson.systems.pf1.stored.items import Item, read_item
from gambeson.systems.pf1.stored.shapes import ContainerData


@dataclass
class AmmunitionItem:
    """One item of ammunition, such as 20 cold iron arrows."""

    item: Item
    data: AmmunitionData
    quantity: int
    is_packed: bool
    """Whether it is in a container, out of which it must be taken before pf1 can shoot it."""

    @cached_property
    def facts(self) -> ItemFacts:
        return item_facts(self.item, self.data)

    @cached_property
    def key(self) -> str:
        """A text that is the same for all stacks of a kind that count the same against DR."""
        return f"{self.data.extra_type} {weapon_traits(None, ActionFacts(), self.facts)}"


@dataclass
class Quiver:
    """All the stacks that have the same key. The amount is infinite if one is abundant."""

    first: AmmunitionItem
    amount: float = 0


class Ammunition:
    """All the ammunition of one actor. A kind is pf1's id of it, such as `arrow` or `bolt`."""

    def __init__(self, actor: Actor, warnings: list[str]) -> None:
        self._actor = actor
        self._by_id: dict[str, AmmunitionItem] = {}
        self._by_kind: dict[str | None, list[AmmunitionItem]] = {}
        self._quivers: dict[str | None, dict[str, Quiver]] = {}
        for stack in sorted(_stacks(actor, warnings), key=_order_of_use):
            kind = stack.data.extra_type
            if stack.item.stored.id and not stack.is_packed:
                self._by_id[str(stack.item.stored.id)] = stack
            self._by_kind.setdefault(kind, []).append(stack)
            quiver = self._quivers.setdefault(kind, {}).setdefault(stack.key, Quiver(stack))
            quiver.amount += math.inf if _is_abundant(actor, stack) else stack.quantity

    def quivers_for(self, action: ItemAction, kind: str) -> list[Quiver]:
        """Returns all that the action can shoot, beginning with what pf1 would pick next."""
        quivers = self._quivers.get(kind, {})
        self._actor.budget.spend(ENTRY_STEPS * len(quivers))
        stack = self._next_for(action, kind)
        if not stack:
            return []
        first = self._quivers[stack.data.extra_type][stack.key]
        return [first, *(each for each in quivers.values() if each is not first and each.amount)]

    def _next_for(self, action: ItemAction, kind: str) -> AmmunitionItem | None:
        """Returns the weapon's default ammunition while it lasts, and else the first that fits."""
        cost = action.ammunition_cost
        default_id = (action.item_data.ammo or Ammo()).default
        default_id = default_id or value_at(_old_flags(self._actor, action.item), "defaultAmmo")
        default = self._by_id.get(str(default_id))
        # Ammunition of no kind fits any weapon, but pf1 never picks it by itself.
        if default and default.quantity >= cost and default.data.extra_type in (kind, "", None):
            return default
        for stack in self._by_kind.get(kind, ()):
            self._actor.budget.spend(1)
            if stack.quantity >= cost or _is_abundant(self._actor, stack):
                return stack
        return None


def _stacks(actor: Actor, warnings: list[str]) -> Iterator[AmmunitionItem]:
    queue = [(item.stored, False) for item in actor.not_feats]
    for stored, is_packed in queue:  # A container adds its contents to the end.
        if stored.type not in ("loot", "container"):
            continue
        try:
            item = read_item(stored, 0, actor.version)
            if item and item.subtype == "ammo":
                data = decode(stored.body, AmmunitionData, stored.root)
                yield AmmunitionItem(item, data, max(int(number(data.quantity, 1)), 0), is_packed)
        except ActorError as error:
            warnings.append(f"{stored.title} is left out, as it cannot be read: {error}")
            continue
        if item and isinstance(item.data, ContainerData):
            contents = as_list(item.data.items or item.data.inventory_items)
            actor.budget.spend(ENTRY_STEPS * len(contents) + len(stored.body) // 1000)
            queue += [(inner, True) for inner in contents if inner]


def _order_of_use(stack: AmmunitionItem) -> tuple[bool, bool, float]:
    """pf1 picks the cheapest, and leaves what is unidentified or packed for a player to pick."""
    price = stack.data.price if isinstance(stack.data.price, int | float) else 0
    return stack.item.is_unidentified, stack.is_packed, price


def _is_abundant(actor: Actor, stack: AmmunitionItem) -> bool:
    return bool(stack.data.abundant or value_at(_old_flags(actor, stack.item), "abundant"))


@once_per_actor
def _old_flags(_: Actor, item: Item) -> Any:
    """Returns the item's `flags.pf1`, where two fields of ammunition were kept before pf1 11."""
    return item.stored.flags and decode(item.stored.flags.pf1, object)

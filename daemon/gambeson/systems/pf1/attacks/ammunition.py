"""Finds a pf1 actor's ammunition, and which of it an attack would shoot."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from gambeson.decoding import decode, number, value_at
from gambeson.errors import ActorError
from gambeson.systems.budget import PART
from gambeson.systems.pf1.attacks.action_shapes import Ammo, AmmunitionData
from gambeson.systems.pf1.attacks.actions import ItemAction, as_list
from gambeson.systems.pf1.stored.actor import Actor, once
from gambeson.systems.pf1.stored.items import Item, read_item
from gambeson.systems.pf1.stored.shapes import ContainerData


class Stack(NamedTuple):
    """One item of ammunition, such as 20 cold iron arrows."""

    item: Item
    data: AmmunitionData
    quantity: int
    is_packed: bool
    """Whether it is in a container, out of which it must be taken before pf1 can shoot it."""


class Ammunition:
    """All the ammunition of one actor, by pf1's id of its kind, such as `arrow` or `bolt`."""

    def __init__(self, actor: Actor, warnings: list[str]) -> None:
        self._actor = actor
        self._by_id: dict[str, Stack] = {}
        self._by_kind: dict[str | None, list[Stack]] = {}
        self.amounts: dict[str | None, int | None] = {}
        """How much there is of each kind, or None if some of it is abundant."""
        for stack in sorted(_stacks(actor, warnings), key=_order_of_use):
            if stack.item.stored.id and not stack.is_packed:
                self._by_id[str(stack.item.stored.id)] = stack
            self._by_kind.setdefault(stack.data.extra_type, []).append(stack)
        for kind, stacks in self._by_kind.items():
            is_abundant = any(_is_abundant(actor, stack) for stack in stacks)
            self.amounts[kind] = None if is_abundant else sum(stack.quantity for stack in stacks)

    def next_for(self, action: ItemAction) -> Stack | None:
        """Returns the weapon's default ammunition while it lasts, and else the first that fits."""
        kind, cost = action.ammunition_type, action.ammunition_cost
        default_id = (action.item_data.ammo or Ammo()).default
        default_id = default_id or value_at(_old_flags(self._actor, action.item), "defaultAmmo")
        default = self._by_id.get(str(default_id))
        # Ammunition of no kind fits any weapon, but pf1 never picks it by itself.
        if default and default.quantity >= cost and default.data.extra_type in (kind, "", None):
            return default
        for stack in self._by_kind.get(kind, ()):
            self._actor.budget.spend(1)
            if stack.quantity >= cost:
                return stack
        return None


def _stacks(actor: Actor, warnings: list[str]) -> Iterator[Stack]:
    queue = [(item.stored, False) for item in actor.not_feats]
    for stored, is_packed in queue:  # A container adds its contents to the end.
        if stored.type not in ("loot", "container"):
            continue
        try:
            item = read_item(stored, 0, actor.version)
            if item and item.subtype == "ammo":
                data = decode(stored.body, AmmunitionData, stored.root)
                yield Stack(item, data, max(int(number(data.quantity, 1)), 0), is_packed)
        except ActorError as error:
            warnings.append(f"{stored.title} is left out, as it cannot be read: {error}")
            continue
        if item and isinstance(item.data, ContainerData):
            contents = as_list(item.data.items or item.data.inventory_items)
            actor.budget.spend(PART * len(contents) + len(stored.body) // 1000)
            queue += [(inner, True) for inner in contents if inner]


def _order_of_use(stack: Stack) -> tuple[bool, bool, float]:
    """pf1 picks the cheapest, and leaves what is unidentified or packed for a player to pick."""
    price = stack.data.price if isinstance(stack.data.price, int | float) else 0
    return stack.item.is_unidentified, stack.is_packed, price


def _is_abundant(actor: Actor, stack: Stack) -> bool:
    return bool(stack.data.abundant or value_at(_old_flags(actor, stack.item), "abundant"))


@once
def _old_flags(_: Actor, item: Item) -> Any:
    """Returns the item's `flags.pf1`, where two fields of ammunition were kept before pf1 11."""
    return item.stored.flags and decode(item.stored.flags.pf1, object)

"""Finds an actor's attack actions, with the old shapes normalised."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from gambeson.decoding import decode, optional
from gambeson.errors import ActorError
from gambeson.systems.budget import PART
from gambeson.systems.document import Stored
from gambeson.systems.pf1.attacks.action_shapes import Action, ConditionalModifier, WeaponData
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import Item
from gambeson.systems.pf1.stored.shapes import Valued

T = TypeVar("T")

WEAPON_ATTACKS = ("mwak", "rwak", "twak")
_MAY_ATTACK = re.compile(rb'"[mrt]wak"')
_SWARM = re.compile(r"\s*swarm(\s+(attack|damage))?\s*(\(.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Use:
    """One action of one item."""

    item: Item
    data: WeaponData
    action: Action
    is_swarm: bool

    @property
    def rolls_to_hit(self) -> bool:
        return self.action.action_type in WEAPON_ATTACKS

    @property
    def is_natural(self) -> bool:
        return self.item.subtype == "natural"

    @property
    def is_secondary(self) -> bool:
        natural = self.action.natural_attack
        if not (self.is_natural and natural):
            return False
        return (natural.primary_attack if natural.primary is None else natural.primary) is False

    @property
    def enhancement(self) -> int:
        own = self.action.enh
        found = optional(own.value if isinstance(own, Valued) else own)
        return int((optional(self.data.enh) if found is None else found) or 0)

    @property
    def ammunition(self) -> str | None:
        """pf1's id of its kind, which may be "none"."""
        return next((x.type for x in (self.action.ammo, self.data.ammo) if x and x.type), None)

    def conditionals(self, target: str) -> list[ConditionalModifier]:
        """Those that are on by default."""
        return self._conditionals.get(target, [])

    @cached_property
    def _conditionals(self) -> dict[str | None, list[ConditionalModifier]]:
        by_target: dict[str | None, list[ConditionalModifier]] = {}
        for each in _values(self.action.conditionals):
            for modifier in _values(each.modifiers) if each.default else ():
                by_target.setdefault(modifier.target, []).append(modifier)
        return by_target


def uses_of(actor: Actor, warnings: list[str], *, is_swarm: bool) -> Iterator[Use]:
    """Weapon attacks, and a swarm's own, in the order of the items."""
    for _, stored in actor.document.embedded_items():
        item = actor.item_of(stored)
        if not (item.active if item else stored.type == "attack"):
            continue
        swarms = is_swarm and bool(_SWARM.fullmatch(stored.title))
        # A feature's attack, such as a rake or a bomb, is not there to be made in every round.
        is_weapon = stored.type in ("attack", "weapon")
        if not (swarms or (is_weapon and _MAY_ATTACK.search(stored.body))):
            continue
        try:
            data = decode(stored.body, WeaponData, stored.root)
            # In 0.78 an item is its own action.
            old = [decode(stored.body, Action, stored.root)] if data.actions is None else []
        except ActorError as error:
            name = item.name if item else stored.title
            warnings.append(f"{name} is left out, as it cannot be read: {error}")
            continue
        actions = old or _values(data.actions)
        # Each action reads these of its item again.
        shared = (data.base_types, data.material, data.alignments, data.weapon, stored.overrides)
        actor.budget.spend(len(actions) * (PART + len(str(shared)) // PART))
        for action in actions:
            use = Use(item or _attack_item(stored, data), data, action, swarms)
            if is_weapon if use.rolls_to_hit else swarms and action.damage and action.damage.parts:
                yield use


def _attack_item(stored: Stored, data: WeaponData) -> Item:
    subtype = data.sub_type or data.attack_type or ""
    return Item(stored, data, stored.title, stored.title, subtype, True, bool(data.broken))


def _values(stored: list[T] | dict[Any, T] | None) -> list[T]:
    return list(stored.values()) if isinstance(stored, dict) else stored or []

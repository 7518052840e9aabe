"""Finds the actions with which a pf1 actor attacks, in the shapes of any version."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from gambeson.decoding import Valued, decode, number
from gambeson.errors import ActorError
from gambeson.systems.attack_names import SWARM, TROOP
from gambeson.systems.budget import ENTRY_STEPS
from gambeson.systems.document import Document
from gambeson.systems.pf1.attacks import action_shapes as shapes
from gambeson.systems.pf1.stored.actor import Actor
from gambeson.systems.pf1.stored.items import Item

T = TypeVar("T")

# These are pf1's ids of a melee, a ranged and a thrown weapon attack.
_WEAPON_ATTACKS = ("mwak", "rwak", "twak")
_MAY_ATTACK = re.compile(rb'"[mrt]wak"')
_MULTIPLIER_BY_GRIP = {"2h": 1.5, "oh": 0.5}


@dataclass(frozen=True)
class ItemAction:
    """One action of one item. Its properties fill in pf1's defaults and what the item passes on."""

    item: Item
    item_data: shapes.WeaponData
    data: shapes.ActionData
    is_swarm_attack: bool = False

    @property
    def rolls_to_hit(self) -> bool:
        return self.data.action_type in _WEAPON_ATTACKS

    @property
    def is_ranged(self) -> bool:
        return self.data.action_type in ("rwak", "twak")

    @property
    def is_natural(self) -> bool:
        return self.item.subtype == "natural"

    @property
    def secondary(self) -> shapes.Secondary | None:
        """Returns the penalties of a secondary natural attack, or None for any other attack."""
        natural = self.data.natural_attack
        if not (self.is_natural and natural):
            return None
        is_primary = natural.primary_attack if natural.primary is None else natural.primary
        return (natural.secondary or shapes.Secondary()) if is_primary is False else None

    @property
    def first_part(self) -> shapes.StoredPart | list[Any] | None:
        """Returns the part of the damage that has the weapon's own dice."""
        return next(filter(None, (self.data.damage and self.data.damage.parts) or ()), None)

    @property
    def abilities(self) -> shapes.ActionAbilities:
        return self.data.ability or shapes.ActionAbilities()

    @property
    def ability_multiplier(self) -> float:
        """Returns how many times the ability modifier is added to damage."""
        if secondary := self.secondary:
            return number(secondary.damage_mult, 0.5)
        is_held = self.item.stored.type == "weapon" or self.item.subtype in ("weapon", "item")
        grip = (self.data.held or self.item_data.held) if is_held else None
        return number(self.abilities.damage_mult, _MULTIPLIER_BY_GRIP.get(grip or "", 1))

    @property
    def enhancement(self) -> int:
        own = self.data.enh.value if isinstance(self.data.enh, Valued) else self.data.enh
        return int(number(own, number(self.item_data.enh)))

    @property
    def ammunition_type(self) -> str | None:
        """Returns pf1's id of what it shoots. An action says "none" to cancel its item's."""
        before_11 = None if self.data.uses_ammo is False else self.data.ammo_type
        own, of_item = self.data.ammo, self.item_data.ammo
        return (own.type if own else None) or before_11 or (of_item.type if of_item else None)

    @property
    def ammunition_cost(self) -> int:
        return int(number(self.data.ammo.cost, 1)) if self.data.ammo else 1

    @cached_property
    def conditionals(self) -> defaultdict[str | None, list[shapes.ConditionalModifier]]:
        """The conditional modifiers that are on by default, by their target."""
        by_target = defaultdict(list)
        for conditional in as_list(self.data.conditionals):
            if conditional.default:
                for modifier in as_list(conditional.modifiers):
                    by_target[modifier.target].append(modifier)
        return by_target


def attack_actions(actor: Actor, warnings: list[str], *, is_swarm: bool) -> Iterator[ItemAction]:
    """Yields the weapon attacks, and a swarm's or troop's own, in the order of the items."""
    for _, stored in actor.document.embedded_items():
        item = actor.item_of(stored)  # An attack item has no `Item`, and is always active.
        if not (item.active if item else stored.type == "attack"):
            continue
        is_swarm_attack = is_swarm and bool(SWARM.fullmatch(stored.title))
        # A feature's attack, such as a rake or a bomb, is not there to be made in every round.
        is_weapon = stored.type in ("attack", "weapon")
        needs_no_roll = is_swarm_attack or (is_weapon and TROOP.fullmatch(stored.title))
        if not (needs_no_roll or (is_weapon and _MAY_ATTACK.search(stored.body))):
            continue
        for action in actions_of(actor, stored, warnings):
            always_hits = needs_no_roll and action.first_part and not action.rolls_to_hit
            if always_hits or (is_weapon and action.rolls_to_hit):
                yield replace(action, is_swarm_attack=True) if is_swarm_attack else action


def actions_of(actor: Actor, stored: Document, warnings: list[str]) -> list[ItemAction]:
    """Returns all actions of one item, or none with a warning if they cannot be read."""
    item = actor.item_of(stored)
    name = item.name if item else stored.title
    try:
        data = decode(stored.body, shapes.WeaponData, stored.root)
        actions = as_list(data.actions)
        if data.actions is None:  # In 0.78 an item is its own action.
            actions = [decode(stored.body, shapes.ActionData, stored.root)]
    except ActorError as error:
        warnings.append(f"{name} is left out, as it cannot be read: {error}")
        return []
    subtype, is_broken = data.sub_type or data.attack_type or "", bool(data.broken)
    item = item or Item(stored, data, name, name, subtype, active=True, broken=is_broken)
    # Each action reads these fields of its item again.
    shared = (data.base_types, data.material, data.alignments, data.weapon, stored.overrides)
    length = len(str((shared, data.weapon_groups, data.attack_notes)))
    actor.budget.spend(len(actions) * (ENTRY_STEPS + length // ENTRY_STEPS))
    return [ItemAction(item, data, each) for each in actions]


def as_list(stored: list[T] | dict[Any, T] | None) -> list[T]:
    return list(stored.values()) if isinstance(stored, dict) else stored or []

"""Counts an old-school character's thrown weapons and ammunition, which ose itself never spends."""

from collections import defaultdict
from typing import NamedTuple

from gambeson.model.combat_stats import Supply
from gambeson.systems import attack_names
from gambeson.systems.document import ActorDocument
from gambeson.systems.ose.items import Weapon, items_named
from gambeson.systems.ose.weapon_traits import traits_of


class Missiles(NamedTuple):
    """One sort of what a weapon throws or shoots."""

    supply: Supply | None = None
    """It is None if the player keeps no count."""
    traits: tuple[str, ...] = ()
    """What it adds to the weapon's own traits, as a silver arrow does."""


Ammunition = dict[str, list[Missiles]]
"""The sorts of ammunition for each kind of launcher, with the plainest first."""


def ammunition_of(document: ActorDocument) -> Ammunition:
    ammunition: Ammunition = {}
    for launcher, pattern in attack_names.AMMUNITION_OF_LAUNCHERS.items():
        sorts = defaultdict(list)
        for name, item in items_named(document, "item", pattern):
            count = None if item.count is None else attack_names.count_in_bundle(name, item.count)
            sorts[traits_of(name, item)].append(count)
        ammunition[launcher] = [_sort(launcher, traits, sorts[traits]) for traits in sorted(sorts)]
    return ammunition


def missiles_of(weapon: Weapon, ammunition: Ammunition, *, is_ranged: bool) -> list[Missiles]:
    """Returns each sort that the attack can use. One that needs none gets an endless plain sort."""
    name, data = weapon
    if data.missile and attack_names.THROWN.search(name):
        count = attack_names.count_in_bundle(name, 1 if data.count is None else data.count)
        returns = bool(attack_names.RETURNING.search(name))
        return [Missiles(Supply(name, count, 1 if is_ranged else 0, returns))]
    for launcher, sorts in ammunition.items():
        if is_ranged and launcher in name.casefold():
            return sorts or [Missiles()]
    return [Missiles()]


def _sort(launcher: str, traits: tuple[str, ...], counts: list[int | None]) -> Missiles:
    if None in counts:
        return Missiles(None, traits)
    name = " ".join((*traits, launcher, "ammunition"))
    return Missiles(Supply(name, sum(filter(None, counts))), traits)

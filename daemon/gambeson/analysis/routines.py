"""Routines, which are the attacks that a creature makes together, before any tactic is used."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from gambeson.model.combat_stats import ActorAttack, CombatStats


class Rending(NamedTuple):
    """Damage that needs no attack roll, and is dealt once if enough of a routine's attacks hit."""

    attack: ActorAttack
    needs: tuple[tuple[tuple[int, ...], int], ...]
    """Each has the places of some attacks in the routine, and how many hits those must score."""


class Routine(NamedTuple):
    attacks: tuple[ActorAttack, ...]
    tactics: tuple[str, ...] = ()
    """The names of the tactics that it uses. The attacks hold their modifiers already."""
    is_full_attack: bool = True
    has_second_arrow: bool = False
    """Its last attack is Manyshot's second arrow, which hits if and only if its first does."""
    is_clustered: bool = False
    """DR comes off the sum of its hits, once."""
    rend: Rending | None = None

    @property
    def can_be_cut_short(self) -> bool:
        """Whether each attack deals the same if fewer are made, as when arrows run out."""
        return not (self.has_second_arrow or self.is_clustered or self.rend)


def plain_routines(stats: CombatStats) -> list[Routine]:
    """Returns each weapon alone with each sort of its ammunition, and all natural attacks."""
    weapons = [
        Routine((loaded,))
        for attack in usable(stats.attacks)
        if not attack.wielding.limb
        for loaded in attack.with_each_ammunition
    ]
    together = [each_limb_once(natural_attacks(stats)), *map(usable, stats.routines)]
    return weapons + [Routine(tuple(attacks)) for attacks in together if attacks]


def usable(attacks: Iterable[ActorAttack]) -> list[ActorAttack]:
    return [each for each in attacks if each.damage and not each.why_left_out]


def natural_attacks(stats: CombatStats) -> list[ActorAttack]:
    return [each for each in usable(stats.attacks) if each.wielding.limb]


def mean_damage(attack: ActorAttack) -> float:
    return sum(roll.mean for roll in attack.damage)


def each_limb_once(natural: list[ActorAttack]) -> list[ActorAttack]:
    """Returns each limb at its best, as a stat block lists it again for each of its routines."""
    copies: dict[ActorAttack, list[ActorAttack]] = {}
    for attack in natural:
        copies.setdefault(attack, []).append(attack)
    # Two equal claws are a pair, unless the bite is there twice too: then all is listed twice.
    unpaired = [x for x in copies if x.wielding.limb and not x.wielding.limb.is_one_of_a_pair]
    times_listed = max((len(copies[attack]) for attack in unpaired), default=1)
    entries = [equal[::times_listed] for equal in copies.values()]
    # Of the entries with one name the best counts, as another routine only changes a bite's
    # bonus. But one with the same bonus and other dice is a second head, and counts too.
    by_name = _grouped(entries, lambda attack: attack.item.casefold())
    heads = _grouped(entries, _name_and_bonuses)
    counted = []
    for namesakes in by_name.values():
        best = max(namesakes, key=_strength)
        counted += heads[_name_and_bonuses(best[0])]
    # The `Claw` beside a weapon is one of the `Claws` without it, unless their dice differ.
    by_limb = _grouped(counted, _limb_and_dice)
    return [attack for group in by_limb.values() for attack in max(group, key=_strength)]


def _strength(copies: list[ActorAttack]) -> tuple[float, tuple[int, ...]]:
    """Returns a key by which more damage is better, and between equals the higher bonus."""
    attack = copies[0]
    return mean_damage(attack) * len(attack.bonuses) * len(copies), attack.bonuses


def _name_and_bonuses(attack: ActorAttack) -> object:
    return attack.item.casefold(), attack.action, attack.bonuses


def _limb_and_dice(attack: ActorAttack) -> object:
    return attack.wielding.limb and attack.wielding.limb.name, attack.damage[0].dice


def _grouped(
    entries: list[list[ActorAttack]], key: Callable[[ActorAttack], object]
) -> dict[object, list[list[ActorAttack]]]:
    groups: dict[object, list[list[ActorAttack]]] = {}
    for entry in entries:
        groups.setdefault(key(entry[0]), []).append(entry)
    return groups

"""What a hit counts as, and the damage that it brings before the target's defenses apply."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from gambeson.model.attack import SIZES, Attack, Damage
from gambeson.model.creature import MEDIUM, Creature
from gambeson.model.terms import ALIGNMENTS, AMORPHOUS, PHYSICAL, as_term
from gambeson.rules.branches import Share

TINY = SIZES.index("tiny")

COUNTS_AS = {
    "mithral": "silver", "sunsilver": "silver", "nexavaran steel": "cold iron", "epic": "magic",
    **dict.fromkeys(AMORPHOUS, "amorphous"),
    "holy": "good", "unholy": "evil", "axiomatic": "lawful", "anarchic": "chaotic",
    "sneak": "precision", "sneak attack": "precision", "subdual": "nonlethal",
    "non lethal": "nonlethal", "splash": "area", "spell like": "spell",
    **dict.fromkeys(("falling", "fall", "drowning", "suffocation", "starvation"), "environmental"),
}  # fmt: skip
WEAPON_TRAITS = frozenset({
    "magic", "epic", "adamantine", "cold iron", "silver", "mithral", "steel", "iron", "wood",
    "ghost touch", "brilliant energy", "natural", "weapon", "firearm", "melee", "ranged", "lethal",
})  # fmt: skip
"""People enter these among the damage types, but they describe the weapon and not its damage."""
NOT_A_DAMAGE_TYPE = frozenset({
    "untyped", "precision", "sneak", "sneak attack", "nonlethal", "non lethal", "subdual",
})  # fmt: skip
"""Damage that is marked only with these takes the weapon's own damage types."""

_BYPASSED_BY_ENHANCEMENT = {
    1: {"magic"},
    3: {"cold iron", "silver"},
    4: {"adamantine"},
    5: ALIGNMENTS,
    6: {"epic"},
}
_TRAITS_FROM_SUBTYPES = frozenset({*AMORPHOUS, *ALIGNMENTS, "incorporeal", "swarm"})
_TRAITS_FROM_DR = frozenset({"magic", "epic"})


class DamageKind(NamedTuple):
    """Sets one amount of a hit apart from the others, as with "nonlethal bludgeoning"."""

    types: frozenset[str]
    precision: bool = False
    nonlethal: bool = False


class HitKind(NamedTuple):
    """A `Hit` without its amounts, so that what follows from it can be worked out only once."""

    damage_kinds: tuple[DamageKind, ...]
    traits: frozenset[str]
    counts_as: frozenset[str]
    half: bool
    share: Share = 1
    """The part of the damage that a house rule lets land."""


@dataclass(frozen=True, eq=False)
class Hit:
    """An attack that has hit, with its damage added up by kind."""

    attack: Attack
    amounts: dict[DamageKind, int]
    """The damage of each kind. A critical hit has multiplied it already."""
    critical: bool
    traits: frozenset[str]
    """What the attack really is: its own traits, and the types of its physical damage."""
    counts_as: frozenset[str]
    """What it bypasses DR as: its traits, all its damage types, and what its enhancement adds."""
    is_below_one: bool = False
    """The damage roll came to less than 1, so the hit deals 1 nonlethal damage."""

    @cached_property
    def kind(self) -> HitKind:
        return HitKind(tuple(self.amounts), self.traits, self.counts_as, self.attack.half)

    def traits_with(self, energy: str) -> Set[str]:
        """Returns the traits of this energy's damage, which may be typed as "fire persistent"."""
        types = (kind.types for kind in self.amounts if energy in kind.types)
        return _terms(self.attack.traits).union(*map(_terms, types))


def hit_of(attack: Attack, *, critical: bool) -> Hit:
    rolled = list(attack.damage)
    if critical and attack.critical_extra:
        rolled += [part for part in attack.critical_extra if not is_precision(part)]
    kinds = kinds_of(rolled, attack.traits)
    parts = [(kind, part.amount) for kind, part in zip(kinds, rolled, strict=True)]
    is_below_one = bool(attack.damage) and sum(part.amount for part in rolled) < 1
    if is_below_one:
        parts = [(DamageKind(kinds[0].types, nonlethal=True), 1)]

    amounts: dict[DamageKind, int] = {}
    for kind, amount in parts:
        if critical and attack.critical_extra is None and is_multiplied(kind, kinds):
            amount *= attack.multiplier
        amounts[kind] = amounts.get(kind, 0) + amount

    traits = counts_as = _terms(attack.traits)
    for kind, part in zip(kinds, rolled, strict=True):
        terms = _terms(part.types)
        traits |= terms if is_physical(kind.types) else terms & WEAPON_TRAITS
        counts_as |= terms
    for enhancement, bypassed in _BYPASSED_BY_ENHANCEMENT.items():
        if attack.enhancement >= enhancement:
            counts_as |= bypassed
    return Hit(attack, amounts, critical, traits, counts_as, is_below_one)


def kinds_of(rolled: Sequence[Damage], traits: tuple[str, ...]) -> list[DamageKind]:
    """Returns the kind of each part of an attack that has these traits."""
    weapon = _weapon_types(rolled, is_spell="spell" in _terms(traits))
    kinds = [
        DamageKind(_damage_types(x) or weapon, is_precision(x), "nonlethal" in _terms(x.types))
        for x in rolled
    ]
    of_the_weapon = [kind for kind in kinds if kind.types & weapon and not kind.precision]
    is_nonlethal_weapon = of_the_weapon and all(kind.nonlethal for kind in of_the_weapon)
    if not is_nonlethal_weapon and "nonlethal" not in _terms(traits):
        return kinds
    # A sneak attack with a sap is nonlethal, and the fire of a flaming sap is not.
    return [x if _is_extra_energy(x.types, weapon) else x._replace(nonlethal=True) for x in kinds]


def is_multiplied(kind: DamageKind, of_the_hit: Iterable[DamageKind]) -> bool:
    """A critical hit multiplies neither precision damage nor a weapon's extra energy damage."""
    all_types = {each for other in of_the_hit for each in other.types}
    return not kind.precision and not _is_extra_energy(kind.types, all_types)


def is_physical(types: Set[str]) -> bool:
    return not types.isdisjoint(PHYSICAL) or "physical" in types


def is_precision(part: Damage) -> bool:
    return "precision" in _terms(part.types)


def without_precision(attack: Attack) -> Attack:
    return replace(attack, damage=tuple(part for part in attack.damage if not is_precision(part)))


def has_trait(attack: Attack, trait: str) -> bool:
    return trait in _terms(attack.traits)


def attacker_size(attack: Attack) -> int:
    if attack.size:
        return SIZES.index(attack.size)
    return TINY if has_trait(attack, "swarm") else MEDIUM


def traits_of_attacker(attacker: Creature) -> frozenset[str]:
    """Returns the subtypes and kinds of DR that a creature may pass on to its attacks."""
    from_dr = (kind for kind in _TRAITS_FROM_DR for dr in attacker.other_dr if dr.names(kind))
    return _TRAITS_FROM_SUBTYPES.intersection(map(as_term, attacker.traits)).union(from_dr)


def passed_on(of_attacker: Iterable[str], of_attack: tuple[str, ...]) -> frozenset[str]:
    """A spell gains no alignment, and only a natural weapon gains what its owner's DR names."""
    gained, traits = frozenset(of_attacker), _terms(of_attack)
    if "spell" in traits:
        gained -= ALIGNMENTS
    return gained if "natural" in traits else gained - _TRAITS_FROM_DR


def _weapon_types(rolled: Sequence[Damage], *, is_spell: bool) -> frozenset[str]:
    """Returns the damage types that the untyped and the precision parts of an attack take."""
    named = frozenset(each for part in rolled for each in _damage_types(part))
    if physical := named & PHYSICAL:
        return physical
    # A sneak attack with a ray of frost is cold. A weapon that names no type is still a weapon.
    if named and all(_damage_types(part) or is_precision(part) for part in rolled):
        return named
    return frozenset() if is_spell else frozenset({"physical"})


def _damage_types(part: Damage) -> frozenset[str]:
    return frozenset(map(as_term, filter(None, part.types))) - NOT_A_DAMAGE_TYPE - WEAPON_TRAITS


def _is_extra_energy(types: Set[str], weapon_types: Set[str]) -> bool:
    return is_physical(weapon_types) and not is_physical(types)


@lru_cache(maxsize=1024)
def _terms(typed: tuple[str, ...] | frozenset[str]) -> frozenset[str]:
    """Returns the rulebook's terms for these words, and what they count as besides."""
    terms = {as_term(each) for each in typed}
    return frozenset(terms | {COUNTS_AS[each] for each in terms if each in COUNTS_AS})

"""What a hit strikes as, and the damage that it brings before the target has a say."""

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from gambeson.model.attack import SIZES, Attack, Damage
from gambeson.model.creature import MEDIUM, Creature
from gambeson.model.terms import ALIGNMENTS, AMORPHOUS, PHYSICAL, as_term

TINY = SIZES.index("tiny")

_BY_ENHANCEMENT = {
    1: {"magic"},
    3: {"cold iron", "silver"},
    4: {"adamantine"},
    5: ALIGNMENTS,
    6: {"epic"},
}
COUNTS_AS = {
    "mithral": "silver", "sunsilver": "silver", "nexavaran steel": "cold iron", "epic": "magic",
    **dict.fromkeys(AMORPHOUS, "amorphous"),
    "holy": "good", "unholy": "evil", "axiomatic": "lawful", "anarchic": "chaotic",
    "sneak": "precision", "sneak attack": "precision", "subdual": "nonlethal",
    "non lethal": "nonlethal", "splash": "area", "spell like": "spell",
    **dict.fromkeys(("falling", "fall", "drowning", "suffocation", "starvation"), "environmental"),
}  # fmt: skip
OF_A_WEAPON = frozenset({
    "magic", "epic", "adamantine", "cold iron", "silver", "mithral", "steel", "iron", "wood",
    "ghost touch", "brilliant energy", "natural", "weapon", "firearm", "melee", "ranged", "lethal",
})  # fmt: skip
"""Where a type of damage is expected, these say what strikes and not what it does."""
WITHOUT_A_TYPE = frozenset({
    "untyped", "precision", "sneak", "sneak attack", "nonlethal", "non lethal", "subdual",
})  # fmt: skip
_OF_AN_ATTACKER = frozenset({*AMORPHOUS, *ALIGNMENTS, "incorporeal", "swarm"})
_FROM_ITS_DR = frozenset({"magic", "epic"})


class Kind(NamedTuple):
    """Of damage. Precision damage and a weapon's untyped damage have taken the weapon's types."""

    types: frozenset[str]
    precision: bool = False
    nonlethal: bool = False


class HitKind(NamedTuple):
    """All of a hit that a body can tell from another's, amounts aside. See `Hit`."""

    kinds: tuple[Kind, ...]
    nature: frozenset[str]
    properties: frozenset[str]
    half: bool


@dataclass(frozen=True)
class Hit:
    attack: Attack
    parts: dict[Kind, int]
    """After a critical has multiplied them."""
    critical: bool
    size: int
    """The attacker's."""
    nature: frozenset[str]
    """What it really is: its traits and the attacker's, and the types of its physical damage."""
    properties: frozenset[str]
    """All that it counts as against DR: every damage type too, and what enhancement adds."""
    is_feeble: bool = False
    """The roll was below 1."""

    @cached_property
    def sort(self) -> HitKind:
        return HitKind(tuple(self.parts), self.nature, self.properties, self.attack.half)

    def nature_of(self, energy: str) -> Set[str]:
        """Of its damage of one energy, which may be typed as `fire persistent`."""
        types = (kind.types for kind in self.parts if energy in kind.types)
        return _words(self.attack.traits).union(*map(_words, types))


def is_physical(types: Set[str]) -> bool:
    return not types.isdisjoint(PHYSICAL) or "physical" in types


def is_precision(part: Damage) -> bool:
    return "precision" in _words(part.types)


def without_precision(attack: Attack) -> Attack:
    return replace(attack, damage=tuple(part for part in attack.damage if not is_precision(part)))


def attacker_size(attack: Attack, attacker: Creature | None) -> int:
    if attack.size:
        return SIZES.index(attack.size)
    if attacker:
        return attacker.size
    return TINY if "swarm" in map(as_term, attack.traits) else MEDIUM


def hit_of(attack: Attack, attacker: Creature | None, *, critical: bool) -> Hit:
    rolled, normal = [*attack.damage], len(attack.damage)
    if critical and attack.critical_extra:
        rolled += [part for part in attack.critical_extra if not is_precision(part)]
    kinds = kinds_of(rolled, attack.traits)
    amounts = list(zip(kinds, (part.amount for part in rolled), strict=True))
    is_feeble = normal > 0 and sum(part.amount for part in rolled) < 1
    if is_feeble:
        amounts = [(Kind(kinds[0].types, nonlethal=True), 1)]

    multiplier = attack.multiplier if critical and attack.critical_extra is None else 1
    parts: dict[Kind, int] = {}
    is_multiplied = multiplied_among(kinds)
    for kind, amount in amounts:
        times = multiplier if multiplier > 1 and is_multiplied(kind) else 1
        parts[kind] = parts.get(kind, 0) + amount * times

    typed = [_words(part.types) for part in rolled]
    nature = traits_of(attack, attacker).union(
        *(
            words if is_physical(kind.types) else words & OF_A_WEAPON
            for words, kind in zip(typed, kinds, strict=True)
        )
    )
    enhanced = (
        gained for needed, gained in _BY_ENHANCEMENT.items() if attack.enhancement >= needed
    )
    properties = nature.union(*typed, *enhanced)
    size = attacker_size(attack, attacker)
    return Hit(attack, parts, critical, size, nature, properties, is_feeble)


def kinds_of(rolled: Sequence[Damage], of_attack: tuple[str, ...]) -> list[Kind]:
    traits = _words(of_attack)
    typed = [_words(part.types) for part in rolled]
    own = [
        frozenset(map(as_term, filter(None, part.types))) - WITHOUT_A_TYPE - OF_A_WEAPON
        for part in rolled
    ]
    has_bare = any(
        not types and "precision" not in words for types, words in zip(own, typed, strict=True)
    )
    weapon = _weapon_types(
        frozenset[str]().union(*own), has_bare=has_bare, is_spell="spell" in traits
    )
    # A sneak attack with a sap is nonlethal, and the fire of a flaming sap is not.
    leading = [
        w
        for types, w in zip(own, typed, strict=True)
        if (types or weapon) & weapon and "precision" not in w
    ]
    is_gentle = "nonlethal" in traits or (bool(leading) and all("nonlethal" in w for w in leading))
    return [
        Kind(
            types or weapon,
            "precision" in words,
            "nonlethal" in words or (is_gentle and not _rides(types or weapon, weapon)),
        )
        for types, words in zip(own, typed, strict=True)
    ]


def multiplied_among(kinds: Iterable[Kind]) -> Callable[[Kind], bool]:
    """By a critical hit: not precision damage, nor energy that rides on physical damage."""
    weapon = frozenset[str]().union(*[each.types for each in kinds])
    return lambda kind: not kind.precision and not _rides(kind.types, weapon)


def _rides(types: Set[str], weapon: Set[str]) -> bool:
    return is_physical(weapon) and not is_physical(types)


def _weapon_types(named: frozenset[str], *, has_bare: bool, is_spell: bool) -> frozenset[str]:
    if physical := named & PHYSICAL:
        return physical
    # A sneak attack with a ray of frost is cold. A weapon that names no type is still a weapon.
    if named and not has_bare:
        return named
    return frozenset() if is_spell else frozenset({"physical"})


@lru_cache(maxsize=1024)
def _words(typed: tuple[str, ...] | frozenset[str]) -> frozenset[str]:
    words = {as_term(each) for each in typed}
    return frozenset(words | {COUNTS_AS[each] for each in words if each in COUNTS_AS})


def traits_of(attack: Attack, attacker: Creature | None) -> frozenset[str]:
    """Returns the attack's own traits, and those that its attacker passes on to it."""
    traits = _words(attack.traits)
    if not attacker or not (attacker.traits or attacker.other_dr):
        return traits
    return traits | _words(passed_on(traits_of_attacker(attacker), attack.traits))


def traits_of_attacker(attacker: Creature) -> frozenset[str]:
    """Returns all that a creature may pass on to its attacks."""
    by_dr = (kind for kind in _FROM_ITS_DR for dr in attacker.other_dr if dr.names(kind))
    return _OF_AN_ATTACKER.intersection(map(as_term, attacker.traits)).union(by_dr)


def passed_on(of_attacker: Iterable[str], of_attack: tuple[str, ...]) -> frozenset[str]:
    """A spell gains no alignment, and only a natural weapon gains what its owner's DR names."""
    gained, traits = frozenset(of_attacker), _words(of_attack)
    if "spell" in traits:
        gained -= ALIGNMENTS
    return gained if "natural" in traits else gained - _FROM_ITS_DR

"""What a hit strikes as, and the damage that it brings before any reduction."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass

from gambeson.model.attack import SIZES, Attack, Damage
from gambeson.model.creature import MEDIUM, Creature
from gambeson.model.words import ALIGNMENTS, AMORPHOUS, PHYSICAL, word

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
}  # fmt: skip
WITHOUT_A_TYPE = frozenset({"untyped", "precision", "nonlethal"})


@dataclass(frozen=True, slots=True)
class Hit:
    properties: Set[str]
    """Its damage types, materials, alignments and traits, in the rulebook's words."""
    nature: Set[str]
    """Its traits, and the types of its physical damage alone."""
    size: int
    parts: dict[frozenset[str], float]
    """Amounts by damage types. Precision and untyped damage have taken the weapon's types."""
    critical: bool

    @staticmethod
    def is_physical(types: Set[str]) -> bool:
        return not types.isdisjoint(PHYSICAL) or "physical" in types


def attacker_size(attack: Attack, attacker: Creature | None) -> int:
    if attack.size:
        return SIZES.index(attack.size)
    if attacker:
        return attacker.size
    return TINY if "swarm" in map(word, attack.traits) else MEDIUM


def hit_of(attack: Attack, attacker: Creature | None, *, critical: bool) -> Hit:
    rolled = [(_types(part), float(part.amount)) for part in attack.damage]
    if critical and attack.critical_extra is not None:
        extra = [(_types(part), float(part.amount)) for part in attack.critical_extra]
        rolled += [(types, amount) for types, amount in extra if "precision" not in types]
    elif critical:
        rolled = [(t, n if "precision" in t else n * attack.multiplier) for t, n in rolled]

    traits = _properties(attack, attacker)
    properties = traits.union(*(types for types, _ in rolled))
    weapon = _weapon_types([types for types, _ in rolled], is_spell="spell" in properties)
    parts: dict[frozenset[str], float] = defaultdict(float)
    for types, amount in rolled:
        if types <= WITHOUT_A_TYPE:
            types = weapon | (types & {"precision"})
        parts[types - {"untyped", "nonlethal"}] += amount / 2 if attack.half else amount
    nature = traits.union(*filter(Hit.is_physical, parts))
    return Hit(properties, nature, attacker_size(attack, attacker), parts, critical)


def _types(part: Damage) -> frozenset[str]:
    return frozenset(word(kind) for kind in part.types if kind)


def _weapon_types(rolled: list[frozenset[str]], *, is_spell: bool) -> frozenset[str]:
    named = frozenset[str]().union(*rolled) - WITHOUT_A_TYPE
    if physical := named & PHYSICAL:
        return physical
    # A sneak attack with a ray of frost is cold. A weapon that names no type is still a weapon.
    if named and not any(types <= WITHOUT_A_TYPE - {"precision"} for types in rolled):
        return named
    return frozenset() if is_spell else frozenset({"physical"})


def _properties(attack: Attack, attacker: Creature | None) -> set[str]:
    properties = {word(trait) for trait in attack.traits}
    for needed, gained in _BY_ENHANCEMENT.items():
        if attack.enhancement >= needed:
            properties |= gained
    if attacker:
        properties |= set(attacker.traits)
        if "natural" in properties:
            owned = ("magic", "epic")
            properties |= {kind for kind in owned for dr in attacker.other_dr if dr.names(kind)}
    return properties | {COUNTS_AS[each] for each in properties if each in COUNTS_AS}

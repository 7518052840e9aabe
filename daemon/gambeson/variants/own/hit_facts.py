"""What an own variant's formulas can know of a hit, with a GM's words for it."""

from collections.abc import Callable, Set
from typing import NamedTuple

from gambeson.model.attack import SIZES
from gambeson.model.creature import MEDIUM
from gambeson.model.terms import Family
from gambeson.rules.defenses import AttackerValues
from gambeson.rules.hit import Hit, attacker_size

DAMAGE_TYPES = {f"hit.{each}": each for each in ("slashing", "piercing", "bludgeoning")}
"""One of these facts is 1 at a time. A hit of several types is worked out for each of them."""

_RANGED = frozenset({
    "ranged", "ray", "thrown", "bow", "crossbow", "firearm", "gun", "arrow", "bolt", "bullet",
})  # fmt: skip


class SeenHit(NamedTuple):
    """All that the facts of a hit are read from."""

    hit: Hit
    counts_as: Set[str]
    """What the hit counts as, without what cannot hurt this target."""
    attacker: AttackerValues


class HitFact(NamedTuple):
    """One name that a formula can use, such as `hit.magic`."""

    read: Callable[[SeenHit], int]
    words: Callable[[int], str]
    """Names the hits that have this value, so that the words can follow "against"."""
    scale: range | None = None
    """The usual values of a fact that is a number. Any other fact is 1 or 0."""


def _yes_or_no(words: str, read: Callable[[SeenHit], bool]) -> HitFact:
    return HitFact(read, lambda _: words)


def _counts_as(term: str, words: str) -> HitFact:
    return _yes_or_no(words, lambda seen: term in seen.counts_as)


def _is_ranged(seen: SeenHit) -> bool:
    return seen.hit.attack.ranged or not _RANGED.isdisjoint(seen.counts_as)


HIT_FACTS = {
    "hit.enhancement": HitFact(
        lambda seen: seen.hit.attack.enhancement,
        lambda plus: f"+{plus} weapons" if plus else "weapons with no plus",
        range(7),
    ),
    "hit.magic": _counts_as("magic", "magic"),
    "hit.adamantine": _counts_as("adamantine", "adamantine"),
    "hit.silver": _counts_as("silver", "silver"),
    "hit.cold_iron": _counts_as("cold iron", "cold iron"),
    "hit.brilliant_energy": _counts_as("brilliant energy", "brilliant energy"),
    "hit.natural": _counts_as("natural", "natural weapons"),
    "hit.spell": _counts_as("spell", "spells"),
    "hit.precision": _counts_as("precision", "precision damage"),
    "hit.ranged": _yes_or_no("ranged attacks", _is_ranged),
    "hit.critical": _yes_or_no("critical hits", lambda seen: seen.hit.critical),
    "hit.touch": _yes_or_no("touch attacks", lambda seen: seen.hit.attack.touch),
    "hit.maneuver": _yes_or_no("maneuvers", lambda seen: seen.hit.attack.maneuver),
    "hit.flat_footed": _yes_or_no(
        "attacks that catch it flat-footed", lambda seen: seen.hit.attack.flat_footed
    ),
    "attacker.size": HitFact(
        lambda seen: attacker_size(seen.hit.attack) - MEDIUM,
        lambda size: f"{SIZES[size + MEDIUM].title()} attackers",
        range(-MEDIUM, len(SIZES) - MEDIUM),
    ),
    "attacker.level": HitFact(lambda seen: seen.attacker.level, "level {}".format, range(21)),
    "attacker.bab": HitFact(
        lambda seen: seen.attacker.base_attack_bonus, "base attack {:+}".format, range(21)
    ),
}
SECRET_FACTS = frozenset({"hit.enhancement", "attacker.level", "attacker.bab"})
"""A player who may not see the attacker's bonuses is not told these."""
KNOWN_OF_A_HIT: dict[Family, Set[str]] = {
    "d20": {*DAMAGE_TYPES, *HIT_FACTS},
    # An old-school weapon has no damage type or plus on record, and a monster has no size.
    "descending-AC": {
        "hit.magic", "hit.silver", "hit.ranged", "hit.spell", "attacker.level", "attacker.bab",
    },
}  # fmt: skip

"""The attacks that the reader picks from, with their dice worked out as distributions."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import icepool  # type: ignore[import-untyped]

from gambeson.errors import ConfigError
from gambeson.model.attack import Attack, Damage
from gambeson.model.words import word
from gambeson.rules.hit import is_multiplied, kinds_of
from gambeson.settings import ReportAttack
from gambeson.vocabulary import damage_types, require_known

MOST_DAMAGE = 300
MOST_COMBINATIONS = 20_000

BUILT_IN = (
    ReportAttack("Dagger", ("1d4+1 piercing",), threat=19),
    ReportAttack("Longsword", ("1d8+3 slashing",), threat=19),
    ReportAttack("+1 greatsword", ("2d6+7 slashing",), threat=19, enhancement=1),
    ReportAttack("Giant's club", ("2d8+10 bludgeoning",), size="large"),
    ReportAttack("Adamantine axe", ("1d8+3 slashing",), multiplier=3, traits=("adamantine",)),
    ReportAttack("Swarm", ("2d6",), size="tiny", traits=("swarm",)),
)

_DICE = r"[0-9]{0,3}d[1-9][0-9]{0,2}"
_NUMBER = r"[0-9]{1,3}"
_PART = re.compile(
    rf"\s*\+?((?:{_DICE}|{_NUMBER})(?:\s*\+\s*{_DICE}|\s*[+-]\s*{_NUMBER}){{0,9}})(\s+[a-z][^0-9]*)?\s*",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Part:
    """One part of the damage, as every amount that its dice can give."""

    types: tuple[str, ...]
    amounts: range
    ways: tuple[int, ...]
    """In how many ways the dice give each amount."""


@dataclass(frozen=True, slots=True)
class Weapon:
    definition: ReportAttack
    attack: Attack = field(compare=False)
    """Without its dice. Its `roll` is None if it needs no attack roll."""
    normal: tuple[Part, ...] = field(compare=False)
    critical: tuple[Part, ...] = field(compare=False)

    @property
    def summary(self) -> str:
        """As a stat block would put it."""
        given, attack = self.definition, self.attack
        threat = "20" if attack.threat == 20 else f"{attack.threat}\u201320"
        critical = f"critical {threat}/\u00d7{attack.multiplier}"
        facts = (
            " plus ".join(given.damage),
            "no attack roll" if attack.roll is None else critical * (attack.multiplier > 1),
            f"+{given.enhancement} weapon" if given.enhancement else "",
            f"{given.size.title()} attacker" if given.size else "",
            *given.traits,
        )
        return ", ".join(filter(None, facts))


def weapons_for(configured: Sequence[ReportAttack]) -> tuple[Weapon, ...]:
    """Ours, then the user's. One of theirs with the name of one of ours takes its place."""
    theirs: dict[str, ReportAttack] = {}
    for each in configured:
        if theirs.setdefault(each.name.casefold(), each) is not each:
            raise ConfigError(f"two attacks are named {each.name!r}")
    ours = {each.name.casefold(): each for each in BUILT_IN}
    return tuple(map(weapon_of, (ours | theirs).values()))


def weapon_of(given: ReportAttack) -> Weapon:
    try:
        return _weapon_of(given)
    except ConfigError as error:
        raise ConfigError(f"attack {given.name!r}: {error}") from None


def _weapon_of(given: ReportAttack) -> Weapon:
    parts = [_parse(text) for text in given.damage]
    # A swarm hurts whatever it covers: it has no attack roll, and so no critical hit.
    is_swarm = "swarm" in map(word, given.traits)
    attack = Attack(
        roll=None if is_swarm else 20,
        threat=given.threat,
        multiplier=1 if is_swarm else given.multiplier,
        enhancement=given.enhancement,
        size=given.size,
        traits=given.traits,
    )
    damage = tuple(Damage(0, types) for types, _ in parts)
    require_known(Attack(damage=damage, traits=given.traits))
    kinds = kinds_of(damage, given.traits)
    critical = tuple(
        _part(types, attack.multiplier @ die if is_multiplied(kind, kinds) else die)
        for (types, die), kind in zip(parts, kinds, strict=True)
    )
    if (count := math.prod(len(part.amounts) for part in critical)) > MOST_COMBINATIONS:
        raise ConfigError(
            f"on a critical hit its parts can fall in {count:,} combinations, and the limit is "
            f"{MOST_COMBINATIONS:,}; join parts of one type, or give a part as a plain number"
        )
    return Weapon(given, attack, tuple(_part(types, die) for types, die in parts), critical)


def _parse(text: str) -> tuple[tuple[str, ...], icepool.Die[int]]:
    found = _PART.fullmatch(text)
    if not found:
        raise ConfigError(f"damage {text[:80]!r}: give dice and a type, as in '2d6+4 slashing'")
    terms = re.findall(r"-?[0-9d]+", "".join(found[1].lower().split()))
    pairs = (term.split("d") for term in terms if "d" in term)
    dice = [(int(count or 1), int(sides)) for count, sides in pairs]
    bonus = sum(int(term) for term in terms if "d" not in term)
    highest = sum(count * sides for count, sides in dice)
    if highest > MOST_DAMAGE or not 1 <= highest + bonus <= MOST_DAMAGE:
        raise ConfigError(f"damage {text[:80]!r}: its highest roll must be from 1 to {MOST_DAMAGE}")
    total = icepool.Die([bonus])
    for count, sides in dice:
        total += count @ icepool.d(sides)
    return damage_types((found[2] or "").lower()), total


def _part(types: tuple[str, ...], die: icepool.Die[int]) -> Part:
    amounts = range(die.min_outcome(), die.max_outcome() + 1)
    return Part(types, amounts, tuple(die.quantity(amount) for amount in amounts))

"""Finds the hit that a sneak attack on a card of its own is part of."""

from collections.abc import Callable, Iterator, Sequence

from gambeson.rules.hit import is_precision
from gambeson.systems.pf1.attacks.card_entry import CardEntry


def is_sneak_attack(entry: CardEntry) -> bool:
    """Whether it is precision damage alone, with no attack roll."""
    damage = entry.attack.damage
    return not entry.attack_roll and bool(damage) and all(map(is_precision, damage))


def partners(
    cards: Sequence[list[CardEntry]],
    hits: Callable[[CardEntry], bool],
    former_hit: Callable[[CardEntry], str | None],
) -> dict[str, CardEntry]:
    """Returns each sneak attack's hit, and each such hit's sneak attack, by their names.

    `cards` are one attacker's on one target, in order. `former_hit` gives the name of the hit that
    a sneak attack was part of when it was last resolved.
    """
    runs: list[tuple[list[CardEntry], list[CardEntry]]] = []
    for entries in cards:
        if not all(map(is_sneak_attack, entries)):
            runs.append((entries, []))
        elif runs:
            runs[-1][1].extend(each for each in entries if each.choices.verdict != "miss")
    found: dict[str, CardEntry] = {}
    for attacks, sneak_attacks in runs:
        for hit, sneak_attack in _pairs(attacks, sneak_attacks, hits, former_hit):
            found |= {hit.name: sneak_attack, sneak_attack.name: hit}
    return found


def _pairs(
    attacks: list[CardEntry],
    sneak_attacks: list[CardEntry],
    hits: Callable[[CardEntry], bool],
    former_hit: Callable[[CardEntry], str | None],
) -> Iterator[tuple[CardEntry, CardEntry]]:
    free = {each.name: each for each in attacks if sneak_attacks and _can_carry_one(each)}
    unpaired = []
    for each in sneak_attacks:
        if each.choices.is_applied and (hit := free.pop(former_hit(each) or "", None)):
            yield hit, each
        else:
            unpaired.append(each)
    earliest_first = [name for name, attack in free.items() if hits(attack)]
    for each, name in zip(unpaired, earliest_first, strict=False):
        yield free.pop(name), each
    # One whose hit has turned into a miss, with no other hit to go to, misses with it.
    for each in unpaired[len(earliest_first) :]:
        if miss := free.pop(former_hit(each) or "", None):
            yield miss, each


def _can_carry_one(entry: CardEntry) -> bool:
    """Manyshot deals precision damage once, so its second arrow cannot. Nor can another's hit."""
    damage = entry.attack.damage
    if entry.first_arrow or entry.choices.is_spent:
        return False
    return bool(damage) and not any(map(is_precision, damage))

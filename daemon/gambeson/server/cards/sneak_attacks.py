"""Finds the hit that a sneak attack on a card of its own is part of."""

from collections.abc import Callable, Iterator, Sequence

from gambeson.rules.hit import is_precision
from gambeson.systems.pf1.attacks.card_entry import CardEntry


def is_sneak_attack(entry: CardEntry) -> bool:
    """Returns whether the entry is precision damage alone, with no attack roll."""
    damage = entry.attack.damage
    return not entry.attack_roll and bool(damage) and all(map(is_precision, damage))


def pair_up(
    cards: Sequence[list[CardEntry]],
    is_miss: Callable[[CardEntry], bool],
    former_hit: Callable[[CardEntry], str | None],
) -> dict[str, CardEntry]:
    """Maps the key of each sneak attack to its hit, and the key of that hit to the sneak attack.

    `cards` are one attacker's cards on one target, in order. `former_hit` returns the key of the
    hit that a sneak attack was part of when it was last resolved.
    """
    # Each group has the entries of one attack card, and the sneak attacks that follow that card.
    groups: list[tuple[list[CardEntry], list[CardEntry]]] = []
    for entries in cards:
        if not all(map(is_sneak_attack, entries)):
            groups.append((entries, []))
        elif groups:
            groups[-1][1].extend(entry for entry in entries if entry.choices.verdict != "miss")
    partners = {}
    for attacks, sneak_attacks in groups:
        if sneak_attacks:
            for hit, sneak_attack in _pairs(attacks, sneak_attacks, is_miss, former_hit):
                partners[hit.key], partners[sneak_attack.key] = sneak_attack, hit
    return partners


def _pairs(
    attacks: list[CardEntry],
    sneak_attacks: list[CardEntry],
    is_miss: Callable[[CardEntry], bool],
    former_hit: Callable[[CardEntry], str | None],
) -> Iterator[tuple[CardEntry, CardEntry]]:
    """Yields pairs. An applied sneak attack keeps its hit, and the rest take the earliest hits."""
    free = {attack.key: attack for attack in attacks if _can_carry_a_sneak_attack(attack)}
    unpaired = []
    for sneak_attack in sneak_attacks:
        if sneak_attack.choices.is_applied and (key := former_hit(sneak_attack)) in free:
            yield free.pop(key), sneak_attack
        else:
            unpaired.append(sneak_attack)
    hit_keys = [key for key, attack in free.items() if not is_miss(attack)]
    for sneak_attack in unpaired:
        # With no hit left to go to, a sneak attack misses along with its former hit.
        key = hit_keys.pop(0) if hit_keys else former_hit(sneak_attack)
        if key in free:
            yield free.pop(key), sneak_attack


def _can_carry_a_sneak_attack(entry: CardEntry) -> bool:
    """Rules out Manyshot's second arrow, and an attack that was applied to another target."""
    if entry.first_arrow or entry.choices.is_spent:
        return False
    return bool(entry.attack.damage) and not any(map(is_precision, entry.attack.damage))

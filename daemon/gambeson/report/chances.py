"""The chance of a hit and of a critical hit, counted over the faces of each die."""

from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from gambeson.model.attack import Attack, Outcome
from gambeson.model.creature import Creature
from gambeson.model.words import Family
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import resolve

_D20 = range(1, 21)
_HIGHEST_BASE_ATTACK_BONUS = 20


class Chances(NamedTuple):
    """One of each for every attack bonus."""

    hit: list[float]
    critical: list[float]
    """Of a critical hit that stands. These are among the hits."""


@lru_cache(maxsize=1024)
def attacker(family: Family, bonus: int) -> Creature:
    """Its attack bonus is all base attack bonus, as far as that goes. It has no critical feats."""
    base = min(max(bonus, 0), _HIGHEST_BASE_ATTACK_BONUS)
    return Creature(
        system="", family=family, is_pc=False, standard={}, modifiers=[], base_attack_bonus=base
    )


def chances(defenses: Defenses, attack: Attack, bonuses: range) -> Chances:
    if attack.roll is None:
        return Chances([1.0] * len(bonuses), [0.0] * len(bonuses))

    def outcome(roll: int, bonus: int) -> Outcome:
        striker = attacker(defenses.creature.family, bonus)
        return resolve(defenses, replace(attack, roll=roll, bonus=bonus), striker).outcome

    def count_misses(bonus: int) -> int:
        return bisect_left(_D20, True, key=lambda roll: outcome(roll, bonus).hit)

    # A natural 20 draws out every number that the target puts up against the dice.
    best = outcome(20, 0)
    misses = _known_misses(defenses.variant.name, best.against)
    stands = _known_criticals(
        best.critical_check, best.critical_dc, best.critical_bonus, best.fortification
    )
    found = Chances([], [])
    for bonus in bonuses:
        if bonus not in misses:
            misses[bonus] = count_misses(bonus)
        critical = 0
        for roll in _D20[max(misses[bonus], attack.threat - 1) :]:
            if (roll, bonus) not in stands:
                stands[roll, bonus] = _ways_to_stand(outcome(roll, bonus))
            critical += stands[roll, bonus]
        found.hit.append((20 - misses[bonus]) / 20)
        found.critical.append(critical / (20 * 20 * 100))
    return found


def _ways_to_stand(outcome: Outcome) -> int:
    """Of the 20 x 100 ways in which the check's d20 and fortification's d100 can fall."""
    if outcome.critical_needs is None:
        return 0
    failures = outcome.critical_needs - 1
    faces = failures if outcome.critical_check == "defense" else 20 - failures
    return faces * (100 - outcome.fortification)


# Targets with the same numbers share the resolver's answers: a bestiary has few distinct ones.
@lru_cache(maxsize=1024)
def _known_misses(*_numbers: object) -> dict[int, int]:
    return {}


@lru_cache(maxsize=1024)
def _known_criticals(*_numbers: object) -> dict[tuple[int, int], int]:
    return {}

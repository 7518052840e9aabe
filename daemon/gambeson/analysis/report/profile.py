"""One actor under every variant that fits it. This runs in the worker that read the actor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import msgspec

from gambeson.analysis.comparing import has_standard_odds
from gambeson.analysis.fights.sentences import first_names
from gambeson.analysis.odds.chances import AttackRolls
from gambeson.analysis.odds.expected_damage import Odds, odds
from gambeson.analysis.report.sample_attacks import SampleAttack
from gambeson.assessment import Assessment
from gambeson.errors import VariantError
from gambeson.escaping import printable
from gambeson.model.creature import Creature
from gambeson.model.terms import Family
from gambeson.rules.defenses import Defenses
from gambeson.rules.other_defenses import protections
from gambeson.variants.standard import STANDARD_RULES

Immunity = Literal["none", "normal hits", "all hits"]

_HIGHEST_BASE_ATTACK_BONUS = 20


class Exposure(msgspec.Struct, frozen=True):
    """How much one sample attack hurts an actor."""

    damage: float
    """The expected damage of one attack by an even match, which hits half of the time."""
    immunity: Immunity
    for_page: bytes
    """The odds at every attack bonus, as JSON. The page stores equal ones only once."""


@dataclass(frozen=True, slots=True)
class Profile:
    """All that the page shows of one actor."""

    name: str
    file: str
    is_pc: bool
    family: Family
    variant: str
    """The name of the variant that the settings give it."""
    is_exempt: bool
    """It keeps that variant whichever one the table adopts."""
    exposures: dict[str, list[Exposure]]
    """For each variant, the exposure to each sample attack in turn."""
    failures: dict[str, str]
    """For each variant that fits the actor but cannot be worked out, the reason."""
    for_page: bytes
    """JSON for the page's script. Text is far smaller to keep and to send than the objects."""


def profile(
    assessment: Assessment,
    file_name: str,
    attacks: Sequence[SampleAttack],
    all_defenses: Mapping[str, Defenses],
) -> Profile:
    creature, standard = assessment.creature, all_defenses[STANDARD_RULES.name]
    even = even_match(standard)
    bonuses = bonuses_around(even)
    exposures: dict[str, list[Exposure]] = {}
    failures = {}
    for variant, defenses in all_defenses.items():  # The standard rules come first.
        if has_standard_odds(defenses, standard):
            exposures[variant] = exposures[STANDARD_RULES.name]
            continue
        try:
            rolls = attack_rolls(defenses, bonuses)
            all_odds = [odds(defenses, attack.unrolled, rolls) for attack in attacks]
            exposures[variant] = [_exposure(each, bonuses.index(even)) for each in all_odds]
        except VariantError as error:
            failures[variant] = str(error)

    file, in_play = printable(file_name), assessment.defenses.variant.name
    is_exempt = assessment.is_exempt
    for_page = {
        "file": file,
        "isPc": creature.is_pc,
        "family": creature.family,
        "keeps": in_play if is_exempt else None,
        "even": even,
        "firstBonus": bonuses.start,
        "ownDr": " and ".join(dr.stat for dr in standard.own_reductions().dr) or None,
        # A variant's own notes come with its numbers.
        "notes": [note for note in assessment.notes if note not in assessment.defenses.notes],
        "gmNotes": assessment.gm_notes,
        "warnings": assessment.warnings,
        "under": {variant: _breakdown(all_defenses[variant]) for variant in exposures},
        "failures": failures,
    }
    return Profile(
        name=printable(assessment.document.title),
        file=file,
        is_pc=creature.is_pc,
        family=creature.family,
        variant=in_play,
        is_exempt=is_exempt,
        exposures=exposures,
        failures=failures,
        for_page=msgspec.json.encode(for_page),
    )


def even_match(standard: Defenses) -> int:
    """Returns the attack bonus that hits on an 11 or more, which is half of the time."""
    return math.ceil(standard.against("weapon", flat_footed=False).value) - 11


def bonuses_around(even: int) -> range:
    """The range starts at +0 if that is near, and goes on until only a natural 1 misses."""
    first = max(even - 30, min(0, even - 5))
    return range(first, max(even + 10, first + 20) + 1)


def attack_rolls(target: Defenses, bonuses: range) -> AttackRolls:
    family = target.creature.family
    return tuple([(n, target.values_of_attacker(sample_attacker(family, n))) for n in bonuses])


@cache
def sample_attacker(family: Family, bonus: int) -> Creature:
    """Its attack bonus is all base attack bonus, as far as that goes. It has no critical feats."""
    return Creature.blank(family, base_attack_bonus=min(max(bonus, 0), _HIGHEST_BASE_ATTACK_BONUS))


def failures_in_words(profiles: Sequence[Profile]) -> list[str]:
    """Returns a sentence for each way in which a variant fails, with the actors that it hits."""
    names: dict[str, list[str]] = {}
    for each in profiles:
        for reason in each.failures.values():
            names.setdefault(reason, []).append(each.name)
    return [
        f"No result for {first_names(sorted(names[reason]))}: {reason}" for reason in sorted(names)
    ]


@lru_cache(maxsize=8192)
def _exposure(against: Odds, index_of_even_match: int) -> Exposure:
    """It is cached because many actors have the same odds, and writing them as JSON is slow."""
    immunity: Immunity = "none"
    if not against.normal_hit.most:
        immunity = "normal hits" if against.critical_hit.most else "all hits"
    damage = against.damage
    for_page = {
        "hit": against.chances.hit,
        "critical": against.chances.critical,
        "damage": [round(each, 4) for each in damage],
        "normalHit": [against.normal_hit.least, against.normal_hit.most],
        "immunity": immunity,
    }
    return Exposure(damage[index_of_even_match], immunity, msgspec.json.encode(for_page))


def _breakdown(defenses: Defenses) -> dict[str, object]:
    entries, notes = defenses.entries, defenses.notes
    return {"entries": entries, "protections": protections(defenses), "notes": notes}

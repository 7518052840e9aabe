"""One actor under every rule set that fits it. This runs in the worker that read the actor."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from gambeson.assessment import Assessment
from gambeson.model.words import Family
from gambeson.report.odds import Odds, bonuses_around, even_match, odds
from gambeson.report.weapons import Weapon
from gambeson.rules.defenses import Defenses, Variant
from gambeson.rules.listing import protections
from gambeson.text import printable
from gambeson.variants.standard import STANDARD_RULES

Immunity = Literal["none", "normal hits", "all hits"]


@dataclass(frozen=True, slots=True)
class Exposure:
    """How much one weapon hurts, in the hands of an even match."""

    damage: float
    immunity: Immunity


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
    file: str
    is_pc: bool
    family: Family
    variant: str
    """The one that the settings give it."""
    is_exempt: bool
    """It keeps that variant whichever one the table adopts."""
    exposures: dict[str, list[Exposure]]
    """By variant, then in the order of the weapons."""
    for_page: bytes
    """JSON for the page's script. Text is far smaller to keep and to send than the objects."""
    hit_points: float | None = None
    """Only in an encounter."""
    duels: bytes | None = None
    """An opponent's row of the grid, as JSON."""


def profile(
    assessment: Assessment, file_name: str, weapons: Sequence[Weapon], variants: Iterable[Variant]
) -> Profile:
    creature, rules = assessment.creature, assessment.rules
    all_defenses = {
        each.name: each.defenses(creature, rules) for each in variants if each.fits(creature.family)
    }
    even = even_match(all_defenses[STANDARD_RULES.name])
    bonuses = bonuses_around(even)
    all_odds = {
        name: [odds(defenses, weapon, bonuses) for weapon in weapons]
        for name, defenses in all_defenses.items()
    }
    name, in_play = printable(assessment.document.title), assessment.defenses.variant.name
    is_exempt = creature.own_variant in all_defenses or (
        rules.scope == "pcs" and not creature.is_pc
    )
    file = printable(file_name)
    # A variant's own notes come with its numbers.
    notes = [note for note in assessment.notes if note not in assessment.defenses.notes]
    own_dr = all_defenses[STANDARD_RULES.name].own_reductions().dr
    for_page = {
        "file": file,
        "isPc": creature.is_pc,
        "family": creature.family,
        "keeps": in_play if is_exempt else None,
        "even": even,
        "firstBonus": bonuses.start,
        "ownDr": " and ".join(each.stat for each in own_dr) or None,
        "notes": notes,
        "gmNotes": assessment.gm_notes,
        "warnings": assessment.warnings,
        "under": {key: _under(all_defenses[key], all_odds[key]) for key in all_defenses},
    }
    exposures = {
        key: [Exposure(each.damage[bonuses.index(even)], _immunity(each)) for each in by_weapon]
        for key, by_weapon in all_odds.items()
    }
    encoded = msgspec.json.encode(for_page)
    return Profile(
        name, file, creature.is_pc, creature.family, in_play, is_exempt, exposures, encoded
    )


def _immunity(against: Odds) -> Immunity:
    if against.normal_hit.most:
        return "none"
    return "normal hits" if against.critical_hit.most else "all hits"


def _under(defenses: Defenses, by_weapon: list[Odds]) -> dict[str, object]:
    return {
        "entries": defenses.entries,
        "protections": protections(defenses),
        "notes": defenses.notes,
        "odds": [
            {
                "hit": each.hit,
                "critical": each.critical,
                "damage": [round(damage, 4) for damage in each.damage],
                "normalHit": [each.normal_hit.least, each.normal_hit.most],
                "immunity": _immunity(each),
            }
            for each in by_weapon
        ],
    }

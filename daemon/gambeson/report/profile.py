"""One actor under every rule set that fits it. This runs in the worker that read the actor."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import msgspec

from gambeson.assessment import Assessment
from gambeson.model.words import Family
from gambeson.report.odds import Odds, bonuses_around, even_match, odds
from gambeson.report.weapons import Weapon
from gambeson.text import printable
from gambeson.variants import VARIANTS, fits
from gambeson.variants.base import Variant

Immunity = Literal["none", "normal hits", "all hits"]


@dataclass(frozen=True, slots=True)
class Exposure:
    """How much one weapon hurts, in the hands of an even match."""

    damage: float
    immunity: Immunity


@dataclass(frozen=True, slots=True)
class Profile:
    name: str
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


def profile(assessment: Assessment, file_name: str, weapons: Sequence[Weapon]) -> Profile:
    creature, rules = assessment.creature, assessment.defender.rules
    defenders = {
        name: variant(creature, rules)
        for name, variant in VARIANTS.items()
        if fits(name, creature.family)
    }
    even = even_match(defenders["standard"])
    bonuses = bonuses_around(even)
    all_odds = {
        name: [odds(defender, weapon, bonuses) for weapon in weapons]
        for name, defender in defenders.items()
    }
    name, in_play = printable(assessment.document.title), assessment.defender.name
    is_exempt = creature.own_variant in defenders or (rules.scope == "pcs" and not creature.is_pc)
    for_page = {
        "name": name,
        "file": printable(file_name),
        "isPc": creature.is_pc,
        "family": creature.family,
        "keeps": in_play if is_exempt else None,
        "even": even,
        "firstBonus": bonuses.start,
        "notes": creature.notes,
        "warnings": assessment.warnings,
        "under": {key: _under(defenders[key], all_odds[key]) for key in defenders},
    }
    exposures = {
        key: [Exposure(each.damage[bonuses.index(even)], _immunity(each)) for each in by_weapon]
        for key, by_weapon in all_odds.items()
    }
    encoded = msgspec.json.encode(for_page)
    return Profile(name, creature.is_pc, creature.family, in_play, is_exempt, exposures, encoded)


def _immunity(against: Odds) -> Immunity:
    if against.normal_hit.most:
        return "none"
    return "normal hits" if against.critical_hit.most else "all hits"


def _under(defender: Variant, by_weapon: list[Odds]) -> dict[str, object]:
    return {
        "entries": defender.entries,
        "notes": defender.notes,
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

"""One actor under every rule set that fits it. This runs in the worker that read the actor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import msgspec

from gambeson.analysis.report.odds import Odds, bonuses_around, even_match, odds
from gambeson.analysis.report.weapons import Weapon
from gambeson.assessment import Assessment
from gambeson.errors import VariantError
from gambeson.escaping import printable
from gambeson.model.terms import Family
from gambeson.rules.defenses import Defenses
from gambeson.rules.listing import protections
from gambeson.variants.standard import STANDARD_RULES

Immunity = Literal["none", "normal hits", "all hits"]

_MOST_NAMED = 5


class Exposure(msgspec.Struct, frozen=True):
    """How much one weapon hurts, in the hands of an even match."""

    damage: float
    immunity: Immunity
    for_page: bytes
    """Its odds at every attack bonus, as JSON. Many actors have the same."""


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
    failures: dict[str, str]
    """For each variant that fits the actor but has no exposures, the reason."""
    for_page: bytes
    """JSON for the page's script. Text is far smaller to keep and to send than the objects."""
    hit_points: float | None = None
    """Only in an encounter."""
    duels: bytes | None = None
    """An opponent's row of the grid, as JSON."""


def profile(
    assessment: Assessment,
    file_name: str,
    weapons: Sequence[Weapon],
    all_defenses: Mapping[str, Defenses],
) -> Profile:
    creature, rules = assessment.creature, assessment.rules
    even = even_match(all_defenses[STANDARD_RULES.name])
    bonuses = bonuses_around(even)
    exposures, failures = {}, {}
    for variant, defenses in all_defenses.items():
        try:
            exposures[variant] = [
                _exposure(odds(defenses, each, bonuses), even - bonuses.start) for each in weapons
            ]
        except VariantError as error:
            failures[variant] = str(error)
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
        "under": {key: _under(all_defenses[key]) for key in exposures},
        "failures": failures,
    }
    encoded = msgspec.json.encode(for_page)
    return Profile(
        name,
        file,
        creature.is_pc,
        creature.family,
        in_play,
        is_exempt,
        exposures,
        failures,
        encoded,
    )


def failures_in_words(profiles: Sequence[Profile]) -> list[str]:
    """Returns a sentence for each way in which a variant fails, with the actors that it hits."""
    names: dict[str, list[str]] = {}
    for each in profiles:
        for reason in each.failures.values():
            names.setdefault(reason, []).append(each.name)
    return [f"No result for {_listed(names[reason])}: {reason}" for reason in sorted(names)]


def _listed(names: list[str]) -> str:
    first = ", ".join(sorted(names)[:_MOST_NAMED])
    return f"{first} and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else first


def _immunity(against: Odds) -> Immunity:
    if against.normal_hit.most:
        return "none"
    return "normal hits" if against.critical_hit.most else "all hits"


@lru_cache(maxsize=8192)
def _exposure(against: Odds, even: int) -> Exposure:
    """`even` is the place of the even match among the attack bonuses."""
    immunity = _immunity(against)
    for_page = {
        "hit": against.hit,
        "critical": against.critical,
        "damage": [round(damage, 4) for damage in against.damage],
        "normalHit": [against.normal_hit.least, against.normal_hit.most],
        "immunity": immunity,
    }
    return Exposure(against.damage[even], immunity, msgspec.json.encode(for_page))


def _under(defenses: Defenses) -> dict[str, object]:
    return {
        "entries": defenses.entries,
        "protections": protections(defenses),
        "notes": defenses.notes,
    }

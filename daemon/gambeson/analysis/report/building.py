"""From actors to the page, for the command and for the bridge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

import msgspec

from gambeson.analysis.comparing import for_comparing
from gambeson.analysis.encounter import (
    Combatant,
    Forecast,
    combatant,
    defenses_under,
    forecast_or_failure,
)
from gambeson.analysis.report.page import render
from gambeson.analysis.report.profile import Profile, failures_in_words, profile
from gambeson.analysis.report.weapons import Weapon, weapons_for
from gambeson.assessment import Assessment
from gambeson.config.settings import Settings
from gambeson.rules.defenses import Variant

Row = TypeVar("Row")


class Side(Protocol):
    """The party, or its opponents."""

    @property
    def failed(self) -> int:
        """How many errors were reported elsewhere."""

    @property
    def skipped(self) -> Sequence[str]:
        """Who was left out, and why."""

    def read(self, present: Callable[[Assessment, str], Row]) -> list[Row]:
        """Calls it with each actor and its file's name, perhaps in another process."""


def build(
    settings: Settings,
    party: Side,
    opponents: Side | None = None,
    *,
    warn: Callable[[str], None] = lambda _: None,
) -> bytes | None:
    """Returns None if a side has no actor. `warn` is told of each variant that fails."""
    variants = list(map(for_comparing(settings).variant, settings.variants))
    presenter = _Presenter(variants, weapons_for(settings.config.attacks))
    if opponents is None:
        sides, profiles = [party], party.read(presenter.bystander)
    else:
        members = party.read(presenter.member)
        fighters = [fighter for _, fighter in members]
        met = opponents.read(partial(presenter.opponent, fighters)) if members else []
        sides, profiles = [party, opponents], [each for each, _ in members if met] + met
    if not profiles:
        return None
    for failure in failures_in_words(profiles):
        warn(failure)
    failed = sum(side.failed for side in sides)
    skipped = [reason for side in sides for reason in side.skipped]
    return render(profiles, presenter.weapons, settings.variants, failed=failed, skipped=skipped)


@dataclass(frozen=True, slots=True)
class _Presenter:
    variants: Sequence[Variant]
    weapons: Sequence[Weapon]

    def bystander(self, assessment: Assessment, file: str) -> Profile:
        defenses = defenses_under(assessment, self.variants)
        return profile(assessment, file, self.weapons, defenses)

    def member(self, assessment: Assessment, file: str) -> tuple[Profile, Combatant]:
        fighter = combatant(assessment, self.variants)
        warned = replace(assessment, warnings=assessment.warnings + fighter.warnings)
        own = profile(warned, file, self.weapons, fighter.defenses)
        return replace(own, hit_points=fighter.hit_points), fighter

    def opponent(self, party: Sequence[Combatant], assessment: Assessment, file: str) -> Profile:
        own, fighter = self.member(assessment, file)
        duels = [
            {"incoming": _forecasts(fighter, each), "outgoing": _forecasts(each, fighter)}
            for each in party
        ]
        return replace(own, duels=msgspec.json.encode(duels))


def _forecasts(attacker: Combatant, target: Combatant) -> dict[str, object]:
    """By the target's variant."""
    return {
        variant: _for_page(forecast_or_failure(attacker, target, variant))
        for variant in target.defenses
    }


def _for_page(found: Forecast | str | None) -> object:
    if not isinstance(found, Forecast):
        return found
    return {
        "attack": found.attack,
        "hit": found.hit,
        "damage": found.damage,
        "rounds": found.rounds,
        "isBypassed": found.is_bypassed,
        "needsACritical": found.needs_a_critical,
    }

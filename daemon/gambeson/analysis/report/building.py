"""Builds the page from actors, which may come from files or from a live world."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

import msgspec

from gambeson.analysis.comparing import for_comparing
from gambeson.analysis.encounter import Combatant, Forecast, combatant, forecast
from gambeson.analysis.report.page import render
from gambeson.analysis.report.profile import Profile, failures_in_words, profile
from gambeson.analysis.report.sample_attacks import SampleAttack, sample_attacks
from gambeson.assessment import Assessment
from gambeson.config.settings import Settings
from gambeson.errors import VariantError
from gambeson.rules.defenses import Variant
from gambeson.variants.standard import STANDARD_RULES

Row = TypeVar("Row")


class Side(Protocol):
    """A source of actors for the page: the party, or its opponents."""

    @property
    def failed(self) -> int:
        """The number of actors that could not be read, whose errors are reported elsewhere."""

    @property
    def skipped(self) -> Sequence[str]:
        """A sentence for each actor that was left out, which says why."""

    def read(self, present: Callable[[Assessment, str], Row]) -> list[Row]:
        """Calls `present` with each actor and its file's name, perhaps in another process."""


def build(
    settings: Settings,
    party: Side,
    opponents: Side | None = None,
    *,
    is_plain: bool = False,
    warn: Callable[[str], None] = lambda _: None,
) -> bytes | None:
    """Returns None if a side has no actor. `warn` is told of each variant that fails."""
    variants = list(map(for_comparing(settings).variant, settings.variants))
    profiler = _Profiler(variants, sample_attacks(settings.config.attacks), is_plain)
    sides = [party, opponents] if opponents else [party]
    profiles = profiler.encounter(party, opponents) if opponents else party.read(profiler.alone)
    if not profiles:
        return None
    for failure in failures_in_words(profiles):
        warn(failure)
    failed = sum(side.failed for side in sides)
    skipped = [reason for side in sides for reason in side.skipped]
    return render(profiles, profiler.attacks, settings.variants, failed=failed, skipped=skipped)


@dataclass(frozen=True, slots=True)
class _Profiler:
    """Makes each actor's profile. It is a class so that it can be sent to a worker process."""

    variants: Sequence[Variant]
    attacks: Sequence[SampleAttack]
    is_plain: bool

    def alone(self, assessment: Assessment, file: str) -> Profile:
        return profile(assessment, file, self.attacks, assessment.defenses_under(self.variants))

    def encounter(self, party: Side, opponents: Side) -> list[Profile]:
        """Returns the profiles of both sides, or none at all if one side has no actor."""
        members = party.read(self._in_a_fight)
        combatants = [member for _, member in members]
        foes = opponents.read(partial(self._opponent, combatants)) if members else []
        return [each for each, _ in members] + foes if foes else []

    def _in_a_fight(self, assessment: Assessment, file: str) -> tuple[Profile, Combatant]:
        fighter = combatant(assessment, self.variants, is_plain=self.is_plain)
        warned = replace(assessment, warnings=assessment.warnings + fighter.warnings)
        own = profile(warned, file, self.attacks, fighter.defenses)
        return replace(own, hit_points=fighter.hit_points), fighter

    def _opponent(self, party: Sequence[Combatant], assessment: Assessment, file: str) -> Profile:
        own, foe = self._in_a_fight(assessment, file)
        duels = [
            {"incoming": _forecasts(foe, member), "outgoing": _forecasts(member, foe)}
            for member in party
        ]
        return replace(own, duels=msgspec.json.encode(duels))


def _forecasts(attacker: Combatant, target: Combatant) -> dict[str, object]:
    """Returns the forecast under each variant that fits the target, or why it gives none."""
    forecasts: dict[str, object] = {}
    for variant in target.defenses:  # The standard rules come first.
        if variant in target.as_under_standard:
            forecasts[variant] = forecasts[STANDARD_RULES.name]
            continue
        try:
            found = forecast(attacker, target, variant)
            forecasts[variant] = found and _for_page(found)
        except VariantError as error:
            forecasts[variant] = str(error)
    return forecasts


def _for_page(found: Forecast) -> dict[str, object]:
    """Five digits are more than the page shows, and the rest would be most of its size."""
    damage, rounds = float(f"{found.damage:.5g}"), found.rounds and float(f"{found.rounds:.5g}")
    return found._asdict() | {"damage": damage, "rounds": rounds}

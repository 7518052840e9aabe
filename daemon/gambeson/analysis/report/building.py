"""Builds the page from actors, which may come from files or from a live world."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

from gambeson.analysis.comparing import for_comparing
from gambeson.analysis.encounter import Combatant, combatant
from gambeson.analysis.fights.bestiary import fought_alone
from gambeson.analysis.fights.opponents import Party, party_of
from gambeson.analysis.report.fights import OpponentForPage, fights_for_page, opponent_for_page
from gambeson.analysis.report.page import render
from gambeson.analysis.report.profile import Profile, failures_in_words, profile
from gambeson.analysis.report.sample_attacks import SampleAttack, sample_attacks
from gambeson.assessment import Assessment
from gambeson.config.settings import Settings
from gambeson.rules.defenses import Variant

Row = TypeVar("Row")


class Sides(Protocol):
    """The source of the page's actors.

    Reading calls `present` with each actor and its file's name, perhaps in another process. It
    gives each result with how many of that actor there are.
    """

    @property
    def has_opponents(self) -> bool: ...

    @property
    def is_one_fight(self) -> bool:
        """The opponents all fight together, however many they are."""

    @property
    def failed(self) -> Sequence[str]:
        """A sentence for each actor that could not be read, which says why."""

    @property
    def skipped(self) -> Sequence[str]:
        """The same for each that was left out."""

    def party(self, present: Callable[[Assessment, str], Row]) -> Iterable[tuple[Row, int]]: ...

    def opponents(self, present: Callable[[Assessment, str], Row]) -> Iterable[tuple[Row, int]]: ...


def build(
    settings: Settings,
    sides: Sides,
    *,
    is_plain: bool = False,
    included: Sequence[str] = (),
    warn: Callable[[str], None] = lambda _: None,
) -> bytes | None:
    """Returns None if a side has no actor. `warn` is told of each variant that fails.

    `included` names ready house rules to compare besides the variants that the settings have.
    """
    variants = for_comparing(settings).compared(included)
    reader = _Reader(variants, sample_attacks(settings.config.attacks), is_plain)
    fights = None
    if sides.has_opponents:
        members = list(sides.party(reader.member))
        if not members:
            return None
        party = party_of([each for (_, each), number in members for _ in range(number)])
        profiles = [each for (each, _), _ in members if each.family == party.family]
        choices = party.choices_among(variants)
        opponents = list(sides.opponents(partial(reader.opponent, party, choices)))
        if not opponents:
            return None
        fights = fights_for_page(party, opponents, choices, is_one_fight=sides.is_one_fight)
    elif not (profiles := [each for each, _ in sides.party(reader.alone)]):
        return None
    for failure in failures_in_words(profiles):
        warn(failure)
    compared = {each.name: each for each in variants}
    kept = {each.variant: settings.variant(each.variant) for each in profiles}
    return render(profiles, fights, reader.attacks, compared, kept, sides.failed, sides.skipped)


@dataclass(frozen=True, slots=True)
class _Reader:
    """Takes what the page needs of each actor. It is a class so that it can be sent to a worker."""

    variants: Sequence[Variant]
    attacks: Sequence[SampleAttack]
    is_plain: bool

    def alone(self, assessment: Assessment, file: str) -> Profile:
        defenses = assessment.defenses_under((*self.variants, assessment.defenses.variant))
        return profile(assessment, file, self.attacks, defenses)

    def member(self, assessment: Assessment, file: str) -> tuple[Profile, Combatant]:
        fighter = combatant(assessment, self.variants, is_plain=self.is_plain)
        warned = replace(assessment, warnings=assessment.warnings + fighter.warnings)
        return profile(warned, file, self.attacks, fighter.defenses), fighter

    def opponent(
        self, party: Party, choices: list[str], assessment: Assessment, file: str
    ) -> OpponentForPage:
        fighter = combatant(assessment, self.variants, is_plain=self.is_plain)
        return opponent_for_page(fought_alone(party, fighter, choices), fighter, file)

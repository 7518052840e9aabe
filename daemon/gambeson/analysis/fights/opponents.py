"""The party, and what it and one opponent do to each other under each choice of rules."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from gambeson.analysis.encounter import Combatant, Forecast, forecast
from gambeson.errors import VariantError
from gambeson.model.terms import Family
from gambeson.rules.defenses import Variant
from gambeson.variants.standard import STANDARD_RULES

STANDARD = STANDARD_RULES.name
IN_PLAY = ""
"""The choice of rules that leaves each actor on the variant that the settings give it."""

Attempt = Forecast | str | None
"""A forecast, or the reason why the variant fails for the pair, or None if there is no attack."""


class Party(NamedTuple):
    members: list[Combatant]
    of_another_game: list[str]
    """The names of those who cannot fight beside the members, and so are left out."""

    @property
    def fair_challenge(self) -> int:
        """The step of the CR that is an average fight: the party's level, if it has four or five.

        Twice as many are 2 higher, as for monsters. That gives the rulebook's -1 for three
        characters and +1 for six.
        """
        level = max(math.floor(fmean(each.creature.level for each in self.members) + 0.5), 1)
        return level + math.floor(2 * math.log2(len(self.members) / 4) + 0.25)

    @property
    def family(self) -> Family:
        return self.members[0].creature.family

    def choices_among(self, variants: Iterable[Variant]) -> list[str]:
        """Returns the names of the variants that this party could play in place of standard."""
        return [each.name for each in variants if each.fits(self.family) and each.name != STANDARD]

    @property
    def scale(self) -> str:
        """What rates a monster in the party's game."""
        return "CR" if self.family == "d20" else "HD"


class Exchange(NamedTuple):
    """One round between an opponent and each member of the party, in the party's order."""

    incoming: tuple[Attempt, ...]
    outgoing: tuple[Attempt, ...]
    healing: int
    """What the opponent gets back each round, in spite of the party's hits."""

    @property
    def failures(self) -> list[str]:
        return [each for each in (*self.incoming, *self.outgoing) if isinstance(each, str)]


class Opponent(NamedTuple):
    """All that is kept of an opponent. It is small, as thousands may come from other processes."""

    name: str
    challenge: int | None
    """The step of its CR, or its Hit Dice in an old-school game."""
    hit_points: int
    variant: str
    has_more_than_weapons: bool
    is_of_another_game: bool
    warnings: list[str]
    exchanges: dict[str, Exchange]
    """By the choice of rules."""
    number: int = 1
    """How many of it there are."""

    @property
    def effect(self) -> str:
        """What its attacks do, such as "Strength damage", if they take nobody's hit points."""
        incoming = self.exchanges[STANDARD].incoming
        return next((x.effect for x in incoming if isinstance(x, Forecast) and x.effect), "")

    @property
    def why_left_out(self) -> str:
        """The reason why no fight with it can be worked out, or nothing."""
        if self.is_of_another_game:
            return "of another game"
        return "no hit points" if self.hit_points < 1 else ""


def party_of(actors: Sequence[Combatant]) -> Party:
    [(family, _)] = Counter(each.creature.family for each in actors).most_common(1)
    members = [each for each in actors if each.creature.family == family]
    return Party(members, [each.name for each in actors if each.creature.family != family])


def opponent_of(foe: Combatant, members: Sequence[Combatant], choices: Iterable[str]) -> Opponent:
    """A choice is `IN_PLAY` or a variant's name. The standard rules are always among them."""
    known: dict[tuple[int, int, str], Attempt] = {}

    def attempt(attacker: Combatant, target: Combatant, choice: str) -> Attempt:
        variant = _variant_of(target, choice)
        if (key := (id(attacker), id(target), variant)) not in known:
            try:
                known[key] = forecast(attacker, target, variant)
            except VariantError as error:
                known[key] = str(error)
        return known[key]

    exchanges = {}
    for choice in dict.fromkeys((STANDARD, *choices)):
        incoming = tuple([attempt(foe, each, choice) for each in members])
        outgoing = tuple([attempt(each, foe, choice) for each in members])
        exchanges[choice] = Exchange(incoming, outgoing, _healing(foe, outgoing))
    return Opponent(
        name=foe.name,
        challenge=foe.challenge,
        hit_points=foe.hit_points,
        variant=foe.variant,
        has_more_than_weapons=foe.has_more_than_weapons,
        is_of_another_game=foe.creature.family != members[0].creature.family,
        warnings=foe.warnings,
        exchanges=exchanges,
    )


def _variant_of(target: Combatant, choice: str) -> str:
    if choice != STANDARD and (target.is_exempt or choice not in target.defenses):
        choice = target.variant
    return STANDARD if choice in target.as_under_standard else choice


def _healing(foe: Combatant, outgoing: tuple[Attempt, ...]) -> int:
    if not foe.healing:
        return 0
    hits = [hit for each in outgoing if isinstance(each, Forecast) for hit in each.hits_with]
    return sum(each.amount for each in foe.healing if not any(map(each.is_stopped_by, hits)))

"""The encounter command, which says whether a variant makes a fight easier or harder."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path

import click

from gambeson.analysis.comparing import for_comparing
from gambeson.analysis.encounter import combatant
from gambeson.analysis.fights.bestiary import MOST_IN_ONE_FIGHT, FoughtAlone, fought_alone
from gambeson.analysis.fights.opponents import (
    IN_PLAY,
    Party,
    party_of,
)
from gambeson.cli import options
from gambeson.cli.encounter_json import Participant, pair_lines, total_lines
from gambeson.cli.encounter_text import Encounter
from gambeson.cli.sides import SidesInFiles, Wanted
from gambeson.cli.terminal import print_lines, print_rows
from gambeson.config.settings import Settings
from gambeson.files.processing import AssessedActor
from gambeson.model.challenge import step_of
from gambeson.rules.defenses import Variant

_RATING = r" *(\d{1,3}(?:/[1-9]|\.\d+)?) *"


def _ratings(text: str) -> range:
    """Reads "7", "5-9" or "1/2-2" as steps of CR."""
    if not (found := re.fullmatch(rf"{_RATING}(?:(?:[-\u2013]|to){_RATING})?", text)):
        raise click.BadParameter(f"give one CR or a range, as in 7, 5-9 or 1/2-2, not {text!r}")
    steps = [step_of(float(Fraction(each))) for each in found.groups() if each]
    return range(min(steps), max(steps) + 1)


@click.command(cls=options.TakesAgainst)
@options.paths
@options.sides
@click.option("--cr", type=_ratings, metavar="5-9", help="List the opponents of this CR.")
@click.option("--compare", is_flag=True, help="Set the variants side by side.")
@options.include
@options.rules
@options.plain
@options.as_json
@click.option("--totals", is_flag=True, help="Print JSON for each whole fight, not for each pair.")
def encounter(
    paths: Sequence[Path],
    actor: Sequence[str],
    against: Sequence[Path],
    against_actor: Sequence[str],
    cr: range | None,
    compare: bool,
    include: Sequence[str],
    settings: Settings,
    plain: bool,
    as_json: bool,
    totals: bool,
) -> None:
    """Whether a variant makes a fight easier or harder.

    Against a few monsters: the length and the cost of the fight, and what each actor does to each
    other. Against a bestiary: the monsters that are a fair fight.
    """
    if not against:
        raise click.UsageError("Name the other side: gambeson encounter PARTY --against MONSTERS")
    settings = for_comparing(settings)
    is_pairs, is_text = as_json and not totals, not (as_json or totals)
    wanted = Wanted(paths, actor), Wanted(against, against_actor)
    sides = SidesInFiles(*wanted, settings, warn=is_text, is_for_pairs=is_pairs)
    compare = compare or bool(include)
    variants = settings.compared(include) if compare else []
    read = partial(_participant, variants, plain)
    participants = sides.read_party(read)
    if is_pairs:
        members = [each for each, _ in participants]
        for lines, _ in sides.read_opponents(partial(_pairs, read, members, cr)):
            print_rows(lines)
        sides.finish()
        return

    party = party_of([each.combatant for each, number in participants for _ in range(number)])
    choices = party.choices_among(variants) or [IN_PLAY]
    rows = sides.read_opponents(partial(_opponent, read, party, choices))
    opponents = [each.times(number) for each, number in rows]
    is_list = cr is not None or len(opponents) > MOST_IN_ONE_FIGHT
    found = Encounter(party, opponents, is_list, cr)
    if totals:
        print_rows(total_lines(found, choices))
    else:
        for warning in found.warnings:
            sides.warn_of(warning)
        print_lines(found.compared(choices) if compare else found.described())
    sides.finish()


def _participant(variants: list[Variant], is_plain: bool, assessed: AssessedActor) -> Participant:
    fighter = combatant(assessed.assessment, variants, is_plain=is_plain)
    return Participant(str(assessed.path), assessed.assessment.document.id, fighter)


def _opponent(
    read: partial[Participant], party: Party, choices: list[str], assessed: AssessedActor
) -> FoughtAlone:
    return fought_alone(party, read(assessed).combatant, choices)


def _pairs(
    read: partial[Participant], party: list[Participant], cr: range | None, assessed: AssessedActor
) -> list[str]:
    foe = read(assessed)
    return pair_lines(foe, party) if cr is None or foe.combatant.challenge in cr else []

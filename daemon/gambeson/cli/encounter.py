"""The encounter command, which shows what two sides do to each other in a full attack."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import click

from gambeson.analysis.comparing import for_comparing
from gambeson.analysis.encounter import Combatant, Forecast, combatant, forecast
from gambeson.cli import options
from gambeson.cli.batch_run import Run
from gambeson.cli.terminal import fitted, print_lines, table, wrapped
from gambeson.config.settings import Settings
from gambeson.errors import VariantError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.variants.standard import STANDARD_RULES

_COLUMNS = ("Hit", "Damage", "Rounds")


class _Participant(NamedTuple):
    """A combatant, with the file and the id by which --json names it."""

    path: str
    id: str | None
    combatant: Combatant


class _Matchup(NamedTuple):
    """One attacker on one target, under the standard rules and under the target's variant."""

    attacker: _Participant
    target: _Participant
    standard: Forecast | None
    variant: Forecast | None
    failure: str | None = None
    """The reason why the variant gives no forecast, if its formulas fail."""


@click.command(cls=options.TakesAgainst)
@options.paths
@options.against
@options.rules
@options.plain
@options.as_json
def encounter(
    paths: Sequence[Path], against: Sequence[Path], settings: Settings, plain: bool, as_json: bool
) -> None:
    """What these actors and those do to each other.

    For each pair and in both directions: the chance to hit, the expected damage of a round with
    the best tactics, and the rounds that it takes to drop the target.
    """
    if not against:
        raise click.UsageError("Name the other side: gambeson encounter PARTY --against MONSTERS")
    settings = for_comparing(settings)
    read = partial(_participant, is_plain=plain)
    party_run = Run(paths, Instructions(settings, "read", read), warn=not as_json)
    party: list[_Participant] = list(party_run.rows())
    if not party:
        party_run.finish()
    for warning in (each for participant in party for each in participant.combatant.warnings):
        party_run.warn(warning)
    present = partial(_present, party, read, _as_json if as_json else _as_text)
    reading = Instructions(settings, "read", present)
    foes_run = Run(against, reading, warn=not as_json, prints_as_it_goes=True, after=party_run)
    for lines, warnings in foes_run.rows():
        print_lines(lines)
        for warning in () if as_json else warnings:
            foes_run.warn(warning)
    foes_run.counts["failed"] += party_run.counts["failed"]
    foes_run.finish()


def _participant(assessed: AssessedActor, *, is_plain: bool) -> _Participant:
    assessment = assessed.assessment
    fighter = combatant(assessment, is_plain=is_plain)
    return _Participant(str(assessed.path), assessment.document.id, fighter)


def _present(
    party: list[_Participant],
    read: Callable[[AssessedActor], _Participant],
    view: Callable[[list[_Matchup], list[_Matchup]], list[str]],
    assessed: AssessedActor,
) -> tuple[list[str], list[str]]:
    """Returns the lines and the warnings for one opponent. It may run in a worker process."""
    foe = read(assessed)
    incoming = [_matchup(foe, each) for each in party]
    outgoing = [_matchup(each, foe) for each in party]
    failures = [each.failure for each in (*incoming, *outgoing) if each.failure]
    return view(incoming, outgoing), foe.combatant.warnings + failures


def _matchup(attacker: _Participant, target: _Participant) -> _Matchup:
    pair, in_play = (attacker.combatant, target.combatant), target.combatant.variant
    standard = forecast(*pair, STANDARD_RULES.name)
    try:
        variant = standard if in_play == STANDARD_RULES.name else forecast(*pair, in_play)
    except VariantError as error:
        return _Matchup(attacker, target, standard, None, str(error))
    return _Matchup(attacker, target, standard, variant)


def _as_json(incoming: list[_Matchup], outgoing: list[_Matchup]) -> list[str]:
    return [json.dumps(_fields(each)) for each in (*incoming, *outgoing)]


def _fields(matchup: _Matchup) -> dict[str, Any]:
    attacker, target, standard, variant, failure = matchup
    return {
        "attacker": attacker.combatant.name,
        "attacker_path": attacker.path,
        "attacker_id": attacker.id,
        "target": target.combatant.name,
        "target_path": target.path,
        "target_id": target.id,
        "hp": target.combatant.hit_points,
        "variant": target.combatant.variant,
        "standard": standard and standard._asdict(),
        "values": variant and variant._asdict(),
        "weapons_only": attacker.combatant.has_more_than_weapons,
        "warnings": attacker.combatant.warnings + ([failure] if failure else []),
    }


def _as_text(incoming: list[_Matchup], outgoing: list[_Matchup]) -> list[str]:
    foe = incoming[0].attacker.combatant
    on_party = _table(f"{foe.name} on", incoming, [each.target for each in incoming])
    return on_party + _table(f"On {foe.name}", outgoing, [each.attacker for each in outgoing])


def _table(title: str, matchups: list[_Matchup], names: list[_Participant]) -> list[str]:
    variants = {each.target.combatant.variant for each in matchups}
    heading = variants.pop() if len(variants) == 1 else "their variants"
    halves = [(_cells(each.standard), _cells(each.variant)) for each in matchups]
    groups = [(STANDARD_RULES.name, _COLUMNS), (heading, _COLUMNS)]
    is_same = all(before == after for before, after in halves)
    if is_same and not any(each.failure for each in matchups):
        both = heading if heading == STANDARD_RULES.name else f"standard and {heading}"
        groups = [(both, _COLUMNS)]
    rows = [
        [participant.combatant.name, *chain(*cells[: len(groups)]), _remarks(matchup)]
        for participant, matchup, cells in zip(names, matchups, halves, strict=True)
    ]
    return [*table([*groups, ("", ("",))], rows, title), *_routine_lines(matchups, names), ""]


def _routine_lines(matchups: list[_Matchup], names: list[_Participant]) -> list[str]:
    """Names each row's routine, with the one under the standard rules if another is best there."""
    rows_by_routine: dict[str, list[str]] = {}
    for row, (_, _, standard, variant, _) in zip(names, matchups, strict=True):
        if found := variant or standard:
            is_other = standard and standard.attack != found.attack
            before = f" (standard: {standard.attack})" if standard and is_other else ""
            rows_by_routine.setdefault(found.attack + before, []).append(row.combatant.name)
    lines = []
    for routine, rows in rows_by_routine.items():
        whose = "With" if len(rows) == len(names) else f"{', '.join(rows)}:"
        first, *rest = wrapped("    ", f"{whose} {routine}".split())
        lines += [first[2:], *rest]
    return lines


def _cells(found: Forecast | None) -> list[str]:
    if found is None:
        return ["-"] * len(_COLUMNS)
    rounds = "never"
    if found.rounds is not None:
        rounds = "99+" if found.rounds > 99 else f"{found.rounds:.1f}"
    damage = "<0.1" if 0 < found.damage < 0.05 else f"{found.damage:.1f}"
    return [f"{found.hit:.0%}", damage, rounds]


def _remarks(matchup: _Matchup) -> str:
    has_more = matchup.attacker.combatant.has_more_than_weapons
    return ", ".join(filter(None, (_remark(matchup), "weapons only" if has_more else "")))


def _remark(matchup: _Matchup) -> str:
    if matchup.failure:
        return "no result"
    if not (found := matchup.variant):
        attacker, target = matchup.attacker.combatant.creature, matchup.target.combatant.creature
        return "no attack" if attacker.family == target.family else "other game"
    if found.rounds is None:
        return "runs out" if found.damage else fitted(found.effect or "cannot hurt", 30)
    if found.needs_a_critical:
        return "crits only"
    return "bypassed" if found.is_bypassed else ""

"""The encounter command."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from gambeson.analysis.comparing import for_comparing
from gambeson.analysis.encounter import (
    Combatant,
    Forecast,
    combatant,
    forecast,
    forecast_or_failure,
)
from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import complain, say, table, wrapped
from gambeson.config.settings import Settings
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.variants.standard import STANDARD_RULES

_COLUMNS = ("Hit", "Damage", "Rounds")


class _Fighter(NamedTuple):
    path: str
    id: str | None
    combatant: Combatant


class _Matchup(NamedTuple):
    attacker: _Fighter
    target: _Fighter
    standard: Forecast | None
    variant: Forecast | None
    failure: str | None = None
    """Why the variant gives no forecast."""


@click.command(cls=options.TakesAgainst)
@options.paths
@options.against
@options.rules
@options.as_json
def encounter(
    paths: Sequence[Path], against: Sequence[Path], settings: Settings, as_json: bool
) -> None:
    """What these actors and those do to each other.

    For each pair and in both directions: the chance to hit, the expected damage of a full attack,
    and the rounds that it takes to drop the target.
    """
    if not against:
        raise click.UsageError(
            "Name the other side too: gambeson encounter PARTY --against MONSTERS"
        )
    settings = for_comparing(settings)
    ours = Run(paths, Instructions(settings, "read", _fighter), warn=not as_json)
    party: list[_Fighter] = [result.row for result in ours]
    if not party:
        ours.finish()
    for warning in (each for fighter in party for each in fighter.combatant.warnings):
        complain("warning", warning)
    present = partial(_present, party, _as_json if as_json else _as_text)
    theirs = Run(
        against, Instructions(settings, "read", present), warn=not as_json, prints_as_it_goes=True
    )
    for result in theirs:
        lines, warnings = result.row
        say(lines)
        for warning in () if as_json else warnings:
            complain("warning", warning)
    theirs.finish()
    if ours.counts["failed"]:
        sys.exit(2)


def _fighter(assessed: AssessedActor) -> _Fighter:
    assessment = assessed.assessment
    return _Fighter(str(assessed.path), assessment.document.id, combatant(assessment))


def _present(
    party: list[_Fighter],
    view: Callable[[list[_Matchup], list[_Matchup]], list[str]],
    assessed: AssessedActor,
) -> tuple[list[str], list[str]]:
    foe = _fighter(assessed)
    theirs, ours = [_matchup(foe, each) for each in party], [_matchup(each, foe) for each in party]
    failures = [each.failure for each in (*theirs, *ours) if each.failure]
    return view(theirs, ours), foe.combatant.warnings + failures


def _matchup(attacker: _Fighter, target: _Fighter) -> _Matchup:
    pair, in_play = (attacker.combatant, target.combatant), target.combatant.variant
    standard = forecast(*pair, STANDARD_RULES.name)
    variant = standard if in_play == STANDARD_RULES.name else forecast_or_failure(*pair, in_play)
    if isinstance(variant, str):
        return _Matchup(attacker, target, standard, None, variant)
    return _Matchup(attacker, target, standard, variant)


def _as_json(theirs: list[_Matchup], ours: list[_Matchup]) -> list[str]:
    return [json.dumps(_fields(each)) for each in (*theirs, *ours)]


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
        "warnings": attacker.combatant.warnings + ([failure] if failure else []),
    }


def _as_text(theirs: list[_Matchup], ours: list[_Matchup]) -> list[str]:
    foe = theirs[0].attacker.combatant
    return [
        *_table(f"{foe.name} on", theirs, [each.target for each in theirs]),
        *_table(f"On {foe.name}", ours, [each.attacker for each in ours]),
    ]


def _table(title: str, matchups: list[_Matchup], names: list[_Fighter]) -> list[str]:
    variants = {each.target.combatant.variant for each in matchups}
    heading = variants.pop() if len(variants) == 1 else "their variants"
    rows = [
        [fighter.combatant.name, *_cells(each.standard), *_cells(each.variant), _remark(each)]
        for fighter, each in zip(names, matchups, strict=True)
    ]
    groups = [(STANDARD_RULES.name, _COLUMNS), (heading, _COLUMNS), ("", ("",))]
    attacks = dict.fromkeys(each.variant.attack for each in matchups if each.variant)
    return [*table(groups, rows, title), *wrapped("  With ", attacks, "; ") * bool(attacks), ""]


def _cells(found: Forecast | None) -> list[str]:
    if found is None:
        return ["-"] * len(_COLUMNS)
    rounds = (
        "never" if found.rounds is None else "99+" if found.rounds > 99 else f"{found.rounds:.1f}"
    )
    damage = "<0.1" if 0 < found.damage < 0.05 else f"{found.damage:.1f}"
    return [f"{found.hit:.0%}", damage, rounds]


def _remark(matchup: _Matchup) -> str:
    if matchup.failure:
        return "no result"
    if not (found := matchup.variant):
        is_foreign = (
            matchup.attacker.combatant.creature.family != matchup.target.combatant.creature.family
        )
        return "other game" if is_foreign else "no attack"
    if found.rounds is None:
        return "runs out" if found.damage else "cannot hurt"
    return "crits only" if found.needs_a_critical else "bypassed" * found.is_bypassed

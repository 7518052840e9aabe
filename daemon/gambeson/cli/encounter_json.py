"""The lines of `encounter --json`, one for each pair, and of `--totals`, one for each fight."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gambeson.analysis.encounter import Combatant, Forecast
from gambeson.analysis.fights.fight import Comparison, Fight
from gambeson.analysis.fights.opponents import IN_PLAY, STANDARD, Attempt, Opponent, opponent_of
from gambeson.cli.encounter_text import Encounter
from gambeson.model.challenge import rating_text

_OF_A_FORECAST = ("attack", "hit", "damage", "rounds", "is_bypassed", "needs_a_critical", "effect")


class Participant(NamedTuple):
    """A combatant, with the file and the id by which --json names it."""

    path: str
    id: str | None
    combatant: Combatant


def pair_lines(foe: Participant, party: Sequence[Participant]) -> list[str]:
    exchanges = opponent_of(foe.combatant, [x.combatant for x in party], [IN_PLAY]).exchanges
    before, after = exchanges[STANDARD], exchanges[IN_PLAY]
    foes = [foe] * len(party)
    incoming = map(_pair, foes, party, before.incoming, after.incoming)
    return [*incoming, *map(_pair, party, foes, before.outgoing, after.outgoing)]


def _pair(attacker: Participant, target: Participant, standard: Attempt, variant: Attempt) -> str:
    fields = {
        "attacker": attacker.combatant.name,
        "attacker_path": attacker.path,
        "attacker_id": attacker.id,
        "target": target.combatant.name,
        "target_path": target.path,
        "target_id": target.id,
        "hp": target.combatant.hit_points,
        "variant": target.combatant.variant,
        "standard": _forecast(standard),
        "values": _forecast(variant),
        "weapons_only": attacker.combatant.has_more_than_weapons,
        "warnings": attacker.combatant.warnings + ([variant] if isinstance(variant, str) else []),
    }
    return json.dumps(fields)


def _forecast(found: Attempt) -> dict[str, Any] | None:
    if not isinstance(found, Forecast):
        return None
    return {key: getattr(found, key) for key in _OF_A_FORECAST}


def total_lines(encounter: Encounter, choices: Sequence[str]) -> Iterator[str]:
    for choice in choices:
        if not encounter.is_list:
            whole = encounter.whole_fight(choice)
            yield _total(encounter, encounter.opponents, choice, whole, None)
            continue
        for opponent, alone, plays_like in encounter.monsters(choice, encounter.ratings):
            yield _total(encounter, [opponent._replace(number=1)], choice, alone, plays_like)


def _total(
    encounter: Encounter,
    opponents: Sequence[Opponent],
    choice: str,
    found: Comparison | None,
    plays_like: float | None,
) -> str:
    fields = {
        "party": [each.name for each in encounter.party.members],
        "opponents": [
            {"name": each.name, "count": each.number, "cr": _rating(each.challenge)}
            for each in opponents
        ],
        "variant": choice or encounter.rules_in_play,
        "verdict": found and found.verdict,
        "standard": found and _fight(found.before),
        "values": found and _fight(found.after),
        "plays_like": _rating(plays_like),
        "warnings": [warning for each in opponents for warning in each.warnings],
    }
    return json.dumps(fields)


def _rating(step: float | None) -> str | None:
    return None if step is None else rating_text(step)


def _fight(fight: Fight) -> dict[str, Any]:
    rounds, cost = (None if each == math.inf else each for each in (fight.rounds, fight.cost))
    return {"rounds": rounds, "cost": cost, "taken": fight.taken, "dealt": fight.dealt}

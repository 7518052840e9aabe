"""The party's fights, in the form that the page's `data.js` describes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from gambeson.analysis.encounter import Combatant, Forecast
from gambeson.analysis.fights import sentences
from gambeson.analysis.fights.bestiary import (
    MOST_IN_ONE_FIGHT,
    FoughtAlone,
    fairness,
    near_the_level,
    rated,
)
from gambeson.analysis.fights.fight import Comparison, Fight, compare
from gambeson.analysis.fights.opponents import STANDARD, Attempt, Party
from gambeson.escaping import printable
from gambeson.model.challenge import rating_text


class OpponentForPage(NamedTuple):
    fought: FoughtAlone
    file: str
    details: bytes
    """Its figures as JSON. They are most of the page, so the worker that read it writes them."""


def opponent_for_page(fought: FoughtAlone, fighter: Combatant, file: str) -> OpponentForPage:
    dr = fighter.defenses[STANDARD].own_reductions().dr
    details = {
        "file": printable(file),
        "ownDr": " and ".join(each.stat for each in dr) or None,
        "alone": {choice: _comparison(each) for choice, each in fought.comparisons.items()},
        "exchanges": {
            choice: {
                "incoming": list(map(_attempt, each.incoming)),
                "outgoing": list(map(_attempt, each.outgoing)),
                "healing": each.healing,
            }
            for choice, each in fought.opponent.exchanges.items()
        },
    }
    return OpponentForPage(fought, printable(file), msgspec.json.encode(details))


def fights_for_page(
    party: Party,
    numbered: Sequence[tuple[OpponentForPage, int]],
    choices: Sequence[str],
    *,
    is_one_fight: bool,
) -> dict[str, Any]:
    fought = [each.fought.times(number) for each, number in numbered]
    opponents = [each.opponent for each in fought]
    is_list = not is_one_fight and len(opponents) > MOST_IN_ONE_FIGHT
    near = near_the_level(party, opponents) if is_list else None
    steps = sorted({each.challenge for each in opponents if each.challenge is not None})
    return {
        "party": [{"name": printable(x.name)} for x in party.members],
        "fair": rating_text(party.fair_challenge),
        "scale": party.scale,
        "isList": is_list,
        "near": near and (near[0], near[-1]),
        "ratings": [(step, rating_text(step)) for step in steps],
        "assumed": sentences.ASSUMED,
        "leftOut": [] if is_list else list(map(printable, sentences.left_out(party, opponents))),
        "opponents": [
            {
                "name": printable(each.name),
                "file": read.file,
                "number": each.number,
                "challenge": each.challenge,
                "hitPoints": each.hit_points,
                "isWeaponsOnly": each.has_more_than_weapons,
                "effect": each.effect,
                "whyLeftOut": each.why_left_out,
                "warnings": each.warnings,
                "details": msgspec.Raw(read.details),
            }
            for each, (read, _) in zip(opponents, numbered, strict=True)
        ],
        "under": {choice: _under(party, fought, choice, is_list) for choice in choices},
    }


def _under(party: Party, fought: list[FoughtAlone], choice: str, is_list: bool) -> dict[str, Any]:
    opponents = [each.opponent for each in fought]
    monsters, fair = rated(fought, choice), party.fair_challenge
    return {
        "sentence": None if is_list else printable(sentences.verdict(party, opponents, choice)),
        "whyNoResult": printable(sentences.why_no_result(party, opponents, choice)),
        "whole": None if is_list else _comparison(compare(party, opponents, [choice])[choice]),
        "playsLike": [
            None if x.plays_like is None else (_short(x.plays_like), rating_text(x.plays_like))
            for x in monsters
        ],
        "fairestFirst": sorted(range(len(monsters)), key=lambda n: fairness(monsters[n], fair)),
    }


def _comparison(found: Comparison | None) -> dict[str, Any] | None:
    if not found:
        return None
    fights = {"before": _fight(found.before), "after": _fight(found.after)}
    return fights | {"verdict": found.verdict, "distance": _short(found.distance)}


def _fight(fight: Fight) -> dict[str, Any]:
    return {
        "rounds": _short(fight.rounds),
        "cost": _short(fight.cost),
        "taken": list(map(_short, fight.taken)),
        "dealt": list(map(_short, fight.dealt)),
        "partyBypassed": _short(fight.party_bypassed),
        "foesBypassed": _short(fight.foes_bypassed),
    }


def _attempt(found: Attempt) -> object:
    if not isinstance(found, Forecast):
        return found
    rounds = None if found.rounds is None else _short(found.rounds)
    return found.attack, _short(found.hit), _short(found.damage), rounds, found.remark


def _short(figure: float) -> float | None:
    """More digits would be most of the page's size. JSON has no infinity, so that becomes null."""
    return round(figure, 4 if figure >= 0.1 else 7) if figure < math.inf else None

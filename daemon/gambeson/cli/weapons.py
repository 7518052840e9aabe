"""weapons: each actor's own attacks and hit points."""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import complain, fitted, say, styled, width, wrapped
from gambeson.config.settings import Settings
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.model.combat_stats import ActorAttack, OnTheSheet, Roll

_UNREMARKABLE = ("steel", "wood", "swarm")


class _Listing(NamedTuple):
    name: str
    lines: list[str]
    warnings: list[str]


@click.command()
@options.paths
@options.rules
@options.actor
@options.as_json
def weapons(paths: Sequence[Path], settings: Settings, actor: str | None, as_json: bool) -> None:
    """Each actor's own attacks and hit points."""
    instructions = Instructions(settings, "read", _as_json if as_json else _as_text, only=actor)
    run = Run(paths, instructions, warn=False, prints_as_it_goes=True)
    for row in run.best_matches() if actor else (result.row for result in run):
        if as_json:
            sys.stdout.write(f"{row.lines[0]}\n")
        else:
            say(row.lines)
        for warning in row.warnings:
            complain("warning", warning)
    run.finish()


def _as_json(assessed: AssessedActor) -> _Listing:
    document, arms = assessed.assessment.document, assessed.assessment.combat_stats()
    fields = {
        "path": str(assessed.path),
        "id": document.id,
        "name": document.title,
        "hp": arms.hit_points,
        "attacks": [_fields(attack) for attack in arms.attacks if attack.bonuses],
        "warnings": assessed.assessment.warnings + arms.warnings,
    }
    return _Listing(document.title, [json.dumps(fields)], [])


def _fields(attack: ActorAttack) -> dict[str, Any]:
    sheet = attack.on_the_sheet or OnTheSheet((), attack.enhancement)
    return {
        "item": attack.item,
        "action": attack.action,
        "bonuses": attack.bonuses,
        "threat": attack.threat,
        "multiplier": attack.multiplier,
        "damage": _spread(attack.damage),
        "critical": _spread(attack.damage + attack.critical_extra),
        "types": sheet.types,
        "enhancement": sheet.enhancement,
    }


def _spread(rolls: Sequence[Roll]) -> dict[str, float]:
    ends = [sorted((count, count * faces)) for roll in rolls for count, faces in roll.dice]
    bonus = sum(roll.bonus for roll in rolls)
    low, high = bonus + sum(end[0] for end in ends), bonus + sum(end[1] for end in ends)
    return {"min": low, "max": high, "mean": (low + high) / 2}


def _as_text(assessed: AssessedActor) -> _Listing:
    assessment = assessed.assessment
    name, arms = assessment.document.title, assessment.combat_stats()
    health = f"  hp {arms.hit_points}"
    lines = [styled(fitted(name, width() - len(health)), bold=True) + health]
    items = Counter(attack.item for attack in arms.attacks)
    for attack in arms.attacks:
        first, *rest = wrapped("    ", _words(attack, names_action=items[attack.item] > 1))
        lines += [first[2:], *rest]
    if not arms.attacks:
        lines.append("  No attacks")
    warnings = [f"{assessed.path}: {each}" for each in assessment.warnings + arms.warnings]
    return _Listing(name, [*lines, ""], warnings)


def _words(attack: ActorAttack, *, names_action: bool) -> list[str]:
    """As a stat block has it: `Longsword +9/+4 (1d8+4 slashing, 19-20/x2)`."""
    title = f"{attack.item}, {attack.action}" if names_action else attack.item
    to_hit = "/".join(f"{bonus:+}" for bonus in attack.bonuses) or "always hits"
    inside = " plus ".join(map(_roll, attack.damage)) or "no damage"
    if attack.multiplier > 1 and (attack.threat, attack.multiplier) != (20, 2):
        inside += f", {f'{attack.threat}-20/' * (attack.threat < 20)}x{attack.multiplier}"
    traits = ["magic"] * (attack.enhancement > 0) + [*attack.traits]
    if attack.supply and attack.supply.cost and not attack.supply.returns:
        traits.append(f"{attack.supply.amount // attack.supply.cost} left")
    traits += filter(None, [attack.aside])
    remarks = ", ".join(dict.fromkeys(each for each in traits if each not in _UNREMARKABLE))
    return f"{title} {to_hit}{' touch' * attack.touch} ({inside}) {remarks}".split()


def _roll(roll: Roll) -> str:
    dice = "".join(f"{count:+}d{faces}" for count, faces in roll.dice)
    amount = (dice + f"{roll.bonus:+}" * bool(roll.bonus or not dice)).removeprefix("+")
    return f"{amount} {'/'.join(roll.types)}".strip()

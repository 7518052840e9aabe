"""The `weapons` command, which lists each actor's own attacks and hit points."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from gambeson.analysis.encounter import attack_line
from gambeson.analysis.odds.dice import totals_of
from gambeson.analysis.tactics import tactics_of
from gambeson.cli import options
from gambeson.cli.batch_run import Run
from gambeson.cli.terminal import fitted, hanging, print_lines, styled, width
from gambeson.config.settings import Settings
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.model.combat_stats import ActorAttack
from gambeson.model.roll import Roll

_TRAITS_NOT_SHOWN = ("steel", "wood", "swarm")


@click.command()
@options.paths
@options.rules
@options.actor
@options.as_json
def weapons(paths: Sequence[Path], settings: Settings, actor: str | None, as_json: bool) -> None:
    """Each actor's own attacks and hit points."""
    instructions = Instructions(settings, "read", _as_json if as_json else _as_text, only=actor)
    run = Run(paths, instructions, warn=not as_json, prints_as_it_goes=True)
    for lines, attack_warnings in run.rows():
        print_lines(lines)
        for warning in attack_warnings:
            run.warn(warning)
    run.finish()


def _as_json(assessed: AssessedActor) -> tuple[list[str], list[str]]:
    document, stats = assessed.assessment.document, assessed.assessment.combat_stats()
    fields: dict[str, Any] = {
        "path": str(assessed.path),
        "id": document.id,
        "name": document.title,
        "hp": stats.hit_points,
        "attacks": [
            _with_its_sheet(each) for each in stats.attacks if (each.sheet or each).bonuses
        ],
        "tactics": tactics_of(stats),
        "weapons_only": stats.has_more_than_weapons,
        "warnings": assessed.assessment.warnings + stats.warnings,
    }
    if stats.sheet_hit_points is not None:
        fields["sheet"] = {"hp": stats.sheet_hit_points}
    return [json.dumps(fields)], []


def _with_its_sheet(attack: ActorAttack) -> dict[str, Any]:
    """Under `sheet` are the keys for which the game system rolls something else."""
    fields = _attack_as_json(attack)
    on_sheet = _attack_as_json(attack.sheet) if attack.sheet else {}
    sheet = {key: value for key, value in on_sheet.items() if value != fields[key]}
    return fields | {"effect": attack.effect or None} | ({"sheet": sheet} if sheet else {})


def _attack_as_json(attack: ActorAttack) -> dict[str, Any]:
    return {
        "item": attack.item,
        "action": attack.action,
        "bonuses": attack.bonuses,
        "threat": attack.threat,
        "multiplier": attack.multiplier,
        "damage": _range(attack.damage),
        "critical": _range(attack.damage + attack.critical_extra),
        "types": attack.sheet_types,
        "enhancement": attack.sheet_enhancement,
        "touch": attack.touch,
    }


def _range(rolls: Sequence[Roll]) -> dict[str, float]:
    low, high, _ = totals_of(rolls)
    return {"min": low, "max": high, "mean": (low + high) / 2}


def _as_text(assessed: AssessedActor) -> tuple[list[str], list[str]]:
    assessment = assessed.assessment
    name, stats = assessment.document.title, assessment.combat_stats()
    health = f"  hp {stats.hit_points}" + (", weapons only" if stats.has_more_than_weapons else "")
    lines = [styled(fitted(name, width() - len(health)), bold=True) + health]
    actions = Counter(attack.item for attack in stats.attacks)
    for attack in (each for first in stats.attacks for each in first.with_each_ammunition):
        title = f"{attack.item}, {attack.action}" if actions[attack.item] > 1 else attack.item
        title += f" ({attack.ammunition})" if attack.ammunition else ""
        lines += hanging(f"{title} {_describe_attack(attack)}".split())
    if not stats.attacks:
        lines.append("  No attacks")
    for routine in stats.routines:
        lines += hanging(f"Together: {', '.join(map(attack_line, routine))}".split())
    if tactics := tactics_of(stats):
        lines += hanging(f"Tactics: {', '.join(tactics)}".split())
    if stats.fixes:
        items = ", ".join(dict.fromkeys(fix.item for fix in stats.fixes))
        lines += hanging(f"The sheet rolls other figures for {items}; see gambeson check".split())
    return [*lines, ""], [f"{assessed.path}: {warning}" for warning in stats.warnings]


def _describe_attack(attack: ActorAttack) -> str:
    """Returns the attack as a stat block has it: `+9/+4 (1d8+4 slashing, 19-20/x2) magic`."""
    to_hit = "/".join(f"{bonus:+}" for bonus in attack.bonuses) or "always hits"
    if attack.touch:
        to_hit += " touch"
    damage = " plus ".join(filter(None, (*map(str, attack.damage), attack.effect))) or "no damage"
    if attack.multiplier > 1 and attack.threat < 20:
        damage += f", {attack.threat}-20/x{attack.multiplier}"
    elif attack.multiplier > 2:
        damage += f", x{attack.multiplier}"
    remarks = ["magic"] if attack.enhancement > 0 else []
    remarks += [trait for trait in attack.traits if trait not in _TRAITS_NOT_SHOWN]
    if attack.supply and attack.supply.runs_out:
        remarks.append(f"{attack.supply.amount // attack.supply.cost} left")
    if attack.why_left_out:
        remarks.append(attack.why_left_out)
    return f"{to_hit} ({damage}) {', '.join(dict.fromkeys(remarks))}"

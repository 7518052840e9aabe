"""The attack command."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec

from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import say, styled, wrapped
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.model.attack import SIZES, Attack, Damage, Outcome
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import resolve
from gambeson.settings import Settings
from gambeson.vocabulary import damage_types, require_known
from gambeson.wording import worded


class _Combatant(NamedTuple):
    name: str
    defenses: Defenses


def _number(
    name: str, low: int, high: int, default: int | None, text: str
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    kind = click.IntRange(low, high)
    return click.option(name, type=kind, default=default, show_default=True, metavar="N", help=text)


def _lowest_threat(text: str) -> int:
    return int(click.IntRange(1, 20)(re.split("[-\u2013]", text)[0]))


@click.command()
@click.argument("target", type=options.PATH)
@options.rules
@_number("--roll", 1, 20, None, "The natural die. Without it, the attack hits.")
@_number("--bonus", -1000, 1000, 0, "What is added to the die.")
@click.option(
    "--threat",
    type=_lowest_threat,
    default="20",
    metavar="N",
    help="The lowest roll that threatens: 19, or 19-20.",
)
@click.option(
    "--damage", multiple=True, metavar="'12 slashing'", help="One part of a normal hit. Repeatable."
)
@_number("--multiplier", 1, 100, 2, "Of a critical hit.")
@_number("--enhancement", 0, 100, 0, "The weapon's, for bypassing DR.")
@click.option("--size", type=click.Choice(SIZES, case_sensitive=False), help="The attacker's.")
@click.option(
    "--trait",
    multiple=True,
    metavar="WORD",
    help="Such as silver, spell, area or ghost-touch. Repeatable.",
)
@_number("--bab", -100, 1000, None, "The attacker's base attack bonus, for the critical DC.")
@_number("--critical-feats", 0, 100, None, "How many the attacker has, for the critical DC.")
@click.option("--half", is_flag=True, help="Half damage, as after a save.")
@click.option("--maneuver", is_flag=True, help="A combat maneuver.")
@click.option("--touch", is_flag=True, help="A touch attack.")
@click.option("--flat-footed", is_flag=True, help="The target is caught flat-footed.")
@click.option(
    "--attacker",
    type=options.PATH,
    metavar="FILE",
    help="Gives size, base attack bonus, feats and type.",
)
@options.actor
@options.as_json
def attack(
    target: Path,
    settings: Settings,
    damage: tuple[str, ...],
    trait: tuple[str, ...],
    attacker: Path | None,
    actor: str | None,
    as_json: bool,
    bab: int | None,
    **facts: Any,
) -> None:
    """Resolve one attack, step by step."""
    traits = tuple(each for given in trait for each in given.split(",") if each.strip())
    blow = Attack(damage=tuple(map(_damage, damage)), traits=traits, base_attack_bonus=bab, **facts)
    name, defenses = _only_actor(target, settings, actor, "choose one with --actor")
    require_known(blow, defenses.creature)
    striker = None
    if attacker:
        found = _only_actor(attacker, replace(settings, chosen=None), None, "give one actor's file")
        striker = found.defenses.creature
    outcome = worded(resolve(defenses, blow, striker))
    if as_json:
        print(json.dumps({"target": name, **msgspec.to_builtins(outcome)}))
        return
    say([styled(f"Attack on {name}, under {outcome.variant}", bold=True)])
    say(line for step in outcome.steps for line in wrapped("  - ", step.split()))
    say([styled(_verdict(outcome, has_damage=bool(damage)), bold=True)])


def _damage(text: str) -> Damage:
    found = re.fullmatch(r"\s*\+?([0-9]{1,6})(?![0-9.]|d[0-9])(.*)", text, re.DOTALL)
    if not found:
        raise ConfigError(
            f"--damage {text!r}: give the rolled amount and its type, as in '12 slashing'"
        )
    if re.search("[0-9]", found[2]):
        raise ConfigError(f"--damage {text!r}: give each amount a --damage of its own")
    return Damage(int(found[1]), damage_types(found[2]))


def _combatant(found: AssessedActor) -> _Combatant:
    return _Combatant(found.assessment.document.title, found.assessment.defenses)


def _only_actor(path: Path, settings: Settings, name: str | None, advice: str) -> _Combatant:
    run = Run([path], Instructions(settings, "read", _combatant, only=name))
    found: list[_Combatant] = run.best_matches()
    run.finish(quietly=True)
    if len(found) > 1:
        names = ", ".join(each.name for each in found[:5]) + ", ..." * (len(found) > 5)
        raise ConfigError(f"{path} holds {len(found)} actors that fit ({names}); {advice}")
    return found[0]


def _verdict(outcome: Outcome, *, has_damage: bool) -> str:
    if not outcome.hit or not has_damage:
        return "A threat." if outcome.threat else "A hit." if outcome.hit else "A miss."
    normal = f"{outcome.damage} damage{_nonlethal(outcome.nonlethal)}"
    if not outcome.threat:
        return f"{normal}."
    critical = f"{outcome.critical_damage}{_nonlethal(outcome.critical_nonlethal)}"
    return f"{normal}, or {critical} if the critical stands."


def _nonlethal(part: int | None) -> str:
    return f" ({part} of it nonlethal)" if part else ""

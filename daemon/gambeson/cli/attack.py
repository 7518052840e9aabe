"""The attack command."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import typer

from gambeson.cli.options import ActorName, ConfigFile, Json, System, Variant, settings_for
from gambeson.cli.running import Run
from gambeson.cli.terminal import say, styled, wrapped
from gambeson.errors import ConfigError
from gambeson.files.processing import Found, Task
from gambeson.model.attack import Attack, Damage, Outcome, Size
from gambeson.model.settings import Settings
from gambeson.variants.base import Variant as Defender
from gambeson.variants.resolver import resolve
from gambeson.variants.vocabulary import damage_types, require_known


class _Combatant(NamedTuple):
    name: str
    defender: Defender


def _number(low: int, high: int, text: str) -> Any:
    return typer.Option(min=low, max=high, metavar="N", help=text)


def attack(
    target: Annotated[
        Path, typer.Argument(metavar="TARGET", help="Its file or pack.", readable=False)
    ],
    roll: Annotated[
        int | None, _number(1, 20, "The natural die. Without it, the attack hits.")
    ] = None,
    bonus: Annotated[int, _number(-1000, 1000, "What is added to the die.")] = 0,
    threat: Annotated[int, _number(1, 20, "The lowest roll that threatens.")] = 20,
    damage: Annotated[
        list[str] | None,
        typer.Option(metavar="'12 slashing'", help="One part of a normal hit. Repeatable."),
    ] = None,
    multiplier: Annotated[int, _number(1, 100, "Of a critical hit.")] = 2,
    enhancement: Annotated[int, _number(0, 100, "The weapon's, for bypassing DR.")] = 0,
    size: Annotated[
        Size | None,
        typer.Option(
            case_sensitive=False, metavar="SIZE", help="The attacker's: fine to colossal."
        ),
    ] = None,
    trait: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD", help="Such as silver, good, natural, swarm, bleed. Repeatable."
        ),
    ] = None,
    maneuver: Annotated[bool, typer.Option("--maneuver", help="A combat maneuver.")] = False,
    touch: Annotated[bool, typer.Option("--touch", help="A touch attack.")] = False,
    flat_footed: Annotated[bool, typer.Option("--flat-footed", help="The target is.")] = False,
    attacker: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Gives size, base attack bonus, feats and creature type."
        ),
    ] = None,
    actor: ActorName = None,
    variant: Variant = None,
    config: ConfigFile = None,
    system: System = None,
    as_json: Json = False,
) -> None:
    """Resolve one attack, step by step."""
    settings = settings_for(config, variant, system)
    blow = Attack(
        roll=roll,
        bonus=bonus,
        threat=threat,
        multiplier=multiplier,
        damage=tuple(map(_damage, damage or ())),
        enhancement=enhancement,
        size=size,
        traits=tuple(each for given in trait or () for each in given.split(",") if each.strip()),
        maneuver=maneuver,
        touch=touch,
        flat_footed=flat_footed,
    )
    name, defender = _only_actor(target, settings, actor, "choose one with --actor")
    require_known(blow, defender.creature)
    striker = None
    if attacker:
        found = _only_actor(attacker, replace(settings, chosen=None), None, "give one actor's file")
        striker = found.defender.creature
    outcome = resolve(defender, blow, striker)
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
    return Damage(int(found[1]), damage_types(found[2]))


def _combatant(found: Found) -> _Combatant:
    return _Combatant(found.assessment.document.title, found.assessment.defender)


def _only_actor(path: Path, settings: Settings, name: str | None, advice: str) -> _Combatant:
    run = Run([path], Task(settings, "read", _combatant, only=name))
    found: list[_Combatant] = run.best_matches()
    run.finish(quietly=True)
    if len(found) > 1:
        names = ", ".join(each.name for each in found[:5]) + ", ..." * (len(found) > 5)
        raise ConfigError(f"{path} holds {len(found)} actors that fit ({names}); {advice}")
    return found[0]


def _verdict(outcome: Outcome, *, has_damage: bool) -> str:
    if not outcome.hit or not has_damage:
        return "A threat." if outcome.threat else "A hit." if outcome.hit else "A miss."
    if outcome.threat:
        return f"{outcome.damage} damage, or {outcome.critical_damage} if the critical stands."
    return f"{outcome.damage} damage."

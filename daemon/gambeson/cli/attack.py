"""The attack command."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec

from gambeson.analysis.encounter import Combatant, Weapon, best_attack, combatant
from gambeson.analysis.known_traits import damage_types, require_known, with_touch_from_traits
from gambeson.analysis.odds.damage_range import DamageRange, harm
from gambeson.analysis.odds.dice import parse_roll, spread_of
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.cli import options
from gambeson.cli.running import Run
from gambeson.cli.terminal import complain, say, styled, wrapped
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions
from gambeson.model.attack import SIZES, Attack, Damage, Outcome, SavingThrow
from gambeson.model.combat_stats import Roll
from gambeson.model.save_text import effect_of_save, saves_named
from gambeson.model.terms import as_term
from gambeson.rules.defenses import Defenses
from gambeson.rules.resolver import resolve
from gambeson.rules.saves import after_the_save
from gambeson.rules.step_messages import with_step_messages


class _Target(NamedTuple):
    name: str
    defenses: Defenses


def _number(
    name: str, low: int, high: int, text: str
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(name, type=click.IntRange(low, high), metavar="N", help=text)


def _lowest_threat(text: str) -> int:
    return int(click.IntRange(1, 20)(re.split("[-\u2013]", text)[0]))


@click.command()
@click.argument("target", type=options.PATH)
@options.rules
@click.option(
    "--attacker",
    type=options.PATH,
    metavar="FILE",
    help="Gives size, feats and type. Without --bonus or --with, its best attack is used.",
)
@click.option("--with", "weapon_name", metavar="NAME", help="Which of the attacker's attacks.")
@_number("--roll", 1, 20, "The natural die. Without it, the attack hits.")
@_number("--bonus", -1000, 1000, "What is added to the die.")
@click.option(
    "--threat",
    type=_lowest_threat,
    metavar="N",
    help="The lowest roll that threatens: 19, or 19-20.",
)
@click.option(
    "--damage",
    multiple=True,
    metavar="'12 slashing'",
    help="One part of a normal hit, rolled or as dice. Repeatable.",
)
@_number("--multiplier", 1, 100, "Of a critical hit.")
@_number("--enhancement", 0, 100, "The weapon's, for bypassing DR.")
@click.option("--size", type=click.Choice(SIZES, case_sensitive=False), help="The attacker's.")
@click.option(
    "--trait",
    multiple=True,
    metavar="WORD",
    help="Such as silver, spell, area or ghost-touch. Repeatable.",
)
@_number("--bab", -100, 1000, "The attacker's base attack bonus, for the critical DC.")
@_number("--critical-feats", 0, 100, "How many the attacker has, for the critical DC.")
@click.option("--half", is_flag=True, help="Half damage, before any reduction.")
@click.option("--save", metavar="'Reflex half'", help="The save that the attack allows.")
@click.option("--saved", is_flag=True, help="The target has made that save.")
@click.option("--maneuver", is_flag=True, help="A combat maneuver.")
@click.option("--touch", is_flag=True, help="A touch attack.")
@click.option("--flat-footed", is_flag=True, help="The target is caught flat-footed.")
@options.actor
@options.as_json
def attack(
    target: Path,
    settings: Settings,
    attacker: Path | None,
    weapon_name: str | None,
    damage: tuple[str, ...],
    trait: tuple[str, ...],
    bab: int | None,
    save: str | None,
    saved: bool,
    actor: str | None,
    as_json: bool,
    **facts: Any,
) -> None:
    """Resolve one attack, step by step."""
    if weapon_name and not attacker:
        raise click.UsageError("--with needs --attacker FILE")
    if saved and not save:
        raise click.UsageError("--saved needs --save, as in --save 'Reflex half'")
    facts["save"] = _saving_throw(save, succeeded=saved) if save else None
    given = {key: value for key, value in facts.items() if value is not None and value is not False}
    traits = tuple(each for typed in trait for each in typed.split(",") if each.strip())
    typed = UnrolledAttack(
        Attack(traits=traits, base_attack_bonus=bab, **given), tuple(map(_roll, damage))
    )
    name, defenses = _only_actor(target, settings, _target, actor, "choose one with --actor")
    require_known(_at_its_highest(typed), defenses.creature)

    blow, weapon, remark = typed, None, None
    if attacker:
        advice = "give one actor's file"
        striker = _only_actor(attacker, replace(settings, chosen=None), _striker, None, advice)
        weapon, remark = _weapon(striker, weapon_name, defenses, typed.attack, "bonus" in given)
        blow = _with(weapon, typed, given) if weapon else replace(typed, attacker=striker.creature)

    blow = replace(blow, attack=with_touch_from_traits(blow.attack))
    outcome, normal, critical = _resolved(defenses, blow)
    outcome.steps[:0] = filter(None, [remark])
    if as_json:
        print(json.dumps({"target": name, **_fields(outcome, normal, critical, weapon)}))
        return
    say([styled(f"Attack on {name}, under {outcome.variant}", bold=True)])
    say(line for step in outcome.steps for line in wrapped("  - ", step.split()))
    verdict = _verdict(outcome, normal, critical, has_damage=bool(blow.damage))
    say(styled(line, bold=True) for line in wrapped("", verdict.split()))


def _roll(text: str) -> Roll:
    if re.match(r"\s*\+?[0-9]*[dD][0-9]", text):
        return parse_roll(text)
    found = re.fullmatch(r"\s*\+?([0-9]{1,6})(?![0-9.])(.*)", text, re.DOTALL)
    if not found:
        raise ConfigError(f"--damage {text!r}: give the amount and its type, as in '12 slashing'")
    if re.search("[0-9]", found[2]):
        raise ConfigError(f"--damage {text!r}: give each amount a --damage of its own")
    return Roll((), int(found[1]), damage_types(found[2]))


def _saving_throw(text: str, *, succeeded: bool) -> SavingThrow:
    saves = saves_named(text)
    if len(saves) != 1 or not (effect := effect_of_save(text, saves[0])):
        raise ConfigError(
            f"--save {text!r}: give the save and what it does, as in 'Reflex half' or "
            "'Will negates'"
        )
    return SavingThrow(saves[0], effect, succeeded)


def _target(found: AssessedActor) -> _Target:
    return _Target(found.assessment.document.title, found.assessment.defenses)


def _striker(found: AssessedActor) -> Combatant:
    return combatant(found.assessment)


def _only_actor(
    path: Path,
    settings: Settings,
    present: Callable[[AssessedActor], Any],
    name: str | None,
    advice: str,
) -> Any:
    run = Run([path], Instructions(settings, "read", present, only=name))
    found = run.best_matches()
    run.finish(quietly=True)
    if len(found) > 1:
        names = ", ".join(each.name for each in found[:5]) + ", ..." * (len(found) > 5)
        raise ConfigError(f"{path} holds {len(found)} actors that fit ({names}); {advice}")
    return found[0]


def _weapon(
    striker: Combatant, name: str | None, defenses: Defenses, typed: Attack, has_bonus: bool
) -> tuple[Weapon | None, str | None]:
    """And a sentence that says which it is."""
    if not name and (has_bonus or typed.maneuver or "spell" in map(as_term, typed.traits)):
        return None, None
    for warning in striker.warnings:
        complain("warning", warning)
    if name:
        striker = replace(striker, attacks=_named(striker, name))
    if weapon := best_attack(striker, defenses):
        which = "" if name else ", its best against this target"
        return weapon, f"{striker.name} attacks with {weapon.words}{which}"
    is_missed = typed.roll not in (None, 1, 20) and striker.creature.family == "d20"
    return None, f"{striker.name} has no attack, so give a --bonus" if is_missed else None


def _named(striker: Combatant, name: str) -> list[Weapon]:
    """The actions of one item, by its name, by `item: action`, or by a part of that."""
    wanted = name.strip().casefold()
    titles = [
        (each, f"{each.attack.item}: {each.attack.action}".casefold()) for each in striker.attacks
    ]
    exact = [each for each, title in titles if wanted in (each.attack.item.casefold(), title)]
    found = exact or [each for each, title in titles if wanted in title]
    if len({each.attack.item for each in found}) == 1:
        return found
    names = ", ".join(dict.fromkeys(each.attack.item for each in found or striker.attacks))
    problem = "several attacks like" if found else "no attack named"
    raise ConfigError(f"{striker.name} has {problem} {name!r}; it has {names or 'none at all'}")


def _with(weapon: Weapon, typed: UnrolledAttack, given: dict[str, Any]) -> UnrolledAttack:
    """What was typed beats what the weapon says."""
    own = weapon.blow
    attack = replace(
        replace(own.attack, roll=None),
        **given,
        traits=own.attack.traits + typed.attack.traits,
        base_attack_bonus=typed.attack.base_attack_bonus,
    )
    types = own.damage[0].types if own.damage else ()
    if damage := tuple(roll._replace(types=roll.types or types) for roll in typed.damage):
        return UnrolledAttack(attack, damage, None, own.attacker)
    extra = None if "multiplier" in given else own.critical_extra
    return UnrolledAttack(attack, own.damage, extra, own.attacker)


def _at_its_highest(blow: UnrolledAttack) -> Attack:
    def highest(rolls: tuple[Roll, ...]) -> tuple[Damage, ...]:
        return tuple(Damage(spread_of([roll]).most, roll.types) for roll in rolls)

    extra = None if blow.critical_extra is None else highest(blow.critical_extra)
    return replace(blow.attack, damage=highest(blow.damage), critical_extra=extra)


def _resolved(
    defenses: Defenses, blow: UnrolledAttack
) -> tuple[Outcome, DamageRange | None, DamageRange | None]:
    """With dice, also the range and the mean of a normal and of a critical hit."""
    outcome = with_step_messages(resolve(defenses, _at_its_highest(blow), blow.attacker))
    attack, _ = after_the_save(_at_its_highest(blow), defenses.creature)
    if not outcome.hit or not attack.damage or not any(roll.dice for roll in blow.damage):
        return outcome, None, None
    shared = with_step_messages(resolve(defenses, blow.attack, blow.attacker)).steps
    outcome.steps = [
        step if step in shared else f"At its highest: {step[0].lower()}{step[1:]}"
        for step in outcome.steps
    ]
    blow = replace(blow, attack=replace(blow.attack, half=attack.half))
    return (
        outcome,
        harm(defenses, blow.normal),
        harm(defenses, blow.critical) if outcome.threat else None,
    )


def _fields(
    outcome: Outcome,
    normal: DamageRange | None,
    critical: DamageRange | None,
    weapon: Weapon | None,
) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(outcome)
    if normal:  # No one amount is the answer.
        amounts = ("damage", "nonlethal", "critical_damage", "critical_nonlethal", "taken")
        fields |= dict.fromkeys((*amounts, "taken_nonlethal", "fortified_damage"))
    for key, found in (("range", normal), ("critical_range", critical)):
        fields[key] = found and {"min": found.least, "max": found.most, "mean": found.mean}
    return fields | {"with": weapon and weapon.attack.item}


def _verdict(
    outcome: Outcome, normal: DamageRange | None, critical: DamageRange | None, *, has_damage: bool
) -> str:
    if not outcome.hit or not has_damage:
        return "A threat." if outcome.threat else "A hit." if outcome.hit else "A miss."
    usual = _amount(outcome.damage, outcome.nonlethal, normal, " damage")
    others = []
    if outcome.threat:
        worse = _amount(outcome.critical_damage, outcome.critical_nonlethal, critical, "")
        others.append(f"{worse} if the critical stands")
    if outcome.fortified_damage is not None:
        less = f"at most {outcome.fortified_damage}" if normal else outcome.fortified_damage
        others.append(f"{less} if fortification negates the sneak attack")
    return ", or ".join([usual, *others]) + "."


def _amount(total: int | None, nonlethal: int | None, rolled: DamageRange | None, noun: str) -> str:
    if rolled and rolled.least < rolled.most:
        return f"{rolled.least} to {rolled.most}{noun} ({rolled.mean:.1f} on average)"
    return f"{total}{noun}" + (f" ({nonlethal} of it nonlethal)" if nonlethal else "")

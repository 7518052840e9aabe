"""The attack command, which resolves one attack and shows each step."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click
import msgspec

from gambeson.analysis import typed_attacks
from gambeson.analysis.encounter import with_weapon
from gambeson.analysis.odds.branch_odds import hit_in_band, range_in_band
from gambeson.analysis.odds.damage_range import DamageRange
from gambeson.analysis.odds.dice import totals_of
from gambeson.analysis.odds.unrolled_attack import DamageDistribution, UnrolledAttack
from gambeson.cli import options
from gambeson.cli.attackers_weapon import Armed, Choice, armed, choose
from gambeson.cli.batch_run import Run
from gambeson.cli.terminal import print_lines, styled, wrapped
from gambeson.config.settings import Settings
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor, Instructions, Result
from gambeson.model.attack import MOST_ON_ARMOR_DICE, SIZES, Attack, Damage, Outcome, SavingThrow
from gambeson.model.roll import Roll
from gambeson.model.save_text import effect_of_save, saves_named
from gambeson.rules.attacker import attacker_values, made_by
from gambeson.rules.defenses import Defenses
from gambeson.rules.hit import has_trait
from gambeson.rules.resolver import resolve
from gambeson.rules.rolls import opposite_face
from gambeson.rules.saves import after_the_save
from gambeson.rules.step_messages import with_step_messages
from gambeson.rules.steps import BRANCH_STAGES, Stage


class _Resolved(NamedTuple):
    """An attack's outcome. While dice are left to roll, the ranges say what it can deal."""

    outcome: Outcome
    normal: DamageRange | None = None
    critical: DamageRange | None = None


def _number(name: str, low: int, high: int, text: str) -> Callable[..., Any]:
    return click.option(name, type=click.IntRange(low, high), metavar="N", help=text)


def _lowest_threat(text: str) -> int:
    """Reads both "19" and "19-20"."""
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
@click.option("--attacker-actor", metavar="NAME", help="Which attacker, of a world or a pack.")
@click.option(
    "--with",
    "weapon_names",
    multiple=True,
    metavar="NAME",
    help="Which of the attacker's attacks, and a tactic: 'Greatsword, Power Attack'.",
)
@_number("--roll", 1, 20, "The natural die. Without it, the attack hits.")
@_number("--defender-roll", 1, 20, "The natural die of a target that rolls instead.")
@_number("--armor-roll", 1, MOST_ON_ARMOR_DICE, "The sum of a house rule's armor dice.")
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
    help="One part of a normal hit, rolled or as dice. Repeatable. With + it adds to a weapon's.",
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
@_number("--bab", -100, 1000, "The attacker's base attack bonus.")
@_number("--attacker-level", 0, 1000, "The attacker's Hit Dice, for a house rule.")
@_number("--critical-feats", 0, 100, "How many the attacker has, for the critical DC.")
@click.option("--half", is_flag=True, help="Half damage, before any reduction.")
@click.option("--save", metavar="'Reflex half'", help="The save that the attack allows.")
@click.option("--saved", is_flag=True, help="The target has made that save.")
@click.option("--maneuver", is_flag=True, help="A combat maneuver.")
@click.option("--touch", is_flag=True, help="A touch attack.")
@click.option("--ranged", is_flag=True, help="A ranged attack, for a house rule.")
@click.option("--flat-footed", is_flag=True, help="The target is caught flat-footed.")
@options.actor
@options.as_json
def attack(
    target: Path,
    settings: Settings,
    attacker: Path | None,
    attacker_actor: str | None,
    weapon_names: tuple[str, ...],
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
    attacker = attacker or (target if attacker_actor else None)
    if weapon_names and not attacker:
        raise click.UsageError("--with needs --attacker FILE")
    if saved and not save:
        raise click.UsageError("--saved needs --save, as in --save 'Reflex half'")
    if facts["roll"] and facts["defender_roll"]:
        raise click.UsageError("Give --roll or --defender-roll, not both")
    facts["save"] = _saving_throw(save, succeeded=saved) if save else None
    given = {key: value for key, value in facts.items() if value is not None and value is not False}
    traits = tuple(each for typed in trait for each in typed.split(",") if each.strip())
    rolls = tuple(map(_roll, damage))
    typed = UnrolledAttack(Attack(traits=traits, base_attack_bonus=bab, **given), rolls)
    reading = Instructions(settings, "read", _defenses, only=actor)
    found = _only_actor(target, reading, "choose one with --actor")
    name, defenses = found.name, found.row
    typed_attacks.require_known(_at_its_highest(typed), defenses.creature)

    made, weapon, remarks = typed, None, []
    if attacker:
        reading = Instructions(replace(settings, chosen=None), "read", armed, only=attacker_actor)
        fighter: Armed = _only_actor(attacker, reading, "choose one with --attacker-actor").row
        creature = fighter.creature
        is_all_typed = "bonus" in given or typed.facts.maneuver or has_trait(typed.facts, "spell")
        if weapon_names or not is_all_typed:
            weapon = choose(fighter, ", ".join(weapon_names), defenses)
            die = typed.facts.roll or typed.facts.defender_roll
            needs_a_bonus = die not in (None, 1, 20) and creature.family == "d20"
            remarks = [f"{fighter.name} has no attack, so give a --bonus"] if needs_a_bonus else []
        if weapon:
            is_added = [text.lstrip().startswith("+") for text in damage]
            made, remarks = weapon.with_typed(typed, given, is_added), [weapon.remark]
            creature = with_weapon(creature)
        made = replace(made, facts=made_by(creature, made.facts, defenses))
    made = replace(made, facts=typed_attacks.with_touch_from_traits(made.facts))
    if defenses.rolls_for_itself and (roll := made.facts.roll):
        made = replace(made, facts=replace(made.facts, defender_roll=opposite_face(roll)))
        remarks.append(
            f"{name} rolls to defend, so --roll {roll} counts as its {opposite_face(roll)}"
        )
    result = _resolved(defenses, made)
    outcome = result.outcome
    outcome.steps = remarks + outcome.steps

    if as_json:
        print(json.dumps({"target": name, **_fields(result, weapon)}))
        return
    print_lines([styled(f"Attack on {name}, under {outcome.variant}", bold=True)])
    print_lines(line for step in outcome.steps for line in wrapped("  - ", step.split()))
    verdict = _verdict(result, has_damage=bool(made.damage))
    print_lines(styled(line, bold=True) for line in wrapped("", verdict.split()))


def _roll(text: str) -> Roll:
    if re.match(r"\s*\+?[0-9]*[dD][0-9]", text):
        return typed_attacks.parse_roll(text)
    found = re.fullmatch(r"\s*\+?([0-9]{1,6})(?![0-9.])(.*)", text, re.DOTALL)
    if not found:
        raise ConfigError(f"--damage {text!r}: give the amount and its type, as in '12 slashing'")
    if re.search("[0-9]", found[2]):
        raise ConfigError(f"--damage {text!r}: give each amount a --damage of its own")
    return Roll((), int(found[1]), typed_attacks.damage_types(found[2]))


def _saving_throw(text: str, *, succeeded: bool) -> SavingThrow:
    saves = saves_named(text)
    if len(saves) != 1 or not (effect := effect_of_save(text, saves[0])):
        raise ConfigError(
            f"--save {text!r}: give the save and what it does, as in 'Reflex half' or "
            "'Will negates'"
        )
    return SavingThrow(saves[0], effect, succeeded)


def _defenses(found: AssessedActor) -> Defenses:
    return found.assessment.defenses


def _only_actor(path: Path, instructions: Instructions, advice: str) -> Result:
    """Returns the result for the one actor at the path. Several are an error."""
    run = Run([path], instructions)
    found = run.best_matches()
    run.finish(quietly=True)
    if len(found) > 1:
        names = ", ".join(each.name for each in found[:5]) + (", ..." if len(found) > 5 else "")
        raise ConfigError(f"{path} holds {len(found)} actors that fit ({names}); {advice}")
    return found[0]


def _at_its_highest(attack: UnrolledAttack) -> Attack:
    def highest(rolls: tuple[Roll, ...]) -> tuple[Damage, ...]:
        return tuple(Damage(totals_of([roll]).most, roll.types) for roll in rolls)

    extra = None if attack.critical_extra is None else highest(attack.critical_extra)
    return replace(attack.facts, damage=highest(attack.damage), critical_extra=extra)


def _resolved(defenses: Defenses, attack: UnrolledAttack) -> _Resolved:
    """Damage that is given as dice shows the steps of its highest roll, and then its range."""
    resolution = resolve(defenses, _at_its_highest(attack))
    outcome = with_step_messages(resolution)
    typed_attacks.require_possible_armor_roll(attack.facts, outcome)
    saved, _ = after_the_save(_at_its_highest(attack), defenses.creature)
    has_dice = any(roll.dice for roll in attack.damage)
    waits_for_armor = any(step.stage is Stage.ARMOR_DICE for step in resolution.all_steps)
    if not outcome.hit or not saved.damage or not (has_dice or waits_for_armor):
        return _Resolved(outcome)
    whatever_the_damage = resolve(defenses, attack.facts).all_steps
    for place, (step, text) in enumerate(zip(resolution.all_steps, outcome.steps, strict=True)):
        if has_dice and step not in whatever_the_damage and step.stage not in BRANCH_STAGES:
            outcome.steps[place] = f"At its highest: {text[0].lower()}{text[1:]}"
    attack = replace(attack, facts=replace(attack.facts, half=saved.half))

    def range_of(dice: DamageDistribution) -> DamageRange:
        attacker = attacker_values(attack.facts)
        return range_in_band(hit_in_band(defenses, dice, attacker, resolution.reach))

    critical = range_of(attack.critical) if outcome.threat else None
    return _Resolved(outcome, range_of(attack.normal), critical)


def _fields(result: _Resolved, weapon: Choice | None) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(result.outcome)
    if result.normal:  # With dice, no single amount is the answer.
        amounts = ("damage", "nonlethal", "critical_damage", "critical_nonlethal", "taken")
        fields |= dict.fromkeys((*amounts, "taken_nonlethal", "fortified_damage"))
    for key, found in (("range", result.normal), ("critical_range", result.critical)):
        fields[key] = found and {"min": found.least, "max": found.most, "mean": found.mean}
    return fields | {"with": weapon and weapon.item}


def _verdict(result: _Resolved, *, has_damage: bool) -> str:
    outcome, normal, critical = result
    if not outcome.hit:
        return "A miss."
    if not has_damage:
        return "A threat." if outcome.threat else "A hit."
    amounts = [_amount(outcome.damage, outcome.nonlethal, normal, " damage")]
    if outcome.threat:
        worse = _amount(outcome.critical_damage, outcome.critical_nonlethal, critical, "")
        amounts.append(f"{worse} if the critical stands")
    if outcome.fortified_damage is not None:
        less = f"at most {outcome.fortified_damage}" if normal else outcome.fortified_damage
        amounts.append(f"{less} if fortification negates the sneak attack")
    return ", or ".join(amounts) + "."


def _amount(total: int | None, nonlethal: int | None, rolled: DamageRange | None, noun: str) -> str:
    if rolled and rolled.least < rolled.most:
        return f"{rolled.least} to {rolled.most}{noun} ({rolled.mean:.1f} on average)"
    total = rolled.most if rolled and total is None else total
    return f"{total}{noun}" + (f" ({nonlethal} of it nonlethal)" if nonlethal else "")

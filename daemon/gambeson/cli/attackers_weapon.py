"""Finds the weapon and the tactics that `attack --with` names, or else the attacker's best."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gambeson.analysis import forecasts, typed_attacks
from gambeson.analysis.encounter import attack_line, with_weapon
from gambeson.analysis.forecasts import Weapon
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.analysis.tactics import TACTICS, routines_of, tactics_of
from gambeson.analysis.tactics.modifying import with_penalty
from gambeson.cli.terminal import print_problem
from gambeson.errors import ConfigError
from gambeson.files.processing import AssessedActor
from gambeson.model.attack import Attack, Damage
from gambeson.model.combat_stats import ActorAttack, CombatStats
from gambeson.model.creature import Creature
from gambeson.model.roll import Roll
from gambeson.model.terms import slug
from gambeson.rules.defenses import AttackerValues, Defenses
from gambeson.rules.hit import is_precision

_LAST_ADDITION = re.compile(r"(?i)(?:^|,| \+| plus\b) *\+?((?:(?!,| \+| plus\b).)*)$")
_BONUSES = re.compile(r" [+-]\d+(/[+-]\d+)+$")
_TACTICS = {slug(tactic.feat): tactic.feat for tactic in TACTICS if tactic.feat}


class Armed(NamedTuple):
    name: str
    creature: Creature
    stats: CombatStats


class Choice(NamedTuple):
    """The attack that is made, with the step that says so."""

    weapon: Weapon
    added: tuple[Roll, ...]
    remark: str

    @property
    def item(self) -> str:
        return self.weapon.attack.item

    def with_typed(
        self, typed: UnrolledAttack, given: dict[str, Any], has_plus: list[bool]
    ) -> UnrolledAttack:
        """Returns the weapon's attack, with whatever was typed in place of its own facts.

        A typed part of the damage is added if it `has_plus`, or is precision damage.
        """
        attack, own = self.weapon.attack, self.weapon.unrolled[0]
        facts = replace(
            replace(own.facts, roll=None, bonus=attack.bonuses[0] if attack.bonuses else 0),
            **given,
            traits=attack.traits + typed.facts.traits,
            base_attack_bonus=typed.facts.base_attack_bonus,
        )
        replacing, added = [], [*self.added]
        for roll, plus in zip(typed.damage, has_plus, strict=True):
            if plus or is_precision(Damage(0, roll.types)):
                added.append(roll)
            else:
                replacing.append(roll._replace(types=roll.types or _first_types(own)))
        if replacing or "multiplier" in given:
            return UnrolledAttack(facts, (*(replacing or own.damage), *added))
        # A critical hit multiplies an added number, but no added dice.
        numbers = [each for each in added if not each.dice and not each.types]
        extra = (*(own.critical_extra or ()), *numbers * (facts.multiplier - 1))
        return UnrolledAttack(facts, (*own.damage, *added), extra)


def armed(found: AssessedActor) -> Armed:
    """Too many dice are refused here, while the error can still name the file."""
    creature, stats = found.assessment.creature, found.assessment.combat_stats()
    forecasts.require_within_budget([forecasts.weapon_of(x, creature) for x in stats.attacks])
    return Armed(found.assessment.document.title, creature, stats)


def choose(attacker: Armed, typed: str, target: Defenses) -> Choice | None:
    """Returns the best attack for a text such as "Rapier, Power Attack", or an empty one."""
    for warning in attacker.stats.warnings:
        print_problem("warning", warning)
    name, tactics, added = _split(typed)
    parts = tuple(Damage(0, roll.types) for roll in added)
    typed_attacks.require_known(Attack(damage=parts), target.creature)
    attacks = [x for each in attacker.stats.attacks for x in each.with_each_ammunition]
    attacks = _named(attacker, attacks, name) if name else attacks
    options: list[tuple[ActorAttack, tuple[str, ...]]] = [(attack, ()) for attack in attacks]
    if tactics and not (options := list(_with_tactics(attacker.stats, attacks, tactics))):
        usable = ", ".join(tactics_of(attacker.stats)) or "none"
        raise ConfigError(
            f"{attacker.name} cannot use {' and '.join(tactics)} with {name or 'any attack'}: the "
            "feat is missing or disabled, it does not fit the attack, or the attack's figures hold "
            f"it already; its tactics are: {usable}"
        )
    weapons = {forecasts.weapon_of(attack, attacker.creature): used for attack, used in options}
    forecasts.require_within_budget(list(weapons))
    values = target.values_of_attacker(with_weapon(attacker.creature))
    if not (best := _best(values, list(weapons), target)):
        return None
    # Ascending AC raises each attack bonus by 1, and the line must say what the roll then adds.
    as_rolled = with_penalty(best.attack, -math.floor(values.attack_bonus))
    line = ", ".join([attack_line(as_rolled), *weapons[best]])
    remark = (
        f"{attacker.name} attacks with {line}{'' if name else ', its best against this target'}"
    )
    if tactics or added:
        remark += f". One hit deals {' plus '.join(map(str, (*best.attack.damage, *added)))}"
    elif not name and (unused := tactics_of(attacker.stats)):
        remark += f", without {' or '.join(unused)}, which --with can add"
    if effect := best.attack.effect:
        remark += f". Its {effect} is not counted as hit points"
    return Choice(best, tuple(added), remark)


def _split(typed: str) -> tuple[str, list[str], list[Roll]]:
    """Takes tactics and dice off the end of the text, since a weapon's name may have commas too."""
    tactics: list[str] = []
    added: list[Roll] = []
    while typed.strip() and (last := _LAST_ADDITION.search(typed)):
        if tactic := _TACTICS.get(slug(last[1])):
            tactics.insert(0, tactic)
        elif re.match(r"\d*d\d", last[1]):
            added.insert(0, typed_attacks.parse_roll(last[1]))
        else:
            break
        typed = typed[: last.start()]
    return typed.strip(), tactics, added


def _named(owner: Armed, attacks: list[ActorAttack], name: str) -> list[ActorAttack]:
    """Returns the actions of one item, found by its name, by "item: action" or by part of that."""
    wanted = _BONUSES.sub("", name).casefold()
    titles = [(x, f"{x.item}: {x.action}".casefold()) for x in attacks]
    exact = [each for each, title in titles if wanted in (each.item.casefold(), title)]
    found = exact or [each for each, title in titles if wanted in title]
    found = found or [x for x in attacks if wanted in f"{x.item} ({x.ammunition})".casefold()]
    if len({each.item for each in found}) == 1:
        return found
    names = ", ".join(dict.fromkeys(each.item for each in found or attacks))
    problem = "several attacks like" if found else "no attack named"
    message = f"{owner.name} has {problem} {name!r}; it has {names or 'none at all'}"
    if "," in name:
        tactics = ", ".join(tactics_of(owner.stats)) or "none"
        message += f". Name one attack, and after a comma any of its tactics, which are: {tactics}"
    raise ConfigError(message)


def _with_tactics(
    stats: CombatStats, attacks: list[ActorAttack], tactics: list[str]
) -> Iterator[tuple[ActorAttack, tuple[str, ...]]]:
    """Yields these attacks from each routine with just these tactics. Vital Strike is any grade."""
    wanted = {(each.item, each.action, each.ammunition) for each in attacks}
    for routine in routines_of(stats):
        used = routine.tactics
        if len(used) == len(tactics) and all(any(x.endswith(t) for x in used) for t in tactics):
            for attack in routine.attacks:
                if (attack.item, attack.action, attack.ammunition) in wanted:
                    yield routine.rend.attack if routine.rend else attack, used


def _best(attacker: AttackerValues, weapons: list[Weapon], target: Defenses) -> Weapon | None:
    """Returns the best for a single attack. One that cannot be used now is the last resort."""

    def rank(weapon: Weapon) -> tuple[bool, float, float]:
        supply = weapon.attack.supply
        is_supplied = not supply or supply.amount >= max(supply.cost, 1)
        found = forecasts.attack_forecast(weapon, attacker, target)
        return is_supplied and not weapon.attack.why_left_out, found.damages[0], found.hits[0]

    return max(weapons, key=rank, default=None)


def _first_types(attack: UnrolledAttack) -> tuple[str, ...]:
    return attack.damage[0].types if attack.damage else ()

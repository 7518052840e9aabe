"""What one actor's real attacks do to another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple

from gambeson.analysis.odds.chances import chances
from gambeson.analysis.odds.damage_range import (
    NO_DAMAGE,
    expected,
    harm,
    negated_sneak_attack,
    steps_for,
)
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.analysis.routines import AttackForecast, Routine, damage_of, plan
from gambeson.assessment import Assessment
from gambeson.errors import ActorError, VariantError
from gambeson.model.attack import Attack
from gambeson.model.combat_stats import ActorAttack
from gambeson.model.creature import Creature
from gambeson.rules.defenses import Defenses, Variant
from gambeson.systems.budget import STEPS
from gambeson.variants.standard import STANDARD_RULES


class Weapon(NamedTuple):
    attack: ActorAttack
    blow: UnrolledAttack
    later: tuple[UnrolledAttack, ...]
    """The second attack and so on, if their damage differs from the first's."""

    @property
    def words(self) -> str:
        return _words(self.attack.item, self.attack.bonuses)


@dataclass(frozen=True)
class Combatant:
    name: str
    is_pc: bool
    hit_points: int
    attacks: list[Weapon]
    creature: Creature
    variant: str
    """The one that the settings give it."""
    defenses: dict[str, Defenses]
    warnings: list[str]


class Forecast(NamedTuple):
    """One attacker's full attack on one target, under one rule set."""

    attack: str
    hit: float
    """The chance of its first attack."""
    damage: float
    """Expected, with misses and critical hits. The mean of the rounds, if they differ."""
    rounds: float | None
    """Its hit points divided by that. None if it cannot be hurt, or missiles run out."""
    is_bypassed: bool
    """The variant's armor does nothing against it."""
    needs_a_critical: bool


def defenses_under(assessment: Assessment, variants: Iterable[Variant]) -> dict[str, Defenses]:
    """By name, for those that fit."""
    creature, in_play = assessment.creature, assessment.defenses
    fitting = {each.name: each for each in variants if each.fits(creature.family)}
    return {
        name: in_play if name == in_play.variant.name else each.defenses(creature, assessment.rules)
        for name, each in fitting.items()
    }


def combatant(assessment: Assessment, variants: Iterable[Variant] = ()) -> Combatant:
    """With its defenses under the standard rules, its own variant and each fitting one of these."""
    creature, in_play, arms = assessment.creature, assessment.defenses, assessment.combat_stats()
    attacker = replace(creature, thac0=19)  # An old-school attack's bonuses hold its THAC0 already.
    weapons = [_weapon(each, attacker) for each in arms.attacks]
    _require_within_budget(weapons)
    return Combatant(
        name=assessment.document.title,
        is_pc=creature.is_pc,
        hit_points=arms.hit_points,
        attacks=weapons,
        creature=creature,
        variant=in_play.variant.name,
        defenses=defenses_under(assessment, (STANDARD_RULES, *variants, in_play.variant)),
        warnings=arms.warnings,
    )


def _require_within_budget(weapons: list[Weapon]) -> None:
    """Before any odds are worked out. Equal dice are worked out once, and so count once."""
    blows = ((x.attack.item, blow) for x in weapons for blow in (x.blow, *x.later))
    costs = {
        (falls.highest.sort, falls.spreads): (steps_for(falls), item)
        for item, blow in blows
        for falls in (blow.normal, blow.critical)
    }
    if sum(steps for steps, _ in costs.values()) > STEPS:
        raise ActorError(
            f"the exact odds of its attacks are past the limit of {STEPS:,} steps of work; give "
            f"them fewer dice, above all {max(costs.values())[1]}"
        )


def forecast(attacker: Combatant, target: Combatant, variant: str) -> Forecast | None:
    """The better of the best weapon and all natural attacks together, while its supply lasts."""
    armed = [each for each in attacker.attacks if each.attack.damage and not each.attack.aside]
    if not armed or attacker.creature.family != target.creature.family:
        return None
    defenses = target.defenses[variant]
    try:
        yields = [_yield(each, defenses) for each in armed]
    except ActorError as error:
        raise type(error)(f"{attacker.name} against {target.name}: {error}") from error
    made: list[Routine] = []
    health, dealt, rounds = max(target.hit_points, 0), 0.0, 0.0
    for routine, lasts in plan(yields):
        damage = damage_of(routine)
        if made and not damage:
            break
        made.append(routine)
        if damage and dealt + damage * lasts >= health:
            rounds += (health - dealt) / damage
            return _summary(made, health / rounds if dealt else damage, rounds)
        if damage:
            dealt, rounds = dealt + damage * lasts, rounds + lasts
    return _summary(made, dealt / rounds if dealt else 0.0, None) if made else None


def forecast_or_failure(
    attacker: Combatant, target: Combatant, variant: str
) -> Forecast | str | None:
    """Returns the forecast, or the reason why this variant gives none for the pair."""
    try:
        return forecast(attacker, target, variant)
    except VariantError as error:
        return str(error)


def _summary(made: list[Routine], damage: float, rounds: float | None) -> Forecast:
    used = [each for routine in made for each in routine]
    return Forecast(
        attack=", then ".join(
            ", ".join(_words(x.attack.item, x.attack.bonuses[: len(x.damages)]) for x in routine)
            for routine in made
        ),
        hit=used[0].hit,
        damage=damage,
        rounds=rounds,
        is_bypassed=all(each.is_bypassed for each in used),
        needs_a_critical=damage > 0 and not any(each.hurts_normally for each in used),
    )


def _words(item: str, bonuses: tuple[int, ...]) -> str:
    return f"{item} {'/'.join(f'{bonus:+}' for bonus in bonuses)}".strip()


def best_attack(attacker: Combatant, defenses: Defenses) -> Weapon | None:
    """For a single attack on this target. One that it cannot make comes last."""

    def merit(weapon: Weapon) -> tuple[bool, float, float]:
        supply, found = weapon.attack.supply, _yield(weapon, defenses)
        is_ready = not weapon.attack.aside and (not supply or supply.amount >= max(supply.cost, 1))
        return is_ready, found.damages[0], found.hit

    return max(attacker.attacks, key=merit, default=None)


def _weapon(attack: ActorAttack, attacker: Creature) -> Weapon:
    facts = Attack(
        roll=20 if attack.bonuses else None,
        bonus=attack.bonuses[0] if attack.bonuses else 0,
        threat=attack.threat,
        multiplier=attack.multiplier,
        enhancement=attack.enhancement,
        traits=attack.traits,
        touch=attack.touch,
    )
    first, *later = (
        UnrolledAttack(facts, *attack.damage_of(index), attacker)
        for index in range(1 + len(attack.later_damage))
    )
    return Weapon(attack, first, tuple(later))


def _yield(weapon: Weapon, defenses: Defenses) -> AttackForecast:
    blow = weapon.blow
    hit, critical = chances(defenses, blow, weapon.attack.bonuses or (0,), blow.attacker)
    harms = [
        (
            harm(defenses, each.normal),
            harm(defenses, each.critical) if any(critical) else NO_DAMAGE,
            negated_sneak_attack(defenses, each),
        )
        for each in (blow, *weapon.later)
    ]
    damage = [expected(h, c, *its) for h, c, its in zip(hit, critical, cycle(harms))]
    hurts_normally = any(normal.most for normal, *_ in harms)
    is_bypassed = defenses.is_armor_bypassed(blow.normal.highest)
    return AttackForecast(weapon.attack, hit[0], tuple(damage), is_bypassed, hurts_normally)

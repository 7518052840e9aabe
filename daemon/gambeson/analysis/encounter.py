"""What one actor's own attacks do to another, round after round."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from gambeson.analysis.odds.damage_range import steps_of_work
from gambeson.analysis.odds.expected_damage import odds
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.analysis.routines import AttackForecast, Routine, damage_of, plan
from gambeson.assessment import Assessment
from gambeson.errors import ActorError
from gambeson.model.attack import Attack
from gambeson.model.combat_stats import ActorAttack
from gambeson.model.creature import Creature
from gambeson.rules.attacker import with_size_and_traits
from gambeson.rules.defenses import AttackerValues, Defenses, Variant
from gambeson.systems.budget import STEPS
from gambeson.variants.standard import STANDARD_RULES


class Weapon(NamedTuple):
    """One of an actor's attacks, in the form that the odds need."""

    attack: ActorAttack
    unrolled: tuple[UnrolledAttack, ...]
    """One for each attack of a full attack, or only one if they all deal the same damage."""


@dataclass(frozen=True)
class Combatant:
    """An actor that is ready to attack and to be attacked."""

    name: str
    hit_points: int
    weapons: list[Weapon]
    creature: Creature
    variant: str
    """The name of the variant that the settings give it."""
    defenses: dict[str, Defenses]
    """Its defenses under each variant that is compared, by the variant's name."""
    warnings: list[str]

    @cached_property
    def creature_with_weapon(self) -> Creature:
        """An old-school weapon's bonuses hold THAC0 already, so it must not count again."""
        return replace(self.creature, thac0=19)


class Forecast(NamedTuple):
    """One attacker's full attack on one target, under one variant."""

    attack: str
    """The attacks that it makes, as a stat block lists them."""
    hit: float
    """The chance that the first attack hits."""
    damage: float
    """The expected damage of a round, or the mean of the rounds if they differ."""
    rounds: float | None
    """How long the target lasts. It is None if nothing hurts it, or if missiles run out first."""
    is_bypassed: bool
    """The variant's armor does nothing against these attacks."""
    needs_a_critical: bool
    """Only a critical hit deals any damage."""


def combatant(assessment: Assessment, variants: Iterable[Variant] = ()) -> Combatant:
    """The standard rules and the actor's own variant are always compared, and these besides."""
    stats, in_play = assessment.combat_stats(), assessment.defenses.variant
    weapons = [
        _weapon(loaded, assessment.creature)
        for attack in stats.attacks
        for loaded in (attack, *attack.with_other_ammunition)
    ]
    _require_within_budget(weapons)
    return Combatant(
        name=assessment.document.title,
        hit_points=stats.hit_points,
        weapons=weapons,
        creature=assessment.creature,
        variant=in_play.name,
        defenses=assessment.defenses_under((STANDARD_RULES, *variants, in_play)),
        warnings=stats.warnings,
    )


def forecast(attacker: Combatant, target: Combatant, variant: str) -> Forecast | None:
    """Returns None if the attacker has no attack, or is from another game than the target."""
    usable = [x for x in attacker.weapons if x.attack.damage and not x.attack.why_left_out]
    if not usable or attacker.creature.family != target.creature.family:
        return None
    try:
        attacks = _attack_forecasts(attacker, usable, target.defenses[variant])
    except ActorError as error:
        raise type(error)(f"{attacker.name} against {target.name}: {error}") from error

    used: list[Routine] = []
    hit_points, dealt, rounds = max(target.hit_points, 0), 0.0, 0.0
    for routine, rounds_it_lasts in plan(attacks):
        damage = damage_of(routine)
        if not damage:
            used = used or [routine]
            break
        used.append(routine)
        if dealt + damage * rounds_it_lasts >= hit_points:
            rounds += (hit_points - dealt) / damage
            return _summary(used, hit_points / rounds if dealt else damage, rounds)
        dealt, rounds = dealt + damage * rounds_it_lasts, rounds + rounds_it_lasts
    return _summary(used, dealt / rounds if dealt else 0.0, None) if used else None


def best_weapon(attacker: Combatant, among: list[Weapon], target: Defenses) -> Weapon | None:
    """Returns the best for a single attack. One that cannot be used now is the last resort."""

    def rank(weapon: Weapon) -> tuple[bool, float, float]:
        supply = weapon.attack.supply
        is_supplied = not supply or supply.amount >= max(supply.cost, 1)
        [attack] = _attack_forecasts(attacker, [weapon], target)
        return is_supplied and not weapon.attack.why_left_out, attack.damages[0], attack.hit

    return max(among, key=rank, default=None)


def attack_line(attack: ActorAttack, count: int | None = None) -> str:
    """Returns a text such as "Longsword +9/+4", with only the first `count` bonuses."""
    return f"{attack.item} {'/'.join(f'{bonus:+}' for bonus in attack.bonuses[:count])}".strip()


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
    facts = with_size_and_traits(attacker, facts)
    damages = map(attack.damage_of, range(1 + len(attack.later_damage)))
    return Weapon(attack, tuple(UnrolledAttack(facts, *damage) for damage in damages))


def _require_within_budget(weapons: list[Weapon]) -> None:
    """Refuses too many dice at once. Equal dice are worked out once, and so count once."""
    costs = {
        (dice.highest.kind, dice.totals): (steps_of_work(dice), weapon.attack.item)
        for weapon in weapons
        for attack in weapon.unrolled
        for dice in (attack.normal, attack.critical)
    }
    if sum(steps for steps, _ in costs.values()) > STEPS:
        raise ActorError(
            f"the exact odds of its attacks are past the limit of {STEPS:,} steps of work; give "
            f"them fewer dice, above all {max(costs.values())[1]}"
        )


def _attack_forecasts(
    attacker: Combatant, weapons: list[Weapon], target: Defenses
) -> list[AttackForecast]:
    values = target.values_of_attacker(attacker.creature_with_weapon)
    return [_attack_forecast(weapon, values, target) for weapon in weapons]


def _attack_forecast(weapon: Weapon, attacker: AttackerValues, target: Defenses) -> AttackForecast:
    rolls = tuple((bonus, attacker) for bonus in weapon.attack.bonuses or (0,))
    if len(weapon.unrolled) == 1:
        all_odds = [odds(target, weapon.unrolled[0], rolls)]
    else:
        pairs = zip(weapon.unrolled, rolls, strict=True)
        all_odds = [odds(target, attack, (roll,)) for attack, roll in pairs]
    return AttackForecast(
        weapon.attack,
        hit=all_odds[0].chances.hit[0],
        damages=tuple(damage for each in all_odds for damage in each.damage),
        is_bypassed=target.is_armor_bypassed(weapon.unrolled[0].normal.highest),
        hurts_normally=any(each.normal_hit.most for each in all_odds),
    )


def _summary(routines: list[Routine], damage: float, rounds: float | None) -> Forecast:
    attacks = [each for routine in routines for each in routine]
    lines = (
        ", ".join(attack_line(each.attack, len(each.damages)) for each in routine)
        for routine in routines
    )
    return Forecast(
        attack=", then ".join(lines),
        hit=attacks[0].hit,
        damage=damage,
        rounds=rounds,
        is_bypassed=all(each.is_bypassed for each in attacks),
        needs_a_critical=damage > 0 and not any(each.hurts_normally for each in attacks),
    )

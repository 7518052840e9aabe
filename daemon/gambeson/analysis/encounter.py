"""What one actor's own attacks do to another, round after round."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from gambeson.analysis import forecasts
from gambeson.analysis.comparing import has_standard_odds
from gambeson.analysis.forecasts import ReadyRoutine, RoutineForecast
from gambeson.analysis.routines import Routine, plain_routines
from gambeson.analysis.supplies import plan
from gambeson.analysis.tactics import routines_of
from gambeson.assessment import Assessment
from gambeson.errors import ActorError
from gambeson.model.combat_stats import ActorAttack
from gambeson.model.creature import Creature
from gambeson.model.healing import Healing
from gambeson.rules.defenses import Defenses, Variant
from gambeson.rules.hit import Hit
from gambeson.variants.standard import STANDARD_RULES


@dataclass(frozen=True)
class Combatant:
    """An actor that is ready to attack and to be attacked."""

    name: str
    hit_points: int
    routines: list[ReadyRoutine]
    other_attack: list[ReadyRoutine]
    """Its first attack that deals something else than hit points, if it has one."""
    has_more_than_weapons: bool
    challenge: int | None
    healing: tuple[Healing, ...]
    creature: Creature
    variant: str
    """The name of the variant that the settings give it."""
    is_exempt: bool
    defenses: dict[str, Defenses]
    """Its defenses under each variant that is compared, by the variant's name."""
    warnings: list[str]

    @cached_property
    def as_under_standard(self) -> set[str]:
        """The other variants under which attacks on it have the standard odds."""
        standard = self.defenses[STANDARD_RULES.name]
        return {name for name, each in self.defenses.items() if has_standard_odds(each, standard)}

    @cached_property
    def creature_with_weapon(self) -> Creature:
        return with_weapon(self.creature)


class Stage(NamedTuple):
    """The rounds in which an attacker keeps to one routine, before its missiles run out."""

    damage: float
    until: float
    """The end of the last of those rounds, counted from the start of the fight."""


class Forecast(NamedTuple):
    """One attacker's best round against one target, under one variant."""

    attack: str
    """The attacks that it makes, as a stat block lists them, and then its tactics."""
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
    effect: str | None
    """What the attack does if it takes no hit points, such as "Strength damage"."""
    stages: tuple[Stage, ...]
    hits_with: tuple[frozenset[str], ...]
    """The traits and damage types of each attack, if the target has regeneration to stop."""

    @property
    def remark(self) -> str:
        """The few words that matter most about it, if any do."""
        if self.rounds is None:
            return "runs out" if self.damage else self.effect or "cannot hurt"
        if self.needs_a_critical:
            return "crits only"
        return "bypassed" if self.is_bypassed else ""

    def damage_after(self, rounds: float) -> float:
        """Returns the damage of a round once the fight has lasted so long."""
        return next((each.damage for each in self.stages if rounds < each.until), 0)

    def damage_within(self, rounds: float) -> float:
        total = start = 0.0
        for damage, until in self.stages:
            end = min(until, rounds)
            total, start = total + damage * (end - start), end
        return total


def with_weapon(creature: Creature) -> Creature:
    """An old-school weapon's bonuses hold THAC0 already, so it must not count again."""
    return replace(creature, thac0=19)


def combatant(
    assessment: Assessment, variants: Iterable[Variant] = (), *, is_plain: bool = False
) -> Combatant:
    """The standard rules and the actor's own variant are always compared, and these besides."""
    stats, creature = assessment.combat_stats(), assessment.creature
    in_play = assessment.defenses.variant
    routines = plain_routines(stats) if is_plain else routines_of(stats)
    others = [Routine((x,)) for x in stats.attacks if x.effect and not (x.damage or x.why_left_out)]
    return Combatant(
        name=assessment.document.title,
        hit_points=stats.hit_points,
        routines=forecasts.made_ready(routines, creature),
        other_attack=forecasts.made_ready(others[:1], creature),
        has_more_than_weapons=stats.has_more_than_weapons,
        challenge=stats.challenge,
        healing=stats.healing,
        creature=creature,
        variant=in_play.name,
        is_exempt=assessment.is_exempt,
        defenses=assessment.defenses_under((STANDARD_RULES, *variants, in_play)),
        warnings=stats.warnings,
    )


def forecast(attacker: Combatant, target: Combatant, variant: str) -> Forecast | None:
    """Returns None if the attacker has no attack, or is from another game than the target."""
    if attacker.creature.family != target.creature.family:
        return None
    try:
        found = _forecast(attacker, attacker.routines, target, variant)
        if attacker.other_attack and not (found and found.damage):
            return _forecast(attacker, attacker.other_attack, target, variant) or found
    except ActorError as error:
        raise type(error)(f"{attacker.name} against {target.name}: {error}") from error
    return found


def _forecast(
    attacker: Combatant, routines: list[ReadyRoutine], target: Combatant, variant: str
) -> Forecast | None:
    if not routines:
        return None
    defenses = target.defenses[variant]
    values = defenses.values_of_attacker(attacker.creature_with_weapon)
    planned = list(plan(forecasts.routine_forecasts(routines, values, defenses)))
    used: list[RoutineForecast] = []
    hit_points, dealt, rounds = max(target.hit_points, 0), 0.0, 0.0
    for routine, rounds_it_lasts in planned:
        if not (damage := routine.damage):
            used = used or [routine]
            break
        used.append(routine)
        if dealt + damage * rounds_it_lasts >= hit_points:
            rounds += (hit_points - dealt) / damage
            mean = hit_points / rounds if dealt else damage
            return _summary(used, planned, target, defenses, mean, rounds)
        dealt, rounds = dealt + damage * rounds_it_lasts, rounds + rounds_it_lasts
    mean = dealt / rounds if dealt else 0.0
    return _summary(used, planned, target, defenses, mean, None) if used else None


def attack_line(attack: ActorAttack, count: int | None = None) -> str:
    """Returns a text such as "Longsword +9/+4", with only the first `count` bonuses."""
    name = f"{attack.item} ({attack.ammunition})" if attack.ammunition else attack.item
    return f"{name} {'/'.join([f'{bonus:+}' for bonus in attack.bonuses[:count]])}".strip()


def _routine_line(found: RoutineForecast) -> str:
    attacks = found.attacks[:-1] if found.routine.has_second_arrow else found.attacks
    lines = [attack_line(each.weapon.attack, len(each.damages)) for each in attacks]
    return ", ".join([*lines, *found.routine.tactics])


def _summary(
    routines: list[RoutineForecast],
    planned: list[tuple[RoutineForecast, float]],
    target: Combatant,
    defenses: Defenses,
    damage: float,
    rounds: float | None,
) -> Forecast:
    attacks = [each for routine in routines for each in routine.attacks]
    hits = [each.weapon.unrolled[0].normal.hit for each in attacks]
    ends = accumulate([rounds_it_lasts for _, rounds_it_lasts in planned])
    first = attacks[0].weapon.attack
    # Shots that add up, or a rend, may get through DR where no single hit does.
    adds_up = any(not each.routine.can_be_cut_short for each in routines)
    return Forecast(
        attack=", then ".join(map(_routine_line, routines)),
        hit=attacks[0].hits[0],
        damage=damage,
        rounds=rounds,
        is_bypassed=bool(first.damage) and all(map(defenses.is_armor_bypassed, hits)),
        needs_a_critical=damage > 0 and not adds_up and not any(x.hurts_normally for x in attacks),
        effect=None if first.damage else first.effect,
        stages=tuple(map(Stage, [each.damage for each, _ in planned], ends)),
        hits_with=tuple(map(_what_it_is, hits)) if target.healing and damage else (),
    )


def _what_it_is(hit: Hit) -> frozenset[str]:
    """A high enhancement bonus counts as silver or as good against DR, but not for regeneration."""
    types = (each for kind in hit.amounts for each in kind.types)
    return hit.traits.union(types, hit.counts_as & {"magic", "epic"})

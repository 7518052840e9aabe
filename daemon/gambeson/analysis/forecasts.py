"""What each of a creature's routines is expected to do to one target in one round."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gambeson.analysis.odds.clustered import Shot, clustered_damage
from gambeson.analysis.odds.damage_range import steps_of_work
from gambeson.analysis.odds.expected_damage import chance_of_at_least, odds
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack, unrolled_attack
from gambeson.analysis.routines import Routine
from gambeson.errors import ActorError
from gambeson.model.attack import Attack
from gambeson.model.combat_stats import ActorAttack
from gambeson.model.creature import Creature
from gambeson.rules.attacker import with_size_and_traits
from gambeson.rules.defenses import AttackerValues, Defenses
from gambeson.systems.budget import STEPS


@dataclass(frozen=True, eq=False, slots=True)
class Weapon:
    """One of an actor's attacks, in the form that the odds need."""

    attack: ActorAttack
    unrolled: tuple[UnrolledAttack, ...]
    """One for each attack of a full attack, or only one if they all deal the same damage."""


class ReadyRoutine(NamedTuple):
    """A routine with its weapons. Routines share a weapon, so that its odds are found once."""

    routine: Routine
    weapons: tuple[Weapon, ...]
    rend: Weapon | None


class AttackForecast(NamedTuple):
    """What a full attack with one weapon is expected to do to one target."""

    weapon: Weapon
    hits: tuple[float, ...]
    """The chance that each of its attacks hits."""
    damages: tuple[float, ...]
    """The expected damage of each of its attacks."""
    hurts_normally: bool
    """Whether it can do damage without a critical hit."""


class RoutineForecast(NamedTuple):
    routine: Routine
    attacks: list[AttackForecast]
    damage: float

    @property
    def rolls(self) -> int:
        return sum(len(attack.damages) for attack in self.attacks)


def weapon_of(attack: ActorAttack, attacker: Creature) -> Weapon:
    """The facts leave out the bonus, so that attacks which differ only in that share their dice."""
    facts = Attack(
        roll=20 if attack.bonuses else None,
        threat=attack.threat,
        multiplier=attack.multiplier,
        enhancement=attack.enhancement,
        traits=attack.traits,
        touch=attack.touch,
        ranged=attack.is_ranged,
    )
    facts = with_size_and_traits(attacker, facts)
    damages = map(attack.damage_of, range(1 + len(attack.later_damage)))
    return Weapon(attack, tuple(unrolled_attack(facts, *damage) for damage in damages))


def made_ready(routines: Sequence[Routine], attacker: Creature) -> list[ReadyRoutine]:
    weapons: dict[ActorAttack, Weapon] = {}

    def shared(attack: ActorAttack) -> Weapon:
        return weapons.get(attack) or weapons.setdefault(attack, weapon_of(attack, attacker))

    ready = [
        ReadyRoutine(x, tuple(map(shared, x.attacks)), shared(x.rend.attack) if x.rend else None)
        for x in routines
    ]
    require_within_budget(list(weapons.values()))
    return ready


def require_within_budget(weapons: list[Weapon]) -> None:
    """Refuses too many dice at once. Equal dice are worked out once, and so count once."""
    all_dice = {
        (dice.hit.kind, dice.totals): (dice, weapon.attack.item)
        for weapon in weapons
        for attack in weapon.unrolled
        for dice in (attack.normal, attack.critical)
    }
    costs = [(steps_of_work(dice), item) for dice, item in all_dice.values()]
    if sum(steps for steps, _ in costs) > STEPS:
        raise ActorError(
            f"the exact odds of its attacks are past the limit of {STEPS:,} steps of work; give "
            f"them fewer dice, above all {max(costs)[1]}"
        )


def routine_forecasts(
    routines: list[ReadyRoutine], attacker: AttackerValues, target: Defenses
) -> list[RoutineForecast]:
    known: dict[Weapon, AttackForecast] = {}

    def of_weapon(weapon: Weapon) -> AttackForecast:
        known[weapon] = found = attack_forecast(weapon, attacker, target)
        return found

    forecasts = []
    for routine, weapons, rend in routines:
        attacks = [known.get(each) or of_weapon(each) for each in weapons]
        damage = sum([sum(attack.damages) for attack in attacks])
        if routine.is_clustered:
            damage = clustered_damage(target, _shots(routine, weapons), attacker)
        if rend and routine.rend:
            chance = 1.0
            for places, hits in routine.rend.needs:
                chance *= chance_of_at_least(hits, [x for n in places for x in attacks[n].hits])
            damage += chance * of_weapon(rend).damages[0]
        forecasts.append(RoutineForecast(routine, attacks, damage))
    return forecasts


def attack_forecast(weapon: Weapon, attacker: AttackerValues, target: Defenses) -> AttackForecast:
    rolls = tuple([(bonus, attacker) for bonus in weapon.attack.bonuses or (0,)])
    if len(weapon.unrolled) == 1:
        found = odds(target, weapon.unrolled[0], rolls)
        return AttackForecast(weapon, found.chances.hit, found.damage, found.normal_hit.most > 0)
    pairs = zip(weapon.unrolled, rolls, strict=True)
    all_odds = [odds(target, attack, (roll,)) for attack, roll in pairs]
    return AttackForecast(
        weapon,
        hits=tuple(each.chances.hit[0] for each in all_odds),
        damages=tuple(each.damage[0] for each in all_odds),
        hurts_normally=any(each.normal_hit.most for each in all_odds),
    )


def _shots(routine: Routine, weapons: tuple[Weapon, ...]) -> list[Shot]:
    bow = weapons[0]
    shots = [
        Shot(bow.unrolled[min(index, len(bow.unrolled) - 1)], bonus)
        for index, bonus in enumerate(bow.attack.bonuses)
    ]
    if routine.has_second_arrow:
        shots[0] = shots[0]._replace(second_arrow=weapons[1].unrolled[0])
    return shots

"""What one actor's real attacks do to another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple

from gambeson.assessment import Assessment
from gambeson.errors import ActorError
from gambeson.model.arms import ActorAttack
from gambeson.model.attack import Attack
from gambeson.model.creature import Creature
from gambeson.odds.blow import Blow
from gambeson.odds.chances import chances
from gambeson.odds.harm import NO_HARM, expected, harm
from gambeson.rules.defenses import Defenses, Variant
from gambeson.variants.standard import STANDARD_RULES

_PAIRED = frozenset({"claw", "hoof", "pincer", "slam", "talon", "tentacle", "wing"})


class Weapon(NamedTuple):
    attack: ActorAttack
    blow: Blow
    later: tuple[Blow, ...]
    """The second attack and so on, if their damage differs from the first's."""

    @property
    def words(self) -> str:
        bonuses = "/".join(f"{bonus:+}" for bonus in self.attack.bonuses)
        return f"{self.attack.item} {bonuses}".strip()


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
    """Expected, with misses and critical hits."""
    rounds: float | None
    """The target's hit points divided by that. None if it cannot be hurt."""
    is_bypassed: bool
    """The variant's armor does nothing against it."""
    needs_a_critical: bool


class _Yield(NamedTuple):
    weapon: Weapon
    hit: float
    damage: float
    first: float
    """Expected of the first attack alone."""
    hurts_normally: bool


def combatant(assessment: Assessment, variants: Iterable[Variant] = ()) -> Combatant:
    """With its defenses under the standard rules, its own variant and each fitting one of these."""
    creature, in_play, arms = assessment.creature, assessment.defenses, assessment.arms()
    others = (each for each in (STANDARD_RULES, *variants) if each.fits(creature.family))
    defenses = {
        each.name: each.defenses(creature, assessment.rules)
        for each in others
        if each.name != in_play.variant.name
    }
    attacker = replace(creature, thac0=19)  # An old-school attack's bonuses hold its THAC0 already.
    return Combatant(
        name=assessment.document.title,
        is_pc=creature.is_pc,
        hit_points=arms.hit_points,
        attacks=[_weapon(each, attacker) for each in arms.attacks],
        creature=creature,
        variant=in_play.variant.name,
        defenses=defenses | {in_play.variant.name: in_play},
        warnings=arms.warnings,
    )


def forecast(attacker: Combatant, target: Combatant, variant: str) -> Forecast | None:
    """The better of the best weapon and all natural attacks together."""
    armed = [each for each in attacker.attacks if each.attack.damage]
    if not armed or attacker.creature.family != target.creature.family:
        return None
    defenses = target.defenses[variant]
    try:
        yields = [_yield(each, defenses) for each in armed]
    except ActorError as error:
        raise ActorError(f"{attacker.name} against {target.name}: {error}") from error
    natural = _natural_attacks(yields)
    routines = [[each] for each in yields if "natural" not in each.weapon.attack.traits]
    best = max(filter(None, (*routines, natural)), key=_merit)
    damage = sum(each.damage for each in best)
    return Forecast(
        attack=", ".join(each.weapon.words for each in best),
        hit=best[0].hit,
        damage=damage,
        rounds=max(target.hit_points, 0) / damage if damage else None,
        is_bypassed=all(defenses.is_armor_bypassed(x.weapon.blow.normal.highest) for x in best),
        needs_a_critical=damage > 0 and not any(each.hurts_normally for each in best),
    )


def best_attack(attacker: Combatant, defenses: Defenses) -> Weapon | None:
    """For a single attack on this target."""
    yields = (_yield(each, defenses) for each in attacker.attacks)
    best = max(yields, key=lambda each: (each.first, each.hit), default=None)
    return best.weapon if best else None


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
        Blow(facts, *attack.damage_of(index), attacker)
        for index in range(1 + len(attack.later_damage))
    )
    return Weapon(attack, first, tuple(later))


def _yield(weapon: Weapon, defenses: Defenses) -> _Yield:
    blow = weapon.blow
    hit, critical = chances(defenses, blow, weapon.attack.bonuses or (0,), blow.attacker)
    harms = [
        (harm(defenses, each.normal), harm(defenses, each.critical) if any(critical) else NO_HARM)
        for each in (blow, *weapon.later)
    ]
    damage = [expected(h, c, *pair) for h, c, pair in zip(hit, critical, cycle(harms))]
    hurts_normally = any(normal.most for normal, _ in harms)
    return _Yield(weapon, hit[0], sum(damage), damage[0], hurts_normally)


def _natural_attacks(yields: list[_Yield]) -> list[_Yield]:
    """Each name once, at its best: a stat block lists a bite again for each of its routines."""
    by_name: dict[str, list[_Yield]] = {}
    for each in yields:
        if "natural" in each.weapon.attack.traits:
            by_name.setdefault(each.weapon.attack.item.casefold(), []).append(each)
    routine = []
    for name, ways in by_name.items():
        best = max(ways, key=lambda each: each.damage)
        twins = [each for each in ways if each.weapon.attack == best.weapon.attack]
        routine += twins if name in _PAIRED else [best]
    return routine


def _merit(routine: list[_Yield]) -> tuple[float, float]:
    return sum(each.damage for each in routine), routine[0].hit

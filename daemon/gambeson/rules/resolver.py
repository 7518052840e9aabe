"""Resolves one attack under its target's variant. It rolls no dice: the caller gives the rolls."""

import math
from dataclasses import dataclass, field

from gambeson.model.attack import Attack, Outcome
from gambeson.model.creature import Creature
from gambeson.rules.attacker import made_by
from gambeson.rules.creature_types import NO_CRITICALS, protecting_trait
from gambeson.rules.damage import DamageTaken, damage_taken
from gambeson.rules.defenses import AttackKind, CriticalDefense, Defenses, NumberToHit
from gambeson.rules.hit import Hit, has_trait, hit_of, is_precision, without_precision
from gambeson.rules.saves import after_the_save
from gambeson.rules.steps import Stage, Step, Term

Stands = bool | None
"""Whether a critical hit stands. It is None until the die that decides it has been rolled."""


@dataclass(slots=True)
class Resolution:
    """An attack's outcome, and the steps that led to it."""

    outcome: Outcome
    """Its own `steps` stay empty until `with_step_messages` puts words on those below."""
    steps: list[Step]
    critical_steps: list[Step] = field(default_factory=list)
    """The steps for the damage of a critical hit that stands, or still may."""
    fortified_steps: list[Step] = field(default_factory=list)
    """The steps for the damage that is left once fortification has negated a sneak attack."""

    @property
    def all_steps(self) -> list[Step]:
        return [*self.steps, *self.critical_steps, *self.fortified_steps]

    def set_taken(self, taken: DamageTaken | None) -> None:
        """Sets the damage to apply, or marks it as unknown while a roll is pending."""
        self.outcome.taken, self.outcome.taken_nonlethal = taken or (None, 0)


def resolve(defenses: Defenses, attack: Attack, attacker: Creature | None = None) -> Resolution:
    if attacker:
        attack = made_by(attacker, attack, defenses)
    against = number_to_hit(defenses, attack)
    roll = _attack_roll(attack, defenses.creature, against)
    outcome = Outcome(
        variant=defenses.variant.name,
        hit=roll.passed,
        against=against.value,
        against_label=against.label,
        damage=0,
        taken=0,
        steps=[],
    )
    resolution = Resolution(outcome, [roll])
    if attack.flat_footed and "uncanny-dodge" in defenses.creature.traits:
        resolution.steps.append(Step(Stage.UNCANNY_DODGE))
    if outcome.hit:
        attack, steps = after_the_save(attack, defenses.creature)
        resolution.steps += steps
        _resolve_hit(resolution, defenses, attack)
    return resolution


def number_to_hit(defenses: Defenses, attack: Attack) -> NumberToHit:
    kind: AttackKind = "maneuver" if attack.maneuver else "touch" if attack.touch else "weapon"
    label, number = defenses.against(kind, flat_footed=attack.flat_footed)
    if kind == "weapon":
        if has_trait(attack, "brilliant energy") and (lost := defenses.lost_to_brilliant_energy()):
            label, number = f"{label} without armor and shield", number - lost
    elif kind == "touch":
        # A ghost's ray is an ordinary touch attack, which passes through mage armor.
        is_ghost = has_trait(attack, "incorporeal") and not has_trait(attack, "spell")
        if is_ghost and (kept := defenses.kept_against_an_incorporeal_touch()):
            label, number = f"{label} with force and ghost touch", number + kept
    return NumberToHit(label, number + attack.defense_modifier)


def lowest_hit(against: float, bonus: float) -> int:
    """Returns the lowest natural roll that hits. A 1 always misses, and a 20 always hits."""
    return min(max(math.ceil(against - bonus), 2), 20)


def threat_range(attack: Attack, target: Creature) -> range:
    """Returns the natural rolls that threaten a critical hit, if they hit."""
    can_threaten = attack.multiplier > 1 and not attack.maneuver and target.family == "d20"
    return range(attack.threat, 21) if can_threaten else range(0)


def immunity_to_criticals(target: Defenses, hit: Hit) -> str | None:
    """Returns the trait that makes the target immune to this critical hit, if it has one."""
    return protecting_trait(target.target_kind, NO_CRITICALS, hit.kind)


def _attack_roll(attack: Attack, target: Creature, against: NumberToHit) -> Step:
    if attack.verdict:
        return Step(Stage.VERDICT, source=attack.verdict, passed=attack.verdict != "miss")
    if attack.roll is None:
        return Step(Stage.NO_ROLL, passed=True)
    if attack.maneuver and target.helpless:
        return Step(Stage.HELPLESS, passed=True)
    stage = Stage.NATURAL_ROLL if attack.roll in (1, 20) else Stage.ATTACK_ROLL
    hits = attack.roll >= lowest_hit(against.value, attack.bonus)
    bonus = (Term("bonus", attack.bonus),)
    return Step(stage, attack.roll, against.label, against.value, bonus, hits)


def _resolve_hit(resolution: Resolution, defenses: Defenses, attack: Attack) -> None:
    outcome = resolution.outcome
    normal, steps = damage_taken(defenses, hit_of(attack, critical=False))
    outcome.damage, outcome.nonlethal = normal
    resolution.set_taken(normal)
    resolution.steps += steps

    stands: Stands = True
    if attack.verdict == "critical":
        outcome.threat = True
    else:
        stands = _resolve_threat(resolution, defenses, attack)
        if defenses.fortification:
            stands = _resolve_fortification(resolution, defenses, attack, stands)
    if not outcome.threat:
        return

    critical, steps = damage_taken(defenses, hit_of(attack, critical=True))
    outcome.critical_damage, outcome.critical_nonlethal = critical
    if stands is not False:
        resolution.critical_steps = steps
        outcome.critical = bool(stands)
        resolution.set_taken(critical if stands else None)


def _resolve_threat(resolution: Resolution, defenses: Defenses, attack: Attack) -> Stands:
    roll = attack.roll or 0
    if attack.verdict or roll not in threat_range(attack, defenses.creature):
        return False
    if trait := immunity_to_criticals(defenses, hit_of(attack, critical=True)):
        resolution.steps.append(Step(Stage.NO_THREAT, reason=trait))
        return False
    resolution.outcome.threat = True
    resolution.outcome.fortification = defenses.fortification
    if defense := defenses.critical_defense(attack):
        return _resolve_critical_defense(resolution, defense, roll, attack.defense_roll)
    return _resolve_confirmation(resolution, attack)


def _resolve_confirmation(resolution: Resolution, attack: Attack) -> Stands:
    outcome, roll = resolution.outcome, attack.confirmation_roll
    bonus = attack.bonus if attack.confirmation_bonus is None else attack.confirmation_bonus
    needs = lowest_hit(outcome.against, bonus)
    outcome.critical_check, outcome.critical_needs = "confirmation", needs
    outcome.critical_dc, outcome.critical_bonus = outcome.against, bonus
    against = (Term(outcome.against_label, outcome.against),)
    resolution.steps.append(Step(Stage.CONFIRMATION, bonus, result=needs, terms=against))
    if roll is None:
        outcome.pending = "confirmation"
        return None
    resolution.steps.append(Step(Stage.CONFIRMATION_ROLL, roll, passed=roll >= needs))
    return roll >= needs


def _resolve_critical_defense(
    resolution: Resolution, defense: CriticalDefense, attack_roll: int, roll: int | None
) -> Stands:
    outcome, needs = resolution.outcome, defense.needs(attack_roll)
    outcome.critical_check, outcome.critical_needs = "defense", needs
    outcome.critical_dc, outcome.critical_bonus = defense.dc(attack_roll), defense.bonus
    dc = defense.dc_terms(attack_roll)
    resolution.steps.append(Step(Stage.DEFENSE, defense.bonus, result=needs, terms=dc))
    if roll is None:
        outcome.pending = "defense"
        return None
    resolution.steps.append(Step(Stage.DEFENSE_ROLL, roll, passed=roll < needs))
    return roll < needs


def _resolve_fortification(
    resolution: Resolution, defenses: Defenses, attack: Attack, stands: Stands
) -> Stands:
    """One roll negates both a critical hit and sneak attack, once the threat is decided."""
    outcome, chance = resolution.outcome, defenses.fortification
    at_stake = [] if stands is False else ["a critical"]
    fortified, steps = None, list[Step]()
    if any(map(is_precision, attack.damage)):
        plain, steps = damage_taken(defenses, hit_of(without_precision(attack), critical=False))
        if plain.total != outcome.damage:  # Otherwise the sneak attack adds nothing to negate.
            fortified, outcome.fortified_damage = plain, plain.total
            at_stake.append("sneak attack")
    if not at_stake:
        return False

    outcome.fortification = chance
    roll = attack.fortification_roll
    if roll is None or stands is None:
        outcome.pending = outcome.pending or "fortification"
        source = " and ".join(at_stake)
        resolution.steps.append(Step(Stage.FORTIFICATION, source=source, result=chance))
        resolution.set_taken(None)
        return False if stands is False else None

    negates = roll <= chance
    resolution.steps.append(Step(Stage.FORTIFICATION_ROLL, roll, result=chance, passed=not negates))
    if negates and fortified:
        resolution.set_taken(fortified)
        resolution.fortified_steps = steps
    return stands and not negates

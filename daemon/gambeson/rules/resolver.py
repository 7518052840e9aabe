"""Resolves one attack. Pure: the caller rolls the dice. An attack follows its target's rules."""

import math
from dataclasses import dataclass, field

from gambeson.model.attack import Attack, Outcome
from gambeson.model.creature import Creature
from gambeson.model.terms import as_term
from gambeson.rules.damage import DamageTaken, damage_taken
from gambeson.rules.defenses import AttackKind, CriticalDefense, Defenses, NumberToHit
from gambeson.rules.hit import Hit, hit_of, is_precision, traits_of, without_precision
from gambeson.rules.nature import NO_CRITICALS, protecting_trait
from gambeson.rules.saves import after_the_save
from gambeson.rules.steps import Stage, Step, Term


@dataclass(slots=True)
class Resolution:
    outcome: Outcome
    """Its `steps` are empty until `wording.with_step_messages` fills them in."""
    steps: list[Step]
    critical_steps: list[Step] = field(default_factory=list)
    """The damage of a critical hit that stands, or still may."""
    fortified_steps: list[Step] = field(default_factory=list)
    """The damage that is left once fortification has negated a sneak attack."""


def resolve(defenses: Defenses, attack: Attack, attacker: Creature | None = None) -> Resolution:
    against = number_to_hit(defenses, attack, attacker)
    roll = _attack_roll(defenses, attack, attacker, against)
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
        _resolve_hit(resolution, defenses, attack, attacker)
    return resolution


def number_to_hit(
    defenses: Defenses, attack: Attack, attacker: Creature | None = None
) -> NumberToHit:
    """The number that the attack has to reach."""
    kind: AttackKind = "maneuver" if attack.maneuver else "touch" if attack.touch else "weapon"
    label, number = defenses.against(kind, flat_footed=attack.flat_footed)
    is_brilliant = kind == "weapon" and "brilliant energy" in map(as_term, attack.traits)
    if is_brilliant and (lost := defenses.lost_to_brilliant_energy()):
        label, number = f"{label} without armor and shield", number - lost
    is_ghostly = kind == "touch" and _is_incorporeal_touch(attack, attacker)
    if is_ghostly and (kept := defenses.kept_against_an_incorporeal_touch()):
        label, number = f"{label} with force and ghost touch", number + kept
    return NumberToHit(label, number + attack.defense_modifier)


def _is_incorporeal_touch(attack: Attack, attacker: Creature | None) -> bool:
    """A ghost's ray is an ordinary touch attack, which passes through mage armor."""
    traits = traits_of(attack, attacker)
    return "incorporeal" in traits and "spell" not in traits


def is_hit(roll: int, bonus: float, against: float) -> bool:
    return roll == 20 or (roll > 1 and roll + bonus >= against)


def threatens(attack: Attack, target: Creature, roll: int | None) -> bool:
    can_threaten = attack.multiplier > 1 and not attack.maneuver and target.family == "d20"
    return can_threaten and roll is not None and roll >= attack.threat


def spared_criticals(target: Defenses, hit: Hit) -> str | None:
    """The trait that makes it so, if any."""
    return protecting_trait(target.body, NO_CRITICALS, hit.sort)


def confirmation_needs(against: float, bonus: float) -> int:
    return min(max(math.ceil(against - bonus), 2), 20)


def defense_needs(defense: CriticalDefense) -> int:
    """21 if no roll is enough."""
    return min(max(math.ceil(sum([term.amount for term in defense.dc]) - defense.bonus), 1), 21)


def _attack_roll(
    defenses: Defenses, attack: Attack, attacker: Creature | None, against: NumberToHit
) -> Step:
    if attack.verdict:
        return Step(Stage.VERDICT, source=attack.verdict, passed=attack.verdict != "miss")
    if attack.roll is None:
        return Step(Stage.NO_ROLL, passed=True)
    if attack.maneuver and defenses.creature.helpless:
        return Step(Stage.HELPLESS, passed=True)
    bonus = attack.bonus + (defenses.bonus_of(attacker) if attacker else 0)
    stage = Stage.NATURAL_ROLL if attack.roll in (1, 20) else Stage.ATTACK_ROLL
    hits = is_hit(attack.roll, bonus, against.value)
    return Step(stage, attack.roll, *against, (Term("bonus", bonus),), hits)


def _resolve_hit(
    resolution: Resolution, defenses: Defenses, attack: Attack, attacker: Creature | None
) -> None:
    outcome = resolution.outcome
    normal, steps = damage_taken(defenses, hit_of(attack, attacker, critical=False))
    outcome.damage, outcome.nonlethal = normal
    _settle(outcome, normal)
    resolution.steps += steps
    if attack.verdict == "critical":
        outcome.threat = True
        _critical_damage(resolution, defenses, hit_of(attack, attacker, critical=True), stands=True)
        return

    critical = _threat(resolution, defenses, attack, attacker)
    stands = _check_threat(resolution, defenses, attack, attacker) if critical else False
    if outcome.threat:
        outcome.fortification = defenses.fortification
    if defenses.fortification:
        stands = _meet_fortification(resolution, defenses, attack, attacker, stands=stands)
    if critical:
        _critical_damage(resolution, defenses, critical, stands=stands)


def _threat(
    resolution: Resolution, defenses: Defenses, attack: Attack, attacker: Creature | None
) -> Hit | None:
    """Returns the critical hit that the attack threatens, if the target can suffer one."""
    if attack.verdict or not threatens(attack, defenses.creature, attack.roll):
        return None
    hit = hit_of(attack, attacker, critical=True)
    if trait := spared_criticals(defenses, hit):
        resolution.steps.append(Step(Stage.NO_THREAT, reason=trait))
        return None
    resolution.outcome.threat = True
    return hit


def _check_threat(
    resolution: Resolution, defenses: Defenses, attack: Attack, attacker: Creature | None
) -> bool | None:
    """Returns whether the critical stands, or None until the die is known."""
    if defense := defenses.critical_defense(attack, attacker, attack.roll or 0):
        return _defend(resolution, defense, attack.defense_roll)
    return _confirm(resolution, attack)


def _meet_fortification(
    resolution: Resolution,
    defenses: Defenses,
    attack: Attack,
    attacker: Creature | None,
    *,
    stands: bool | None,
) -> bool | None:
    """One roll negates both a critical and sneak attack. Returns whether a critical is left."""
    outcome, fortified = resolution.outcome, None
    if any(map(is_precision, attack.damage)):
        plain = hit_of(without_precision(attack), attacker, critical=False)
        fortified, steps = damage_taken(defenses, plain)
        if fortified.total == outcome.damage:  # The sneak attack adds nothing to be negated.
            fortified = None
    at_stake = ["a critical"] if stands is not False else []
    at_stake += ["sneak attack"] if fortified else []
    if not at_stake:
        return stands

    outcome.fortification = defenses.fortification
    roll = attack.fortification_roll if stands is not None else None
    gets_through = _fortify(resolution, roll, " and ".join(at_stake))
    if fortified:
        outcome.fortified_damage = fortified.total
        if gets_through is None:
            _settle(outcome, None)
        elif not gets_through:
            _settle(outcome, fortified)
            resolution.fortified_steps = steps
    return stands if stands is False else gets_through


def _critical_damage(
    resolution: Resolution, defenses: Defenses, hit: Hit, *, stands: bool | None
) -> None:
    outcome = resolution.outcome
    taken, steps = damage_taken(defenses, hit)
    outcome.critical_damage, outcome.critical_nonlethal = taken.total, taken.nonlethal
    if stands is not False:
        resolution.critical_steps = steps
        outcome.critical = bool(stands)
        _settle(outcome, taken if stands else None)


def _settle(outcome: Outcome, taken: DamageTaken | None) -> None:
    outcome.taken, outcome.taken_nonlethal = taken or (None, 0)


def _confirm(resolution: Resolution, attack: Attack) -> bool | None:
    """Whether the critical stands. None until the die is known."""
    outcome, roll = resolution.outcome, attack.confirmation_roll
    bonus = attack.bonus if attack.confirmation_bonus is None else attack.confirmation_bonus
    needs = confirmation_needs(outcome.against, bonus)
    outcome.critical_check, outcome.critical_needs = "confirmation", needs
    outcome.critical_dc, outcome.critical_bonus = outcome.against, bonus
    against = (Term(outcome.against_label, outcome.against),)
    resolution.steps.append(Step(Stage.CONFIRMATION, bonus, result=needs, terms=against))
    if roll is None:
        outcome.pending = "confirmation"
        return None
    resolution.steps.append(Step(Stage.CONFIRMATION_ROLL, roll, passed=roll >= needs))
    return roll >= needs


def _defend(resolution: Resolution, defense: CriticalDefense, roll: int | None) -> bool | None:
    outcome, dc = resolution.outcome, sum(term.amount for term in defense.dc)
    needs = defense_needs(defense)
    outcome.critical_check, outcome.critical_needs = "defense", needs
    outcome.critical_dc, outcome.critical_bonus = dc, defense.bonus
    resolution.steps.append(Step(Stage.DEFENSE, defense.bonus, result=needs, terms=defense.dc))
    if roll is None:
        outcome.pending = "defense"
        return None
    resolution.steps.append(Step(Stage.DEFENSE_ROLL, roll, passed=roll < needs))
    return roll < needs


def _fortify(resolution: Resolution, roll: int | None, at_stake: str) -> bool | None:
    outcome = resolution.outcome
    chance = outcome.fortification
    if roll is None:
        outcome.pending = outcome.pending or "fortification"
        resolution.steps.append(Step(Stage.FORTIFICATION, source=at_stake, result=chance))
        return None
    stands = roll > chance
    resolution.steps.append(Step(Stage.FORTIFICATION_ROLL, roll, result=chance, passed=stands))
    return stands

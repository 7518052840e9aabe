"""Resolves one attack under its target's variant. It rolls no dice: the caller gives the rolls."""

import math
from dataclasses import dataclass, field, replace

from gambeson.model.attack import Attack, Outcome, RequiredRoll
from gambeson.model.creature import Creature
from gambeson.rules import rolls
from gambeson.rules.attacker import made_by
from gambeson.rules.creature_types import NO_CRITICALS, protecting_trait
from gambeson.rules.damage import ResolvedDamage, damage_taken
from gambeson.rules.defenses import AttackKind, Defenses, NumberToHit
from gambeson.rules.hit import Hit, has_trait, hit_of, is_precision, without_precision
from gambeson.rules.saves import after_the_save
from gambeson.rules.steps import BRANCH_STAGES, Stage, Step, Term

Stands = bool | None
"""Whether a hit or a critical hit stands. It is None until the die that decides it is rolled."""


@dataclass(slots=True)
class Resolution:
    """An attack's outcome, and the steps that led to it."""

    outcome: Outcome
    """Its own `steps` stay empty until `with_step_messages` puts words on those below."""
    steps: list[Step] = field(default_factory=list)
    critical_steps: list[Step] = field(default_factory=list)
    """The steps for the damage of a critical hit that stands, or still may."""
    fortified_steps: list[Step] = field(default_factory=list)
    """The steps for the damage that is left once fortification has negated a sneak attack."""
    is_threat_open: bool = False
    """A roll is still to decide whether the hit is critical."""
    reach: float = math.inf
    """The highest number that the attack would have hit."""

    @property
    def all_steps(self) -> list[Step]:
        return [*self.steps, *self.critical_steps, *self.fortified_steps]

    def wait_for(self, roll: RequiredRoll) -> None:
        """Leaves the damage open. Rolls are made one by one, so an earlier one keeps its turn."""
        if not self.outcome.pending:
            self.outcome.required_roll, self.outcome.pending = roll, roll.name
            self.outcome.taken = None

    def decide(self, check: rolls.Check, attack: Attack) -> Stands:
        """Returns whether the check has gone the attacker's way, and waits if it is not made."""
        die = None if self.outcome.pending else getattr(attack, f"{check.roll.name}_roll")
        if die is None or check.is_threat:
            self.steps.append(check.announcement)
        if die is None:
            self.wait_for(check.roll)
            return None
        passed: bool = (die >= check.needs) == check.is_high_good_for_attacker
        self.steps.append(check.result._replace(amount=die, passed=passed))
        return passed


def resolve(
    defenses: Defenses,
    attack: Attack,
    attacker: Creature | None = None,
    *,
    keeps_its_reach: bool = False,
) -> Resolution:
    """Returns what the attack does to the target, or the next roll that is needed to tell.

    To a house rule's `reaches`, an attack with a `verdict` has hit any number. With
    `keeps_its_reach`, its own roll counts there instead, if that roll hits.
    """
    if attacker:
        attack = made_by(attacker, attack, defenses)
    against = number_to_hit(defenses, attack)
    outcome = Outcome(
        variant=defenses.variant.name,
        hit=None,
        against=against.value,
        against_label=against.label,
        damage=0,
        taken=0,
        steps=[],
    )
    resolution = Resolution(outcome)
    outcome.hit = _resolve_attack_roll(resolution, defenses, attack, against)
    if attack.flat_footed and "uncanny-dodge" in defenses.creature.traits:
        resolution.steps.append(Step(Stage.UNCANNY_DODGE))
    if outcome.hit is None:
        outcome.damage = None
    elif outcome.hit:
        if _is_rolled_by_the_target(defenses, attack):
            die = attack.defender_roll
            attack = replace(attack, roll=rolls.opposite_face(die) if die else None)
        if keeps_its_reach or not attack.verdict:
            resolution.reach = _reach(attack, against)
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


def threat_range(attack: Attack, target: Creature) -> range:
    """Returns the natural rolls that threaten a critical hit, if they hit."""
    can_threaten = attack.multiplier > 1 and not attack.maneuver and target.family == "d20"
    return range(attack.threat, 21) if can_threaten else range(0)


def immunity_to_criticals(target: Defenses, hit: Hit) -> str | None:
    """Returns the trait that makes the target immune to this critical hit, if it has one."""
    return protecting_trait(target.target_kind, NO_CRITICALS, hit.kind)


def _is_rolled_by_the_target(defenses: Defenses, attack: Attack) -> bool:
    """A defender's die that comes with no attack roll counts whatever the table's rules are."""
    return attack.defender_roll is not None if attack.roll is None else defenses.rolls_for_itself


def _resolve_attack_roll(
    resolution: Resolution, defenses: Defenses, attack: Attack, against: NumberToHit
) -> Stands:
    if attack.verdict:
        step = Step(Stage.VERDICT, source=attack.verdict, passed=attack.verdict != "miss")
    elif (attack.roll or attack.defender_roll) and attack.maneuver and defenses.creature.helpless:
        step = Step(Stage.HELPLESS, passed=True)
    elif _is_rolled_by_the_target(defenses, attack):
        return resolution.decide(rolls.defender(against, attack.bonus), attack)
    elif attack.roll is None:
        step = Step(Stage.NO_ROLL, passed=True)
    else:
        stage = Stage.NATURAL_ROLL if attack.roll in (1, 20) else Stage.ATTACK_ROLL
        hits = attack.roll >= rolls.lowest_hit(against.value, attack.bonus)
        bonus = (Term("bonus", attack.bonus),)
        step = Step(stage, attack.roll, against.label, against.value, bonus, hits)
    resolution.steps.append(step)
    return step.passed


def _reach(attack: Attack, against: NumberToHit) -> float:
    """A natural 20 reaches any number, and so does a hit that its roll did not earn."""
    if not attack.roll or not rolls.lowest_hit(against.value, attack.bonus) <= attack.roll < 20:
        return math.inf
    return attack.roll + attack.bonus - attack.defense_modifier


def _resolve_hit(resolution: Resolution, defenses: Defenses, attack: Attack) -> None:
    outcome = resolution.outcome
    final = normal = damage_taken(defenses, hit_of(attack, critical=False), resolution.reach)
    outcome.damage, outcome.nonlethal = normal.taken or (None, 0)
    resolution.steps += normal.steps

    stands: Stands = True
    if attack.verdict == "critical":
        outcome.threat = True
    else:
        stands = _resolve_threat(resolution, defenses, attack)
        if defenses.fortification:
            stands, final = _resolve_fortification(resolution, defenses, attack, stands, normal)
    if outcome.threat:
        critical = damage_taken(defenses, hit_of(attack, critical=True), resolution.reach)
        outcome.critical_damage, outcome.critical_nonlethal = critical.taken or (None, None)
        if stands is not False:
            said = [step for step in normal.steps if step.stage in BRANCH_STAGES]
            resolution.critical_steps = [step for step in critical.steps if step not in said]
            outcome.critical = bool(stands)
            final, resolution.is_threat_open = critical, stands is None

    # Armor dice come last, because a house rule may have other dice for a critical hit.
    if not final.taken:
        resolution.wait_for(rolls.armor(final.armor_dice))
    elif not outcome.pending:
        outcome.taken, outcome.taken_nonlethal = final.taken


def _resolve_threat(resolution: Resolution, defenses: Defenses, attack: Attack) -> Stands:
    outcome, roll = resolution.outcome, attack.roll or 0
    if attack.verdict or roll not in threat_range(attack, defenses.creature):
        return False
    if trait := immunity_to_criticals(defenses, hit_of(attack, critical=True)):
        resolution.steps.append(Step(Stage.NO_THREAT, reason=trait))
        return False
    outcome.threat, outcome.fortification = True, defenses.fortification
    if defense := defenses.critical_defense(attack):
        outcome.critical_check, check = "defense", rolls.critical_defense(defense, roll)
    else:
        against = NumberToHit(outcome.against_label, outcome.against)
        bonus = attack.bonus if attack.confirmation_bonus is None else attack.confirmation_bonus
        outcome.critical_check, check = "confirmation", rolls.confirmation(against, bonus)
    outcome.critical_dc, outcome.critical_bonus = check.roll.against, check.roll.bonus
    outcome.critical_needs = check.needs
    return resolution.decide(check, attack)


def _resolve_fortification(
    resolution: Resolution,
    defenses: Defenses,
    attack: Attack,
    stands: Stands,
    normal: ResolvedDamage,
) -> tuple[Stands, ResolvedDamage]:
    """One roll negates both a critical hit and sneak attack, once the threat is decided.

    It returns whether the critical hit stands, and the damage to take if it does not.
    """
    outcome, fortified = resolution.outcome, normal
    at_stake = [] if stands is False else ["a critical"]
    if any(map(is_precision, attack.damage)):
        hit = hit_of(without_precision(attack), critical=False)
        plain = damage_taken(defenses, hit, resolution.reach)
        # Where the two are known to be equal, the sneak attack adds nothing to negate.
        if not plain.taken or plain.taken.total != outcome.damage:
            fortified = plain
            outcome.fortified_damage = plain.taken.total if plain.taken else None
            at_stake.append("sneak attack")
    if not at_stake:
        return False, normal

    outcome.fortification = chance = defenses.fortification
    gets_through = resolution.decide(rolls.fortification(chance, " and ".join(at_stake)), attack)
    if gets_through is None:
        return (False if stands is False else None), normal
    if gets_through:
        return stands, normal
    if fortified is not normal:
        resolution.fortified_steps = fortified.steps
    return False, fortified

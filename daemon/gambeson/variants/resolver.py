"""Resolves one attack. Pure: the caller rolls the dice. An attack follows its target's rules."""

import math

from gambeson.model.attack import Attack, Outcome
from gambeson.model.creature import Creature
from gambeson.model.derived import Tally
from gambeson.variants.armor_as_dr import critical_dc_modifier
from gambeson.variants.base import AttackKind, Variant
from gambeson.variants.damage import damage_taken
from gambeson.variants.hit import attacker_size, hit_of


def resolve(defender: Variant, attack: Attack, attacker: Creature | None = None) -> Outcome:
    target = defender.creature
    kind: AttackKind = "maneuver" if attack.maneuver else "touch" if attack.touch else "weapon"
    label, against = defender.against(kind, flat_footed=attack.flat_footed)
    against += attack.defense_modifier
    hit, why = _to_hit(defender, attack, attacker, f"{label} {against:g}", against)
    outcome = Outcome(
        variant=defender.name,
        hit=hit,
        against=against,
        against_label=label,
        damage=0,
        taken=0,
        steps=[why],
    )
    if not hit:
        return outcome
    outcome.damage, steps = damage_taken(defender, hit_of(attack, attacker, critical=False))
    outcome.taken = outcome.damage
    outcome.steps += steps

    can_threaten = attack.multiplier > 1 and not attack.maneuver and target.family == "d20"
    if attack.roll is None or attack.roll < attack.threat or not can_threaten:
        return outcome
    if not target.immunities.isdisjoint({"critical hits", "criticals", "critical"}):
        outcome.steps.append("No threat: the target is immune to critical hits")
        return outcome
    outcome.threat = True
    outcome.fortification = int(target.fortification.value)
    defense = defender.critical_defense(flat_footed=attack.flat_footed)
    if defense is None:
        stands = _confirm(outcome, attack)
    else:
        dc = Tally().plus("die", attack.roll)
        dc = dc.plus("attacker", critical_dc_modifier(attacker).value if attacker else 0)
        dc = dc.plus("size", max(0, attacker_size(attack, attacker) - target.size))
        stands = _defend(outcome, dc, defense, attack.defense_roll)
    if stands is not False and outcome.fortification:
        stands = _fortify(outcome, attack.fortification_roll, is_next=bool(stands))

    outcome.critical_damage, steps = damage_taken(defender, hit_of(attack, attacker, critical=True))
    if stands is not False:
        outcome.steps += [f"{'Critical' if stands else 'If critical'}: {step}" for step in steps]
        outcome.critical = bool(stands)
        outcome.taken = outcome.critical_damage if stands else None
    return outcome


def _to_hit(
    defender: Variant, attack: Attack, attacker: Creature | None, defense: str, against: float
) -> tuple[bool, str]:
    if attack.roll is None:
        return True, "Hit: there is no attack roll"
    if attack.maneuver and defender.creature.helpless:
        return True, "Hit: a maneuver against a helpless creature succeeds"
    if attack.roll in (1, 20):
        hit = attack.roll == 20
        return hit, f"{'Hit' if hit else 'Miss'}: a natural {attack.roll}, whatever the {defense}"
    bonus: float = attack.bonus
    if attacker and attacker.family == defender.creature.family == "descending-AC":
        bonus += (20 if defender.name == "ascending-ac" else 19) - attacker.thac0
    total = attack.roll + bonus
    hit = total >= against
    rolled = f"{attack.roll} {'-' if bonus < 0 else '+'} {abs(bonus):g} = {total:g}"
    return hit, f"Hit: {rolled} reaches {defense}" if hit else f"Miss: {rolled} is below {defense}"


def _confirm(outcome: Outcome, attack: Attack) -> bool | None:
    """Whether the critical stands. None until the die is known."""
    bonus = attack.bonus if attack.confirmation_bonus is None else attack.confirmation_bonus
    needs = min(max(math.ceil(outcome.against - bonus), 2), 20)
    outcome.critical_check, outcome.critical_needs = "confirmation", needs
    outcome.critical_dc, outcome.critical_bonus = outcome.against, bonus
    outcome.steps.append(
        f"Threat: the attacker confirms with d20{bonus:+g} against {outcome.against:g}, "
        f"on {needs} or more"
    )
    if attack.confirmation_roll is None:
        outcome.pending = "confirmation"
        return None
    stands = attack.confirmation_roll >= needs
    outcome.steps.append(f"Rolled {attack.confirmation_roll}: {'' if stands else 'not '}confirmed")
    return stands


def _defend(outcome: Outcome, dc: Tally, defense: float, roll: int | None) -> bool | None:
    needs = min(max(math.ceil(dc.value - defense), 1), 21)
    outcome.critical_check, outcome.critical_needs = "defense", needs
    outcome.critical_dc, outcome.critical_bonus = dc.value, defense
    parts = " + ".join(f"{line.label} {line.value:g}" for line in dc.lines)
    chance = {1: "it cannot fail", 21: "it cannot succeed"}.get(needs, f"it needs {needs} or more")
    outcome.steps.append(
        f"Threat: the target's critical defense is d20{defense:+g} against DC {dc.value:g} "
        f"({parts}); {chance}"
    )
    if roll is None:
        outcome.pending = "defense"
        return None
    stands = roll < needs
    outcome.steps.append(f"Rolled {roll}: {'the check fails' if stands else 'only a normal hit'}")
    return stands


def _fortify(outcome: Outcome, roll: int | None, *, is_next: bool) -> bool | None:
    chance = outcome.fortification
    if roll is None or not is_next:
        outcome.pending = outcome.pending or "fortification"
        outcome.steps.append(f"Fortification negates a critical on 1 to {chance} of d100")
        return None
    stands = roll > chance
    outcome.steps.append(
        f"Fortification {chance}%, rolled {roll}: {'fails' if stands else 'negated'}"
    )
    return stands

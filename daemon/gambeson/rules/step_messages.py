"""Puts words on the steps of an attack, for the command, the API and the bridge."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from gambeson.model.attack import Outcome
from gambeson.rules.creature_types import PLAIN_IMMUNITIES
from gambeson.rules.resolver import Resolution
from gambeson.rules.steps import Stage, Step, Term


def with_step_messages(resolution: Resolution) -> Outcome:
    """Returns the outcome with one sentence for each of `resolution.all_steps`."""
    outcome = resolution.outcome
    lead = "Critical" if outcome.critical else "If critical"
    critical = [f"{lead}: {_sentence(step)}" for step in resolution.critical_steps]
    fortified = [f"Without sneak attack: {_sentence(step)}" for step in resolution.fortified_steps]
    return replace(outcome, steps=[*map(_sentence, resolution.steps), *critical, *fortified])


def without_the_dc(step: Step) -> str:
    """Returns a step of the defender's roll without its DC, which gives the attack bonus away."""
    if step.stage is Stage.DEFENDER_ROLL:
        return f"{'Hit' if step.passed else 'Miss'}: the target rolled {step.amount} to defend"
    [term] = step.terms
    return (
        f"In place of the attack roll, the target defends with d20{term.amount:+g} "
        f"({_origin_of_defense_bonus(term)})"
    )


def share_in_words(share: float) -> str:
    """Returns "half", "all", "none" or a fraction such as "2/3"."""
    words: dict[float, str] = {0: "none", 0.5: "half", 1: "all"}
    return words.get(share) or str(Fraction(share).limit_denominator(1000))


def _sentence(step: Step) -> str:
    return _SENTENCES[step.stage](step)


def _natural_roll(step: Step) -> str:
    verdict = "Hit" if step.passed else "Miss"
    return f"{verdict}: a natural {step.amount}, whatever the {step.source} {step.result:g}"


def _die_plus_bonus(step: Step) -> str:
    bonus = sum(term.amount for term in step.terms)
    return f"{step.amount} {'-' if bonus < 0 else '+'} {abs(bonus):g} = {step.amount + bonus:g}"


def _origin_of_defense_bonus(term: Term) -> str:
    return f"{term.source} {term.amount + 10:g}, less 10"


def _attack_roll(step: Step) -> str:
    verdict = "Hit: {} reaches" if step.passed else "Miss: {} is below"
    return f"{verdict.format(_die_plus_bonus(step))} {step.source} {step.result:g}"


def _defender_roll(step: Step) -> str:
    [term], verdict = step.terms, "Hit" if step.passed else "Miss"
    if step.amount in (1, 20):
        return f"{verdict}: the target defends with a natural {step.amount}, whatever the DC"
    return (
        f"{verdict}: the target defends with {_die_plus_bonus(step)} "
        f"({_origin_of_defense_bonus(term)}), which "
        f"{'is below' if step.passed else 'reaches'} DC {step.result:g}"
    )


def _confirmation(step: Step) -> str:
    against = sum(term.amount for term in step.terms)
    return (
        f"Threat: the attacker confirms with d20{step.amount:+g} against {against:g}, "
        f"on {step.result} or more"
    )


def _defense(step: Step) -> str:
    dc = sum(term.amount for term in step.terms)
    parts = " + ".join(f"{term.source} {term.amount:g}" for term in step.terms)
    chances: dict[float, str] = {1: "it cannot fail", 21: "it cannot succeed"}
    return (
        f"Threat: the target's critical defense is d20{step.amount:+g} against DC {dc:g} "
        f"({parts}); {chances.get(step.result, f'it needs {step.result} or more')}"
    )


def _fortification_roll(step: Step) -> str:
    result = "fails" if step.passed else "negated"
    return f"Fortification {step.result}%, rolled {step.amount}: {result}"


def _house_rule(step: Step) -> str:
    return f"House rule: {step.reason}"


def _conversion(step: Step) -> str:
    immune = "" if step.passed else ", which the target does not take"
    return f"{step.amount} of it turns nonlethal{immune}"


def _save(step: Step) -> str:
    share = {0: "no damage", 0.5: "half damage", 1: "full damage"}[step.result]
    ability = f", by {step.reason.replace('-', ' ').title()}" if step.reason else ""
    return f"{step.source.title()} save {'not made' if step.passed else 'made'}: {share}{ability}"


def _no_evasion(step: Step) -> str:
    hindrance = {"helpless": "while helpless", "armor": "in armor this heavy"}[step.reason]
    return f"{step.source.replace('-', ' ').title()} does not work {hindrance}"


def _reduction(step: Step) -> str:
    terms = "".join(
        f" {'-' if term.amount > 0 else '+'} {abs(term.amount):g} ({term.source})"
        for term in step.terms
    )
    return f"{step.amount:g} {step.source}" + (f"{terms} = {step.result:g}" if terms else "")


def _multiplier(step: Step, reason: str) -> str:
    [(_, factor)] = step.terms
    usual = {0.5: "halved", 1.5: "half as much again"}
    share = usual.get(factor) or f"{share_in_words(factor)} of it"
    return f"{step.amount:g} {step.source}, {share}{_why(reason)} = {step.result:g}"


def _why(reason: str) -> str:
    return f" ({reason})" if reason and reason not in PLAIN_IMMUNITIES else ""


_SENTENCES: dict[Stage, Callable[[Step], str]] = {
    Stage.VERDICT: lambda step: f"{step.source.title()}: the GM says so",
    Stage.NO_ROLL: lambda _: "Hit: there is no attack roll",
    Stage.HELPLESS: lambda _: "Hit: a maneuver against a helpless creature succeeds",
    Stage.NATURAL_ROLL: _natural_roll,
    Stage.ATTACK_ROLL: _attack_roll,
    Stage.DEFENDER: lambda step: f"{without_the_dc(step)}, against DC {step.result:g}",
    Stage.DEFENDER_ROLL: _defender_roll,
    Stage.UNCANNY_DODGE: lambda _: (
        "The target has Uncanny Dodge: it is not caught flat-footed, though a feint still works"
    ),
    Stage.NO_THREAT: lambda step: (
        f"No threat: the target is immune to critical hits{_why(step.reason)}"
    ),
    Stage.CONFIRMATION: _confirmation,
    Stage.CONFIRMATION_ROLL: lambda step: (
        f"Rolled {step.amount}: {'confirmed' if step.passed else 'not confirmed'}"
    ),
    Stage.DEFENSE: _defense,
    Stage.DEFENSE_ROLL: lambda step: (
        f"Rolled {step.amount}: {'the check fails' if step.passed else 'only a normal hit'}"
    ),
    Stage.FORTIFICATION: lambda step: (
        f"Fortification negates {step.source} on 1 to {step.result} of d100"
    ),
    Stage.FORTIFICATION_ROLL: _fortification_roll,
    Stage.SAVE: _save,
    Stage.NO_EVASION: _no_evasion,
    Stage.HEALING: lambda step: (
        f"{step.amount:g} {step.source}: no damage. "
        "It would heal this creature, and nothing is healed"
    ),
    Stage.BELOW_ONE: lambda _: "A roll below 1 is 1 nonlethal damage",
    Stage.HOUSE_RULE: _house_rule,
    Stage.HOUSE_RULE_BY_ATTACKER: _house_rule,
    Stage.ARMOR_DICE: lambda step: f"House rule: the target's armor needs a roll of {step.source}",
    Stage.HALF: lambda step: _multiplier(step, ""),
    Stage.SHARE: lambda step: _multiplier(step, "house rule"),
    Stage.CREATURE_TYPE: lambda step: _multiplier(step, step.reason),
    Stage.IMMUNITY: lambda step: f"{step.amount:g} {step.source}: immune{_why(step.reason)}",
    Stage.VULNERABILITY: lambda step: _multiplier(step, "vulnerable"),
    Stage.MINIMUM: lambda step: f"House rule: at least {step.amount} gets through",
    Stage.CONVERSION: _conversion,
    Stage.HARDNESS: _reduction,
    Stage.REDUCTION: _reduction,
    Stage.NOT_REDUCED: lambda step: (
        f"Not taken off: {step.amount:g} of {step.source}; {step.reason}"
    ),
}

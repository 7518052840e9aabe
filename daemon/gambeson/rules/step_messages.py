"""Puts words on the steps of an attack, for the command, the API and the bridge."""

from collections.abc import Callable
from dataclasses import replace

from gambeson.model.attack import Outcome
from gambeson.rules.resolver import Resolution
from gambeson.rules.steps import Stage, Step


def with_step_messages(resolution: Resolution) -> Outcome:
    outcome = resolution.outcome
    lead = "Critical" if outcome.critical else "If critical"
    critical = [f"{lead}: {sentence(step)}" for step in resolution.critical_steps]
    fortified = [f"Without sneak attack: {sentence(step)}" for step in resolution.fortified_steps]
    return replace(outcome, steps=[*map(sentence, resolution.steps), *critical, *fortified])


def sentence(step: Step) -> str:
    return _SENTENCES[step.stage](step)


def _natural_roll(step: Step) -> str:
    verdict = "Hit" if step.passed else "Miss"
    return f"{verdict}: a natural {step.amount}, whatever the {step.source} {step.result:g}"


def _attack_roll(step: Step) -> str:
    bonus = sum(term.amount for term in step.terms)
    rolled = f"{step.amount} {'-' if bonus < 0 else '+'} {abs(bonus):g} = {step.amount + bonus:g}"
    verdict = "Hit: {} reaches" if step.passed else "Miss: {} is below"
    return f"{verdict.format(rolled)} {step.source} {step.result:g}"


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


def _scaling(step: Step, reason: str) -> str:
    share = {0: "none of it", 0.5: "halved", 1.5: "half as much again"}[step.terms[0].amount]
    return f"{step.amount:g} {step.source}, {share}{_why(reason)} = {step.result:g}"


def _why(reason: str) -> str:
    """A trait such as `immune-to-criticals` would only say the same again."""
    return f" ({reason})" if reason and not reason.startswith("immune") else ""


_SENTENCES: dict[Stage, Callable[[Step], str]] = {
    Stage.VERDICT: lambda s: f"{s.source.title()}: the GM says so",
    Stage.NO_ROLL: lambda _: "Hit: there is no attack roll",
    Stage.HELPLESS: lambda _: "Hit: a maneuver against a helpless creature succeeds",
    Stage.NATURAL_ROLL: _natural_roll,
    Stage.ATTACK_ROLL: _attack_roll,
    Stage.UNCANNY_DODGE: lambda _: (
        "The target has Uncanny Dodge: it is not caught flat-footed, though a feint still works"
    ),
    Stage.NO_THREAT: lambda s: f"No threat: the target is immune to critical hits{_why(s.reason)}",
    Stage.CONFIRMATION: _confirmation,
    Stage.CONFIRMATION_ROLL: lambda s: f"Rolled {s.amount}: {'' if s.passed else 'not '}confirmed",
    Stage.DEFENSE: _defense,
    Stage.DEFENSE_ROLL: lambda s: (
        f"Rolled {s.amount}: {'the check fails' if s.passed else 'only a normal hit'}"
    ),
    Stage.FORTIFICATION: lambda s: f"Fortification negates {s.source} on 1 to {s.result} of d100",
    Stage.FORTIFICATION_ROLL: lambda s: (
        f"Fortification {s.result}%, rolled {s.amount}: {'fails' if s.passed else 'negated'}"
    ),
    Stage.SAVE: _save,
    Stage.NO_EVASION: _no_evasion,
    Stage.HEALING: lambda s: (
        f"{s.amount:g} {s.source}: no damage. It would heal this creature, and nothing is healed"
    ),
    Stage.FEEBLE: lambda _: "A roll below 1 is 1 nonlethal damage",
    Stage.HALF: lambda s: _scaling(s, ""),
    Stage.NATURE: lambda s: _scaling(s, s.reason),
    Stage.IMMUNITY: lambda s: f"{s.amount:g} {s.source}: immune{_why(s.reason)}",
    Stage.VULNERABILITY: lambda s: _scaling(s, "vulnerable"),
    Stage.MINIMUM: lambda s: f"House rule: at least {s.amount} gets through",
    Stage.CONVERSION: lambda s: (
        f"{s.amount} of it turns nonlethal{'' if s.passed else ', which the target does not take'}"
    ),
    Stage.HARDNESS: _reduction,
    Stage.REDUCTION: _reduction,
    Stage.NOT_REDUCED: lambda s: f"Not taken off: {s.amount:g} of {s.source}; {s.reason}",
}

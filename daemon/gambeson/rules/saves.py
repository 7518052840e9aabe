"""What a saving throw, and Evasion with it, leaves of an attack's damage."""

from dataclasses import replace

from gambeson.model.attack import Attack, SavingThrow
from gambeson.model.creature import Creature
from gambeson.rules.steps import Stage, Step

_AFTER_A_SUCCESS = {"half": 0.5, "negates": 0}


def after_the_save(attack: Attack, target: Creature) -> tuple[Attack, list[Step]]:
    """Returns the attack with its damage halved or gone, and the steps that say why."""
    if not (save := attack.save):
        return attack, []
    share, steps = _share_left(save, target)
    if not share:
        return replace(attack, damage=(), critical_extra=None, multiplier=1), steps
    return replace(attack, half=attack.half or share < 1), steps


def _share_left(save: SavingThrow, target: Creature) -> tuple[float, list[Step]]:
    """Returns the share of the damage that is left: all of it, half, or none."""
    share = _AFTER_A_SUCCESS[save.effect] if save.succeeded else 1
    steps = [Step(Stage.SAVE, source=save.type, result=share, passed=not save.succeeded)]
    if (save.type, save.effect) != ("reflex", "half"):
        return share, steps
    helpful = ("improved-evasion", "evasion") if save.succeeded else ("improved-evasion",)
    abilities = [each for each in helpful if each in target.traits]
    if not abilities:
        return share, steps
    if target.helpless:
        return share, [*steps, Step(Stage.NO_EVASION, source=abilities[0], reason="helpless")]
    for ability in abilities:
        if target.armor_weight <= target.heaviest_armor_for.get(ability, target.armor_weight):
            left = 0 if save.succeeded else 0.5
            return left, [steps[0]._replace(result=left, reason=ability)]
    return share, [*steps, Step(Stage.NO_EVASION, source=abilities[0], reason="armor")]

"""The rolls that an attack may wait for: who makes each, with what, and against what."""

import math
from typing import NamedTuple

from gambeson.model.attack import RequiredRoll
from gambeson.rules.defenses import CriticalDefense, NumberToHit
from gambeson.rules.steps import Stage, Step, Term

# With 12, a defender's roll has exactly the odds of the attack roll that it stands for.
_BASE_DC_FOR_THE_DEFENDER = 12


class Check(NamedTuple):
    """A roll that goes either the attacker's way or the target's."""

    roll: RequiredRoll
    needs: int
    """The lowest natural roll on the high side of the outcome, or one above the die if none is."""
    is_high_good_for_attacker: bool
    announcement: Step
    """This step says what is to be rolled."""
    result: Step
    """This step is given the die and its outcome, once it is rolled."""
    is_threat: bool = False
    """A threat stays announced after its roll, as its result's step does not repeat the DC."""


def lowest_hit(against: float, bonus: float) -> int:
    """Returns the lowest natural roll that hits. A 1 always misses, and a 20 always hits."""
    return min(max(math.ceil(against - bonus), 2), 20)


def opposite_face(face: int) -> int:
    """Turns a defender's die into the attack roll that it stands for, or the other way round."""
    return 21 - face


def defender(against: NumberToHit, attack_bonus: float) -> Check:
    bonus, dc = against.value - 10, _BASE_DC_FOR_THE_DEFENDER + attack_bonus
    terms = (Term(against.label, bonus),)
    return Check(
        RequiredRoll("defender", "target", "1d20", bonus, dc),
        needs=opposite_face(lowest_hit(against.value, attack_bonus)) + 1,
        is_high_good_for_attacker=False,
        announcement=Step(Stage.DEFENDER, result=dc, terms=terms),
        result=Step(Stage.DEFENDER_ROLL, result=dc, terms=terms),
    )


def confirmation(against: NumberToHit, bonus: float) -> Check:
    needs, terms = lowest_hit(against.value, bonus), (Term(*against),)
    return Check(
        RequiredRoll("confirmation", "attacker", "1d20", bonus, against.value),
        needs=needs,
        is_high_good_for_attacker=True,
        announcement=Step(Stage.CONFIRMATION, bonus, result=needs, terms=terms),
        result=Step(Stage.CONFIRMATION_ROLL),
        is_threat=True,
    )


def critical_defense(defense: CriticalDefense, attack_roll: int) -> Check:
    needs, terms = defense.needs(attack_roll), defense.dc_terms(attack_roll)
    return Check(
        RequiredRoll("defense", "target", "1d20", defense.bonus, defense.dc(attack_roll)),
        needs=needs,
        is_high_good_for_attacker=False,
        announcement=Step(Stage.DEFENSE, defense.bonus, result=needs, terms=terms),
        result=Step(Stage.DEFENSE_ROLL),
        is_threat=True,
    )


def fortification(chance: int, at_stake: str) -> Check:
    return Check(
        RequiredRoll("fortification", "target", "1d100", against=chance),
        needs=chance + 1,
        is_high_good_for_attacker=True,
        announcement=Step(Stage.FORTIFICATION, source=at_stake, result=chance),
        result=Step(Stage.FORTIFICATION_ROLL, result=chance),
    )


def armor(dice: str) -> RequiredRoll:
    return RequiredRoll("armor", "target", dice)

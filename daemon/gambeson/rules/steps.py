"""What happened in an attack, as records. `step_messages.py` puts words on them."""

from enum import Enum, auto
from typing import NamedTuple


class Stage(Enum):
    """The rule that a step applies."""

    VERDICT = auto()
    NO_ROLL = auto()
    HELPLESS = auto()
    NATURAL_ROLL = auto()
    ATTACK_ROLL = auto()
    DEFENDER = auto()
    DEFENDER_ROLL = auto()
    NO_THREAT = auto()
    CONFIRMATION = auto()
    CONFIRMATION_ROLL = auto()
    DEFENSE = auto()
    DEFENSE_ROLL = auto()
    FORTIFICATION = auto()
    FORTIFICATION_ROLL = auto()
    UNCANNY_DODGE = auto()
    SAVE = auto()
    NO_EVASION = auto()
    BELOW_ONE = auto()
    HOUSE_RULE = auto()
    HOUSE_RULE_BY_ATTACKER = auto()
    """This step names a number of the attacker's, which some players may not see."""
    ARMOR_DICE = auto()
    HALF = auto()
    SHARE = auto()
    CREATURE_TYPE = auto()
    HEALING = auto()
    IMMUNITY = auto()
    VULNERABILITY = auto()
    REDUCTION = auto()
    NOT_REDUCED = auto()
    MINIMUM = auto()
    CONVERSION = auto()
    HARDNESS = auto()


BRANCH_STAGES = (Stage.HOUSE_RULE, Stage.HOUSE_RULE_BY_ATTACKER, Stage.ARMOR_DICE)
"""These steps say which branch of a house rule applies, and are the same for any amount."""


class Term(NamedTuple):
    """One named amount in a step's sum."""

    source: str
    amount: float


class Step(NamedTuple):
    stage: Stage
    amount: float = 0
    """The die, the bonus or the damage that the step starts from."""
    source: str = ""
    """The defense, the rule or the kind of damage that the step is about."""
    result: float = 0
    """The number to reach, or the damage that is left."""
    terms: tuple[Term, ...] = ()
    passed: bool = False
    """The roll went the attacker's way."""
    reason: str = ""

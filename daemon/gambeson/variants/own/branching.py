"""Works out all that a target's formulas can do to one kind of hit, for every roll of the dice."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from gambeson.formula.exact import Exact
from gambeson.model.roll import Dice, Roll
from gambeson.rules.branches import Branch, Branches, Effect, Effects, Share, sums_of
from gambeson.rules.step_messages import share_in_words
from gambeson.rules.steps import Stage, Step
from gambeson.variants.own.hit_facts import DAMAGE_TYPES, HIT_FACTS, SECRET_FACTS
from gambeson.variants.own.hit_formula import BoundFormula, Comparison, Evaluation, HitKey

Facts = tuple[tuple[str, int], ...]


class Wording(NamedTuple):
    """What the steps have to know of an attack to word a use of `reaches`."""

    is_rolled: bool
    defense_modifier: int


class _AsOneType(NamedTuple):
    """What the formulas do if the damage counts as one of its types."""

    dice: Dice
    by_sum: list[Effect]
    reached: list[int]
    """The numbers that `reaches` has asked for, and that the attack roll does reach."""


@lru_cache(maxsize=8192)
def branches_of(
    formulas: tuple[BoundFormula, ...],
    facts: Facts,
    types: tuple[str, ...],
    wording: Wording | None,
) -> Branches:
    """`types` are the facts for the hit's damage types, of which it may have none or several. With
    no `wording` there are no steps.

    It starts with a roll that reaches anything. Each further branch is for the rolls that just
    miss the highest number that the one before has reached.
    """
    each_type = [dict(facts) | {name: 1} for name in types] or [dict(facts)]
    found: list[Branch] = []
    while not found or found[-1].lowest > -math.inf:
        reach = found[-1].lowest - 1 if found else math.inf
        ways = [_as_one_type(formulas, each, reach, wording) for each in each_type]
        lowest = max((number for way in ways for number in way.reached), default=-math.inf)
        # Which dice to roll must be settled beforehand, so there the average decides.
        dice = min(ways, key=_average_protection).dice
        rivals = zip(*(way.by_sum for way in ways if way.dice == dice), strict=True)
        found.append(Branch(lowest, dice, tuple(map(_worth_trying, rivals))))
    return tuple(found)


def _as_one_type(
    formulas: Sequence[BoundFormula],
    facts: Mapping[str, int],
    reach: float,
    wording: Wording | None,
) -> _AsOneType:
    """Only one of the formulas can have dice, as the config is checked for that."""
    unrolled = [Evaluation(each, facts, reach) for each in formulas]
    dice = next((each.dice for each in unrolled if each.dice), ())
    by_sum, reached = [], list[int]()
    for armor_roll in sums_of(dice):
        effect = Effect()
        for bound, found in zip(formulas, unrolled, strict=True):
            if found.dice:
                found = Evaluation(bound, facts, reach, armor_roll)
            reached += [each.number for each in found.comparisons if each.is_reached]
            why = _why(found, armor_roll, wording) if wording else ""
            effect = _with_result(effect, bound.formula.key, found, why)
        by_sum.append(effect)
    return _AsOneType(dice, by_sum, reached)


def _with_result(effect: Effect, key: HitKey, found: Evaluation, why: str) -> Effect:
    is_secret = not SECRET_FACTS.isdisjoint(found.facts_read)
    stage = Stage.HOUSE_RULE_BY_ATTACKER if is_secret else Stage.HOUSE_RULE

    def steps(what: str) -> tuple[Step, ...]:
        return (Step(stage, reason=what + why),) if why else ()

    if key == "share":
        share = _as_share(found.result)
        what = f"{share_in_words(float(share))} of the damage lands"
        return effect._replace(share=share, why_share=steps(what))
    amount = max(0, math.floor(found.result))
    if key == "reduction":
        effect, what = effect._replace(reduction=effect.reduction + amount), f"DR {amount}"
    else:
        effect, what = effect._replace(converts=amount), f"up to {amount} turns nonlethal"
    return effect._replace(why_physical=effect.why_physical + steps(what))


def _as_share(result: Exact) -> Share:
    share = min(max(result, 0), 1)
    return float(share) if float(share) == share else share


def _average_protection(way: _AsOneType) -> tuple[Share, float]:
    return -way.by_sum[0].share, fmean(each.reduction for each in way.by_sum)


def _worth_trying(effects: Sequence[Effect]) -> Effects:
    """Leaves out each effect that can never let more through than another does."""
    kept: list[Effect] = []
    for effect in sorted(effects, key=lambda x: (-x.share, x.reduction, x.converts or 0)):
        converts = effect.converts or 0
        if not any(x.reduction <= effect.reduction and (x.converts or 0) <= converts for x in kept):
            kept.append(effect)
    return tuple(kept)


def _why(found: Evaluation, armor_roll: int, wording: Wording) -> str:
    """Returns the end of a sentence, such as " against piercing, as the attack reaches AC 19"."""
    against = " and ".join(_facts_in_words(found))
    causes = [_comparison_in_words(each, wording) for each in dict.fromkeys(found.comparisons)]
    if found.dice:
        causes.append(f"{Roll(found.dice, 0).formula} shows {armor_roll}")
    return (f" against {against}" if against else "") + (
        f", as {' and '.join(causes)}" if causes else ""
    )


def _comparison_in_words(comparison: Comparison, wording: Wording) -> str:
    number = f"{comparison.label} {comparison.number + wording.defense_modifier}".strip()
    if not comparison.is_reached:
        return f"the attack falls short of {number}"
    return f"the attack {'reaches' if wording.is_rolled else 'counts as reaching'} {number}"


def _facts_in_words(found: Evaluation) -> Iterator[str]:
    """Yields what the hit is. What it is not is told only if there is nothing else to tell."""
    read = found.facts_read
    others = {name: value for name, value in read.items() if name in HIT_FACTS}
    telling = {name: value for name, value in others.items() if value or HIT_FACTS[name].scale}
    if is_typed := len(others) < len(read):
        types = (words for name, words in DAMAGE_TYPES.items() if found.facts.get(name))
        yield next(types, "damage of no type")
    if telling or is_typed or found.comparisons:
        yield from (HIT_FACTS[name].words(value) for name, value in telling.items())
    elif others:
        yield f"all but {' or '.join(HIT_FACTS[name].words(1) for name in others)}"

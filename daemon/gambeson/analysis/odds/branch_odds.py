"""The odds under house rules that see the hit, where damage depends on more dice than its own.

The attack rolls that hit fall into bands, in each of which the formulas take one branch. Within a
band, each sum of the armor dice gives ordinary odds, and those are weighted by how likely it is.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from operator import sub
from typing import NamedTuple

from gambeson.analysis.odds.chances import AttackRolls, Chances, chances
from gambeson.analysis.odds.damage_range import DamageOdds, DamageRange, assembled, range_of
from gambeson.analysis.odds.dice import ways_to_roll
from gambeson.analysis.odds.unrolled_attack import DamageDistribution, UnrolledAttack
from gambeson.rules.adjustments import Reductions, reductions_of
from gambeson.rules.branches import Branch, Branches, Effects, branch_for
from gambeson.rules.creature_types import TargetKind
from gambeson.rules.defenses import AttackerValues, Defenses
from gambeson.rules.hit import Hit


class HitInBand(NamedTuple):
    """All that decides what a hit deals, once its attack roll is known."""

    target: TargetKind
    dice: DamageDistribution
    reductions: Reductions
    below_one: Reductions | None
    branch: Branch


class Band(NamedTuple):
    """The attack rolls that hit, and take the same branches."""

    reach: float
    """The highest number that the lowest of these rolls would have hit."""
    chances: Chances


def bands(defenses: Defenses, attack: UnrolledAttack, rolls: AttackRolls) -> Iterator[Band]:
    """Yields the band of the highest rolls first. All `rolls` must be of one attacker."""
    attacker = rolls[0][1]
    hits = (each.hit for each in (attack.normal, attack.critical, attack.fortified) if each)
    edges = {x.lowest for hit in hits for x in _branches(defenses, hit, *level_and_bab(attacker))}
    above = None
    for reach in sorted(edges, reverse=True):
        so_far = chances(defenses, attack, rolls, reach)
        if not above:
            yield Band(reach, so_far)
        elif so_far.hit != above.hit:
            hit, critical = (tuple(map(sub, *pair)) for pair in zip(so_far, above, strict=True))
            yield Band(reach, Chances(hit, critical))
        above = so_far


def level_and_bab(attacker: AttackerValues) -> tuple[int, int]:
    """Returns the attacker's values that a house rule can read."""
    return attacker.level, attacker.base_attack_bonus


def hit_in_band(
    defenses: Defenses, dice: DamageDistribution, attacker: AttackerValues, reach: float
) -> HitInBand:
    """Gathers what these damage dice meet if the attack roll comes to `reach`."""
    below_one = _reductions(defenses, dice.below_one) if dice.below_one else None
    branch = branch_for(_branches(defenses, dice.hit, *level_and_bab(attacker)), reach)
    # Armor dice that are rolled already have one outcome. The lowest roll is left out, so that
    # targets which differ only in their AC share a cached result.
    if effects := branch.effects_at(dice.hit.attack.armor_roll):
        branch = Branch(-math.inf, (), (effects,))
    else:
        branch = branch._replace(lowest=-math.inf)
    return HitInBand(defenses.target_kind, dice, _reductions(defenses, dice.hit), below_one, branch)


@lru_cache(maxsize=16384)
def range_in_band(hit: HitInBand) -> DamageRange:
    """Returns what the hit deals, over all rolls of the damage dice and the armor dice."""
    found = [(chance, range_of(odds)) for chance, odds in by_armor_roll(hit)]
    mean = sum(chance * each.mean for chance, each in found)
    return DamageRange(min(x.least for _, x in found), mean, max(x.most for _, x in found))


@lru_cache(maxsize=1024)
def by_armor_roll(hit: HitInBand) -> tuple[tuple[float, DamageOdds], ...]:
    """Returns the chance of each sum of the armor dice, with what the hit then meets."""
    ways = ways_to_roll(hit.branch.dice)
    pairs = zip(ways, hit.branch.by_sum, strict=True)
    return tuple((count / sum(ways), _damage_odds(hit, effects)) for count, effects in pairs)


def _damage_odds(hit: HitInBand, effects: Effects) -> DamageOdds:
    target, dice = hit.target, hit.dice
    usual = [x for each in effects for x in assembled(target, dice.hit, hit.reductions, each)]
    weak = []
    if dice.below_one and hit.below_one:
        weak = [
            x for each in effects for x in assembled(target, dice.below_one, hit.below_one, each)
        ]
    return DamageOdds(tuple(usual), dice.totals, tuple(weak))


@lru_cache(maxsize=1024)
def _branches(defenses: Defenses, hit: Hit, level: int, base_attack_bonus: int) -> Branches:
    attacker = AttackerValues(level=level, base_attack_bonus=base_attack_bonus)
    return defenses.branches(hit, attacker, with_reasons=False)


@lru_cache(maxsize=1024)
def _reductions(defenses: Defenses, hit: Hit) -> Reductions:
    return reductions_of(defenses, hit, with_reasons=False)

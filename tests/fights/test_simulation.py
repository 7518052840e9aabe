"""Each tactic's exact odds agree with seeded rounds that go through the resolver.

The attacks of each round are written out here from the rulebook, and are not the forecast's own.
"""

import math
import random
from statistics import fmean, stdev
from typing import NamedTuple

import pytest

from gambeson import Attack, Damage
from gambeson.rules.resolver import resolve
from tests.report.support import assessed
from tests.support.actors import item, suit
from tests.support.fighters import best, feats, fighter, limb, ranged, target, weapon


class Swing(NamedTuple):
    """Dice are (count, faces). A critical multiplies `dice` and `plus`, but no other dice."""

    bonus: int
    dice: tuple[int, int]
    plus: int = 0
    multiplier: int = 2
    extra: tuple[int, int] = (0, 0)
    sneak: tuple[int, int] = (0, 0)
    touch: bool = False


class Table:
    """Rolls attacks against one target."""

    def __init__(self, seed, attacker, defender, variant):
        self.random = random.Random(seed)
        self.attacker = assessed(attacker).creature
        self.defenses = assessed(defender, variant).defenses

    def roll(self, count, faces):
        return sum(self.random.randint(1, faces) for _ in range(count))

    def swing(self, swing):
        again = sum(self.roll(*swing.dice) + swing.plus for _ in range(swing.multiplier - 1))
        damage = [Damage(self.roll(*swing.dice) + swing.plus + self.roll(*swing.extra), STEEL)]
        if swing.sneak[0]:
            damage.append(Damage(self.roll(*swing.sneak), ("precision",)))
        attack = Attack(
            roll=self.roll(1, 20),
            bonus=swing.bonus,
            touch=swing.touch,
            multiplier=swing.multiplier,
            damage=tuple(damage),
            critical_extra=(Damage(again, STEEL),),
            confirmation_roll=self.roll(1, 20),
            defense_roll=self.roll(1, 20),
            fortification_roll=self.roll(1, 100),
        )
        return resolve(self.defenses, attack, self.attacker).outcome

    def sure_hit(self, amount):
        attack = Attack(damage=(Damage(amount, STEEL),))
        return resolve(self.defenses, attack, self.attacker).outcome.taken

    def mean_of(self, one_round):
        """Returns the mean damage of a round, and four times its standard error."""
        sample = [one_round(self) for _ in range(1500)]
        return fmean(sample), 4 * stdev(sample) / math.sqrt(len(sample))


def swings(*made, then=lambda _table, _hits: 0):
    """`then` is the damage that follows from which of the swings have hit."""

    def one_round(table):
        outcomes = [table.swing(each) for each in made]
        return sum(x.taken or 0 for x in outcomes) + then(table, [x.hit for x in outcomes])

    return one_round


def at(bonuses, *damage, **more):
    return [Swing(bonus, *damage, **more) for bonus in bonuses]


def rend(table, hits):
    return table.sure_hit(table.roll(1, 8) + 6) if all(hits) else 0


def two_weapon_rend(table, hits):
    return table.sure_hit(table.roll(1, 10) + 6) if any(hits[:2]) and hits[2] else 0


def second_arrow(table, hits):
    return table.sure_hit(table.roll(1, 8) + 6) if hits[0] else 0


STEEL = ("slashing",)
GREATSWORD, KNIFE = weapon("Greatsword", "2d6", "2h"), weapon("Knife", "1d4+4", "light")
SWORD, BOW = weapon("Sword", "1d8+4"), ranged("Longbow", "1d8+6")
TWO_WEAPONS = [SWORD, KNIFE, *feats("Two-Weapon Fighting")]
BOTH_HANDS = [*at((10, 5), (1, 8), 8), Swing(10, (1, 4), 6)]
TACTICS = {
    "Power Attack": ([GREATSWORD], swings(*at((9, 4), (2, 6), 15))),
    "Piranha Strike": ([KNIFE], swings(*at((9, 4), (1, 4), 14))),
    "Deadly Aim": ([BOW], swings(*at((9, 4), (1, 8), 12, 3))),
    "Rapid Shot": ([BOW], swings(*at((10, 10, 5), (1, 8), 6, 3))),
    "Manyshot": ([BOW], swings(*at((12, 7), (1, 8), 6, 3), then=second_arrow)),
    "Vital Strike": ([limb("Bite", "2d8")], swings(Swing(12, (2, 8), 4, extra=(2, 8)))),
    "Improved Vital Strike": ([GREATSWORD], swings(Swing(12, (2, 6), 6, extra=(4, 6)))),
    "Greater Vital Strike": ([GREATSWORD], swings(Swing(12, (2, 6), 6, extra=(6, 6)))),
    "Two-Weapon Fighting": ([SWORD, KNIFE], swings(*BOTH_HANDS)),
    "Two-Weapon Rend": (TWO_WEAPONS, swings(*BOTH_HANDS, then=two_weapon_rend)),
    "Sneak Attack": ([KNIFE], swings(*at((12, 7), (1, 4), 8, sneak=(4, 6)))),
    "Rend": ([limb("Claw", "1d8")] * 2, swings(*at((12, 12), (1, 8), 4), then=rend)),
    "Haste": (
        [SWORD, item("buff", "Haste", active=True)],
        swings(*at((12, 12, 7), (1, 8), 8)),
    ),
    "Bite +7": (
        [GREATSWORD, limb("Bite", "2d8")],
        swings(*at((12, 7), (2, 6), 6), Swing(7, (2, 8), 2)),
    ),
    "Musket +12/+7": (
        [ranged("Musket", "2d12", "firearms")],
        swings(*at((12, 7), (2, 12), 0, 3, touch=True)),
    ),
}
FORTIFIED = target(suit("Moderate fortification chain shirt", 4), ac=12, dr=2)


@pytest.mark.parametrize("variant", ["standard", "armor-as-dr"])
@pytest.mark.parametrize("tactic", TACTICS)
def test_each_tactic(tactic, variant):
    """The target has armor, DR and fortification. Each name is also a feat that the hero has."""
    items, one_round = TACTICS[tactic]
    hero = fighter(*items, *feats(tactic), name="Rogue")
    exact = best(hero, FORTIFIED, variant)
    assert exact.attack.endswith(tactic)
    mean, margin = Table(tactic, hero, FORTIFIED, variant).mean_of(one_round)
    assert abs(mean - exact.damage) < margin


@pytest.mark.parametrize("variant", ["standard", "armor-as-dr"])
def test_clustered_shots(variant):
    """The arrows are rolled against the target without its DR, and their sum then meets it once."""
    hero = fighter(BOW, *feats("Clustered Shots", "Rapid Shot", "Manyshot"))
    no_criticals = item("feat", "Immune to Critical Hits")
    defender = target(no_criticals, ac=18, dr=10)
    exact = best(hero, defender, variant)
    assert exact.attack.endswith("Rapid Shot, Manyshot, Clustered Shots")

    def one_round(table):
        hits = [table.swing(each).hit for each in at((10, 10, 5), (1, 8), 6, 3)]
        arrows = sum(hits) + hits[:1].count(True)
        return table.sure_hit(table.roll(arrows, 8) + 6 * arrows) if arrows else 0

    mean, margin = Table("clustered", hero, defender, variant).mean_of(one_round)
    assert abs(mean - exact.damage) < margin

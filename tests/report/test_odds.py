import math
import random
from dataclasses import replace
from itertools import product
from statistics import fmean, stdev

import pytest

from gambeson.analysis.report.odds import attacker, bonuses_around, even_match, odds
from gambeson.analysis.report.weapons import BUILT_IN, weapon_of
from gambeson.config.settings import ReportAttack
from gambeson.model.attack import Attack, Damage
from gambeson.rules.resolver import resolve as resolution
from tests.report.support import defenses, example
from tests.support.actors import CASES, buff, case, ose, pf1, suit

DAGGER, LONGSWORD, GREATSWORD, CLUB, AXE, SWARM, BITE = map(weapon_of, BUILT_IN)
D20_VARIANTS = ("standard", "armor-as-dr", "dodge-parry", "components")
# AC 16. Defense 10, DR 6/armor, critical defense +6. Dodge 10, Armor Rating 6.
MAILED = pf1(suit("Chainmail", 6))
# AC 29. Defense 20, DR 11/armor (Huge attackers bypass it), critical defense +20. Fortified 25%.
KNIGHT = example("party/human-knight")


def resolve(*arguments):
    return resolution(*arguments).outcome


def at(bonus, actor, variant, weapon):
    found = odds(defenses(actor, variant), weapon, range(bonus, bonus + 1))
    return pytest.approx((found.hit[0], found.critical[0], found.damage[0]), rel=1e-12)


def test_a_confirmed_critical():
    """Under the standard rules a threat is confirmed by a second roll against AC."""
    # +5 hits AC 16 on 11 to 20: 1/2. 19 and 20 threaten and half are confirmed: 1/20.
    # 1d8+3 averages 7.5, and 15 rolled twice: 9/20 x 7.5 + 1/20 x 15 = 4.125.
    assert at(5, MAILED, "standard", LONGSWORD) == (0.5, 0.05, 4.125)


def test_a_threat_must_hit():
    """A 19 that misses is no threat, and a natural 20 always hits and confirms."""
    # +0 against AC 29: 1/20 hits, and 1/20 of those are confirmed, of which 3/4 pass fortification.
    critical = 1 / 20 * 1 / 20 * 3 / 4
    damage = (1 / 20 - critical) * 7.5 + critical * 15
    assert at(0, KNIGHT, "standard", LONGSWORD) == (1 / 20, critical, damage)


def test_the_critical_defense_check():
    """The DC is the natural die plus half the attack bonus, and a critical rolls its dice again."""
    # +4 hits Defense 10 on 6 to 20: 3/4. The DC is 21 on a 19 and 22 on a 20, which d20+6 fails
    # on 14 and 15 faces: 29/400. 1d4+1 never passes DR 6. 2d4+2 passes it by 1, 2, 3 and 4 in
    # 4, 3, 2 and 1 ways of 16: 20/16. Doubling one die would give (2 + 4) / 4 instead.
    assert at(4, MAILED, "armor-as-dr", DAGGER) == (0.75, 29 / 400, 29 / 400 * 20 / 16)


def test_size_and_fortification():
    """A larger attacker raises the DC, and fortification takes its share of what stands."""
    # +10 hits Defense 20 on 10 to 20: 11/20. The DC is 20 + 5 + 1, which d20+20 fails on 5 faces,
    # and 3/4 of those pass fortification: 1/20 x 5/20 x 3/4 = 3/320.
    # 2d8+10 always passes DR 11: 19 - 11 = 8, and 38 - 11 = 27 on a critical.
    damage = (11 / 20 - 3 / 320) * 8 + 3 / 320 * 27
    assert at(10, KNIGHT, "armor-as-dr", CLUB) == (11 / 20, 3 / 320, damage)


def test_a_critical_pierces_armor_rating():
    """Under Dodge and Parry a critical hit meets half the Armor Rating."""
    # +0 hits Dodge 10 on 10 to 20: 11/20, and confirms as often: 2/20 x 11/20 = 0.055.
    # 1d8+3 passes 6 by 1 to 5 on five faces: 15/8. 2d8+6 always passes 3: 12.
    damage = (0.55 - 0.055) * 15 / 8 + 0.055 * 12
    assert at(0, MAILED, "dodge-parry", LONGSWORD) == (0.55, 0.055, damage)


@pytest.mark.parametrize("bonus", [-5, 30])
def test_a_swarm(bonus):
    """It always hits, never threatens, and meets half the DR/armor."""
    # 2d6 averages 7. Less 3 it averages 4, and 1/36 more because a 2 gives 0 and not -1.
    assert at(bonus, MAILED, "armor-as-dr", SWARM) == (1, 0, 4 + 1 / 36)


@pytest.mark.parametrize("variant", ["standard", "ascending-ac"])
def test_old_school_odds(variant):
    """Both scales give the chance of the old tables, with no critical hits."""
    # THAC0 17, which is +2, hits AC 3 on 14 to 20: 7/20 x 7.5.
    plate = ose(("Plate mail", "heavy", 3, 16))
    assert at(2, plate, variant, LONGSWORD) == (0.35, 0, 0.35 * 7.5)


def test_one_game_does_not_lend_the_other_its_criticals():
    """Both need a 16 in all, and only the pf1 actor can be threatened."""
    # 19 and 20 threaten, and 14 to 20 confirm: 2/20 x 7/20.
    assert at(2, MAILED, "standard", LONGSWORD) == (0.35, 0.035, (0.35 + 0.035) * 7.5)
    plate = ose(("Plate mail", "heavy", 3, 16))
    assert at(2, plate, "standard", LONGSWORD) == (0.35, 0, 0.35 * 7.5)


def roll_attack(dice, target, bonus):
    """A flaming rapier with a sneak attack: every die is rolled, and the resolver decides."""

    def damage():
        return tuple(
            Damage(dice.randint(1, 6) + plus, (kind,))
            for plus, kind in ((6, "piercing"), (0, "fire"), (0, "precision"))
        )

    attack = Attack(
        roll=dice.randint(1, 20),
        bonus=bonus,
        threat=15,
        damage=damage(),
        critical_extra=damage()[:1],
        confirmation_roll=dice.randint(1, 20),
        defense_roll=dice.randint(1, 20),
        fortification_roll=dice.randint(1, 100),
    )
    outcome = resolve(target, attack, attacker("d20", bonus))
    return outcome.hit, outcome.critical, outcome.taken


@pytest.mark.parametrize("variant", ["armor-as-dr", "dodge-parry"])
def test_a_simulation_agrees(variant):
    """Seeded attacks through the resolver come within four standard errors of each figure."""
    parts = ("1d6+6 piercing", "1d6 fire", "1d6 precision")
    target, dice = defenses(KNIGHT, variant), random.Random(7)
    exact = odds(target, weapon_of(ReportAttack("Rapier", parts, threat=15)), range(18, 19))
    samples = zip(*(roll_attack(dice, target, 18) for _ in range(20_000)), strict=True)
    for [figure], sample in zip((exact.hit, exact.critical, exact.damage), samples, strict=True):
        assert figure > 0
        assert abs(fmean(sample) - figure) < 4 * stdev(sample) / math.sqrt(len(sample))


@pytest.mark.parametrize("variant", D20_VARIANTS)
def test_the_shortcuts_change_nothing(variant):
    """Shared and filled-in answers equal the resolver's for every die, on every worked case."""
    weapon = weapon_of(ReportAttack("Mace", ("1d12-2 b", "1d2 fire"), 19, traits=("silver",)))
    falls = [
        (Damage(blow - 2, ("b",)), Damage(fire, ("fire",)))
        for blow, fire in product(range(1, 13), (1, 2))
    ]
    for path in sorted(CASES.glob("[!o]*.json")):
        target = defenses(case(path.stem), variant)
        found = odds(target, weapon, range(9, 10))
        blow, striker = replace(weapon.blow.attack, bonus=9), attacker("d20", 9)
        checks = [
            replace(blow, roll=roll, confirmation_roll=check, defense_roll=check)
            for roll, check in product(range(1, 21), repeat=2)
        ]
        outcomes = [resolve(target, replace(c, fortification_roll=100), striker) for c in checks]
        assert found.hit == [fmean(each.hit for each in outcomes)]
        stands = fmean(each.critical * (1 - each.fortification / 100) for each in outcomes)
        assert found.critical == [pytest.approx(stands)]

        normal = [resolve(target, replace(blow, roll=None, damage=fall)).damage for fall in falls]
        assert found.normal_hit == pytest.approx((min(normal), fmean(normal), max(normal)))
        if stands:
            twice = (
                replace(blow, damage=a, critical_extra=b[:1]) for a, b in product(falls, falls)
            )
            critical = fmean(resolve(target, each).critical_damage for each in twice)
            assert found.critical_hit.mean == pytest.approx(critical)


@pytest.mark.parametrize("modifier", [-500, -9, 0, 20, 5000])
def test_the_range_of_bonuses(modifier):
    """However extreme the AC, a short range holds the even match and ends at 95%."""
    target = defenses(pf1(buff("Oddity", "ac", modifier)), "standard")
    bonuses = bonuses_around(even_match(target))
    hit = odds(target, LONGSWORD, bonuses).hit
    assert (hit[bonuses.index(even_match(target))], hit[-1]) == (0.5, 0.95)
    assert len(bonuses) <= 41


def test_damage_that_grows_by_more_than_a_point():
    """1d8, half as much again and less 5, gives 0, 0, 0, 1, 2, 4, 5 and 7."""
    ray = weapon_of(ReportAttack("Ray", ("1d8 fire",), traits=("spell",)))
    target = defenses(pf1(dv=["fire"], eres="fire 5"), "standard")
    assert odds(target, ray, range(1)).normal_hit == (0, 19 / 8, 7)


def test_a_roll_below_one():
    """1d4-2 gives 1 nonlethal twice, which the undead do not take."""
    claw = weapon_of(ReportAttack("Claw", ("1d4-2 slashing",)))
    targets = (defenses(actor, "standard") for actor in (pf1(), case("warded-mummy")))
    assert [odds(each, claw, range(1)).normal_hit.mean for each in targets] == [5 / 4, 3 / 4]

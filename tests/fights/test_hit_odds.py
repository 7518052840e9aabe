"""Under random house rules that see the hit, the exact odds are those of the resolver."""

import math
import random
from dataclasses import replace
from itertools import product
from statistics import fmean, stdev

import pytest

from gambeson import Attack, Config, Damage, OwnAttack, OwnVariant
from gambeson.analysis.encounter import combatant, forecast
from gambeson.analysis.odds.expected_damage import odds
from gambeson.analysis.odds.unrolled_attack import UnrolledAttack
from gambeson.model.roll import Roll
from gambeson.rules.attacker import with_size_and_traits
from gambeson.rules.resolver import resolve
from gambeson.variants.ready import READY
from tests.support.actors import EXAMPLES, item, levels, pf1, shield, suit
from tests.support.cards import assessed
from tests.support.fighters import feats, fighter, ranged, target

TESTS = [
    "hit.slashing", "hit.piercing", "hit.bludgeoning", "hit.magic", "hit.adamantine", "hit.silver",
    "hit.cold_iron", "hit.critical", "hit.touch", "hit.ranged", "hit.natural", "hit.spell",
    "hit.precision", "hit.enhancement >= armor_weight", "attacker.size > size",
    "attacker.level > level", "attacker.bab < 5", "reaches(armor + 14)", "reaches(armor + 9.5)",
    "reaches(hit.critical ? 28 : 17)", "!reaches(hit.piercing ? 15 : 22)",
]  # fmt: skip
AMOUNTS = ["0", "2", "armor", "armor / 2", "attacker.level / 3", "5 - hit.enhancement"]
DICE = ["1d4", "1d3 + 1d2", "2 * 1d3", "max(1d4, 2)", "(1d3 > 1 ? armor : 0)"]
SHARES = ["1", "1 / 2", "2 / 3", "0", "0.9"]
TYPES = [("slashing",), ("piercing", "bludgeoning"), ("bludgeoning", "piercing", "slashing"), ()]


def formula(rng, results, depth=2):
    if not depth or rng.random() < 0.15:
        return rng.choice(results)
    test = rng.choice([" && ", " || "]).join(rng.sample(TESTS, rng.choice([1, 1, 2])))
    return f"({test} ? {formula(rng, results, depth - 1)} : {formula(rng, results, depth - 1)})"


class Fight:
    """One random attack on one random target, under random formulas."""

    def __init__(self, seed, defender_rolls="none"):
        self.rng = rng = random.Random(seed)
        base, against = rng.choice(
            [("standard", "base.touch"), ("armor-as-dr", None), ("dodge-parry", None)]
        )
        rule = OwnAttack(
            against=against,
            reduction=formula(rng, AMOUNTS + DICE),
            converts=rng.choice([None, formula(rng, AMOUNTS)]),
            share=rng.choice([None, formula(rng, SHARES), formula(rng, SHARES)]),
        )
        config = Config(
            "v", defender_rolls=defender_rolls, variants={"v": OwnVariant(base, attack=rule)}
        )
        armor = suit(rng.choice(["Mail", "Mail of light fortification"]), rng.randint(1, 5))
        kind = rng.choice([[], [], [item("race", "Undead", creatureType="undead")]])
        traits = {"dr": {"value": [], "custom": rng.choice(["", "2/slashing"])}}
        defender = pf1(levels(3), armor, shield("Shield", 1), *kind, dex=14, **traits)
        self.defenses = assessed(defender, config=config)[0].defenses
        attacker = pf1(levels(rng.randint(1, 9)), size=rng.choice(["sm", "med", "lg"]))
        self.attacker = assessed(attacker)[0].creature
        self.facts = Attack(
            roll=20,
            bonus=rng.randint(0, 12),
            threat=rng.choice([15, 19, 20]),
            enhancement=rng.choice([0, 0, 1, 3]),
            traits=tuple(rng.sample(["silver", "natural", "adamantine"], rng.randint(0, 1))),
            touch=rng.random() < 0.2,
            ranged=rng.random() < 0.3,
        )
        self.weapon = Roll(((1, 3),), rng.choice([-1, 4, 9]), rng.choice(TYPES))
        self.extra = rng.choice([(), (Roll((), 4, ("precision",)),), (Roll((), 3, ("fire",)),)])

    def exact(self):
        facts = with_size_and_traits(self.attacker, self.facts)
        attack = UnrolledAttack(facts, (self.weapon, *self.extra))
        rolls = ((facts.bonus, self.defenses.values_of_attacker(self.attacker)),)
        return odds(self.defenses, attack, rolls).damage[0]

    def attack(self, roll, die, again):
        weapon, extra = self.weapon, [Damage(each.bonus, each.types) for each in self.extra]
        first, second = (Damage(each + weapon.bonus, weapon.types) for each in (die, again))
        return replace(self.facts, roll=roll, damage=(first, *extra), critical_extra=(second,))

    def taken(self, attack, sums_of):
        """Follows the rolls that the resolver asks for, to the mean over the given sums."""
        outcome = resolve(self.defenses, attack, self.attacker).outcome
        if not (roll := outcome.required_roll):
            return outcome.taken
        faces = [
            int(faces)
            for dice in roll.dice.split("+")
            for count, faces in [dice.split("d")]
            for _ in range(int(count))
        ]
        rolled = (replace(attack, **{f"{roll.name}_roll": each}) for each in sums_of(faces))
        return fmean(self.taken(each, sums_of) for each in rolled)


def every_sum(faces):
    """Fortification comes in quarters, so four faces stand for the hundred."""
    if faces == [100]:
        return [25, 50, 75, 100]
    return map(sum, product(*(range(1, each + 1) for each in faces)))


@pytest.mark.parametrize("seed", range(24))
def test_a_seeded_simulation(seed):
    fight = Fight(seed)
    die = fight.rng.randint

    def one_sum(faces):
        return [sum(die(1, each) for each in faces)]

    sample = [
        fight.taken(fight.attack(die(1, 20), die(1, 3), die(1, 3)), one_sum) for _ in range(500)
    ]
    # A sample that has missed a rare hit has no spread at all, so it gets that of one such hit.
    margin = 4 * (stdev(sample) or stdev([*sample, 5])) / math.sqrt(len(sample))
    assert abs(fmean(sample) - fight.exact()) <= margin


@pytest.mark.parametrize("seed", range(100, 116))
def test_every_roll_of_every_die(seed):
    """It is the same whether the attacker rolls or the defender does."""
    fight = Fight(seed, defender_rolls="all" if seed % 2 else "none")
    rolls = [1] if seed % 2 else range(1, 21)
    attacks = [fight.attack(*dice) for dice in product(rolls, (1, 2, 3), (1, 2, 3))]
    assert fmean(fight.taken(each, every_sum) for each in attacks) == pytest.approx(fight.exact())


@pytest.mark.parametrize("variant", ["armor-as-dr", "glancing-blows", "armor-die"])
def test_defender_rolls_changes_no_encounter(cli, variant):
    sides = [EXAMPLES / "party", "--against", EXAMPLES / "monsters", "--variant", variant, "--json"]
    usual = cli("encounter", *sides).rows
    assert len(usual) > 10
    assert cli("encounter", *sides, GAMBESON_DEFENDER_ROLLS="all").rows == usual


@pytest.mark.parametrize("name", READY)
def test_each_ready_rule_has_a_verdict(cli, name):
    done = cli(
        "encounter", EXAMPLES / "party", "--against", EXAMPLES / "monsters", "--variant", name
    )
    assert done.code == 0
    assert "no result" not in done.out.lower()


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        # The two arrows hit on 3 and 8, so at least one does 96.5 times in 100.
        ({"reduction": "1d4"}, (0.9 + 0.65) * 10 - 0.965 * 2.5),
        # They reach 25 on 13 and 18. Then DR comes off only if neither does.
        ({"reduction": "reaches(25) ? 0 : 4"}, 15.5 - (0.6 * 0.85 - 0.035) * 4),
        ({"share": "reaches(25) ? 1 : 1 / 2", "reduction": 4}, (0.55 * 10 + 1 * 5) - 0.965 * 4),
    ],
)
def test_clustered_shots_meet_one_reduction(rule, expected):
    config = Config("v", variants={"v": OwnVariant(attack=OwnAttack(**rule))})
    hero = fighter(ranged("Longbow", "10"), *feats("Clustered Shots"))
    defender = target(item("feat", "Immune to Critical Hits"))
    ours, theirs = (combatant(assessed(each, config=config)[0]) for each in (hero, defender))
    found = forecast(ours, theirs, "v")
    assert found.attack.endswith("Clustered Shots")
    assert found.damage == pytest.approx(expected)

"""The stages of damage, and what a creature is. The worked cases are in `test_cases.py`."""

import pytest

from gambeson import Attack, Config, ConfigError, OwnVariant, derive, resolve_attack
from tests.support.actors import CASES, buff, case, item, levels, pf1, shield, suit
from tests.support.attacks import parts, strike

D20 = ["standard", "armor-as-dr", "dodge-parry", "components"]


def creature(kind, *subtypes, **fields):
    race = item("race", "Race", creatureTypes=[kind], creatureSubtypes=list(subtypes))
    return pf1(race, **fields)


def taken(outcome):
    return outcome.damage, outcome.nonlethal


def test_each_stage_rounds_down():
    """11 is halved to 5, made 7 by vulnerability and 2 by resistance; unrounded it would be 3."""
    outcome = strike(pf1(dv=["fire"], eres="fire 5"), "11 fire", half=True)
    assert outcome.damage == 2
    assert outcome.steps[1:] == [
        "11 fire, halved = 5",
        "5 fire, half as much again (vulnerable) = 7",
        "7 fire - 5 (resistance) = 2",
    ]


@pytest.mark.parametrize(
    ("fields", "damage", "half", "expected"),
    [
        ({}, "7 fire", True, 3),
        ({}, "9 fire", True, 4),
        ({"dv": ["fire"]}, "5 fire", False, 7),
        ({"dv": ["fire"]}, "7 fire", False, 10),
        ({"dv": ["fire"]}, "7 fire", True, 4),
    ],
)
def test_half_a_point_is_lost(fields, damage, half, expected):
    """Whether the next number is odd or even. Half of 7 is 3, so with half again it is 4, not 5."""
    assert strike(pf1(**fields), damage, half=half).damage == expected


@pytest.mark.parametrize("amount", [2.25, 2.5, 2.75, 3])
def test_what_a_reduction_leaves_rounds_down(amount):
    """It is the damage that rounds down, and not the reduction, so each of these leaves 7 of 10."""

    def listed(kind):
        return {"value": [{"amount": amount, "types": [kind, ""]}]}

    assert strike(pf1(dr=listed("")), "10 slashing", variant="standard").damage == 7
    assert strike(pf1(eres=listed("fire")), "10 fire", variant="standard").damage == 7


def test_parts_that_fare_alike_are_rounded_together():
    """A sword and its sneak attack are one amount."""
    assert strike(pf1(), "5 slashing", "3 precision", half=True).damage == 4


@pytest.mark.parametrize(
    ("fields", "damage", "expected"),
    [
        ({"dv": ["cold"]}, "10 fire cold", 15),
        ({"dv": ["cold"], "eres": "cold 10"}, "10 fire cold", 10),
        ({"dr": "5/-"}, "10 slashing fire", 10),
        ({"di": ["fire"], "dr": "5/-"}, "10 slashing fire", 5),
        ({"di": ["piercing"], "dr": "5/piercing"}, "10 piercing slashing", 5),
        ({"dr": "5/bludgeoning and piercing"}, "10 bludgeoning piercing slashing", 10),
        ({"dv": ["slashing"]}, "10 piercing slashing", 15),
    ],
)
def test_several_types_count_as_the_best(fields, damage, expected):
    """Whichever gets more through, after every stage."""
    assert strike(pf1(**fields), damage).damage == expected


def test_a_roll_below_one():
    """It is 1 nonlethal, which DR stops and the undead ignore. No roll at all does nothing."""
    assert taken(strike(pf1(), "-2 slashing")) == (1, 1)
    assert taken(strike(pf1(dr="1/-"), "0 slashing")) == taken(strike(pf1())) == (0, 0)
    assert taken(strike(creature("undead"), "0 slashing")) == (0, 0)


def test_what_a_critical_multiplies():
    """Not precision, nor riding energy; but a ray's energy, and whatever a card has rolled."""
    sword = ("10 slashing", "4 fire", "3 precision")
    assert strike(pf1(), *sword, roll=20, multiplier=3).critical_damage == 37
    assert strike(pf1(), "10 fire", "3 precision", roll=20, traits="spell").critical_damage == 23
    burst = parts("9 slashing", "6 fire")
    assert strike(pf1(), *sword, roll=20, critical_extra=burst).critical_damage == 32


@pytest.mark.parametrize("variant", D20)
@pytest.mark.parametrize(
    ("target", "damage"),
    [
        (creature("ooze"), 10),
        (creature("outsider", "elemental"), 10),
        (pf1(item("feat", "Amorphous")), 10),
        (creature("outsider", "aeon"), 18),
        (creature("vermin", "swarm", size="tiny"), 18),
    ],
)
def test_no_critical_hits(variant, target, damage):
    """The shapeless take no precision damage either."""
    outcome = strike(target, "10 bludgeoning", "8 precision", roll=20, variant=variant)
    assert (outcome.threat, outcome.damage) == (False, damage)


@pytest.mark.parametrize(
    ("size", "damage", "traits", "expected"),
    [
        ("tiny", "11 piercing", "", 5),
        ("tiny", "11 bludgeoning", "", 11),
        ("tiny", "11 piercing", "area", 7),
        ("fine", "11 bludgeoning", "magic", 0),
        ("fine", "11 bludgeoning", "spell area", 16),
        ("dim", "11 acid", "splash", 16),
    ],
)
def test_swarms(size, damage, traits, expected):
    """By the size of their members."""
    assert strike(creature("vermin", "swarm", size=size), damage, traits=traits).damage == expected


def test_the_incorporeal():
    """Positive energy and an incorporeal attacker do all; a flaming sword half of each part."""
    ghost = case("ghost")
    assert strike(ghost, "9 positive").damage == strike(ghost, "9", attacker=ghost).damage == 9
    assert strike(ghost, "9 cold", traits="spell").damage == 4
    assert strike(ghost, "9 slashing", "5 fire", enhancement=1).damage == 6
    assert not strike(ghost, "9", roll=20, attacker=ghost).threat


@pytest.mark.parametrize(("own", "other"), [("fire", "cold"), ("cold", "fire")])
def test_the_fire_and_cold_subtypes(own, other):
    """Each is immune to its own energy and vulnerable to the other."""
    target = creature("outsider", own)
    assert [strike(target, f"10 {energy}").damage for energy in (own, other)] == [0, 15]


def test_lethal_and_nonlethal_stay_apart():
    """A reduction takes from the lethal first. A sap's sneak attack is nonlethal, its fire not."""
    mixed = ("4 slashing", "6 bludgeoning nonlethal")
    assert taken(strike(pf1(dr="3/-"), *mixed)) == (7, 6)
    assert taken(strike(pf1(hardness=5), *mixed)) == (5, 5)
    assert taken(strike(creature("construct"), *mixed)) == (4, 0)
    assert taken(strike(pf1(), "4 bludgeoning nonlethal", "7 precision", "2 fire")) == (13, 11)
    assert taken(strike(pf1(), "4 bludgeoning", "2 fire", traits="nonlethal")) == (6, 4)
    assert taken(strike(pf1(), "9 fire", traits="spell nonlethal")) == (9, 9)


def test_hardness():
    """It comes last and once, does not halve energy, and from 20 on even adamantine meets it."""
    assert strike(pf1(hardness=5, dr="3/-", eres="fire 2"), "10 slashing", "6 fire").damage == 6
    assert strike(pf1(hardness=5), "12 fire").damage == 7
    blows = [strike(pf1(hardness=n), "30 slashing", traits="adamantine") for n in (19, 20)]
    assert [blow.damage for blow in blows] == [30, 10]


def test_an_attacker_strikes_as_its_alignment():
    """With any weapon, but not with a spell. Its other subtypes add nothing."""
    archon, demon = case("archon"), case("demon")
    assert strike(archon, "20 slashing", attacker=demon, traits="natural").damage == 20
    assert strike(archon, "20 slashing", attacker=demon, traits="spell").damage == 10
    assert strike(archon, "20 slashing", attacker=archon).damage == 10


def test_precision_damage_alone_is_physical():
    """It meets DR and hardness. With its hit, it is in `tests/bridge/test_sneak_attacks.py`."""
    assert strike(pf1(dr="10/-", hardness=2), "15 precision").damage == 3


@pytest.mark.parametrize("variant", D20)
@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (pf1(), [0, 12]),
        (creature("undead"), [12, 0]),
        (pf1(item("feat", "Negative Energy Affinity (Ex)")), [12, 0]),
        (creature("humanoid", "dhampir"), [12, 0]),
        (creature("construct"), [0, 0]),
    ],
)
def test_positive_and_negative_energy(variant, target, expected):
    """The rest of a hit that carries one counts as usual."""
    hits = [strike(target, "5 fire", f"12 {x}", variant=variant) for x in ("positive", "negative")]
    assert [hit.damage - 5 for hit in hits] == expected
    assert ["would heal" in str(hit.steps) for hit in hits] == [x == 12 for x in expected[::-1]]


@pytest.mark.parametrize("variant", ["standard", "components"])
@pytest.mark.parametrize(
    ("gear", "kept"),
    [
        ([suit("Plate", 9), shield("Shield", 2)], 0),
        ([suit("Plate", 9), buff("Mage Armor", "aac", 4, "base")], 4),
        ([suit("Bracers of Armor +2", 2), buff("Mage Armor", "aac", 4, "base")], 4),
        ([buff("Shield", "sac", 4, "base"), shield("Tower shield", 5)], 4),
        ([suit("Ghost Touch Mail", 6, 1), shield("Ghost touch buckler", 1, 1)], 9),
        ([suit("Ghost Touch Mail", 6, 1), buff("Magic Vestment", "aac", 3, "enh")], 9),
        ([suit("Mail", 6), buff("Magic Vestment", "aac", 3, "enh")], 0),
    ],
)
def test_an_incorporeal_touch(variant, gear, kept):
    """It meets force and ghost touch, even outclassed or flat-footed. A ghost's ray does not."""
    target = pf1(*gear, dex=14, natural=3)

    def against(**facts):
        return strike(target, touch=True, attacker=case("ghost"), variant=variant, **facts).against

    assert [against(), against(flat_footed=True), against(traits="spell")] == [
        12 + kept,
        10 + kept,
        12,
    ]


def test_an_incorporeal_touch_under_an_own_variant():
    """Where half of mage armor has left AC, only the other half is met."""
    own = OwnVariant(values={"ac": "base.ac - floor(armor / 2)"})
    facts = {"variant": "half", "config": Config(variants={"half": own}), "touch": True}
    wizard = pf1(buff("Mage Armor", "aac", 4, "base"), suit("Plate", 9))
    assert strike(wizard, traits="incorporeal", **facts).against == 12


def test_uncanny_dodge_is_mentioned():
    """It changes no number."""
    rogue = pf1(item("feat", "Uncanny Dodge"), dex=16)
    outcome = strike(rogue, roll=10, flat_footed=True, variant="standard")
    assert (outcome.against, "Uncanny Dodge" in outcome.steps[1]) == (10, True)
    assert "Uncanny" not in str(strike(rogue, roll=10).steps)


def test_persistent_energy_meets_only_the_level_in_a_resistance():
    """Under Dodge and Parry, whether that is said of the attack or of one part."""
    target = pf1(levels(5), suit("Plate", 9), eres="fire 5")
    assert strike(target, "20 fire", variant="dodge-parry").damage == 11
    assert strike(target, "20 fire", traits="persistent", variant="dodge-parry").damage == 17
    assert strike(target, "20 fire persistent", variant="dodge-parry").damage == 17


def test_the_attackers_figures_can_be_given(cli):
    """Half of --bab and each critical feat raise the DC, in place of the attacker's own."""
    args = ("attack", CASES / "knight.json", "--roll", 20, "--json", "--bab", 9)
    assert cli(*args, "--critical-feats", 2).rows[0]["critical_dc"] == 26
    assert cli(*args, "--attacker", CASES / "titan.json").rows[0]["critical_dc"] == 28


def test_ordinary_words():
    """A fall meets no DR, and a material in place of a type is still a weapon."""
    target = pf1(dr="5/silver")
    assert strike(target, "9 falling").damage == strike(target, "9 silver").damage == 9
    assert strike(target, "9 piercing", traits="firearm").damage == 4
    assert strike(target, "9 adamantine").damage == 4


@pytest.mark.parametrize(
    ("attack", "message"),
    [
        (Attack(critical_extra=parts("4 fier")), "did you mean fire"),
        (Attack(traits=("ghost-tuch",)), "did you mean ghost-touch"),
        (Attack(traits=("fireplace",)), "no rule uses it"),
        (Attack(damage=parts("4 colander")), "give a type"),
    ],
)
def test_only_a_likely_slip_gets_a_suggestion(attack, message):
    """A slip in a critical's parts is noticed too."""
    with pytest.raises(ConfigError, match=message):
        resolve_attack(pf1(), attack)


@pytest.mark.parametrize("variant", D20)
def test_the_breakdown_lists_all_that_protects(variant):
    """Dodge and Parry has turned DR and energies into its own values."""
    lists = {"dr": "5/silver", "eres": "acid 10", "di": ["piercing"], "hardness": 3}
    target = creature("undead", "cold", "incorporeal", **lists)
    listed = {entry.label: entry.value for entry in derive(target, variant).breakdown}
    spared = "piercing, critical hits, precision damage, nonlethal damage"
    own = [listed.get(label) for label in ("Own DR", "Resists", "Immune to")]
    converted = variant == "dodge-parry"
    assert own == (
        [None, None, spared] if converted else ["5/silver", "acid 10", f"cold, {spared}"]
    )
    assert (listed["Vulnerable to"], listed["Hardness"]) == ("fire", 3)
    assert listed["Traits"] == "cold, incorporeal, undead"


@pytest.mark.parametrize("variant", ["standard", "components"])
def test_brilliant_energy(variant):
    """It passes through armor but not natural armor, and harms only the living."""
    guard = pf1(suit("Mail", 6, 1), natural=2)
    assert strike(guard, traits="brilliant-energy", variant=variant).against == 12
    assert strike(guard, traits="brilliant-energy", touch=True, variant=variant).against == 10
    assert strike(creature("undead"), "9", traits="brilliant-energy", variant=variant).damage == 0


def test_a_supernatural_ability_is_magical_but_no_magic_weapon():
    """It hurts the incorporeal, and still meets DR/magic."""
    shade = creature("undead", "incorporeal", dr="2/magic")
    assert strike(shade, "10 slashing", traits="supernatural").damage == 3

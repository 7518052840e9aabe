"""The options of Armor as DR and of components. The worked cases are in `test_cases.py`."""

import pytest

from gambeson import ArmorAsDROptions, ComponentsOptions, Config, derive
from tests.support.actors import case, levels, pf1, suit
from tests.support.attacks import strike

KNIGHT = pf1(levels(5), suit("Plate", 9), dr="4/silver")  # DR 10/armor, and 4 of its own.


@pytest.mark.parametrize(
    ("options", "attack", "damage"),
    [
        ({"size_bypass": "one-larger"}, {"size": "large"}, 6),
        ({"size_bypass": "off"}, {"size": "colossal"}, 6),
        ({"weapon_bypass": False}, {"enhancement": 2}, 6),
        ({"weapon_bypass": False, "ignored_per_plus": 2}, {"enhancement": 2}, 10),
        ({"against_touch": "half"}, {"touch": True}, 11),
        ({"against_criticals": "none"}, {"roll": 20, "defense_roll": 1}, 36),
        ({"stacks_with_other_dr": False}, {}, 10),
        ({"stacks_with_other_dr": False}, {"enhancement": 1}, 16),
        ({"minimum_damage": 8}, {}, 8),
    ],
)
def test_an_option_shows_where_it_changes_a_number(options, attack, damage):
    """In the breakdown, and in the steps of an attack whose damage it changes."""
    config = Config(armor_as_dr=ArmorAsDROptions(**options))
    outcome, printed = (strike(KNIGHT, "20 slashing", config=c, **attack) for c in (config, None))
    assert outcome.taken == damage
    assert ("house rule" in str(outcome.steps).lower()) == (damage != printed.taken)
    [note] = [e.note for e in derive(KNIGHT, config=config).breakdown if e.key == "dr_armor"]
    assert all(key.replace("_", " ") in note for key in options)


def test_the_values_say_what_bypasses():
    """No size is larger than Colossal."""
    config = Config(armor_as_dr=ArmorAsDROptions("one-larger", weapon_bypass=False))
    values = [derive(each, config=config).values for each in (KNIGHT, pf1(natural=2, dr="5/-"))]
    assert [(v["dr_bypass"], v["dr_bypass_size"]) for v in values] == [
        ("none", "huge"),
        ("none", None),
    ]


def test_minimum_damage_adds_nothing():
    """Not to a smaller hit, not to energy, and not against immunity."""
    config = Config(armor_as_dr=ArmorAsDROptions(minimum_damage=3))
    target = pf1(natural=9, eres="fire 9", di=["piercing"])
    blows = ("2 slashing", "5 fire", "5 piercing")
    assert [strike(target, blow, config=config).damage for blow in blows] == [2, 0, 0]


def test_a_lost_level_bonus_is_listed():
    """As a line that does not count."""
    derived = derive(KNIGHT, config=Config(armor_as_dr=ArmorAsDROptions(level_bonus=False)))
    assert [(each.label, each.value) for each in derived.breakdown[2].ignored] == [("Level 5", 1)]


def test_dropped_penalties_show():
    """In the breakdown and in the attack's first step."""
    config, wizard = Config(components=ComponentsOptions(False)), case("clumsy-wizard")
    assert (
        "house rule" in derive(wizard, "components", config=config).breakdown[1].ignored[0].reason
    )
    outcome = strike(wizard, roll=9, flat_footed=True, variant="components", config=config)
    assert (outcome.against, "house rule" in outcome.steps[0]) == (18, True)

"""An own variant's arithmetic, its keys, and the extra modifiers in its base."""

import pytest

from gambeson import Config, GambesonError, OwnVariant, derive
from tests.support.actors import EXAMPLES, buff, levels, ose, pf1, suit
from tests.support.attacks import strike
from tests.support.own import own

# Level 7, base attack bonus 7, armor 10. AC 29, flat-footed 27.
KNIGHT = (EXAMPLES / "party" / "human-knight.json").read_bytes()
FROM_THE_MANUAL = own(
    attack={"reduction": "dr"},
    dr="armor / 2",
    ac="base.ac - dr",
    flat_footed="base.flat_footed - dr",
)


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("level / 3 + armor / 3 + bab / 3", 8),
        ("-level / 6 - armor / 6 - bab / 6 - 2 / 3 - 2 / 3 - 2 / 3", -6),
        ("floor(1 / 49 * 49)", 1),
        ("ceil(level / 25 * 25)", 7),
        ("0.1 + 0.2 == 0.3", 1),
        ("level - 1 / 10000000", 6),
        (0.9999999, 0),
        ("10 <= level && level <= 15", 0),
        ("(level > 5) == (bab > 5)", 1),
    ],
)
def test_only_the_sum_is_rounded(formula, value):
    """The result is that of arithmetic on paper, and the lines still add up to it."""
    [entry] = [each for each in derive(KNIGHT, config=own(x=formula)).breakdown if each.key == "x"]
    assert entry.value == value
    assert sum(line.value for line in entry.lines) == pytest.approx(value, abs=1e-9)


def test_a_key_in_another_spelling():
    """Case and underscores count neither in a key, nor in a formula, nor in a label's key."""
    values = {"My_DR": "4", "AC": "base.AC - mydr", "flatfooted": "base.FlatFooted - MY_DR"}
    variant = OwnVariant(values=values, labels={"mydr": "Soak", "Flat_Footed": "Caught"})
    config = Config(variant="own", variants={"own": variant})
    derived = derive(KNIGHT, config=config)
    assert derived.values == {"ac": 25, "touch": 15, "flat_footed": 23, "cmd": 26, "My_DR": 4}
    assert [each.label for each in derived.breakdown[2:5]] == ["Caught", "CMD", "Soak"]
    met = [strike(KNIGHT, config=config, flat_footed=each).against for each in (False, True)]
    assert met == [25, 23]


def test_an_old_school_key_in_capitals():
    """It tells the game system as `aac` does."""
    assert derive(ose(), "own", config=own(AAC="base.AAC + 1")).values == {"ac": 9, "aac": 11}


@pytest.mark.parametrize(
    "config",
    [
        own(cmb=12, acp=12, dc=12, x="acp"),
        own(Armor=2, x="armor + Armor"),
        own(touch_ac=12, touch="touch_ac", x="touch"),
        own(attack={"against_touch": "touch_ac"}, touch_ac=12, x=12),
    ],
)
def test_a_key_that_is_no_slip(config):
    """It is another abbreviation, or stands beside the inherited key, or an attack uses it."""
    assert derive(KNIGHT, config=config).values["x"] == 12


@pytest.mark.parametrize(
    ("extends", "typed", "meant"),
    [
        ("standard", "flat", "flat_footed"),
        ("armor-as-dr", "DR", "dr_armor"),
        ("armor-as-dr", "ac", "defense"),
        ("dodge-parry", "ar", "armor_rating"),
    ],
)
def test_a_heading_is_not_taken_for_a_new_value(extends, typed, meant):
    with pytest.raises(GambesonError, match=f"did you mean {meant}"):
        derive(KNIGHT, config=own(extends, **{typed: 5}))


def test_a_new_value_is_not_taken_for_a_built_in_one():
    """Only Ascending AC adds its `attack_bonus` to a roll."""
    variants = {
        "low": OwnVariant(values={"attack_bonus": 1}),
        "top": OwnVariant("low", values={"attack_bonus": 5}),
    }
    config = Config(variant="top", variants=variants)
    assert not strike(pf1(), roll=9, attacker=pf1(), config=config).hit


def mailed(*modifiers, **fields):
    """Without the modifiers it has AC 17, touch 11, flat-footed 17 and CMD 11."""
    gear = levels(1, "low"), suit("Mail", 6), buff("Ring", "ac", 1, "deflection")
    return pf1(*gear, overrides={"modifiers": list(modifiers)}, **fields)


@pytest.mark.parametrize(
    ("modifier", "numbers"),
    [
        ({"value": 2, "component": "armor"}, (15, 11, 15, 11, 4)),
        ({"value": 8, "component": "armor", "type": "base"}, (15, 11, 15, 11, 4)),
        ({"value": 4, "component": "armor", "type": "base"}, (14, 11, 14, 11, 3)),
        ({"value": 2, "component": "shield"}, (16, 11, 16, 11, 3)),
        ({"value": 2, "component": "natural"}, (16, 11, 16, 11, 3)),
        ({"value": 2}, (16, 13, 16, 11, 3)),
        ({"value": -2}, (12, 9, 12, 9, 3)),
        ({"value": 2, "component": "dodge"}, (16, 13, 14, 13, 3)),
        ({"value": 3, "component": "deflection"}, (16, 13, 16, 13, 3)),
    ],
)
def test_an_extra_modifier_counts_in_the_base(modifier, numbers):
    """It stacks by the rulebook. The numbers are AC, touch, flat-footed, CMD and DR."""
    derived = derive(mailed(modifier), config=FROM_THE_MANUAL)
    assert tuple(derived.values.values()) == numbers
    assert derived.standard == {"ac": 17, "touch": 11, "flat_footed": 17, "cmd": 11}
    assert sum(line.value for line in derived.breakdown[0].lines) == numbers[0]


def test_an_extra_dodge_bonus_is_lost_with_dex():
    """A stunned creature has none, and a flat-footed one has none against maneuvers."""
    dodge, luck = {"value": 2, "component": "dodge"}, {"value": 1, "component": "luck"}
    assert derive(mailed(dodge, luck), config=own()).card.maneuver_flat_footed == 12
    assert derive(mailed(dodge, luck, conditions=["stunned"]), config=own()).values["ac"] == 16


def test_an_extra_modifier_counts_once():
    """That holds where one variant builds on another, and against brilliant energy."""
    variants = FROM_THE_MANUAL.variants | {"top": OwnVariant("own")}
    target = mailed({"value": 2, "component": "armor"}, {"value": 2})
    for name in variants:
        config = Config(variant=name, variants=variants)
        assert strike(target, config=config).against == 17
        assert strike(target, config=config, traits="brilliant-energy").against == 13


def test_an_extra_modifier_of_an_old_school_actor():
    """A bonus lowers descending AC."""
    actor = ose(overrides={"modifiers": [{"value": 2}]})
    assert derive(actor, "own", config=own(aac="base.aac")).values == {"ac": 7, "aac": 12}


def test_an_extra_modifier_never_counts_under_standard():
    """The sheet's AC does not hold it, so brilliant energy has no more to pass through."""
    target = mailed({"value": 2, "component": "armor"})
    assert strike(target, variant="standard", traits="brilliant-energy").against == 11

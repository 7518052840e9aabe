"""Monsters from the stat block importer, and NPCs typed into the lite sheet."""

import pytest

from gambeson import derive
from tests.support.actors import buff, change, item, levels, pf1, shield, suit


def monster(printed, *items, armor=0, general=(), later=(), **fields):
    """`printed` is AC, touch and flat-footed. `later` holds the items that a GM has added."""
    changes = [change("aac", armor, "untypedPerm"), *(change("ac", *each) for each in general)]
    conversion = item("buff", "sbc | Conversion Buff", *changes, active=True)
    totals = zip(("normal", "touch", "flatFooted"), printed, strict=False)
    stored = {"ac": {key: {"total": total} for key, total in totals}}
    return pf1(*items, conversion, *later, attributes=stored, **fields)


def outcome(actor):
    """Defense, flat-footed and DR/armor of an actor that gets no warning."""
    derived = derive(actor)
    assert derived.warnings == []
    return tuple(derived.values[key] for key in ("defense", "flat_footed", "dr_armor"))


def race(kind):
    return item("race", "Race", creatureType=kind)


def test_standard_stays_what_the_sheet_shows():
    """Even where every point of the buff moves."""
    standard = derive(monster((16, 16, 14), armor=4, dex=14)).standard
    assert (standard["ac"], standard["touch"], standard["flat_footed"]) == (16, 12, 14)


@pytest.mark.parametrize("printed", [(), (13, 13, 12)])
def test_a_penalty_cancels_what_was_counted_twice(printed):
    """The buff's own dodge bonus goes first, and the feat's stays."""
    dodge = item("feat", "Dodge", change("ac", 1, "dodge"))
    actor = monster(printed, dodge, armor=-1, general=[(2, "deflection"), (1, "dodge")])
    assert outcome(actor) == (13, 12, 0)


@pytest.mark.parametrize(
    ("printed", "fields", "expected"),
    [
        ((16, 16, 14), {"armor": 4}, (16, 14, 0)),
        ((16, 13, 14), {"armor": 4}, (13, 11, 3)),
        ((16, 13, 13), {"armor": 4}, (13, 10, 3)),
        ((16, 12, 14), {"armor": 3, "general": [(1, "dodge")]}, (12, 10, 4)),
        ((13, 12, 11), {"general": [(1, "dodge")]}, (12, 10, 1)),
        ((14, 11, 12), {"armor": -1, "natural": 3}, (11, 9, 3)),
    ],
)
def test_the_printed_touch_ac_shares_out_the_buff(printed, fields, expected):
    """Points move either way, and are dodge where the printed flat-footed AC lacks them."""
    assert outcome(monster(printed, dex=14, **fields)) == expected


def test_a_penalty_may_cancel_armor():
    """The printed touch AC shows that the deflection bonus is real."""
    actor = monster((15, 11, 15), suit("Mail", 6), armor=-2, general=[(1, "deflection")])
    assert outcome(actor) == (11, 11, 4)


def test_only_the_buffs_own_points_move():
    """Natural armor stays, and the warning has both touch ACs."""
    derived = derive(monster((17, 16, 17), armor=2, natural=5))
    assert (derived.values["defense"], derived.values["dr_armor"]) == (12, 5)
    [warning] = derived.warnings
    assert "Touch AC comes to 12, but the stat block printed 16" in warning


def test_nothing_moves_where_the_ac_differs():
    """The warning has both ACs."""
    derived = derive(monster((15, 15, 15), armor=4))
    assert (derived.values["defense"], derived.values["dr_armor"]) == (10, 4)
    [warning] = derived.warnings
    assert "AC 14, but the stat block printed 15" in warning


@pytest.mark.parametrize("printed", [(10, 10, 10), (), (None, None, None), ("NaN", {}, [])])
def test_nothing_printed_is_nothing_to_compare(printed):
    """That goes for 10, 10 and 10, and for whatever is not a number."""
    assert outcome(monster(printed, armor=4)) == (10, 10, 4)


def test_stale_totals_are_not_a_stat_block():
    """Without the importer's buff they mean nothing."""
    assert outcome(pf1(attributes={"ac": {"normal": {"total": 25}}})) == (10, 10, 0)


@pytest.mark.parametrize(
    ("carried", "share"),
    [
        (item("weapon", "Mwk Light Steel Shield"), 1),
        (item("weapon", "Heavy Wooden Shield"), 2),
        (item("weapon", "+1 Spiked Heavy Shield"), 3),
        (item("weapon", "Tower Shield"), 4),
        (item("weapon", "+3 Tower Shield"), 5),
        (shield("Buckler", 0), 1),
        (item("weapon", "Heavy Wooden Shield", carried=False), 0),
        (item("loot", "Scroll of Shield"), 0),
    ],
)
def test_a_shield_without_a_value_takes_its_share(carried, share):
    """It takes no more than there is, and the rest adds to the suit."""
    actor = monster((21, 10, 21), suit("Mail", 6), carried, armor=5)
    assert outcome(actor) == (10 + share, 10, 11 - share)


@pytest.mark.parametrize(
    ("kind", "dr"),
    [
        *[(kind, 6) for kind in ("animal", "magicalBeast", "vermin", "ooze", "plant", "dragon")],
        ("humanoid", 8),
        ("outsider", 8),
    ],
)
def test_hide_or_worn_armor(kind, dr):
    """Only worn armor earns the level bonus."""
    assert outcome(monster((16, 10, 16), race(kind), levels(10), armor=4, natural=2))[2] == dr


@pytest.mark.parametrize(
    ("since", "expected"),
    [
        ({"later": [buff("Shield of Faith", "ac", 2, "deflection")]}, (18, 16, 0)),
        ({"later": [buff("Cat's Grace", "dex", 4, "enh")]}, (18, 14, 0)),
        ({"later": [buff("Mage Armor", "aac", 4, "base")]}, (16, 14, 4)),
        ({"later": [shield("Shield", 2)]}, (18, 14, 0)),
        ({"later": [suit("Stiff Coat", 2, dex=0)]}, (14, 14, 2)),
        ({"conditions": ["blind"]}, (12, 12, 0)),
        ({"conditions": ["fatigued"], "version": "9.6"}, (15, 14, 0)),
        ({"dex": {"value": 14, "damage": 4}}, (14, 14, 0)),
    ],
)
def test_play_moves_no_points(since, expected):
    """A monk's Wisdom stays general under buffs, new gear and conditions, with no warning."""
    assert outcome(monster((16, 16, 14), armor=4, **{"dex": 14} | since)) == expected


def test_taking_off_its_armor_moves_no_points():
    """The printed figures were for the monster with it on."""
    actor = monster((18, 12, 18), suit("Mail", 6, equipped=False), armor=2)
    assert outcome(actor) == (12, 12, 0)


def test_barding_leaves_the_hide_natural():
    """It does not become a part of the suit."""
    later = [suit("Barding", 2), buff("Mage Armor", "aac", 4, "base")]
    actor = monster((15, 10, 15), race("animal"), armor=5, later=later)
    assert outcome(actor) == (10, 10, 9)
    assert "sbc | Conversion Buff: its armor bonus counts as natural armor" in derive(actor).notes


def test_gear_that_gives_the_printed_ac_by_chance():
    """A shield on a monster that was 2 short moves no points, and a warning stays."""
    derived = derive(monster((16, 12, 16), levels(1), armor=4, later=[shield("Shield", 2)]))
    assert (derived.values["defense"], derived.values["dr_armor"]) == (12, 4)
    [warning] = derived.warnings
    assert "comes to 10, but the stat block printed 12" in warning


def test_a_warning_keeps_its_figures_in_play():
    """A buff that happens to close the gap in touch AC does not hide it."""
    blessed = monster((17, 16, 17), armor=2, natural=5, later=[buff("Luck", "ac", 4, "luck")])
    assert derive(blessed).warnings == derive(monster((17, 16, 17), armor=2, natural=5)).warnings


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (
            {"ac": {"normal": {"value": 19}}},
            "says AC 19, but pf1 ignores that box and works out 12",
        ),
        ({"cmd": {"value": "21"}}, "says CMD 21, but pf1 ignores that box and works out 12"),
        ({"ac": {"normal": {"value": 12}}}, None),
        ({"ac": {"normal": {"value": 0}}, "cmd": {"value": None}}, None),
    ],
)
def test_the_lite_sheets_boxes(typed, said):
    """A typed figure that the totals ignore gets a warning, whatever condition the NPC is in."""
    warnings = derive(pf1(dex=14, attributes=typed, conditions=["blind"])).warnings
    assert [said in each for each in warnings] == ([True] if said else [])

import pytest

from gambeson import ConfigError, derive
from tests.support.actors import item, ose, pf1
from tests.support.attacks import strike


@pytest.mark.parametrize(
    ("dex", "base"),
    [
        (3, 8),
        (4, 9),
        (5, 9),
        (6, 10),
        (8, 10),
        (9, 11),
        (12, 11),
        (13, 12),
        (15, 12),
        (16, 13),
        (17, 13),
        (18, 14),
    ],
)
def test_base_ac(dex, base):
    """Dex is part of the unprotected AC."""
    assert derive(ose(dex=dex)).values["base_ac"] == base


def test_one_suit_and_one_shield_count():
    """They are the first of each; `ac.mod` and overrides add."""
    gear = [
        ("Leather", "light", 7, 12),
        ("Plate", "heavy", 3, 16),
        ("Shield", "shield", 1, 1),
        ("Spare", "shield", 3, 3),
    ]
    derived = derive(ose(*gear, mod=1, overrides={"modifiers": [{"value": 1, "label": "Helm"}]}))
    assert (derived.values["ac"], derived.standard) == (16, {"ac": 5, "aac": 14})
    assert [each.label for each in derived.breakdown[0].ignored] == ["Plate", "Spare"]


@pytest.mark.parametrize(
    ("typed", "ac"),
    [
        ({"ac": 6, "aac": 13}, 14),
        ({"aac": 13}, 14),
        ({"ac": 6}, 14),
        ({"aac": 19}, 20),
        ({"ac": "-2"}, 22),
    ],
)
def test_monsters(typed, ac):
    """The typed AC already includes any armor, and either scale will do."""
    derived = derive(ose(("Plate", "heavy", 3, 16), kind="monster", **typed))
    assert (derived.values["base_ac"], derived.values["ac"]) == (ac, ac)


@pytest.mark.parametrize("variant", ["ascending-ac", "standard"])
@pytest.mark.parametrize("ac", [9, 4, 1])
def test_the_old_chances_to_hit_are_kept(variant, ac):
    """THAC0 17 hits AC n on 17 - n, and there are no critical hits."""
    target, attacker = ose(kind="monster", ac=ac), ose(thac0=17)
    outcomes = [
        strike(target, "4", roll=r, attacker=attacker, variant=variant) for r in range(1, 21)
    ]
    assert [each.hit for each in outcomes] == [roll >= 17 - ac for roll in range(1, 21)]
    assert not outcomes[-1].threat


def test_a_wrong_pairing_says_so():
    """Either way round."""
    with pytest.raises(ConfigError, match="ascending-ac is for descending-AC systems"):
        derive(pf1(), "ascending-ac")
    with pytest.raises(ConfigError, match="dodge-parry is for d20 systems"):
        derive(ose(), "dodge-parry")


@pytest.mark.parametrize(
    ("piece", "ac", "standard"),
    [
        (("Mail", "heavy", 9, 14), 15, {"ac": 9, "aac": 14}),
        (("Mail", "heavy", None, 14), 15, {"ac": 9, "aac": 14}),
        (("Mail", "heavy", 0, 14), 15, {"ac": 0, "aac": 14}),
        (("Mail", "heavy", 5, 10), 15, {"ac": 5, "aac": 10}),
        (("Plate +3", "heavy", 0, 19), 20, {"ac": 0, "aac": 19}),
        (("Shield", "shield", 0, 1), 12, {"ac": 9, "aac": 11}),
        (("Shield", "shield", 9, 1), 12, {"ac": 0, "aac": 11}),
        (("Shield", "shield", 1, 10), 12, {"ac": 8, "aac": 20}),
    ],
)
def test_armor_with_one_scale_filled_in(piece, ac, standard):
    """It counts by that scale, while `standard` stays what the sheet shows."""
    derived = derive(ose(piece))
    assert (derived.values["ac"], derived.standard) == (ac, standard)


@pytest.mark.parametrize(
    ("fields", "ac"), [({"equipped": True}, 12), ({"equipped": False}, 11), ({}, 12)]
)
def test_a_ring_counts_unless_it_is_unequipped(fields, ac):
    """An item that has no such box always counts."""
    ring = item("item", "Ring", overrides={"modifiers": [{"value": 1, "label": "Ring"}]}, **fields)
    assert derive(ose() | {"items": [ring]}).values["ac"] == ac


@pytest.mark.parametrize(
    ("actor", "figure"),
    [
        (ose(kind="monster", ac=52, aac=-33), 52),
        (ose(kind="monster", aac=52), -33),
        (ose(("Mail", "heavy", 52, 14)), 52),
        (ose(kind="monster", ac=-10), None),
        (ose(dex=3), None),
    ],
)
def test_an_impossible_ac_is_remarked_on(actor, figure):
    """The best and the worst that the game has are not."""
    said = [warning.partition(" looks like")[0] for warning in derive(actor).warnings]
    assert said == ([f"Subject: AC {figure}"] if figure else [])

"""The sheet's own numbers, quirks included."""

import pytest

from gambeson import ActorError, Config, WorldSettings, derive, foundry_totals
from tests.support.actors import buff, change, item, levels, pf1, shield, suit
from tests.support.attacks import strike


def sheet(actor, **settings):
    """AC, touch, flat-footed, CMD."""
    config = Config(pf1=WorldSettings(**settings))
    return tuple(derive(actor, "standard", config=config).values.values())


def ac_bonus(formula, *items, **fields):
    """The value of a formula in a late change to AC."""
    with_it = pf1(*items, buff("Probe", "ac", formula, priority=-5), **fields)
    assert not derive(with_it).warnings
    return sheet(with_it)[0] - sheet(pf1(*items, **fields))[0]


@pytest.mark.parametrize(
    ("target", "kind", "expected"),
    [
        ("ac", "dodge", (12, 12, 10, 12)),
        ("ac", "haste", (12, 12, 10, 12)),
        ("ac", "deflection", (12, 12, 12, 12)),
        ("ac", "untyped", (12, 12, 12, 10)),
        ("ac", "Dodge", (12, 12, 12, 10)),
        ("aac", "dodge", (12, 10, 12, 10)),
        ("sac", "base", (12, 10, 12, 10)),
        ("nac", "enh", (12, 10, 12, 10)),
        ("tac", "luck", (10, 12, 10, 10)),
        ("ffac", "luck", (10, 10, 12, 10)),
        ("cmd", "luck", (10, 10, 10, 12)),
        ("ffcmd", "luck", (10, 10, 10, 10)),
        ("bab", "untyped", (10, 10, 10, 12)),
        ("dex", "enh", (11, 11, 10, 11)),
        ("dexMod", "untyped", (12, 12, 10, 12)),
        ("size", "untyped", (8, 8, 8, 12)),
    ],
)
def test_routing(target, kind, expected):
    """A change reaches the totals that its target and type say."""
    assert sheet(pf1(buff("Buff", target, 2, kind))) == expected


@pytest.mark.parametrize(
    ("kind", "values", "version", "expected"),
    [
        ("luck", (1, 3, 2), "11.11", 13),
        ("dodge", (1, 3), "11.11", 14),
        ("haste", (1, 1), "11.11", 11),
        ("racial", (1, 1), "11.11", 12),
        ("circumstance", (1, 2), "10.8", 13),
        ("circumstance", (1, 2), "9.6", 12),
        ("luck", (-1, -2, 2), "11.11", 9),
        ("luck", (2, -1), "11.11", 12),
        ("", (1, 2), "11.11", 13),
        ("", (1, 2), "10.8", 12),
        ("untyped", (0.5, 0.25), "11.11", 10.75),
    ],
)
def test_stacking(kind, values, version, expected):
    """Types stack as that version of the system stacks them."""
    buffs = [buff(f"Buff {n}", "ac", value, kind) for n, value in enumerate(values)]
    assert sheet(pf1(*buffs, version=version))[0] == expected


def test_set_replaces_the_running_total():
    """The base goes too, but armor and Dex are added afterwards."""
    fixed = buff("Fixed", "ac", 15, operator="set", priority=-1)
    actor = pf1(buff("Ring", "ac", 2, "deflection"), fixed, suit("Leather", 2), dex=12)
    assert sheet(actor)[0] == 18
    assert derive(actor).values["defense"] == 16


def test_priority_decides_what_a_formula_sees():
    """A formula reads the values reached so far."""
    belt = buff("Belt", "wis", 4, "enh")
    early, late = (buff("Monk", "ac", "@abilities.wis.mod", priority=p) for p in (1, 0))
    assert (sheet(pf1(belt, early))[0], sheet(pf1(late, belt))[0]) == (10, 12)


def test_a_later_score_change_erases_a_modifier_change():
    """The system recomputes the modifier."""
    actor = pf1(buff("A", "dexMod", 3), buff("B", "dex", 2, priority=-1))
    assert sheet(actor)[0] == 11


@pytest.mark.parametrize(
    ("score", "modifier"),
    [
        ({"value": 17, "damage": 3, "userPenalty": 3}, 1),
        ({"value": 16, "drain": 1}, 2),
        ({"value": None}, 0),
        ({"value": 1, "damage": 8}, -5),
        ({}, 0),
        ({"value": " 14"}, 2),
    ],
)
def test_ability_modifier(score, modifier):
    """Total, penalty and damage round separately, and no score means no modifier."""
    assert foundry_totals(pf1(dex=score)).abilities["dex"].mod == modifier


@pytest.mark.parametrize(
    ("condition", "version", "expected"),
    [
        ("blind", "11.11", (8, 8, 8, 13)),
        ("stunned", "11.11", (8, 8, 8, 13)),
        ("squeezing", "11.11", (10, 10, 6, 14)),
        ("pinned", "11.11", (6, 6, 6, 6)),
        ("entangled", "11.11", (12, 12, 10, 12)),
        ("exhausted", "10.8", (11, 11, 10, 8)),
        ("paralyzed", "11.11", (5, 5, 5, 0)),
        ("sleep", "11.11", (5, 5, 5, 5)),
        ("prone", "11.11", (14, 14, 10, 14)),
        ("stunned", "9.6", (12, 12, 8, 12)),
        ("pinned", "9.6", (7, 7, 6, 3)),
        ("pf1_blind", "9.6", (9, 9, 8, 12)),
    ],
)
def test_conditions(condition, version, expected):
    """With Dex 16 and a dodge bonus of 1, each condition does what that version makes it do."""
    actor = pf1(buff("Dodge", "ac", 1, "dodge"), dex=16, version=version, conditions=[condition])
    assert sheet(actor) == expected


def test_where_conditions_are_read():
    """Booleans count before 10; effects and active buffs from then on, each condition once."""
    stored = {"attributes": {"conditions": {"squeezing": True}}}
    assert [sheet(pf1(version=v, **stored))[0] for v in ("9.6", "10.8")] == [6, 10]
    trap = item("buff", "Trap", active=True, conditions=["squeezing"])
    trap["effects"] = [{"statuses": ["squeezing"]}, {"statuses": ["blind"], "disabled": True}]
    assert sheet(pf1(trap))[0] == 6
    trap["system"]["active"] = False
    assert sheet(pf1(trap))[0] == 10


def test_incorporeal():
    """It loses natural armor and gains Cha as deflection."""
    actor = pf1(natural=5, cha=16, conditions=["incorporeal"])
    assert sheet(actor)[:2] == (13, 13)
    assert derive(actor).values["dr_armor"] == 0


@pytest.mark.parametrize(
    ("thing", "counts"),
    [
        ({"kind": "feat", "disabled": True}, False),
        ({"kind": "buff"}, False),
        ({"kind": "race"}, True),
        ({"kind": "weapon"}, True),
        ({"kind": "weapon", "equipped": False}, False),
        ({"kind": "weapon", "quantity": 0}, False),
        ({"kind": "weapon", "hp": {"value": 0}}, False),
        ({"kind": "weapon", "hp": {"base": 10, "offset": -10}}, False),
        ({"kind": "weapon", "enh": 1, "hp": {"base": 10, "offset": -10}}, True),
        ({"kind": "loot", "subType": "ammo", "equipped": False}, True),
        ({"kind": "spell"}, False),
        ({"kind": "implant"}, False),
        ({"kind": "implant", "implanted": True}, True),
        ({"kind": "consumable"}, False),
    ],
)
def test_which_items_are_active(thing, counts):
    """An item's changes count only while the system holds it active."""
    fields = dict(thing)
    assert (
        sheet(pf1(item(fields.pop("kind"), "Thing", change("ac", 1), **fields)))[0] == 10 + counts
    )


def test_version_quirks_of_armor():
    """Broken armor, magic vestment, natural armor and max Dex changed between versions."""
    broken = suit("Plate", 9, 3, broken=True)
    assert [sheet(pf1(broken, version=v))[0] for v in ("10.8", "11.11")] == [17, 16]
    vested = (suit("Leather", 2, 1), buff("Magic Vestment", "aac", 2, "enh"))
    assert [sheet(pf1(*vested, version=v))[0] for v in ("11.6", "11.7")] == [15, 14]
    hide = buff("Hide", "nac", 2, "base")
    assert [sheet(pf1(hide, natural="+3", version=v))[0] for v in ("9.6", "10.8")] == [13, 15]
    cloak = suit("Cloak", 0, dex=0, subType="wondrous")
    assert [sheet(pf1(cloak, dex=14, version=v))[0] for v in ("11.3", "11.4")] == [12, 10]


def test_max_dex_is_the_lowest_cap():
    """It limits AC but not CMD, and changes to it apply to their own kind of gear."""
    gear = (suit("Plate", 9, dex=1), shield("Tower", 4, dex=2), buff("Training", "mDexA", 3))
    assert sheet(pf1(*gear, dex=20)) == (25, 12, 23, 15)


@pytest.mark.parametrize(("pounds", "dex"), [(33, 5), (34, 3), (66, 3), (67, 1), (900, 1)])
def test_load(pounds, dex):
    """Str 10 carries 33 pounds lightly, and 66 as a medium load."""
    assert sheet(pf1(item("loot", "Sack", weight={"value": pounds}), dex=20))[0] == 10 + dex


def test_buffs_apply_before_load():
    """A Str buff lifts the cap, wherever it stands among the items."""
    items = [item("loot", "Sack", weight=40), buff("Bull's Strength", "str", 4, "enh")]
    assert sheet(pf1(*items, dex=20))[0] == sheet(pf1(*reversed(items), dex=20))[0] == 15


def test_what_has_weight():
    """Coins, containers and armor size count; what is not carried does not."""

    def is_light(*items, settings=None, **fields):
        return sheet(pf1(*items, dex=20, **fields), **settings or {})[1] == 15

    rock = item("loot", "Rock", weight={"value": 20}, quantity=2)
    assert not is_light(rock)
    assert is_light(rock, attributes={"quadruped": True})
    assert is_light(item("loot", "Rock", weight={"value": 40}, carried=False))
    assert not is_light(currency={"gp": 1700})
    assert is_light(currency={"gp": 1700}, settings={"coin_weight": 0})
    assert not is_light(item("container", "Bag", items={"a": rock}))
    assert is_light(
        item("container", "Bag", items={"a": rock}, weight={"reduction": {"percent": 50}})
    )
    assert not is_light(item("container", "Bag", inventoryItems=[rock]), version="9.6")
    assert not is_light(suit("Hide", 1, weight={"value": 20}, size="lg"))
    purse = item("container", "Purse", currency={"gp": 1700})
    assert [is_light(purse, version=v) for v in ("0.81.3", "0.82.5")] == [True, False]


def test_classes():
    """Hit Dice and BAB come from each class; mythic tiers add neither."""
    classes = (
        levels(3, "med"),
        levels(3, "low"),
        levels(4, subType="mythic"),
        levels(4, "custom", customHD="@item.level + 1", babFormula="@hitDice - 3"),
    )
    totals = foundry_totals(pf1(*classes))
    assert (totals.hit_dice, totals.base_attack_bonus) == (11, 5)
    pair = pf1(levels(1, "med"), levels(1, "low"))
    assert [sheet(pair, fractional_base_bonuses=f)[3] for f in (False, True)] == [10, 11]


def test_an_unknown_progression_warns():
    """It gives no base attack bonus."""
    derived = derive(pf1(levels(4, "MED")))
    assert (derived.standard["cmd"], '"MED" is not a base attack' in derived.warnings[0]) == (
        10,
        True,
    )


def test_age_and_morale():
    """Age changes abilities in 11, and immunity removes morale bonuses."""
    assert sheet(pf1(ageCategory="old")) == (8, 8, 8, 6)
    assert foundry_totals(pf1(ageCategory="venerable", dex=4)).abilities["dex"].total == 1
    assert sheet(pf1(buff("Song", "ac", 2, "morale"), ci=["moraleEffects"]))[0] == 10


def test_another_ability_for_ac():
    """The actor may name another ability, or none."""
    uses = {"ac": {"normal": {"ability": "cha"}, "touch": {"ability": ""}}}
    actor = pf1(cha=18, dex=12, attributes=uses)
    assert sheet(actor) == (14, 10, 10, 11)
    assert derive(actor).values["defense"] == 14


def test_changes_that_share_an_id():
    """They overwrite each other within an item, and before 10 across items."""
    twins = [buff(name, "ac", 1, _id="same") for name in "AB"]
    assert [sheet(pf1(*twins, version=v))[0] for v in ("9.6", "10.8")] == [11, 12]


def test_the_oldest_shapes():
    """A `data` root, old keys and array changes give the same numbers."""
    changes = [
        {"formula": "1", "target": "ac", "subTarget": "nac", "modifier": "enh", "operator": "+"}
    ]
    actor = {
        "name": "Old",
        "type": "npc",
        "data": {"attributes": {"naturalAC": "+6", "ac": {"normal": {"total": 99}}}},
        "items": [
            {"type": "feat", "data": {"changes": [*changes, ["2", "ac", "ac", "dodge"]]}},
            {"type": "equipment", "data": {"equipmentType": "shield", "armor": {"value": 1}}},
            {"type": "class", "data": {"classType": "racial", "level": 4, "bab": "med"}},
        ],
    }
    assert sheet(actor) == (20, 12, 18, 15)


def test_paths():
    """A formula reaches computed values, its own item, and any stored field."""
    monk = levels(8, "med", "Monk (Unchained)")
    assert ac_bonus("@classes.monkUnchained.level", monk, attributes={"energyDrain": 2}) == 6
    assert (
        ac_bonus("@attributes.hd.total + @attributes.bab.total + @details.level.value", monk) == 22
    )
    assert (
        ac_bonus(
            "@armor.type * 10 + @shield.type",
            suit("Mail", 6, equipmentSubtype="mediumArmor"),
            shield("S", 2),
        )
        == 23
    )
    assert ac_bonus("@size + @ac.natural.total", size="lg", natural=3) == 5 + 3
    assert ac_bonus("@traits.homebrew.rank", homebrew={"rank": "4"}) == 4
    assert (
        ac_bonus("@conditions.prone + @attributes.ac.flatFooted.total", conditions=["prone"]) == 11
    )
    pool = item("feat", "Ki Pool", uses={"per": "day", "value": 2, "maxFormula": "@size + 1"})
    pool["system"]["flags"] = {"dictionary": {"stance": 3}, "boolean": {"calm": True}}
    assert ac_bonus("@resources.kiPool.value * 10 + @resources.kiPool.max", pool) == 25
    assert ac_bonus("@dFlags.kiPool.stance + @bFlags.calm + @bFlags.other", pool) == 4
    own = item("buff", "Barkskin", change("nac", "@item.level"), active=True, level=3)
    assert sheet(pf1(own))[0] == 13


def test_a_path_to_a_whole_class_warns():
    """Some stock items leave out `.level`."""
    derived = derive(pf1(levels(3), buff("Slip", "ac", "@classes.fighter")))
    assert "@classes.fighter is not a number" in derived.warnings[0]


def test_foundry_effect_changes_apply_first():
    """An active effect's own change to a stored field counts."""
    actor = pf1(dex=10)
    actor["effects"] = [
        {"changes": [{"key": "system.abilities.dex.value", "mode": 2, "value": "4"}]}
    ]
    assert sheet(actor)[0] == 12


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        ("5/cold iron", "DR 5/cold iron"),
        ("10/-", "DR 10/-"),
        ("DR 10/\u2014", "DR 10/-"),
        ("20/ epic; 5/Good or Silver;", "DR 20/epic; DR 5/good or silver"),
        ("5/magic, 10/good and silver", "DR 10/good and silver; DR 5/magic"),
        ("10/adamantine (stoneskin, 90 points)", "DR 10/adamantine"),
        ("none", ""),
        ("5/magic weapons; 10/+1", "DR 10/magic; DR 5/magic"),
        ("DR 5/magic and DR 3/-", "DR 5/magic; DR 3/-"),
        ("5/good or silver; 5/silver or good", "DR 5/good or silver"),
        ("DR 5 (magic)", "DR 5/magic"),
        ("5/bludgeoning, piercing or slashing", "DR 5/bludgeoning or piercing or slashing"),
        (
            {"value": [{"amount": "10", "types": ["coldIron", "evil"], "operator": False}]},
            "DR 10/cold iron and evil",
        ),
        (
            {"value": [{"amount": 5, "types": ["", ""]}], "custom": "5/-;2/magic"},
            "DR 5/-; DR 2/magic",
        ),
    ],
)
def test_dr_forms(stored, expected):
    """Structured and free-text DR read alike."""
    derived = derive(pf1(dr=stored), "standard")
    assert (derived.card.reduction, derived.warnings) == (expected, [])


@pytest.mark.parametrize(
    "text",
    [
        "acid, cold 10, fire 5",
        "acid 10 cold 10 fire 5",
        "10 acid and cold, 5 fire",
        "Resist Acid 10\nCold 10 and Fire 5",
    ],
)
def test_resistance_text(text):
    """However the entries are separated."""
    assert strike(pf1(eres=text), "11 acid", "12 cold", "9 fire").damage == 1 + 2 + 4


def test_immunity_text():
    """Typed-in immunities count like ticked ones."""
    assert (
        strike(
            pf1(di={"custom": "Fire, cold and Weapon Damage"}), "5 fire", "5 cold", "5", "1 acid"
        ).damage
        == 1
    )
    assert strike(pf1(di=["Precision Damage"]), "5 slashing", "5 precision").damage == 5


def test_dr_without_an_amount_warns():
    """Text that cannot be counted is not dropped in silence."""
    assert "see below" in derive(pf1(dr="see below")).warnings[0]


@pytest.mark.parametrize(
    ("actor", "message"),
    [
        (pf1(dex="high"), r"system.abilities.dex.value: expected a number, got text"),
        (pf1(dex=[1]), r"system.abilities.dex.value: expected a number, got a list"),
        (pf1(natural=1e300), r"naturalAC: this number is too large"),
        (pf1(suit("Mail", {})), r"items\[0\].system.armor.value: .* \(the item 'Mail'\)"),
        (pf1(size="enormous"), r"traits.size: 'enormous' is not a size"),
        (pf1(suit("Mail", 6) | {"type": "Equipment "}), "must be written 'equipment'"),
        (pf1(version="0.622"), "saved by pf1 0.622"),
        (pf1("AbL69Z4rsKuwqsWt"), "holds ids in place of the items"),
    ],
)
def test_bad_data_names_the_field(actor, message):
    """What cannot be read is an error, never a guess."""
    with pytest.raises(ActorError, match=message):
        derive(actor)


def test_unidentified_items_keep_their_secret():
    """No part of the result names an unidentified item by its true name."""
    hidden = {"identified": False, "unidentified": {"name": "Dull Mail"}}
    mail = suit("Secret Adamantine Mail", 6, dex=2, **hidden)
    mail["system"]["changes"] = [change("ac", "oops(")]
    derived = derive(pf1(mail, suit("Secret Ring", 1, identified=False)))
    assert "Secret" not in str(derived)
    assert "Dull Mail" in str(derived.breakdown)
    assert derived.values["dr_bypass"] == "none"

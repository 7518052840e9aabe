"""What follows from the order in which pf1 works, and what a formula finds on the way."""

import pytest

from gambeson import derive, foundry_totals
from tests.support.actors import buff, change, item, levels, pf1, shield, suit
from tests.systems.test_pf1 import ac_bonus, sheet


@pytest.mark.parametrize(("version", "expected"), [("9.6", 20), ("10.8", 18), ("11.11", 18)])
def test_order_of_types(version, expected):
    """From 10 types go by their labels, so an untyped `set` wipes out a racial bonus."""
    changes = [buff("Set", "dex", 18, operator="set"), buff("Elf", "dex", 2, "racial")]
    assert foundry_totals(pf1(*changes, version=version)).abilities["dex"].total == expected


@pytest.mark.parametrize(
    ("conditions", "amounts", "expected"),
    [
        (["helpless"], [2], -5),
        (["pinned", "sleep"], [-1], -5),
        (["pinned"], [-1], -1),
        (["pinned"], [2, -1], -1),
        (["pinned"], [-1, 2], 0),
    ],
)
def test_conditions_hold_the_modifier(conditions, amounts, expected):
    """They apply again after every change to the modifier."""
    changes = [buff("Buff", "dexMod", amount) for amount in amounts]
    totals = foundry_totals(pf1(*changes, dex=16, conditions=conditions))
    assert totals.abilities["dex"].mod == expected


def test_a_change_of_nothing_still_recomputes_the_modifier():
    """It erases a change to the modifier, unless the creature lacks the ability."""
    changes = [buff("Mod", "dexMod", 2), buff("Nothing", "dex", 0, priority=-1)]
    assert [sheet(pf1(*changes, dex=dex))[0] for dex in (10, None)] == [10, 12]


def test_custom_base_attack():
    """Only the sum is rounded, and a mythic path's formula counts."""
    halves = [levels(3, "custom", name, babFormula="@level / 2") for name in "AB"]
    path = levels(2, "custom", "Path", subType="mythic", babFormula="@level + @hitDice")
    assert foundry_totals(pf1(*halves, path)).base_attack_bonus == 5


def test_strength_below_zero_has_no_load():
    """pf1's table has no row for it, so nothing caps Dex."""
    anvil = item("loot", "Anvil", weight=100)
    actors = [pf1(anvil, buff("Weak", "str", amount)) for amount in (-10, -11)]
    assert [foundry_totals(actor).max_dex for actor in actors] == [1, None]


def test_a_negative_cap_spares_flat_footed_ac():
    """Max Dex lowers only AC and touch AC."""
    assert sheet(pf1(suit("Plate", 9, dex=1), buff("Rust", "mDexA", -2))) == (18, 9, 19, 10)


def test_a_null_ability_adds_nothing_to_cmd():
    """Only a missing one means Str."""
    assert sheet(pf1(str=18, attributes={"cmd": {"strAbility": None}}))[3] == 10


def test_a_change_that_reads_its_own_total():
    """In 10 it sees higher priorities only, so an amulet adds to a floor on natural armor."""
    amulet = buff("Amulet", "nac", 1, "enh")
    floors = [buff("Hide", "nac", "10 - @ac.natural.total", priority=p) for p in (0, -1)]
    assert [sheet(pf1(amulet, floor, version="10.8"))[0] for floor in floors] == [21, 20]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("attributes.acp.total", 6),
        ("attributes.acp.armorBonus", -1),
        ("attributes.hpAbility.mod", 3),
        ("attributes.encumbrance.levels.light", 33),
        ("attributes.encumbrance.carriedWeight", 30),
        ("attributes.speed.land.total", 30),
        ("attributes.cmd.flatFootedTotal", 10),
        ("abilities.con.base", 17),
        ("abilities.wis.penalty", -2),
        ("details.cr.total", 5),
        ("alignment.evil", 1),
        ("spells.wizard.abilityMod", 3),
        ("spells.primary.cl.total", 0),
        ("no.such.path", 0),
    ],
)
def test_computed_paths(path, expected):
    """Each has the value that pf1 gives it at that point, with no warning."""
    book = {"primary": {"class": "wizard", "ability": "con", "cl": {"total": 9}}}
    actor = pf1(
        suit("Mail", 0, acp=6, masterwork=True, weight=30),
        shield("Shield", 0, acp=2),
        buff("Training", "acpA", -1),
        buff("Born", "con", 17, "base", operator="set"),
        item("feat", "Advanced", subType="template", crOffset="@size - 2"),
        buff("Probe", "ac", f"@{path}"),
        wis={"userPenalty": 2},
        attributes={"spells": {"spellbooks": book}},
    )
    actor["system"]["details"] = {"cr": {"base": 3}, "alignment": "le"}
    derived = derive(actor, "standard")
    assert (derived.standard["ac"] - 10, derived.warnings) == (expected, [])


def test_an_item_reads_its_own_flags():
    """A boolean flag is 1, and a flag of another item is not its own."""
    formula = change("ac", "@item.bFlags.on + 2 * @item.bFlags.other")
    own = item("feat", "Stance", formula, flags={"boolean": {"on": True}})
    assert sheet(pf1(own, item("feat", "Other", flags={"boolean": {"other": True}})))[0] == 11


def test_uses_are_counted_before_any_change():
    """A resource's maximum reads the abilities as they were typed."""
    pool = item("feat", "Pool", uses={"per": "day", "maxFormula": "@abilities.wis.mod"})
    assert ac_bonus("@resources.pool.max", pool, buff("Owl", "wis", 4), wis=14) == 2


@pytest.mark.parametrize(
    ("path", "target", "priority", "warns"),
    [
        ("skills.acr.mod", "ac", 0, True),
        ("attributes.hp.value", "ac", 0, True),
        ("attributes.savingThrows.will.total", "ac", 0, False),
        ("attributes.savingThrows.will.total", "ac", -1, True),
        ("attributes.savingThrows.will.total", "cmd", 0, True),
        ("attributes.hp.max", "cmd", 0, False),
        ("attributes.speed.land.total", "dex", 0, False),
        ("attributes.speed.land.total", "ac", 0, True),
        ("attributes.speed.land.base", "ac", 0, False),
    ],
)
def test_totals_that_only_pf1_computes(path, target, priority, warns):
    """One warns if pf1 has begun to work it out by then, and not otherwise."""
    probe = buff("Probe", target, f"@{path}", priority=priority)
    warnings = derive(pf1(probe, buff("Boots", "landSpeed", 10))).warnings
    assert [f"@{path}" in each and "In Foundry" in each for each in warnings] == [True] * warns


@pytest.mark.parametrize(
    ("typed", "expected", "warnings"),
    [
        ("2 + @size", 16, 0),
        ("+2 [hide]", 12, 0),
        ("-", 10, 0),
        ("+2  armor", 10, 1),
        ("NaN", 10, 1),
    ],
)
def test_natural_armor_is_a_formula(typed, expected, warnings):
    """Text that is no formula is 0 and warns, and the rest of the actor still counts."""
    derived = derive(pf1(natural=typed), "standard")
    assert (derived.standard["ac"], len(derived.warnings)) == (expected, warnings)
    assert all(typed in each and "In Foundry" in each for each in derived.warnings)

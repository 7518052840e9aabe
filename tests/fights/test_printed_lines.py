"""An imported monster fights by its printed lines, and `check` says how to correct its sheet."""

import pytest

from tests.support.actors import buff, change, item, levels, pf1, save
from tests.support.fighters import best, first_pair, target


def imported(name, line, formula, bonus=0, *, kind="natural", **fields):
    """As the stat block importer stores an attack: all are primary, and add all of Strength."""
    fields |= {"attackType": kind, "actionType": "mwak", "attackNotes": line, "proficient": True}
    fields |= {"attackBonus": str(bonus), "ability": {"attack": "str", "damage": "str"}}
    return item("attack", name, damage={"parts": [[formula, "S"]]}, **fields)


def monster(*items, more_hp=0):
    """It has ten d10 Hit Dice, 55 hit points and Str 24, so its own sum is +17."""
    conversion = item("buff", "sbc | Conversion Buff", change("mhp", more_hp), active=True)
    hit_dice = levels(10, name="Dragon", hp=55, hd=10, subType="racial")
    return pf1(hit_dice, conversion, *items, str=24, con=10) | {"name": "Beast"}


@pytest.fixture
def run(cli, tmp_path):
    return lambda command, actor, *args: cli(command, save(tmp_path / "a.json", actor), *args)


WINGS = imported("Wings", "2 wings +12 (1d6+3)", "1d6")
FALCHION = imported("Falchion", "+1 falchion +1/+5 (2d4+8)", "2d4", -17, kind="weapon", enh=1)
STING = imported("Sting", "+10 sting +10 (1d6+7)", "1d6-10", -17, enh=10)
GHOSTLY = imported("Corrupting Touch", "corrupting touch +17 (7d6)", "7d6-7")
SHADOWY = imported("Incorporeal Touch", "incorporeal touch +17 (1d6 Strength damage)", "1d6-7")
TROOP = imported("Troop", "troop (3d6+7)", "3d6")


@pytest.mark.parametrize(
    ("attack", "by_the_book", "on_the_sheet"),
    [
        (WINGS, {"bonuses": [12, 12], "mean": 6.5}, {"bonuses": [17], "mean": 10.5}),
        (FALCHION, {"bonuses": [18, 13], "enhancement": 1}, {"bonuses": [1]}),
        (STING, {"bonuses": [10], "mean": 10.5, "enhancement": 0}, {"enhancement": 10}),
        (GHOSTLY, {"touch": True, "mean": 24.5}, {"touch": False}),
        (SHADOWY, {"mean": 0, "effect": "Strength damage"}, {"mean": 3.5}),
        (TROOP, {"bonuses": [], "mean": 17.5}, {"bonuses": [17]}),
    ],
    ids=["secondary", "lost bonus", "false plus", "touch", "ability damage", "troop"],
)
def test_the_line_wins_and_the_sheet_is_kept(run, attack, by_the_book, on_the_sheet):
    """`sheet` has what pf1 would roll."""
    [found] = run("weapons", monster(attack), "--json").rows[0]["attacks"]
    for figures, expected in ((found, by_the_book), (found["sheet"], on_the_sheet)):
        figures["mean"] = figures.get("damage", {}).get("mean")
        assert {key: figures[key] for key in expected} == expected


def test_a_ghost_touch_weapon_makes_no_touch_attack(run):
    """Its name only has the word."""
    line = "+1 ghost touch sword +18/+13 (1d8+8)"
    sword = imported("Ghost Touch Sword", line, "1d8", kind="weapon", enh=1)
    assert not run("weapons", monster(sword), "--json").rows[0]["attacks"][0]["touch"]


def test_a_later_buff_moves_the_printed_figures(run):
    """+4 Strength gives +2 to hit and to damage, as it does on the sheet."""
    strong = monster(WINGS, buff("Bull's Strength", "str", 4, "enh"))
    [found] = run("weapons", strong, "--json").rows[0]["attacks"]
    assert (found["bonuses"], found["damage"]["mean"]) == ([14, 14], 8.5)


def test_a_false_plus_bypasses_no_dr():
    """The sting's highest roll, 26 on a critical hit, is below DR 30/magic."""
    warded = target() | {"system": pf1(dr={"custom": "30/magic"})["system"]}
    assert best(monster(STING), warded).damage == 0


def test_a_troop_hits_any_ac():
    """3d6+7 is 17.5."""
    found = best(monster(TROOP), target(ac=60))
    assert (found.hit, found.damage) == (1, 17.5)


def test_ability_damage_is_named_in_an_encounter(run, tmp_path):
    """The shadow is dangerous, although it takes no hit points."""
    shadow = save(tmp_path / "shadow.json", monster(SHADOWY))
    row = first_pair(run("encounter", target(), "--against", shadow).out)
    assert row.startswith("Target")
    assert row.endswith("Strength damage")


@pytest.mark.parametrize(("more", "hp"), [(173, 55), (-55, 55), (45, 100), (-45, 10)])
def test_impossible_hit_points_become_the_average(run, more, hp):
    """Ten d10 give 10 to 100."""
    [found] = run("weapons", monster(WINGS, more_hp=more), "--json").rows
    assert found["hp"] == hp
    is_replaced = hp != 55 + more
    assert found.get("sheet") == ({"hp": 55 + more} if is_replaced else None)
    assert any("No roll of its Hit Dice" in each for each in found["warnings"]) == is_replaced


def test_check_groups_by_cause(run):
    """Each cause stands once, with a line for each of its attacks."""
    tail = imported("Tail Slap", "tail slap +12 (1d8+3)", "1d8")
    text = " ".join(run("check", monster(WINGS, tail, GHOSTLY)).out.split())
    secondary = text.index("A secondary attack is rolled as a primary one (2) Beast, Wings")
    assert secondary < text.index("Beast, Tail Slap | Attack Roll Bonus: -5 | Base Formula: 1d8-4")
    assert "against full AC (1) Beast, Corrupting Touch | tick Touch" in text


def test_following_the_advice_clears_the_finding(run):
    """The corrected sheet is the one that the test above asks for."""
    tail = imported("Tail Slap", "tail slap +12 (1d8+3)", "1d8-4", -5)
    assert run("check", monster(tail), "--json").rows == []
    assert "sheet" not in run("weapons", monster(tail), "--json").rows[0]["attacks"][0]

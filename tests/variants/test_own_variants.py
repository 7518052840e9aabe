"""A table's own variants."""

import json
import re
import shutil

import pytest

from gambeson import (
    ActorError,
    Config,
    ConfigError,
    DodgeParryOptions,
    OwnAttack,
    OwnVariant,
    derive,
)
from gambeson.config.loading import load_settings
from tests.support.actors import (
    CASES,
    EXAMPLES,
    buff,
    case,
    levels,
    ose,
    pf1,
    save,
    shield,
    suit,
)
from tests.support.attacks import strike
from tests.support.own import HALF_ARMOR, own

GUARD = pf1(
    levels(4, "med"),
    levels(3, "low", "Racial", subType="racial"),
    suit("Breastplate", 6, 2, dex=3, equipmentSubtype="mediumArmor"),
    shield("Shield", 2),
    buff("Haste", "ac", 1, "haste"),
    buff("Dodge", "ac", 1, "dodge"),
    buff("Ring", "ac", 1, "deflection"),
    buff("Faith", "ac", 3, "deflection"),
    buff("Rage", "ac", -2),
    kind="character", str=14, dex=20, wis=7, natural=3, size="lg", armorProf=["lgt", "hvy", "shl"],
)  # fmt: skip


@pytest.mark.parametrize(
    ("formula", "value"),
    {
        "level": 7, "class_levels": 4, "bab": 4, "str": 2, "dex": 3, "wis": -2, "size_modifier": -1,
        "armor": 8, "armor_base": 6, "armor_enhancement": 2, "shield": 2, "natural": 3,
        "bonus.dodge": 2, "bonus.deflection": 3, "bonus.luck": 0, "penalties": -2,
        "armor_weight": 2, "armor_proficiency": 3, "is_pc": 1, "denied": 0, "helpless": 0,
        "base.touch": 15, "touch": 15, "-level / 2": -4, "level-1": 6, "0.1 * 3 * 10": 3,
        "!denied && level >= 7 ? max(abs(wis), 1) : 9": 2, "denied && 1 / denied": 0, 2.5: 2,
    }.items(),
)  # fmt: skip
def test_facts_and_formulas(formula, value):
    """Each is rounded down, and its lines add up to it."""
    derived = derive(GUARD, config=own(x=formula))
    [entry] = [each for each in derived.breakdown if each.key == "x"]
    assert derived.values["x"] == sum(line.value for line in entry.lines) == value


def test_the_breakdown():
    """Each term is a line. A fact or a base value brings its own, and another value is one line."""
    derived = derive(GUARD, config=own(dr="armor / 3", ac="10 + bonus.deflection - shield - dr"))
    entries = {entry.key: entry for entry in derived.breakdown}
    lines = [(line.label, line.value) for line in entries["ac"].lines]
    assert lines == [("Base", 10), ("Faith", 3), ("Shield", -2), ("DR", -2)]
    assert [each.label for each in entries["ac"].ignored] == ["Ring"]
    assert [line.label for line in entries["dr"].lines] == ["armor / 3", "Rounded down"]


@pytest.mark.parametrize(
    ("extends", "key", "attack", "field"),
    [
        ("standard", "ac", {}, "against"),
        ("standard", "touch", {"touch": True}, "against"),
        ("standard", "cmd", {"maneuver": True, "flat_footed": True}, "against"),
        ("components", "ac", {}, "against"),
        ("components", "flat_footed", {"flat_footed": True}, "against"),
        ("dodge-parry", "weapon_dc", {}, "against"),
        ("dodge-parry", "maneuver_dc", {"maneuver": True, "flat_footed": True}, "against"),
        ("dodge-parry", "armor_rating", {}, "damage"),
        ("dodge-parry", "armor_rating_pierced", {}, "critical_damage"),
        ("armor-as-dr", "defense", {"touch": True}, "against"),
        ("armor-as-dr", "dr_armor", {}, "damage"),
        ("armor-as-dr", "critical_defense", {"flat_footed": True}, "critical_bonus"),
        ("armor-as-dr", "fortification", {}, "fortification"),
        ("armor-as-dr", "critical_dc_modifier", {"attacker": GUARD}, "critical_dc"),
    ],
)
def test_a_replaced_value_counts_in_an_attack(extends, key, attack, field):
    """Three more is three more to reach, or three less damage. No other value moves."""
    config = own(extends, **{key: f"base.{key} + 3"})
    before = strike(GUARD, "30 slashing", roll=20, variant=extends, **attack)
    after = strike(GUARD, "30 slashing", roll=20, config=config, **attack)
    assert getattr(after, field) - getattr(before, field) == (-3 if "damage" in field else 3)
    inherited = derive(GUARD, extends).values
    assert derive(GUARD, config=config).values == inherited | {key: inherited[key] + 3}


def test_attack_formulas():
    """What has no formula is inherited. Caught flat-footed, touch and maneuvers lose as much."""
    numbers = {"against": "20", "against_flat_footed": "16", "against_touch": "12"}
    card = derive(pf1(dex=14), config=own(attack=numbers)).card
    assert (card.normal, card.flat_footed, card.touch, card.maneuver) == (20, 16, 12, 12)
    config = own(attack=numbers | {"against_maneuver": "30"})
    caught = [
        strike(pf1(dex=14), config=config, flat_footed=True, **{k: True})
        for k in ("touch", "maneuver")
    ]
    assert [each.against for each in caught] == [8, 28]


def test_one_builds_on_another():
    """Reductions add, the base's options apply, and a replaced value reaches the base's attack."""
    variants = {
        "Top Rule": OwnVariant(
            "low", values={"soak": "base.soak + 1"}, attack=OwnAttack(reduction=2)
        ),
        "low": OwnVariant("dodge-parry", values={"soak": 1}, attack=OwnAttack(reduction="soak")),
    }
    config = Config(variants=variants, dodge_parry=DodgeParryOptions(other_dr="half"))
    assert strike(pf1(dr="6/-"), "20 slashing", variant="top-rule", config=config).damage == 13


def test_the_undead_do_not_take_what_is_converted():
    """And energy is never converted."""
    config = own(attack={"converts": 5})
    blows = [
        strike(t, "8 slashing", "3 acid", config=config) for t in (pf1(), case("warded-mummy"))
    ]
    assert [(each.damage, each.nonlethal) for each in blows] == [(11, 5), (6, 0)]


def test_for_old_school_actors():
    """One that extends ascending-ac is for them alone; one on standard is, if it uses aac."""
    fighter = ose(("Plate", "heavy", 3, 16), dex=16)
    fighter["system"]["details"] = {"level": 6}
    variants = {
        "own": OwnVariant("ascending-ac", values={"ac": "base.ac + level / 3 + dex - armor"})
    }
    assert derive(fighter, "own", config=Config(variants=variants)).values["ac"] == 17
    assert derive(fighter, "own", config=own(aac="base.aac + 1")).values["aac"] == 19
    with pytest.raises(ConfigError, match="own is for d20 systems"):
        derive(fighter, "own", config=own(ac="base.ac + 1"))


def test_a_division_by_zero_fails_the_actor():
    """It does not count as 0."""
    with pytest.raises(ActorError, match=r"x of the variant own .* divides by zero"):
        derive(pf1(), config=own(x="10 / armor"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'values.x = "levle + 1"',
            "line 2: variants.own.values.x: unknown name levle; did you mean level?",
        ),
        ('values.x = "dodge"', "did you mean bonus.dodge?"),
        ('values.x = "denied ? 1 : base.defense"', "unknown name base.defense"),
        ('values.ac = "ac + 1"', "or write base.ac"),
        ('values.x = "y"\nvalues.y = "x"', "y is not worked out yet"),
        ('values.armor = "1"', "already use this name"),
        ('values."a.b" = "1"', "choose another name"),
        ('extends = "armor-as-dr"\nvalues.dr_bypass = "1"', "not as a number"),
        ('values.x = "10 <= level <= 15"', "type 10 <= level && level <= 15"),
        ('values.x = "max(1, str == dex == 2 ? 1 : 0)"', "type str == dex && dex == 2"),
        ('attack.reduction = "1 < (bab) != 5"', "type 1 < (bab) && (bab) != 5"),
        ("values.tuch = 1", "values.tuch: did you mean touch?"),
        ("values.touch_ac = 1", "did you mean touch?"),
        ("values.FlatFoot = 1", "did you mean flat_footed?"),
        ("values.cdm = 1", "did you mean cmd?"),
        ('extends = "armor-as-dr"\nvalues.defence = 1', "did you mean defense?"),
        ('extends = "armor-as-dr"\nvalues.armor_dr = 1', "did you mean dr_armor?"),
        ('extends = "armor-as-dr"\nvalues.DRBypass = 1', "not as a number"),
        ("values.ac = 1\nvalues.AC = 2", "values.AC: ac is the same value"),
        ("values.soak = 1\nvalues.Soak = 2", "soak is the same value"),
        ('values.AC = "ac + 1"', "or write base.ac"),
        ('values.x = "2d6"', "the formula cannot be used"),
        ('values.x = "level % 2"', "the formula cannot be used"),
        ('values.x = "2 ** 9"', "the formula cannot be used"),
        ('values.x = "round(1.5)"', "there is no function round, only floor"),
        ('values.x = "@level"', "needs no @"),
        ('values.x = ""', "it is empty"),
        ('values.x = "1 / 0"', "divides by zero"),
        (f'values.x = "{"-" * 99}level"', "nested more than 64"),
        (f'values.x = "{"1+" * 1001}1"', "longer than 2000"),
        ("values.x = [1]", "should be a formula in quotes"),
        ('attack.reduction = "dr"', "attack.reduction: unknown name dr"),
        ('attack.reductions = "1"', "did you mean reduction?"),
        ('values.dr = 1\nlabels.drr = "DR"', "did you mean dr?"),
        ('extends = "armor-as-rd"', "did you mean armor-as-dr?"),
        ('extends = "own"', "circle: own extends own"),
        ('extends = "b"\n[variants.b]\nextends = "own"', "go round in a circle"),
        ("[variants.Standard]", "a built-in variant has this name"),
        ("[variants.Own]", "variants.own has this name"),
        ('extends = "ascending-ac"\nvalues.x = "denied"', "denied is known only in pf1"),
        ('[worlds.w]\nvariant = "gone"', "line 3: worlds.w.variant: should be"),
        ('[worlds.w]\nose_variant = "own"', "own is for d20 systems"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_found_when_the_config_is_read(tmp_path, text, message):
    """Each message names the line and the key."""
    (path := tmp_path / "config.toml").write_text(f"[variants.own]\n{text}")
    with pytest.raises(ConfigError, match=rf"config\.toml: (?=line \d).*{re.escape(message)}"):
        load_settings(path)


def test_an_override_names_one(cli, tmp_path):
    """Once the variant has gone from the config, the actor gets a warning."""
    save(tmp_path / "a.json", pf1(natural=5, overrides={"variant": "our-armor"}))
    (config := tmp_path / "ours.toml").write_text(HALF_ARMOR)
    assert (
        cli("show", "a.json", "--json", "--config", config, "--variant", "standard").rows[0][
            "values"
        ]["dr"]
        == 1
    )
    assert "no variant 'our-armor'" in cli("show", "a.json", "--json").rows[0]["warnings"][0]


def test_every_command_takes_one(cli, tmp_path):
    """Also in a batch that is shared with worker processes."""
    (tmp_path / "config.toml").write_text(HALF_ARMOR)
    for number in range(650):
        shutil.copyfile(CASES / "dragon.json", tmp_path / f"{number}.json")
    batch = cli.as_a_process("diff", ".", "--json")
    assert {json.dumps(row["values"]["dr"]) for row in batch.rows} == {"4"}
    for command in ("show", "diff", "explain"):
        assert "Armor DR" in cli(command, "0.json").out
    assert cli("derive", "0.json").code == cli("diff", "0.json", "--exit-code").code == 0
    assert cli("report", "0.json").code == 0
    assert "Our armor rule" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("example", "actor", "values", "damage"),
    [
        # +1 full plate is 9 and 1, of AC 29 and flat-footed 27.
        ("half-armor", "human-knight", {"dr": 4, "ac": 25, "flat_footed": 23}, (16, 0)),
        ("damage-conversion", "human-knight", {"converted": 10, "ac": 29}, (20, 10)),
        # The book's table gives a fighter of level 7 +8, which his plate outdoes but for touch.
        ("class-defense", "human-knight", {"defense_bonus": 8, "ac": 29, "touch": 23}, (20, 0)),
        ("class-defense", "halfling-rogue", {"defense_bonus": 5, "ac": 22, "touch": 22}, (20, 0)),
    ],
)
def test_the_examples(example, actor, values, damage):
    """Each gives the book's numbers."""
    config = Config(example)
    actor = (EXAMPLES / "party" / f"{actor}.json").read_bytes()
    assert derive(actor, config=config).values.items() >= values.items()
    outcome = strike(actor, "20 slashing", config=config)
    assert (outcome.damage, outcome.nonlethal) == damage


@pytest.mark.parametrize(("example", "against"), [("half-armor", 15), ("class-defense", 23)])
def test_brilliant_energy_meets_the_formulas_without_armor(example, against):
    """The knight's touch AC is 15, and his defense bonus 8."""
    config = Config(example)
    knight = (EXAMPLES / "party" / "human-knight.json").read_bytes()
    assert strike(knight, traits="brilliant-energy", config=config).against == against

"""House rules that see the hit or roll dice: their numbers, their words and their mistakes."""

import re

import pytest

from gambeson import (
    ActorError,
    Config,
    ConfigError,
    OwnAttack,
    OwnVariant,
    RequiredRoll,
    SavingThrow,
    derive,
)
from gambeson.config.loading import load_settings
from tests.support.actors import CASES, case, item, levels, ose, pf1, save, shield, suit
from tests.support.attacks import strike
from tests.support.cards import assessed
from tests.support.fighters import fighter, ranged, weapon
from tests.support.own import own

# AC 20, touch 12 and flat-footed 18. Its armor is 6 and its shield 2.
GUARD = pf1(levels(1), suit("Mail", 6), shield("Shield", 2), dex=14, kind="character")
GLANCING = {"against": "base.touch", "share": "reaches(base.ac) ? 1 : 1 / 2"}


def rule(extends="standard", **attack):
    return own(extends, attack)


def figures(config, actor=GUARD):
    found = assessed(actor, config=config)[0].defenses.figures()
    assert len({each.label for each in found}) == len(found)
    return {each.label: each.text for each in found}


@pytest.mark.parametrize(
    ("fact", "attack", "value"),
    [
        ("hit.slashing", {}, 1),
        ("hit.piercing + hit.bludgeoning", {}, 0),
        ("hit.enhancement", {"enhancement": 3}, 3),
        ("hit.magic + hit.silver + hit.cold_iron + hit.adamantine", {"enhancement": 3}, 3),
        ("hit.magic + 2 * hit.adamantine", {"traits": "adamantine"}, 2),
        ("hit.silver", {"traits": "mithral"}, 1),
        ("hit.touch", {"touch": True}, 1),
        ("hit.ranged", {"ranged": True}, 1),
        ("hit.ranged", {"traits": "thrown"}, 1),
        ("hit.natural + 2 * hit.spell", {"traits": "natural"}, 1),
        ("hit.flat_footed + 2 * hit.maneuver", {"flat_footed": True}, 1),
        ("hit.critical + hit.touch + hit.ranged + hit.spell + hit.precision", {}, 0),
        ("attacker.size + 5", {"size": "small"}, 4),
        ("attacker.size + attacker.level + attacker.bab + size", {}, 0),
        ("attacker.level", {"attacker": pf1(levels(8, bab="low"))}, 8),
        ("attacker.bab", {"attacker": pf1(levels(8, bab="low"))}, 4),
        ("attacker.size", {"attacker": pf1(size="huge")}, 2),
    ],
)
def test_each_fact(fact, attack, value):
    assert strike(GUARD, "30 slashing", config=rule(reduction=fact), **attack).damage == 30 - value


def test_a_critical_and_a_sneak_attack_are_seen():
    config = rule(reduction="hit.critical ? 1 : hit.precision ? 2 : 6")
    outcome = strike(GUARD, "10 slashing", config=config, roll=20)
    assert (outcome.damage, outcome.critical_damage) == (4, 19)
    assert strike(GUARD, "10 slashing", "5 precision", config=config).damage == 13
    assert strike(case("ooze"), "10 bludgeoning", "5 precision", config=config).damage == 4


@pytest.mark.parametrize(("amount", "taken"), [(6, 3), (20, 15)])
def test_of_several_types_the_one_that_gets_more_through_counts(amount, taken):
    """Which one that is can depend on the amount."""
    config = rule(share="hit.slashing ? 1 / 2 : 1", reduction="hit.piercing ? 5 : 0")
    assert strike(GUARD, f"{amount} slashing piercing", config=config).damage == taken


def test_a_type_that_cannot_hurt_does_not_count():
    target = pf1(di={"value": ["piercing"]})
    config = rule(reduction="hit.piercing ? 0 : 4")
    assert strike(target, "10 slashing piercing", config=config).damage == 6


def test_a_share_is_exact_and_comes_after_a_save():
    assert strike(GUARD, "9 slashing", "8 fire", config=rule(share="1 / 3")).damage == 3 + 2
    saved = SavingThrow("reflex", "half", succeeded=True)
    assert strike(GUARD, "23 fire", config=rule(share=0.7), save=saved).damage == 7
    assert strike(GUARD, "9 slashing", config=rule(share="1 - armor / 2")).damage == 0


@pytest.mark.parametrize(
    ("attack", "taken"),
    [
        ({"roll": 10, "bonus": 9}, 5),
        ({"roll": 10, "bonus": 10}, 10),
        ({"roll": 10, "bonus": 13, "defense_modifier": 4}, 5),
        ({"roll": 10, "bonus": 14, "defense_modifier": 4}, 10),
        ({"roll": 20, "bonus": -5}, 10),
        ({"roll": 10, "bonus": 2, "verdict": "hit"}, 10),
        ({"defender_roll": 11, "bonus": 9}, 5),
        ({"defender_roll": 1, "bonus": -5}, 10),
        ({}, 10),
    ],
)
def test_reaches(attack, taken):
    """Cover raises the number to reach as it does the number to hit."""
    assert strike(GUARD, "10 slashing", config=rule(**GLANCING), **attack).damage == taken


@pytest.mark.parametrize(
    ("formula", "dice", "rolled", "reduction"),
    [
        ("d6", "1d6", 4, 4),
        ("1d6 + armor / 2", "1d6", 4, 7),
        ("1D4 + 1d6 + (hit.slashing ? 1d4 : 0)", "1d6+2d4", 9, 9),
        ("2 * 1d6", "1d6", 4, 8),
        ("max(1d6, 3)", "1d6", 1, 3),
        ("(armor / 2)d4", "3d4", 5, 5),
        ("1d(armor)", "1d6", 5, 5),
        ("1d6 >= 4 ? armor : 0", "1d6", 4, 6),
        ("1d6 - 3", "1d6", 1, 0),
    ],
)
def test_armor_dice(formula, dice, rolled, reduction):
    """The outcome waits for their sum, and guesses no amount meanwhile."""
    config = rule(reduction=formula)
    waiting = strike(GUARD, "20 slashing", config=config)
    assert (waiting.pending, waiting.damage, waiting.taken) == ("armor", None, None)
    assert waiting.required_roll == RequiredRoll("armor", "target", dice)
    assert strike(GUARD, "20 slashing", config=config, armor_roll=rolled).taken == 20 - reduction


def test_armor_dice_that_cannot_matter_are_not_rolled():
    config = rule(reduction="1d6")
    assert strike(GUARD, "9 fire", config=config).taken == 9
    assert strike(GUARD, "9 slashing", config=config, ignores_dr=True).taken == 9
    assert strike(case("ghost"), "9 slashing", config=config).taken == 0
    assert strike(GUARD, "9 slashing", config=config, roll=2).taken == 0


def test_a_sum_that_the_dice_cannot_show():
    with pytest.raises(ConfigError, match="are 2d4, and cannot show 1"):
        strike(GUARD, "9 slashing", config=rule(reduction="2d4"), armor_roll=1)


def test_rolls_are_asked_for_one_by_one():
    """Armor comes last, as a critical hit meets other dice. The knight has fortification."""
    attack = OwnAttack(reduction="hit.critical ? 1d4 : 1d8")
    config = Config("v", defender_rolls="all", variants={"v": OwnVariant(attack=attack)})
    rolls = {}
    for expected, die in [
        (RequiredRoll("defender", "target", "1d20", 24, 37), 1),
        (RequiredRoll("confirmation", "attacker", "1d20", 25, 34), 9),
        (RequiredRoll("fortification", "target", "1d100", 0, 50), 51),
        (RequiredRoll("armor", "target", "1d4"), 2),
    ]:
        outcome = strike(case("knight"), "10 slashing", config=config, roll=2, bonus=25, **rolls)
        assert (outcome.required_roll, outcome.pending) == (expected, expected.name)
        assert outcome.taken is None
        rolls[f"{expected.name}_roll"] = die
    outcome = strike(case("knight"), "10 slashing", config=config, roll=2, bonus=25, **rolls)
    assert (outcome.required_roll, outcome.critical, outcome.taken) == (None, True, 20 - 2 - 3)


@pytest.mark.parametrize(("who", "waits"), [("none", []), ("pcs", [0]), ("all", [0, 1])])
def test_who_rolls_to_defend(who, waits):
    """Damage that needs no attack roll needs no defender's either."""
    config = Config(defender_rolls=who)
    outcomes = [strike(each, "5 fire", config=config, roll=15) for each in (GUARD, pf1())]
    assert [n for n, each in enumerate(outcomes) if each.hit is None] == waits
    assert strike(GUARD, "5 fire", config=config).taken == 5


def test_variants_build_on_each_other():
    """Reductions add up, a share replaces, and a replaced value counts in the inherited formula."""
    first = OwnVariant(
        values={"dr": "armor"}, attack=OwnAttack(reduction="hit.slashing ? dr : 0", share=0.5)
    )
    attack = OwnAttack(reduction="hit.magic ? 0 : 1", share="3 / 4")
    second = OwnVariant("first", values={"dr": "2"}, attack=attack)
    config = Config("second", variants={"first": first, "second": second})
    assert strike(GUARD, "20 slashing", config=config).damage == 15 - 2 - 1
    assert (
        figures(config)["DR"]
        == "1, 3 against slashing, 0 against magic, 2 against slashing with magic"
    )


def test_options_of_one_variant_alone():
    """They beat the section's, and those of the variant that it extends."""
    variants = {
        "one": OwnVariant("armor-as-dr", options={"minimum_damage": 1, "Size-Bypass": "Off"}),
        "two": OwnVariant("one", options={"minimum_damage": 2}),
    }
    config = Config(variants=variants)
    found = [
        strike(GUARD, "4 slashing", variant=name, config=config, size="huge").damage
        for name in ("armor-as-dr", "one", "two")
    ]
    assert found == [4, 1, 2]


def test_a_value_may_keep_a_name_that_has_become_a_fact():
    config = own(attack={"reduction": "Size + d6 + reaches"}, size="size + 3", d6=1, reaches=1)
    assert strike(GUARD, "10 slashing", config=config).damage == 5


@pytest.mark.parametrize(
    ("attack", "given", "step"),
    [
        ({"reduction": "hit.slashing ? 6 : 3"}, {}, "DR 3 against piercing"),
        ({"reduction": "hit.silver ? 0 : 6"}, {}, "DR 6 against all but silver"),
        ({"reduction": "6 - hit.enhancement"}, {"enhancement": 2}, "DR 4 against +2 weapons"),
        (
            {"reduction": "attacker.size > 0 ? 1 : 2"},
            {"size": "huge"},
            "DR 1 against Huge attackers",
        ),
        ({"reduction": "1d6 + 1"}, {"armor_roll": 2}, "DR 3, as 1d6 shows 2"),
        ({"converts": "hit.piercing * 2"}, {}, "up to 2 turns nonlethal against piercing"),
        (GLANCING, {}, "all of the damage lands, as the attack counts as reaching AC 20"),
        (
            GLANCING,
            {"roll": 16, "defense_modifier": 4},
            "half of the damage lands, as the attack falls short of AC 24",
        ),
        (GLANCING, {"roll": 15}, "half of the damage lands, as the attack falls short of AC 20"),
        (
            GLANCING,
            {"roll": 19, "bonus": 1},
            "all of the damage lands, as the attack reaches AC 20",
        ),
    ],
)
def test_the_steps_say_which_branch_applied(attack, given, step):
    assert (
        f"House rule: {step}" in strike(GUARD, "9 piercing", config=rule(**attack), **given).steps
    )


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("hit.piercing ? armor / 2 : armor", "6, 3 against piercing"),
        ("hit.slashing * armor", "6 against slashing"),
        ("hit.magic && hit.slashing ? 0 : armor", "6, 0 against slashing with magic"),
        ("hit.magic ? 0 : hit.slashing ? 6 : 3", "3, 6 against slashing, 0 against magic"),
        ("hit.magic && !hit.silver ? 0 : 6", "6, 0 against magic, 6 against magic with silver"),
        ("1d6 > 3 ? armor : 0", "0 or 6 by 1d6"),
        ("hit.enhancement >= 2 ? 0 : armor", "6, 0 against +2 weapons and up"),
        ("hit.critical || hit.adamantine ? 0 : 6", "6, 0 against adamantine or critical hits"),
        ("hit.magic && hit.silver ? 0 : 6", "6, 0 against magic with silver"),
        ("attacker.size > size ? 3 : 6", "6, 3 against Large attackers and up"),
        ("armor - hit.enhancement", "6, 5 against +1 weapons and so on to 0 against +6 weapons"),
        ("reaches(base.ac + 5) ? 0 : armor", "6, 0 on a roll of 25+"),
        ("hit.critical ? 1d4 : 1d6 + 2", "1d6+2, 1d4 against critical hits"),
        ("2 * 1d4", "2 to 8 by 1d4"),
    ],
)
def test_a_varying_reduction_can_be_read(formula, text):
    config = rule(reduction=formula)
    assert figures(config)["DR"] == text
    assert derive(GUARD, config=config).card.reduction == f"DR {text}"


@pytest.mark.parametrize(
    ("reduction", "text"),
    [
        ("dr", "3/\u2014 and 6"),
        ("hit.piercing * dr", "3/\u2014 and 6 against piercing"),
        ("hit.piercing ? 1 : dr", "6, 1 against piercing, and 3/\u2014"),
    ],
)
def test_one_box_is_labelled_dr(reduction, text):
    config = own(attack={"reduction": reduction}, dr="armor / 2")
    assert figures(config, case("knight"))["DR"] == text


def test_a_joined_figure_keeps_its_secret():
    """Players must not learn of an unidentified suit's fortification from a value of that name."""
    secret = suit("Mail of light fortification", 6, identified=False)
    variant = OwnVariant("armor-as-dr", values={"luck": 5}, labels={"luck": "Fortification"})
    defenses = assessed(pf1(secret), config=Config("v", variants={"v": variant}))[0].defenses
    [figure] = [each for each in defenses.figures() if each.label == "Fortification"]
    assert (figure.text, figure.for_players) == ("25% and 5", "5")


def test_a_formula_that_fails_for_some_hits_fails_only_those():
    config = rule(reduction="12 / hit.enhancement")
    assert figures(config)["DR"] == "fails for some hits"
    assert strike(GUARD, "9 slashing", config=config, enhancement=2).damage == 3
    with pytest.raises(ActorError, match=r"reduction of the variant own .* divides by zero"):
        strike(GUARD, "9 slashing", config=config)


def test_a_percentage_is_no_share():
    assert strike(GUARD, "9 fire", config=rule(share="armor / 4")).damage == 9
    with pytest.raises(ActorError, match="it gives 70, and a share runs from 0 to 1"):
        strike(GUARD, "9 fire", config=rule(share="100 - armor * 5"))


def test_a_forgotten_flat_footed_number_is_noted():
    assert "harder to hit when flat-footed" in derive(GUARD, config=rule(**GLANCING)).notes[0]
    assert derive(GUARD, "glancing-blows").notes == []


def test_a_script_cannot_misspell_who_rolls():
    with pytest.raises(ConfigError, match="defender_rolls should be"):
        derive(GUARD, config=Config(defender_rolls="players"))


def test_old_school_monsters_have_total_armor():
    """An orc in mail has AC 5, and a fighter in mail with a shield has 4, whatever his Dex."""
    config = Config(
        ose_variant="v",
        variants={"v": OwnVariant("ascending-ac", attack=OwnAttack(reduction="total_armor"))},
    )
    hero = ose(("Mail", "heavy", 5, 14), ("Shield", "shield", 1, 1), dex=18)
    orc = ose(kind="monster", ac=5, aac=14)
    assert [strike(each, "9", config=config).damage for each in (orc, hero)] == [5, 4]
    assert "ose's own cards do not apply" in derive(orc, config=config).notes[0]

    config.variants["v"] = OwnVariant("ascending-ac", attack=OwnAttack(reduction="armor"))
    assert "total_armor" in derive(orc, config=config).notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('values.x = "hit.magic"', "only attack.reduction, attack.converts and attack.share can"),
        ('values.x = "bludgeoning"', "can use a fact of the hit, such as bludgeoning"),
        ('attack.against = "reaches(10)"', "attack.share can use reaches"),
        ('attack.converts = "1d6"', "only attack.reduction can roll dice"),
        ('attack.reduction = "max(1d6, 1d8)"', "only + can join them"),
        ('attack.reduction = "1d6 - 1d4"', "only + can join them"),
        ('attack.reduction = "1d6 > 3 ? 1d4 : 0"', "only + can join them"),
        ('attack.reduction = "reaches(1d20)"', "dice cannot stand inside"),
        ('attack.reduction = "20d6"', "more than 100"),
        ('attack.reduction = "2d6kh"', "does not belong there"),
        ('attack.share = "hit.critical ? 100 : 50"', "a share runs from 0 to 1"),
        ('attack.reduction = "bludgeoning"', "did you mean hit.bludgeoning?"),
        ('attack.reduction = "hit.bludgeon"', "did you mean hit.bludgeoning?"),
        ('attack.reduction = "atacker.size"', "did you mean attacker.size?"),
        ('attack.reduction = "hit.coldiron"', "did you mean hit.cold_iron?"),
        ('attack.reduction = "hit.crit"', "did you mean hit.critical?"),
        ('attack.reduction = "target.level"', "did you mean level?"),
        ('attack.reduction = "armor d4"', 'the "d4" at position 7'),
        ('attack.reduction = "hit.magic and hit.silver"', "type &&"),
        ('attack.share = "50%"', "type a fraction"),
        ("attacks.reduction = 1", "did you mean attack?"),
        ("reduction = 1", "is written attack.reduction"),
        ('extends = "armor-as-dr"\nsize_bypass = "off"', "write options.size_bypass"),
        ('attack.reduction = "hit.flanking"', "hit.flanking; the manual"),
        ('attack.reduction = "attacker.str"', "attacker.str; the manual"),
        ('attack.reduction = "toughness"', "toughness; the manual"),
        ('extends = "armor-die"\nattack.reduction = "1d4"', "armor-die rolls armor dice already"),
        ('extends = "ascending-ac"\nattack.reduction = "hit.slashing"', "known only in pf1"),
        ("options.level_bonus = false", "standard has no options"),
        ('extends = "armor-as-dr"\noptions.levle_bonus = false', "did you mean level_bonus?"),
        ('extends = "armor-as-dr"\noptions.size_bypass = "no"', "should be 'book'"),
        ('extends = "armor-as-dr"\noptions.minimum_damage = -1', "greater than or equal to 0"),
    ],
    ids=lambda value: value[-30:],
)
def test_mistakes_are_found_when_the_config_is_read(tmp_path, text, message):
    (path := tmp_path / "config.toml").write_text(f"[variants.own]\n{text}")
    with pytest.raises(ConfigError, match=rf"config\.toml: (?=line \d).*{re.escape(message)}"):
        load_settings(path)


def test_the_command_gives_a_range_until_the_armor_is_rolled(cli):
    """The knight has 1d8 and DR 3."""
    attack = ["attack", CASES / "knight.json", "--variant", "armor-die", "--json", "--damage"]
    [fixed], [rolled] = (
        cli(*attack, "20 slashing").rows,
        cli(*attack, "1d4+20", "--armor-roll", 8).rows,
    )
    assert (fixed["damage"], fixed["range"]) == (None, {"min": 9, "max": 16, "mean": 12.5})
    assert rolled["range"] == {"min": 10, "max": 13, "mean": 11.5}


def test_the_command_knows_a_weapon_and_its_wielder(cli, tmp_path):
    rules = 'variant = "v"\nvariants.v.attack.reduction = "hit.ranged * 10 + attacker.level"'
    (tmp_path / "config.toml").write_text(f'defender_rolls = "pcs"\n{rules}')
    hero = fighter(ranged("Bow", "30"), weapon("Axe", "26"), item("feat", "Dodge"))
    attack = [
        "attack",
        save(tmp_path / "a.json", GUARD),
        "--attacker",
        save(tmp_path / "b.json", hero),
    ]
    for name, damage in [("Bow", 12), ("Axe", 22)]:
        [found] = cli(*attack, "--with", name, "--roll", 8, "--json").rows
        assert found["damage"] == damage
        assert "defends with 13 + 10 = 23" in found["steps"][2]

"""Encounters, and `attack` with an actor's own weapons."""

import json
import math
import random
from dataclasses import replace
from statistics import fmean, stdev

import pytest

from gambeson import Damage
from gambeson.analysis.encounter import combatant, forecast
from gambeson.rules.resolver import resolve
from tests.report.support import assessed
from tests.support.actors import CASES, case, item, levels, pf1, save, suit
from tests.support.fighters import first_pair


def weapon(name, formula, kind, bonus=0, *, extra="", plus=(), natural=False, enh=None, **ability):
    """Its attack bonus is `bonus` and the base attack bonus. `plus` is not multiplied."""
    action = {
        "name": "Attack",
        "actionType": "mwak",
        "attackBonus": str(bonus),
        "ability": ability,
        "extraAttacks": {"type": extra},
        "damage": {
            "parts": [{"formula": formula, "types": [kind]}],
            "nonCritParts": [{"formula": dice, "types": [each]} for dice, each in plus],
        },
    }
    subtype = "natural" if natural else "weapon"
    return item("attack", name, subType=subtype, enh=enh, proficient=True, actions=[action])


def fighter(name, *items, level=1, hp=20, **fields):
    return pf1(levels(level, hp=hp), *items, **fields) | {"name": name}


# AC 16. Defense 10, DR 6/armor, critical defense +6.
GUARD = fighter("Guard", suit("Chainmail", 6), weapon("Dagger", "1d4", "piercing"), hp=33)
# AC 14. Defense 10, DR 4/armor. +5 with the sword, and +1 with each claw.
BRUTE = fighter(
    "Brute",
    weapon("Sword", "1d8+3", "slashing", 4, critRange=19),
    *[weapon("Claw", "1d4", "slashing", natural=True)] * 2,
    natural=4,
)


def pair(cli, tmp_path, ours, theirs, *args):
    paths = [save(tmp_path / f"{n}.json", each) for n, each in enumerate((ours, theirs))]
    return cli("encounter", paths[0], "--against", paths[1], *args)


def test_both_directions(cli, tmp_path):
    """One line for each attacker and target, worked out here by hand."""
    on_guard, on_brute = pair(cli, tmp_path, GUARD, BRUTE, "--json", "--plain").rows
    assert (on_guard["attacker"], on_guard["target"], on_guard["hp"]) == ("Brute", "Guard", 33)
    # +5 hits AC 16 half of the time, and 1 in 20 is a critical: 9/20 x 7.5 + 1/20 x 15.
    standard = on_guard["standard"]
    assert (standard["attack"], standard["hit"]) == ("Sword +5", 0.5)
    assert (standard["damage"], standard["rounds"]) == pytest.approx((4.125, 8))
    # +1 hits Defense 10 on 9 or more. 1d4 never passes DR 4, and 2d4 does by 20/16.
    # d20+4 fails DC 20 on 15 faces.
    values = on_brute["values"]
    assert (values["hit"], values["needs_a_critical"]) == (0.6, True)
    assert values["damage"] == pytest.approx(1 / 20 * 15 / 20 * 20 / 16)


def test_a_house_rule_for_critical_hits_counts(cli, tmp_path):
    """The dagger's critical hit above now meets no DR, and 2d4 is 5."""
    (tmp_path / "config.toml").write_text('[armor_as_dr]\nagainst_criticals = "none"')
    _, on_brute = pair(cli, tmp_path, GUARD, BRUTE, "--json").rows
    assert on_brute["values"]["damage"] == pytest.approx(1 / 20 * 15 / 20 * 5)


def test_all_natural_attacks_are_made_together():
    """They beat the best weapon where they add up to more, which armor may reverse."""
    names = ("Bite", "Claw", "Claw")
    bites = [weapon(name, "4", "slashing", 20, natural=True, critMult=1) for name in names]
    beast = fighter("Beast", weapon("Club", "10", "bludgeoning", 20, critMult=1), *bites)
    attacker, target = (combatant(assessed(each), is_plain=True) for each in (beast, GUARD))
    found = [forecast(attacker, target, name) for name in ("standard", "armor-as-dr")]
    assert [each.attack for each in found] == ["Bite +21, Claw +21, Claw +21", "Club +21"]
    assert [each.damage for each in found] == pytest.approx([0.95 * 12, 0.95 * 4])


def test_an_attack_that_is_listed_twice_is_made_once():
    """Stat blocks list a bite alone, and again beside a weapon."""
    listed = [("Bite", 0), ("Bite", 5), ("Gore", 2), ("Gore", 2), ("Claw", 3), ("Claw", -2)]
    beast = fighter(
        "Beast", *(weapon(name, "4", "slashing", n, natural=True) for name, n in listed)
    )
    found = forecast(combatant(assessed(beast)), combatant(assessed(GUARD)), "standard")
    assert found.attack == "Bite +6, Gore +3, Claw +4"


def on_guard(*items, hp=33):
    target = combatant(assessed(fighter("Guard", hp=hp)))
    return forecast(combatant(assessed(fighter("A", *items))), target, "standard")


@pytest.mark.parametrize(
    ("listed", "made"),
    [
        ("Claw 1d4, Bite 1d6, Claws 1d4+2, Bite 1d6", "Claws +1, Bite +1"),
        ("Hooves 1d4+2, Hoof 1d4", "Hooves +1"),
        ("Bite 1d6, Claw 1d4, Bite 1d6, Claw 1d4", "Bite +1, Claw +1"),
        ("Bites 1d6, Bite 2d6", "Bites +1, Bite +1"),
        ("Bite 2d6, Bite 1d8, Gore 1d8", "Bite +1, Bite +1, Gore +1"),  # A chimera's three heads.
    ],
)
def test_a_limb_counts_once_under_any_name(listed, made):
    """Alternative routines name the same claws in the singular and the plural."""
    limbs = (weapon(*each.split(), "slashing", natural=True) for each in listed.split(", "))
    assert on_guard(*limbs).attack == made


def sure(name, damage, how="mwak", **action):
    """It hits 19 times in 20, and is never critical."""
    made = weapon(name, str(damage), "piercing", 30, critMult=1)
    made["system"]["actions"][0] |= {"actionType": how, **action}
    return made


def gear(name, quantity):
    return item("weapon", name, quantity=quantity)


def arrows(quantity):
    return item("loot", "Arrow", subType="ammo", extraType="arrow", quantity=quantity)


TWICE = {"extraAttacks": {"type": "custom", "manual": [{"formula": "0"}]}}
BOW = sure("Bow", 10, "rwak", ammo={"type": "arrow"}, **TWICE)
JAVELIN, FIST = sure("Javelin", 10, "twak"), sure("Fist", 2)
SUPPLIES = {
    "one javelin": ([JAVELIN, gear("Javelin", 1), FIST], "Javelin +31, then Fist +31", 1 + 15),
    "enough javelins": ([JAVELIN, gear("Javelin", 9), FIST], "Javelin +31", 4),
    "two items, one pile": (
        [JAVELIN, JAVELIN, gear("Javelin", 2), FIST],
        "Javelin +31, then Fist +31",
        2 + 10,
    ),
    "no arrows": ([BOW, FIST], "Fist +31", 20),
    "three arrows": ([BOW, arrows(3), FIST], "Bow +31/+31, then Bow +31, then Fist +31", 2 + 5),
    "returning": (
        [sure("Returning Spear", 10, "twak", **TWICE), gear("Returning Spear", 1)],
        "Returning Spear +31",
        4,
    ),
    "the last dagger is kept": (
        [sure("Dagger", 10, "twak"), sure("Dagger", 5), gear("Dagger", 2)],
        "Dagger +31, then Dagger +31",
        1 + 6,
    ),
}


@pytest.mark.parametrize(("items", "attack", "rounds"), SUPPLIES.values(), ids=SUPPLIES)
def test_missiles_run_out(items, attack, rounds):
    """38 hit points take 40 points of attacks that hit 19 times in 20."""
    found = on_guard(*items, hp=38)
    assert found.attack == attack
    assert (found.rounds, found.damage) == pytest.approx((rounds, 38 / rounds))


def test_with_nothing_to_fall_back_on(cli, tmp_path):
    """One javelin does not bring the guard down, and `attack` does not pick an empty bow."""
    thrower = fighter("Thrower", BOW, sure("Javelin", 9, "twak"), gear("Javelin", 1))
    assert first_pair(pair(cli, tmp_path, GUARD, thrower).out).endswith("runs out")
    assert cli("attack", "0.json", "--attacker", "1.json", "--json").rows[0]["with"] == "Javelin"
    assert on_guard(BOW) is None


def printed(name, leftover):
    """As the stat block importer stores an attack."""
    fields = {"attackType": "natural", "actionType": "mwak", "attackNotes": f"{name} +5 (1d6+3 )"}
    return item("attack", name, damage={"parts": [[f"1d6+{leftover}", "P"]]}, **fields)


@pytest.mark.parametrize("own_first", [False, True])
def test_of_two_stat_blocks_the_one_that_fits_is_used(own_first):
    """The other's damage is not explained by this actor's Strength, though it is higher."""
    end = [item("attack", "Special Attack: Crush"), item("feat", "Snatch")]
    own, other = [printed("Claws", 0), printed("Gore", 2)], [printed("Wings", 9)]
    first, second = (own, other) if own_first else (other, own)
    assert on_guard(*first, *end, *second, *end).attack == "Claws +5, Gore +5"
    [warning] = combatant(assessed(fighter("A", *first, *end, *second))).warnings
    assert "leave them out: Wings." in warning
    assert on_guard(*own, end[1], *other).attack == "Claws +5, Gore +5, Wings +5"


def test_the_official_old_school_monsters(cli, corpus, tmp_path):
    """Alternatives are not added together, and whole routines still are."""
    target = save(tmp_path / "a.json", case("ose-plate"))
    rows = cli("encounter", target, "--against", corpus / "ose" / "monsters", "--json").rows
    made = {row["attacker"]: row["standard"] and row["standard"]["attack"] for row in rows}
    expected = {
        "Sea Serpent (Lesser)": "Bite +5",
        "Hellhound (7HD*)": "Bite +6",
        "Vampire (7HD)": "Touch +6",
        "Ape, White": "Claw +3/+3",
        "Elephant": "Trample +7",
        "Manticore": "Tail Spike +6/+6/+6/+6/+6/+6",
        "Wyvern": "Bite +6, Sting +6",
    }
    assert {name: made[name] for name in expected} == expected


def test_damage_that_only_the_first_attack_has():
    """Two attacks hit 19 times in 20, for 10 + 5 and for 10."""
    lance = weapon("Lance", "10", "piercing", 30, extra="standard", critMult=1)
    charge = {"formula": "5", "target": "damage", "subTarget": "attack_0", "critical": "normal"}
    lance["system"]["actions"][0]["conditionals"] = [{"default": True, "modifiers": [charge]}]
    attacker, target = (combatant(assessed(each)) for each in (fighter("A", lance, level=6), GUARD))
    assert forecast(attacker, target, "standard").damage == pytest.approx(0.95 * 25)


def test_dice_past_the_limit_are_left_out_at_once(cli, tmp_path):
    """The warning names the actor once."""
    titan = fighter("Titan", weapon("Moon", "150d100", "bludgeoning"))
    done = pair(cli, tmp_path, GUARD, titan)
    assert first_pair(done.out).endswith("no attack")
    assert "more than 2,400" in done.err
    assert done.err.count("Titan") == 1


@pytest.mark.parametrize(
    ("theirs", "remark"),
    [
        (fighter("Mage", weapon("Staff", "1d6", "bludgeoning", enh=1)), "bypassed"),
        (fighter("Rat", weapon("Bite", "1d3", "piercing")), "cannot hurt"),
        (fighter("Cat", weapon("Bite", "1d4", "piercing")), "crits only"),
        (fighter("Cow"), "no attack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_table_marks_what_matters(cli, tmp_path, theirs, remark):
    """Within 80 columns."""
    output = pair(cli, tmp_path, GUARD, theirs).out
    assert first_pair(output).startswith("Guard")
    assert first_pair(output).endswith(remark)
    assert max(map(len, output.splitlines())) < 80


def test_against_takes_every_path_after_it(cli, tmp_path):
    """As a shell leaves them for monsters/*.json. A side that fails is still an exit code of 2."""
    guard, *others = (save(tmp_path / f"{n}.json", GUARD | {"name": str(n)}) for n in range(3))
    done = cli("encounter", guard, "gone.json", "--against", *others, "--json", "--scope", "pcs")
    assert [row["attacker"] + row["target"] for row in done.rows] == ["10", "01", "20", "02"]
    assert done.code == 2
    assert "--against MONSTERS" in cli("encounter", guard).err


RIDERS = [("1d6", "fire"), ("2d6", "precision")]
KEEN = {"critRange": 17, "critMult": 3, "enh": 1, "extra": "standard"}
HERO = fighter("Hero", weapon("Blade", "1d10+4", "slashing", 3, plus=RIDERS, **KEEN), level=11)


def one_round(dice, attacker, defenses):
    def rolled(rolls):
        sums = (sum(dice.randint(1, faces) for n, faces in r.dice for _ in range(n)) for r in rolls)
        return tuple(Damage(total + r.bonus, r.types) for total, r in zip(sums, rolls, strict=True))

    [weapon] = attacker.routines[0].weapons
    own, [unrolled] = weapon.attack, weapon.unrolled
    attacks = (
        replace(
            unrolled.facts,
            roll=dice.randint(1, 20),
            bonus=bonus,
            damage=rolled(own.damage),
            critical_extra=rolled(own.critical_extra),
            confirmation_roll=dice.randint(1, 20),
            defense_roll=dice.randint(1, 20),
            fortification_roll=dice.randint(1, 100),
        )
        for bonus in own.bonuses
    )
    return sum(resolve(defenses, each, attacker.creature).outcome.taken for each in attacks)


@pytest.mark.parametrize(
    ("target", "variant"),
    [
        ("knight", "armor-as-dr"),
        ("werewolf", "dodge-parry"),
        ("statue", "standard"),
        ("ice-giant", "components"),
        ("ghost", "armor-as-dr"),
    ],
)
def test_a_simulation_agrees(target, variant):
    """Seeded full attacks through the resolver come within four standard errors."""
    attacker, defender = combatant(assessed(HERO)), combatant(assessed(case(target), variant))
    dice = random.Random(target)
    sample = [one_round(dice, attacker, defender.defenses[variant]) for _ in range(3000)]
    exact = forecast(attacker, defender, variant).damage
    assert exact > 0
    assert abs(fmean(sample) - exact) < 4 * stdev(sample) / math.sqrt(len(sample))


@pytest.fixture
def attack(cli, tmp_path):
    for actor in (GUARD, BRUTE, HERO):
        save(tmp_path / f"{actor['name']}.json", actor)
    return lambda by, *args: cli("attack", "Guard.json", "--attacker", f"{by}.json", *args)


def test_the_best_attack_is_used_and_named(attack):
    """With no --damage, the range and the mean: 1d8+3 less 6."""
    [found] = attack("Brute", "--roll", 5, "--json").rows
    assert found["steps"][:2] == [
        "Brute attacks with Sword +5, its best against this target",
        "Hit: 5 + 5 = 10 reaches Defense 10",
    ]
    assert (found["damage"], found["range"]) == (None, {"min": 0, "max": 5, "mean": 15 / 8})
    assert "0 to 5 damage (1.9 on average)." in attack("Brute", "--roll", 5).out


def test_with_an_attack(attack):
    """It gives the bonus, threat, multiplier, enhancement and type, and what is typed beats it."""
    [found] = attack("Hero", "--with", "bla", "--roll", 17, "--damage", 10, "--json").rows
    assert (found["with"], found["damage"], found["critical_damage"]) == ("Blade", 10, 30)
    assert "17 + 15" in found["steps"][1]
    typed = ("--enhancement", 0, "--bonus", 0, "--threat", 20, "--damage", 10, "--json")
    [found] = attack("Hero", "--with", "blade", "--roll", 17, *typed).rows
    assert (found["damage"], found["threat"], "17 + 0" in found["steps"][1]) == (4, False, True)
    assert "it has Sword, Claw" in attack("Brute", "--with", "axe").err


def test_a_bonus_means_no_weapon(attack):
    """So the attacker's magic sword does not bypass anything."""
    [found] = attack("Hero", "--bonus", 0, "--damage", "10 slashing", "--json").rows
    assert (found["with"], found["damage"]) == (None, 4)


def test_typed_dice(cli, tmp_path):
    """A critical rolls them again. 2d6 less 6 averages 56/36."""
    args = ("--roll", 20, "--damage", "2d6 slashing", "--json")
    [found] = cli("attack", save(tmp_path / "a.json", GUARD), *args).rows
    assert json.dumps(found["range"]) == json.dumps({"min": 0, "max": 6, "mean": 56 / 36})
    assert found["critical_range"]["max"] == 18


def test_a_variant_is_skipped_only_where_its_odds_are_the_standard_ones():
    """AC components changes the odds for some of the worked cases, and not for the others."""
    touch, shining = sure("Touch", 5, touch=True), sure("Brilliant energy sword", 5)
    for each in (touch, shining):
        each["system"]["actions"][0]["attackBonus"] = "5"
    attackers = [combatant(assessed(fighter("A", each))) for each in (touch, shining)]
    attackers += [combatant(assessed(each)) for each in (HERO, case("ghost"))]
    actors = (case(path.stem) for path in CASES.glob("*.json") if "ose" not in path.stem)
    targets = [combatant(assessed(each, "components")) for each in actors]
    skipped = [each for each in targets if "components" in each.as_under_standard]
    assert 0 < len(skipped) < len(targets)
    for target in skipped:
        for attacker in attackers:
            assert forecast(attacker, target, "components") == forecast(
                attacker, target, "standard"
            )

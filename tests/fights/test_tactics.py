"""Which routine a creature takes, and what it is expected to deal."""

import pytest

from tests.report.support import assessed
from tests.support.actors import item, levels, rows, save, shield
from tests.support.fighters import best, feats, fighter, first_pair, limb, ranged, target, weapon

CASES = rows("tactics.jsonl")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["attacker"]["name"])
@pytest.mark.parametrize(("key", "options"), [("best", []), ("plain", ["--plain"])])
def test_worked_cases(cli, tmp_path, case, key, options):
    """The cases give the expected damage under the standard rules, to two places."""
    ours, theirs = (save(tmp_path / f"{x}.json", case[x]) for x in ("target", "attacker"))
    found = cli("encounter", ours, "--against", theirs, "--json", *options).rows[0]
    assert found["attacker"] == case["attacker"]["name"]
    assert found["standard"]["damage"] == pytest.approx(case[key], abs=0.0051)


GREATSWORD = weapon("Greatsword", "2d6", "2h")
SWORD, KNIFE = weapon("Sword", "1d8"), weapon("Knife", "1d4", "light")
BOW = ranged("Longbow", "1d8")
TWO_WEAPONS = feats("Two-Weapon Fighting")
HASTE = item("buff", "Haste", active=True, subType="spell")
CLAWS = [limb("Claw", "1d6")] * 2


def from_compendium(made, source):
    return made | {"_stats": {"compendiumSource": f"Compendium.pf1.{source}"}}


ROUTINES = {
    "two weapons need the feat": ([SWORD, KNIFE], "Sword +12/+7"),
    "a light off hand": (
        [SWORD, KNIFE, *TWO_WEAPONS],
        "Sword +10/+5, Knife +10, Two-Weapon Fighting",
    ),
    "two of one weapon": (
        [weapon("Sword", "1d8", quantity=2), *TWO_WEAPONS, *feats("Improved Two-Weapon Fighting")],
        "Sword +8/+3, Sword +8/+3, Two-Weapon Fighting",
    ),
    "one weapon is not two": ([KNIFE, *TWO_WEAPONS], "Knife +12/+7"),
    "a shield takes the off hand": (
        [SWORD, KNIFE, shield("Heavy shield", 2), *TWO_WEAPONS],
        "Sword +12/+7",
    ),
    "a penalty that the actions hold": (
        [
            weapon("Sword", "1d8", attackBonus="-2[Two-Weapon Fighting]"),
            weapon("Knife", "1d4", "light", attackBonus="-2[Two-Weapon Fighting]"),
            *TWO_WEAPONS,
        ],
        "Sword +10/+5, Knife +10, Two-Weapon Fighting",
    ),
    "one claw holds the sword": (
        [weapon("Sword", "4d8"), limb("Bite", "1d6"), *CLAWS],
        "Sword +12/+7, Bite +7, Claw +7",
    ),
    "both claws hold the greatsword": (
        [GREATSWORD, limb("Bite", "1d6"), *CLAWS, *feats("Multiattack")],
        "Greatsword +12/+7, Bite +10",
    ),
    "haste while it is on": ([SWORD, HASTE], "Sword +12/+12/+7, Haste"),
    "haste while it is off": ([SWORD, item("buff", "Haste", active=False)], "Sword +12/+7"),
    "a feat that is switched off": (
        [GREATSWORD, item("feat", "Power Attack", subType="feat", disabled=True)],
        "Greatsword +12/+7",
    ),
    "a translated feat": (
        [GREATSWORD, from_compendium(*feats("Heftiger Angriff"), "feats.Item.FUW5mIXHNBBIQ1Sq")],
        "Greatsword +9/+4, Power Attack",
    ),
    "a feat with a label": (
        [GREATSWORD, *feats("Fighter 1: Power Attack")],
        "Greatsword +9/+4, Power Attack",
    ),
    "a chain of feats": (
        [GREATSWORD, *feats("(Feat 1) Weapon Focus > Power Attack > Cleave")],
        "Greatsword +9/+4, Power Attack",
    ),
    "translated claws": (
        [
            weapon("Zweihänder", "4d8", "2h"),
            *[from_compendium(limb("Klaue", "1d6"), "monster-abilities.Item.MZnbCVzqpvPsMvfT")] * 2,
        ],
        "Zweihänder +12/+7",
    ),
    "no Power Attack on a touch": (
        [weapon("Flame Blade", "1d8", touch=True), *feats("Power Attack")],
        "Flame Blade +12/+7",
    ),
    "no Deadly Aim on a ray": (
        [ranged("Ray", "1d8", "thrown", touch=True), *feats("Deadly Aim")],
        "Ray +12/+7",
    ),
    "no Manyshot with a crossbow": (
        [ranged("Crossbow", "1d8", "crossbows"), *feats("Manyshot")],
        "Crossbow +12/+7",
    ),
    "no extra shot without time to load": (
        [ranged("Musket", "1d12", "firearms"), HASTE, *feats("Rapid Shot")],
        "Musket +12/+7",
    ),
    "Rapid Reload with a light crossbow": (
        [ranged("Light Crossbow", "1d8", "crossbows"), *feats("Rapid Shot", "Rapid Reload")],
        "Light Crossbow +10/+10/+5, Rapid Shot",
    ),
    "Rapid Reload with a heavy crossbow": (
        [ranged("Heavy Crossbow", "1d10", "crossbows"), *feats("Rapid Shot", "Rapid Reload")],
        "Heavy Crossbow +12/+7",
    ),
    "Crossbow Mastery": (
        [ranged("Heavy Crossbow", "1d10", "crossbows"), HASTE, *feats("Crossbow Mastery")],
        "Heavy Crossbow +12/+12/+7, Haste",
    ),
    "a repeating crossbow": (
        [ranged("Repeating Heavy Crossbow", "1d10", "crossbows"), HASTE],
        "Repeating Heavy Crossbow +12/+12/+7, Haste",
    ),
    "no sneak attack at range": ([BOW, *feats("Sneak Attack")], "Longbow +12/+7"),
}


@pytest.mark.parametrize(("items", "routine"), ROUTINES.values(), ids=ROUTINES)
def test_the_routine_that_is_taken(items, routine):
    """The target has AC 15 and no DR."""
    assert best(fighter(*items)).attack == routine


def test_a_tactic_is_used_only_where_it_pays():
    """Against AC 28 the penalty costs more than the damage gains, but not under Armor as DR."""
    hero, armored = fighter(GREATSWORD, *feats("Power Attack")), target(ac=28)
    assert best(hero, armored).attack == "Greatsword +12/+7"
    assert best(hero, armored, "armor-as-dr").attack == "Greatsword +9/+4, Power Attack"


def test_a_firearm_meets_touch_ac():
    """+12 misses touch AC 10 only on a 1, and hits AC 30 only on 18 or more."""
    assert best(fighter(ranged("Musket", "1d12", "firearms")), target(ac=30)).hit == 0.95
    assert best(fighter(BOW), target(ac=30)).hit == pytest.approx(0.15)


def test_sneak_attack_does_nothing_to_the_immune():
    """So it is not named either."""
    ooze = target(item("feat", "Immune to Precision Damage"))
    assert best(fighter(KNIFE, *feats("Sneak Attack"), name="Rogue"), ooze).attack == "Knife +12/+7"


def sneak_attack(formula, classes, name="Sneak Attack", **fields):
    """As pf1's compendium has it. It is linked to a class only if that class brought it."""
    actions = [{"actionType": "other", "damage": {"parts": [{"formula": formula}]}}]
    return item("feat", name, actions=actions, associations={"classes": classes}, **fields)


ROGUES = sneak_attack("(ceil(@class.level / 2))d6", ["Rogue", "Ninja"])
SLAYERS = "(floor(@class.level / 3))d6", ["Slayer"]
SNEAK_ATTACKS = {
    "a translated class": ([levels(1, name="Schurke", tag="rogue"), ROGUES], 1),
    "a slayer": ([levels(9, name="Slayer"), sneak_attack(*SLAYERS)], 3),
    "too low": ([levels(2, name="Slayer"), sneak_attack(*SLAYERS, **{"class": "slayer"})], 0),
    "two classes": (
        [levels(3, name="Rogue"), levels(3, name="Slayer"), ROGUES, sneak_attack(*SLAYERS)],
        3,
    ),
    "listed twice": ([levels(5, name="Rogue"), ROGUES, *feats("Sneak Attack")], 3),
    "in the name": ([ROGUES, *feats("Sneak Attack +2d6")], 2),
}


@pytest.mark.parametrize(("items", "dice"), SNEAK_ATTACKS.values(), ids=SNEAK_ATTACKS)
def test_the_dice_of_a_sneak_attack(items, dice):
    """Each of these is also a fighter of level 10, whose levels do not count."""
    training = assessed(fighter(*items, level=10)).combat_stats().training
    assert sum(count for count, _ in training.sneak_attack) == dice


def test_too_many_routines_are_refused(cli, tmp_path):
    """The message says what to do."""
    arsenal = [weapon(f"Sword {n}", f"1d8+{n % 5}") for n in range(400)]
    hero = fighter(*arsenal, HASTE, *TWO_WEAPONS, *feats("Power Attack", "Sneak Attack"))
    paths = save(tmp_path / "a.json", target()), save(tmp_path / "b.json", hero)
    done = cli("encounter", paths[0], "--against", paths[1])
    assert done.code == 2
    assert "more than 20,000 attacks to choose from; unequip" in " ".join(done.err.split())


@pytest.fixture
def command(cli, tmp_path):
    save(tmp_path / "target.json", target(dr=5))
    hero = fighter(GREATSWORD, item("spell", "Fireball"), *feats("Power Attack", "Vital Strike"))
    save(tmp_path / "hero.json", hero)
    return lambda line, *more: cli(*line.split(), *more)


ATTACK = "attack target.json --attacker hero.json --variant standard --roll 20 --json"


@pytest.mark.parametrize(
    ("options", "normal", "critical"),
    [
        (["--with", "great"], 8, 21),
        (["--with", "Greatsword, Power Attack"], 17, 39),
        (["--with", "greatsword", "--with", "power attack"], 17, 39),
        (["--with", "Greatsword +9/+4, Power Attack"], 17, 39),
        (["--with", "Greatsword, Vital Strike"], 15, 28),
        (["--with", "Greatsword + 6d6 precision"], 29, 42),
        (["--with", "Greatsword", "--damage", "6d6 precision"], 29, 42),
        (["--with", "Greatsword", "--damage", "+1d6 fire"], 11.5, 24.5),
        (["--with", "Greatsword", "--damage", "+2"], 10, 25),
        (["--with", "Greatsword", "--damage", "2d6+10"], 12, 29),
    ],
    ids=str,
)
def test_attack_with_a_tactic_or_a_part(command, options, normal, critical):
    """The greatsword deals 2d6+6, less DR 5. A critical multiplies numbers, but no added dice."""
    [found] = command(ATTACK, *options).rows
    assert (found["range"]["mean"], found["critical_range"]["mean"]) == (normal, critical)


def test_attack_with_a_tactic_that_it_lacks(command):
    """The error lists those that it has."""
    done = command(ATTACK, "--with", "Greatsword, Deadly Aim")
    assert done.code == 2
    assert "its tactics are: Vital Strike, Power Attack" in " ".join(done.err.split())


def test_attack_with_a_mistyped_tactic(command):
    """It is not blamed on the weapon alone."""
    error = " ".join(command(ATTACK, "--with", "Greatsword, Power Atack").err.split())
    assert "any of its tactics, which are: Vital Strike, Power Attack" in error


def test_the_output_names_the_tactics_and_what_is_left_out(command):
    """A caster is marked, since its spells are not forecast."""
    listed = command("weapons hero.json").out
    assert "weapons only" in listed
    assert "Tactics: Vital Strike, Power Attack" in listed
    table = command("encounter target.json --against hero.json").out
    assert "Greatsword +9/+4, Power Attack" in table
    assert "weapons only" in table
    assert "Power Attack" not in command("encounter target.json --against hero.json --plain").out


def test_equal_halves_are_printed_once(command):
    """Under AC components the odds are the standard ones."""
    same = command("encounter target.json --against hero.json --variant components").out
    other = command("encounter target.json --against hero.json --variant armor-as-dr").out
    assert [first_pair(each).count("%") for each in (same, other)] == [1, 2]

"""The length and the cost of a fight, and the verdict on it.

Every striker hits 19 times in 20. That factor is on both sides, so it drops out of each cost.
"""

import json

import pytest

from gambeson.model.healing import Healing
from tests.support.actors import case, item, save, suit
from tests.support.fighters import striker, weapon

KNIGHT = striker("Knight", 60, 20, suit("Mail", 6), kind="character")
MAGE = striker("Mage", 40, 10, kind="character")
OGRE, WOLF = striker("Ogre", 90, 10, cr=4), striker("Wolf", 30, 8, cr=2)


@pytest.fixture
def encounter(cli, tmp_path):
    def run(party, foes, *options):
        for side, actors in (("party", party), ("foes", foes)):
            for actor in actors:
                save(tmp_path / side / f"{actor['name']}.json", actor)
        return cli("encounter", "party", "--against", "foes", *options)

    return run


def said(done):
    return " ".join(done.out.split())


def test_one_foe(encounter):
    """90 hit points last 3 rounds of 30. The ogre's 10 a round become 7, as the mail stops 6."""
    [found] = encounter([KNIGHT, MAGE], [OGRE], "--totals").rows
    assert found["standard"]["rounds"] == found["values"]["rounds"] == pytest.approx(3 / 0.95)
    assert (found["standard"]["cost"], found["values"]["cost"]) == pytest.approx((0.3, 0.21))
    assert found["values"]["taken"] == pytest.approx([0.95 * 4 / 2, 0.95 * 10 / 2])
    assert found["values"]["dealt"] == pytest.approx([19, 9.5])
    assert said(encounter([], [])).startswith(
        "Easier: the party wins in 3.2 rounds and loses 21% of its hit points "
        "(standard: 3.2 rounds, 30%)."
    )


def test_the_weakest_foes_fall_first(encounter):
    """The wolves fall after 1 and 2 rounds, and the ogre after 5: 8 + 16 + 50 of 100."""
    picks = ("--against-actor", "Ogre", "--against-actor", "wolf x2")
    [found] = encounter([KNIGHT, MAGE], [OGRE, WOLF], *picks, "--totals").rows
    assert [(x["name"], x["count"]) for x in found["opponents"]] == [("Ogre", 1), ("Wolf", 2)]
    assert found["standard"]["rounds"] == pytest.approx(5 / 0.95)
    assert found["standard"]["cost"] == pytest.approx(0.74)


@pytest.mark.parametrize(
    ("healing", "types", "a_round"),
    [
        ({"regen": "regeneration 9 (acid or fire)"}, ["slashing"], 10),
        ({"regen": "regeneration 9 (acid or fire)"}, ["fire"], 19),
        ({"fastHealing": "fast healing 4", "regen": "5 (silver)"}, ["fire"], 10),
    ],
)
def test_healing_comes_off_each_round(encounter, healing, types, a_round):
    """The hero deals 19 a round, and takes 9.5."""
    hero = striker("Hero", 100, 20, kind="character", types=types)
    [found] = encounter([hero], [striker("Troll", 50, 10, **healing)], "--totals").rows
    assert found["standard"]["rounds"] == pytest.approx(50 / a_round)
    assert found["standard"]["cost"] == pytest.approx(50 / a_round * 9.5 / 100)


@pytest.mark.parametrize(
    ("text", "hit", "is_stopped"),
    [
        ("regeneration 5 (acid and fire)", "fire", True),
        ("regeneration 5 (cold iron)", "cold", False),
        ("regeneration 5 (good weapons and spells, silver weapons)", "silver", True),
        ("regeneration 5 (good spells)", "good", False),
        ("regeneration 30 (epic and good or deific)", "good", False),
        ("regeneration 20", "fire", False),
    ],
)
def test_what_stops_regeneration(text, hit, is_stopped):
    """These are worded as the bestiary words them."""
    assert Healing.from_text(text).is_stopped_by({hit}) == is_stopped


def test_missiles_that_run_out_in_a_fight(encounter):
    """The thrower's one javelin deals 9.5, however long the knight takes over 190 hit points."""
    javelin = weapon("Javelin", "10", actionType="twak", attackBonus="40", ability={"critMult": 1})
    thrower = striker("Thrower", 190, 0, javelin)
    del thrower["items"][1]
    [found] = encounter([KNIGHT], [thrower], "--totals").rows
    assert (found["standard"]["rounds"], found["standard"]["cost"]) == pytest.approx((10, 9.5 / 60))


@pytest.mark.parametrize(
    ("foe", "verdict"),
    [
        (striker("Rat", 19, 10), "About the same: the party wins in 2 rounds and loses 48%"),
        (striker("Guard", 19, 10, suit("Mail", 5)), "Harder: the party wins in 4 rounds"),
        (striker("Giant", 95, 10), "About the same: the party still loses, as winning would"),
        (striker("Golem", 9, 1, suit("Plate", 10)), "Harder: weapons cannot end this fight"),
        (striker("Ghost", 9, 1, dr="10/magic"), "Weapons cannot end this fight: the party cannot"),
        (striker("Husk", 0, 1), "No verdict: no opponent has hit points."),
        (case("ose-plate"), "No verdict: the two sides are from different games."),
    ],
    ids=lambda each: each["name"] if isinstance(each, dict) else "",
)
def test_the_verdict(encounter, foe, verdict):
    """The mage has 40 hit points, and deals 9.5 a round."""
    assert said(encounter([MAGE], [foe])).startswith(verdict)


@pytest.mark.parametrize(("damage", "verdict"), [(61, "about the same"), (59, "easier")])
def test_a_tenth_makes_the_difference(encounter, damage, verdict):
    """The mail stops 6."""
    assert encounter([KNIGHT], [striker("A", 9, damage)], "--totals").rows[0]["verdict"] == verdict


def test_what_is_not_counted_is_named(encounter):
    """A foe without hit points is left out, and the others still fight."""
    caster = striker("Hag", 30, 5, item("spell", "Fireball"))
    text = said(encounter([MAGE], [caster, striker("Husk", 0, 1)]))
    assert "Left out: Husk (no hit points). Not counted: the spells or breath of Hag." in text


@pytest.mark.parametrize(
    "against", [["w.json", "x3"], ["w.json", "3"], ["w.json"] * 3, ["w.json x2", "w.json"]]
)
def test_several_of_one_file(cli, tmp_path, against):
    """The lines of --json still have each pair once."""
    save(tmp_path / "w.json", WOLF)
    command = ("encounter", save(tmp_path / "k.json", KNIGHT), "--against", *against)
    assert cli(*command, "--totals").rows[0]["opponents"][0]["count"] == 3
    assert len(cli(*command, "--json").rows) == 2


def test_a_folder_that_holds_both_sides(cli, tmp_path):
    """The characters are the party, and do not fight themselves."""
    for actor in (KNIGHT, MAGE, OGRE):
        save(tmp_path / "all" / f"{actor['name']}.json", actor)
    for party in (["all"], ["all/Knight.json", "all/Mage.json"]):
        [found] = cli("encounter", *party, "--against", "all", "--totals").rows
        assert found["party"] == ["Knight", "Mage"]
        assert [each["name"] for each in found["opponents"]] == ["Ogre"]


def test_an_ally_stays_with_the_party(cli, tmp_path):
    """The wolf is an NPC, but it lies in the party's own folder."""
    for path, actor in (("party/k", KNIGHT), ("party/w", WOLF), ("o", OGRE)):
        save(tmp_path / f"{path}.json", actor)
    [found] = cli("encounter", "party", "--against", ".", "--totals").rows
    assert (found["party"], len(found["opponents"])) == (["Knight", "Wolf"], 1)


def test_a_copy_of_a_character_is_no_opponent(encounter):
    """But a character may be set against only itself."""
    assert "Against Knight." in said(encounter([KNIGHT], [KNIGHT]))
    assert "Against Ogre." in said(encounter([KNIGHT], [KNIGHT, OGRE]))


def test_a_fight_that_only_the_standard_rules_lose(encounter):
    """The knight takes 8 x 8 of his 60 hit points, or 8 x 2 with his DR."""
    assert "(standard: it loses, with 8.4 rounds, 107%)" in said(
        encounter([KNIGHT], [striker("Bear", 160, 8)])
    )


def test_variants_are_ranked_where_no_fight_ends(encounter):
    """The troll outheals the mage under any rules, but its mail still changes the damage."""
    troll = striker("Troll", 50, 10, suit("Mail", 5), cr=5, regen="20")
    assert "cannot drop Troll, which heals 20 a round." in said(encounter([MAGE], [troll]))
    assert said(encounter([], [], "--compare")).startswith("Nearest to standard: components")
    assert "Weapons cannot end a typical one" in said(encounter([], [], "--cr", "1-9"))


def test_picking_from_a_pack(cli, tmp_path):
    """An exact name beats a longer one, and a name that fits nobody is an error."""
    actors = [KNIGHT, MAGE, WOLF, WOLF | {"name": "Dire Wolf"}]
    lines = (json.dumps(each | {"_id": f"{n:016}"}) for n, each in enumerate(actors))
    (tmp_path / "pack.db").write_text("\n".join(lines))
    command = ("encounter", "pack.db", "--actor", "mage", "--against", "pack.db", "--against-actor")
    [found] = cli(*command, "wolf", "--totals").rows
    assert (found["party"], [each["name"] for each in found["opponents"]]) == (["Mage"], ["Wolf"])
    assert "no pf1 or ose actor named 'bear'" in cli(*command, "bear").err
    assert "1 to 100 of one actor" in cli(*command, "wolf x101").err
    attack = cli("attack", "pack.db", "--actor", "mage", "--attacker-actor", "dire")
    assert "Dire Wolf attacks with Club" in attack.out

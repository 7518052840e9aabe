"""Finding fair monsters among many, and setting the variants side by side."""

import pytest

from tests.support.actors import item, save, suit
from tests.support.fighters import bestiary, party_of_four, striker

# Its mail halves the party's damage under Armor as DR, so its fight is twice as long.
GUARD = striker("Guard", 40, 16, suit("Mail", 5), cr=4)


@pytest.fixture
def encounter(cli, tmp_path):
    def run(*options, more=(), party=4):
        for side, actors in (("party", party_of_four()[:party]), ("foes", [*bestiary(), *more])):
            for actor in actors:
                save(tmp_path / side / f"{actor['name']}.json", actor)
        return cli("encounter", "party", "--against", "foes", *options)

    return run


def listed(done):
    rows = done.out.partition("Fairest first")[2].splitlines()[1:]
    return [row.partition("|")[0].strip() for row in rows if "|" in row]


def test_the_list_opens_near_the_partys_level(encounter):
    """Of CR 2 to 6, the knight's DR 8 saves over a tenth only up to CR 4. No pair is printed."""
    done = encounter()
    assert done.out.startswith("Most often easier: 15 of 25 fights get easier, and 0 harder.")
    assert listed(done)[:5] == [f"Beast 4{letter}" for letter in "abcde"]
    assert "And 10 more" in done.out
    assert "Hit " not in done.out


def test_a_party_of_one_is_offered_weaker_monsters(encounter):
    """A quarter of a party is 4 CR lower."""
    assert "fair fight for this party plays like CR 1/2" in " ".join(encounter(party=1).out.split())


@pytest.mark.parametrize(("typed", "ratings"), [("7", "7"), ("1-2", "12"), ("1/2 to 1", "1")])
def test_a_range_of_cr(encounter, typed, ratings):
    """It lists them all."""
    names = [f"Beast {cr}{letter}" for cr in ratings for letter in "abcde"]
    assert sorted(listed(encounter("--cr", typed))) == names


def test_a_cr_that_is_no_number_or_that_nobody_has(encounter):
    assert "as in 7, 5-9 or 1/2-2" in encounter("--cr", "hard").err
    assert encounter("--cr", "20").out.startswith("No verdict: no opponent has that CR.")


def test_the_cr_that_a_monster_plays_like(encounter):
    """The guard costs 2 x 14, which is nearest to the 32 that CR 5 usually costs."""
    rows = encounter("--totals", "--cr", "4", more=[GUARD]).rows
    found = {row["opponents"][0]["name"]: (row["plays_like"], row["verdict"]) for row in rows}
    assert (found["Guard"], found["Beast 4a"]) == (("5", "harder"), ("4", "easier"))


def test_a_broken_monster_comes_last(encounter):
    """One with a warning is marked, and follows all sound ones."""
    odd = striker("Aardvark", 40, "16 + (", cr=4)
    odd["items"].append(striker("A", 1, 16)["items"][1])
    done = encounter("--cr", "4", more=[striker("Aaa", 0, 16, cr=4), odd])
    assert listed(done)[-2:] == ["Aardvark", "Aaa"]
    assert [line.split("|")[-1].strip() for line in done.out.splitlines()[-2:]] == [
        "warning",
        "no hit points",
    ]


@pytest.mark.parametrize(
    ("stored", "more", "rating"),
    [
        ({"cr": {"base": 0.3375}}, [], "1/3"),
        ({}, [], "1"),
        ({"cr": {"base": None}}, [], None),
        ({"cr": {"base": 0.5}}, [item("feat", "Advanced", subType="template", crOffset="2")], "2"),
        ({"cr": {"base": 1}}, [item("class", "Warrior", level=8)], None),
    ],
)
def test_the_cr_is_read_as_pf1_has_it(cli, tmp_path, stored, more, rating):
    """A pack leaves out the default of 1, which on twelve Hit Dice was never filled in."""
    monster = striker("A", 9, 1, *more)
    monster["system"]["details"] = stored
    paths = save(tmp_path / "a.json", party_of_four()[0]), save(tmp_path / "b.json", monster)
    [found] = cli("encounter", paths[0], "--against", paths[1], "--totals").rows
    assert found["opponents"][0]["cr"] == rating


def test_the_variants_side_by_side(encounter, tmp_path):
    """Over CR 2 to 6 the knight takes 4 + 8 + 8 + 8 + 8 less of 124, and half that under `half`."""
    own = (
        '[variants.half]\nextends = "standard"\nvalues.dr = "armor / 2"\nattack.reduction = "dr"\n'
    )
    (tmp_path / "config.toml").write_text(own)
    lines = encounter("--compare").out.splitlines()
    cells = ([cell.strip() for cell in line.split("|")] for line in lines if "|" in line)
    table = {label: rest for label, *rest in cells}
    assert lines[0].startswith("Nearest to standard: components")
    knight = dict(zip(table[""], table["Knight"], strict=True))
    assert (knight["armor-as-dr"], knight["half"]) == ("-29% / same", "-16% / same")
    assert len(lines) < 24
    assert max(map(len, lines)) < 80


def test_who_loses_most(cli, tmp_path):
    """All four deal half to the guard, but the knight also takes half."""
    paths = [save(tmp_path / f"{each['name']}.json", each) for each in party_of_four()[:2]]
    done = cli("encounter", *paths, "--against", save(tmp_path / "g.json", GUARD), "--compare")
    [row] = (line for line in done.out.splitlines() if line.startswith("Loses most"))
    assert [each.strip() for each in row.split("|")][1::2] == ["Mage", "nobody"]

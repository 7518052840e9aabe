import pytest

from tests.support.actors import ose, save


@pytest.fixture(autouse=True)
def monsters(tmp_path):
    for file, name, ac in (("good", "Guard", 5), ("slip", "Ogre\x1b[2J", 52)):
        monster = ose(kind="monster", ac=ac) | {"name": name}
        monster["system"]["hp"] = {"max": 8}
        save(tmp_path / "lair" / f"{file}.json", monster)


def test_only_actors_with_warnings_are_listed(cli):
    """Each has its reason and remedy within 80 columns, and a count closes the list."""
    done = cli("check", "lair", COLUMNS="80")
    text = " ".join(done.out.split())
    assert done.code == 0
    assert text.count("Ogre") == 1
    assert "slip.json - AC 52 looks like a typing slip" in text
    assert "correct it on the sheet" in text
    assert "Guard" not in text
    assert "\x1b" not in text
    assert max(map(len, done.out.splitlines())) < 80
    assert done.err.strip() == "1 of 2 actors needs a look, 0 skipped, 0 failed"


def test_json_has_the_rows_of_show(cli):
    """Those without a warning are left out, and the others get their attacks' fixes too."""
    [shown] = cli("show", "lair/slip.json", "--json").rows
    assert cli("check", "lair", "--json").rows == [shown | {"fixes": []}]


def test_nothing_to_look_at(cli):
    """Only the count is printed."""
    done = cli("check", "lair/good.json")
    assert (done.code, done.out) == (0, "")
    assert "0 of 1 actor needs a look" in done.err


def test_a_failed_actor_gives_exit_code_2(cli, tmp_path):
    """The others are still checked."""
    save(tmp_path / "lair" / "broken.json", ose(kind="monster", ac=[]))
    done = cli("check", "lair")
    assert done.code == 2
    assert "AC 52" in done.out
    assert "1 failed" in done.err

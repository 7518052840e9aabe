"""What the releases stored, and what their manuals showed, still works."""

import json
import re
import shutil

import pytest

from tests.support.actors import CASES, ROOT, save, stored_flag

RELEASED = CASES.parent / "released"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)


def without_result(path):
    actor = json.loads(path.read_bytes())
    del actor["flags"]["gambeson"]["derived"]
    return actor


def test_its_flags_still_hold(cli, stored):
    """With its config and overrides. Only the werewolf's breakdown and the knight's notes grow."""
    rows = cli("diff", ".", "--json").rows
    changed = [[change["key"] for change in row["changes"]] for row in rows]
    assert changed == [["notes"], [], ["breakdown"]]
    (notes,) = rows[0]["changes"]
    added = notes["new"][len(notes["old"]) :]
    assert notes["new"] == notes["old"] + added
    assert all("changes no number under Dodge and Parry" in note for note in added)
    assert [row["warnings"] for row in rows] == [[]] * 3


def test_its_files_can_be_derived_again(cli, stored):
    """The overrides and all else stay."""
    assert cli("derive", ".", "--variant", "standard").code == 0
    assert stored_flag(stored / "ose-plate.json")["variant"] == "standard"
    for path in RELEASED.glob("*.json"):
        assert without_result(stored / path.name) == without_result(path)


def test_its_config_makes_a_report(cli, stored):
    """With the attack that it defines."""
    assert cli("report", ".").code == 0
    assert b"Rapier" in (stored / "report.html").read_bytes()


def test_its_python_example(monkeypatch):
    """The example's own assertions hold, and every name that it had is there."""
    monkeypatch.chdir(ROOT)
    exec((RELEASED / "example.py.txt").read_text(), {})
    from gambeson import Seen, foundry_totals

    assert isinstance(foundry_totals((RELEASED / "knight.json").read_bytes()), Seen)


@pytest.fixture
def second_release(tmp_path):
    ignore = shutil.ignore_patterns("card.json")
    shutil.copytree(CASES.parent / "released-1ed0955", tmp_path, ignore=ignore, dirs_exist_ok=True)
    return tmp_path


def test_the_second_releases_own_variant_gives_its_numbers(cli, second_release):
    """Its config is read, and gives every value that its copies hold."""
    rows = cli("diff", "in", "--json").rows
    flags = [stored_flag(path) for path in sorted((second_release / "copies").iterdir())]
    assert [row["variant"] for row in rows] == ["half-armor"] * 2
    assert [row["values"] for row in rows] == [flag["values"] for flag in flags]
    assert [row["warnings"] for row in rows] == [[]] * 2


def test_the_second_releases_other_settings_hold(cli, second_release):
    """Its section for another world and its option for a variant are both read."""
    knight = (second_release / "in" / "human-knight.json").read_text(encoding="utf-8")
    (second_release / "other.json").write_text(knight.replace('"examples"', '"other"'), "utf-8")
    assert cli("diff", "other.json", "--json").rows[0]["variant"] == "dodge-parry"
    assert re.search(r"size_bypass\W+off", cli("config").out)


def test_the_second_releases_copies_are_known_as_ours(cli, second_release):
    """They follow an edit of their sources, which only a copy with a sound checksum may do."""
    for path in (second_release / "in").iterdir():
        save(path, json.loads(path.read_bytes()) | {"sort": 77})
    done = cli("derive", "in", "--out", "copies")
    assert (done.code, "2 changed" in done.err) == (0, True)
    for path in (second_release / "copies").iterdir():
        assert json.loads(path.read_bytes())["sort"] == 77
        assert stored_flag(path)["variant"] == "half-armor"


def test_an_edited_copy_of_the_second_release_stays(cli, second_release):
    """Its checksum no longer holds, so it is the GM's."""
    copy = second_release / "copies" / "human-knight.json"
    copy.write_bytes(edited := copy.read_bytes().replace(b"Human Knight", b"Sir Edited"))
    assert cli("derive", "in", "--out", "copies").code == 2
    assert copy.read_bytes() == edited

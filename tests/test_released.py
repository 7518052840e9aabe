"""What release 0.1.0 stored, and what its manual showed, still works."""

import json
import shutil

import pytest

from tests.support.actors import CASES, ROOT, stored_flag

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

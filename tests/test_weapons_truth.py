"""Attacks and hit points from pf1's own code. Their licences keep them out of here."""

from pathlib import Path

from tests.support.actors import save
from tests.support.truth import truth_rows


def assert_same(ours, theirs):
    """`sheet` has what pf1 rolls, wherever the book says something else."""
    assert ours.get("sheet", ours)["hp"] == theirs["hp"], ours["name"]
    assert len(ours["attacks"]) == len(theirs["attacks"]), ours["name"]
    for attack, expected in zip(ours["attacks"], theirs["attacks"], strict=True):
        rolled = attack | attack.get("sheet", {})
        assert {key: rolled[key] for key in expected} == expected, ours["name"]


def test_generated_characters(cli, tmp_path):
    """Hit points and every key of every attack are those that pf1 gives."""
    expected = {
        save(tmp_path / "actors" / f"{number}.json", row["actor"]): row
        for number, row in enumerate(truth_rows("weapons.jsonl"))
    }
    found = {Path(row["path"]): row for row in cli("weapons", tmp_path / "actors", "--json").rows}
    assert expected
    for path, row in expected.items():
        assert_same(found[path], row)


def test_real_actors(cli, corpus):
    """So are those of real actors, from pf1 0.78 to 11."""
    found = {}
    for row in cli("weapons", corpus / "pf1", "--json").rows:
        path = Path(row["path"]).relative_to(corpus).as_posix()
        found[path, row["id"]] = found[path, None] = row
    expected = truth_rows("corpus-weapons.jsonl")
    assert expected
    for row in expected:
        assert_same(found[row["path"], row.get("id")], row)

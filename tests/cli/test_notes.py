"""`show` for a GM's notes."""

import codecs
import csv
import io

from tests.support.actors import CASES, pf1, save


def test_a_stat_line(cli, tmp_path):
    """As a stat block has it, for the one actor that is asked for."""
    save(
        tmp_path / "a.json", pf1(natural=16, dex=14, dr="15/cold iron and good") | {"name": "Fiend"}
    )
    save(tmp_path / "b.json", pf1() | {"name": "Fiend's cat"})
    assert cli("show", ".", "--format", "line", "--actor", "fiend").out.strip() == (
        "Fiend: Defense 12, flat-footed 10; DR 16/magic (Large) and 15/cold iron and good; "
        "critical defense +33"
    )
    line = cli("show", CASES / "knight.json", "--format", "line", "--variant", "standard").out
    assert line.strip() == "Knight: AC 34, touch 16, flat-footed 30, CMD 33; DR 3/\u2014"


def test_csv_for_excel(cli, tmp_path):
    """Names stay text, numbers stay numbers, and both systems share one table."""
    text = ['Bj\u00f8rn, "the Bold"', "Marsh Raider 2", "May"]
    risky = ["=1+1", "+1 Sword", "-x", "@home", "007", "3/4", "1E5", "May 2", "true"]
    for number, name in enumerate(text + risky):
        save(tmp_path / "in" / f"{number:02}.json", pf1(dex=1) | {"name": name})
    assert (
        cli("show", "in", CASES / "ose-plate.json", "--format", "csv", "--out", "t.csv").code == 0
    )
    saved = (tmp_path / "t.csv").read_bytes()
    assert saved.startswith(codecs.BOM_UTF8)
    *rows, old_school = csv.DictReader(io.StringIO(saved.decode("utf-8-sig"), newline=""))
    assert [row["name"] for row in rows] == text + [f"'{name}" for name in risky]
    assert (rows[0]["critical_defense"], rows[0]["dr_bypass"], old_school["ac"]) == ("-5", "", "19")
    printed = cli("show", "in", CASES / "ose-plate.json", "--format", "csv").out_bytes
    assert printed == saved
    assert cli("show", "in", "--format", "csv", "--out", "t.csv").code == 2
    assert (tmp_path / "t.csv").read_bytes() == saved


def test_a_wide_terminal_shows_a_long_name(cli, tmp_path):
    """So does a file, which has no width."""
    name = "Urtleytlar " * 9 + "the Last"
    save(tmp_path / "a.json", pf1() | {"name": name})
    assert [name in cli("show", ".", COLUMNS=n).out for n in (80, 200, "")] == [False, True, True]

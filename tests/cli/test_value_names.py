"""An own value's name never takes the place of a column or key of an output."""

import csv
import io

from tests.support.actors import buff, pf1, save


def configure(folder, *values):
    lines = ['variant = "own"', "[variants.own.values]", *values]
    (folder / "config.toml").write_text("\n".join(lines))


def test_in_a_table_for_excel(cli, tmp_path):
    """Excel and PowerShell do not tell headings apart by case."""
    save(tmp_path / "a.json", pf1())
    configure(tmp_path, "name = 1", "Path = 2", "system = 3", "standard_ac = 4", "soak = 5")
    table = cli("show", "a.json", "--format", "csv").out_bytes.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(table))
    assert (row["name"], row["system"], row["standard_ac"]) == ("Subject", "pf1", "10")
    assert list(row.items())[-5:] == [
        ("values.name", "1"), ("values.Path", "2"), ("values.system", "3"),
        ("values.standard_ac", "4"), ("soak", "5"),
    ]  # fmt: skip


def test_among_the_changes(cli, tmp_path):
    """A changed breakdown is not taken for a change of the value with that name."""
    path = save(tmp_path / "a.json", pf1(buff("Old", "ac", 1)))
    configure(tmp_path, "breakdown = 1")
    cli("derive", "a.json")
    path.write_text(path.read_text().replace('"name": "Old"', '"name": "New"'))
    [row] = cli("diff", "a.json", "--json").rows
    assert [change["key"] for change in row["changes"]] == ["derived.breakdown"]
    assert "the same numbers, with an outdated breakdown" in cli("diff", "a.json").out

"""A variant that cannot be worked out costs only its own numbers where variants are compared."""

import json

import pytest

from gambeson.config.loading import load_settings
from gambeson.server.answers import report
from gambeson.server.messages import Hello, ReportRequest
from tests.bridge.test_bridge import live
from tests.support.actors import EXAMPLES, case, pf1, save

PARTY, GIANT = EXAMPLES / "party", EXAMPLES / "monsters" / "quarry-giant.json"
REASON = "x of the variant odd cannot be worked out, because it divides by zero"
ODD = '[variants.odd]\nvalues.x = "10 / (level - 7)"\n'


@pytest.mark.parametrize("chosen", [(), ("--variant", "odd")])
@pytest.mark.parametrize("against", [(), ("--against", GIANT)])
def test_the_report_keeps_every_actor(cli, tmp_path, chosen, against):
    """The page and the command both give the reason and the name."""
    (tmp_path / "config.toml").write_text(ODD)
    done = cli("report", PARTY, *against, *chosen)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (done.code, "4 characters" in page) == (0, True)
    for text in (page, " ".join(done.err.split())):
        assert REASON in text
        assert "Human Knight" in text


def test_the_report_from_foundry_keeps_every_actor(tmp_path):
    (config := tmp_path / "config.toml").write_text('variant = "odd"\n' + ODD)
    knight = json.loads((PARTY / "human-knight.json").read_bytes())
    sides = ReportRequest(party=[live(knight)], opponents=[live(case("skeleton"))])
    hello = Hello(token="t", protocol=2, world="w", system="pf1", system_version="11.11")
    assert REASON in report.answer(sides, hello, load_settings(config)).page


def test_a_variant_that_fails_only_in_an_attack(cli, tmp_path):
    """Against brilliant energy its formulas meet the knight without his armor."""
    attack = '[[attacks]]\nname = "Beam"\ndamage = ["5"]\ntraits = ["brilliant-energy"]\n'
    (tmp_path / "config.toml").write_text(f'{attack}[variants.odd]\nvalues.x = "10 / armor"')
    done = cli("report", PARTY / "human-knight.json")
    assert (done.code, REASON in " ".join(done.err.split())) == (0, True)


def test_an_encounter_keeps_its_standard_numbers(cli, tmp_path):
    """The knight's own attack is still worked out under the variant, which is the giant's."""
    (tmp_path / "config.toml").write_text(ODD)
    command = ("encounter", PARTY / "human-knight.json", "--against", GIANT, "--variant")
    on_knight, on_giant = cli(*command, "odd", "--json").rows
    standard = [row["standard"] for row in cli(*command, "standard", "--json").rows]
    assert [on_knight["standard"], on_giant["values"]] == standard
    assert (on_knight["values"], REASON in on_knight["warnings"][0]) == (None, True)
    done = cli(*command, "odd")
    assert "no result" in done.out
    assert REASON in " ".join(done.err.split())


def test_trying_an_override_out_fails_no_actor(cli, tmp_path):
    """The formula would divide by zero only without the extra modifier."""
    (tmp_path / "config.toml").write_text('[variants.odd]\nvalues.x = "10 / armor"')
    save(tmp_path / "a.json", pf1(overrides={"modifiers": [{"value": 2, "component": "armor"}]}))
    assert cli("show", "a.json", "--variant", "odd", "--json").rows[0]["values"]["x"] == 5

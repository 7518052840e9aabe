"""The house rules that come ready to play."""

import tomllib

import pytest

from gambeson import Config, OwnAttack, OwnVariant, derive
from gambeson.variants.ready import READY
from tests.support.actors import CASES, EXAMPLES, case, levels, pf1, save, shield, suit
from tests.support.attacks import strike

# AC 22, touch 12 and flat-footed 20.
GUARD = pf1(levels(1), suit("Mail", 8, equipmentSubtype="mediumArmor"), shield("Shield", 2), dex=14)


@pytest.mark.parametrize(("kind", "taken"), [("slashing", 4), ("piercing", 6), ("bludgeoning", 8)])
def test_dr_by_damage_type(kind, taken):
    outcome = strike(GUARD, f"10 {kind}", variant="dr-by-damage-type")
    assert (outcome.against, outcome.damage) == (18, taken)


@pytest.mark.parametrize(
    ("attack", "hits", "in_full"),
    [
        ({}, 12, 22),
        ({"flat_footed": True}, 10, 20),
        ({"touch": True}, 12, 12),
        ({"traits": "brilliant-energy"}, 12, 12),
        ({"traits": "brilliant-energy", "flat_footed": True}, 10, 10),
        ({"maneuver": True}, 13, 13),
    ],
)
def test_glancing_blows(attack, hits, in_full):
    """A roll deals full damage just where it would have hit under the standard rules."""
    for total in range(8, 25):
        outcome = strike(
            GUARD, "10 slashing", variant="glancing-blows", roll=10, bonus=total - 10, **attack
        )
        assert outcome.damage == (10 if total >= in_full else 5 if total >= hits else 0)


def test_mage_armor_still_stops_a_ghost_under_glancing_blows():
    ghost = {"touch": True, "traits": "incorporeal"}
    standard = strike(case("mage-armor"), variant="standard", **ghost).against
    assert standard > derive(case("mage-armor"), "standard").card.touch
    assert strike(case("mage-armor"), variant="glancing-blows", **ghost).against == standard


def test_armor_die():
    """Natural armor adds to the die, and alone needs none."""
    assert strike(GUARD, "10 slashing", variant="armor-die").required_roll.dice == "1d6"
    outcome = strike(GUARD, "10 slashing", variant="armor-die", armor_roll=6)
    assert (outcome.against, outcome.taken) == (18, 4)
    outcome = strike(pf1(natural=11), "10 slashing", variant="armor-die")
    assert (outcome.against, outcome.taken) == (19, 8)


def test_an_own_variant_of_the_same_name_wins():
    """It may even build on the one that it replaces."""
    mine = OwnVariant(attack=OwnAttack(reduction=1))
    more = OwnVariant("half-armor", attack=OwnAttack(reduction=1))
    configs = [Config("half-armor", variants={"half-armor": each}) for each in (mine, more)]
    assert [strike(GUARD, "10 slashing", config=each).damage for each in configs] == [9, 5]


@pytest.mark.parametrize("name", READY)
@pytest.mark.parametrize("text", [None, "# Mine\r\nport = 4000\r\n", "variants = { x = {} }"])
def test_a_copy_gives_the_same_numbers(cli, tmp_path, name, text):
    """It keeps what the file had, and is made only once."""
    if text:
        (tmp_path / "config.toml").write_bytes(text.encode())
    explain = ["explain", CASES / "knight.json", "--variant", name, "--json"]
    before = cli(*explain).rows
    assert cli("config", "copy", name).code == 0
    [path] = [*tmp_path.glob("config.toml"), *cli.home.rglob("config.toml")]
    saved = path.read_bytes().decode()
    assert name in tomllib.loads(saved)["variants"]
    assert saved.startswith((text or "# Gambeson's settings")[:12])
    assert cli(*explain).rows == before
    assert "already" in cli("config", "copy", name).err
    assert path.read_bytes().decode() == saved


def test_only_a_ready_rule_can_be_copied(cli):
    assert "choose from half-armor" in cli("config", "copy", "standard").err


def test_the_report_compares_only_what_is_asked_for(cli, tmp_path):
    """One actor's override does not make a rule a choice for all."""
    save(tmp_path / "a.json", pf1(overrides={"variant": "class-defense"}))

    def choices(*more):
        assert cli("report", "a.json", EXAMPLES / "party", *more).code == 0
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        return [name for name in READY if f'value="{name}"' in page]

    assert choices() == []
    assert choices("--variant", "armor-die", "--include", "half-armor") == [
        "half-armor",
        "armor-die",
    ]


def test_the_table_shows_a_rule_that_varies(cli):
    assert "1d8" in cli("show", CASES / "knight.json", "--variant", "armor-die").out
    assert "DR by hit" in cli("show", CASES / "knight.json", "--variant", "dr-by-damage-type").out

import os
import re
import tomllib
from dataclasses import fields
from pathlib import Path

import pytest

from gambeson import Config, ConfigError
from gambeson.config.loading import load_settings
from gambeson.config.settings import ReportAttack
from tests.support.actors import CASES, ROOT, case, save, stored_flag


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "config.toml").write_bytes(text.encode(encoding))
    return load_settings(tmp_path / "config.toml")


def test_the_sample_holds_every_setting_at_its_default(tmp_path):
    """Lines after `##` are examples of settings that have no default."""
    sample = (ROOT / "config.toml").read_text()
    assert load(tmp_path, re.sub(r"(?m)^# (\w+ = )", r"\1", sample)).config == Config()
    everything = re.sub(r"(?m)^(## |# (?=\w+ = ))", "", sample)
    assert set(tomllib.loads(everything)) == {field.name for field in fields(Config)}
    assert load(tmp_path, everything).rules_for("my-world").dodge_parry.other_dr == "half"


def test_precedence(cli, tmp_path):
    """The actor's own, --variant, the environment, the world, the working folder, the user's."""

    def variant(*args, **variables):
        shown = cli("show", "monk.json", "--json", *args, **variables)
        return shown.rows[0]["variant"], shown.err.splitlines()[0]

    save(tmp_path / "monk.json", case("monk"))
    cli("pair")
    users = next(cli.home.rglob("token")).with_name("config.toml")
    users.write_text('variant = "components"')
    assert variant() == ("components", f"Using {users}")
    (tmp_path / "config.toml").write_text('variant = "standard"')
    assert variant() == ("standard", "Using config.toml")
    (tmp_path / "config.toml").write_text(
        'variant = "standard"\n[worlds.cases]\nvariant = "dodge-parry"'
    )
    assert variant()[0] == "dodge-parry"
    assert (
        variant("--config", users)[0] == variant(GAMBESON_VARIANT="components")[0] == "components"
    )
    assert variant("--variant", "standard", GAMBESON_VARIANT="components")[0] == "standard"
    save(
        tmp_path / "monk.json",
        case("monk") | {"flags": {"gambeson": {"overrides": {"variant": "armor-as-dr"}}}},
    )
    assert variant("--variant", "standard")[0] == "armor-as-dr"


def test_out_protects_the_originals_from_derive_too(cli, tmp_path):
    """It works like --out."""
    (tmp_path / "config.toml").write_text("out = 'copies'")
    cli("derive", save(tmp_path / "monk.json", case("monk")))
    assert stored_flag(tmp_path / "copies" / "monk.json")
    assert not stored_flag(tmp_path / "monk.json")


def test_scope(cli):
    """With `pcs`, NPCs of both systems get standard."""
    rows = cli(
        "show", CASES / "monk.json", CASES / "titan.json", "--json", GAMBESON_SCOPE="pcs"
    ).rows
    assert [row["variant"] for row in rows] == ["armor-as-dr", "standard"]


def test_a_world_takes_the_rest_from_the_top(tmp_path, monkeypatch):
    """The environment beats both, option by option."""
    monkeypatch.setenv("GAMBESON_DODGE_PARRY__OFF_GUARD_PENALTY", "4")
    text = """
        scope = "PCs"
        variant = "Armor as DR"
        dodge-parry = {other-dr = "half", off_guard_penalty = 1}
        [worlds.my-world]
        variant = "standard"
        dodge_parry = {same_type_stacks = false, off_guard_penalty = 2}
    """
    rules = load(tmp_path, text).rules_for("my-world")
    assert (rules.scope, rules.ose_variant) == ("pcs", "standard")
    assert vars(rules.dodge_parry) == {
        "off_guard_penalty": 4,
        "same_type_stacks": False,
        "other_dr": "half",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    """A relative path is relative to the file."""
    config = load(tmp_path, "# é\r\nport = '30200'\r\nwatch = ['Акторы']\r\n", encoding).config
    assert (config.port, config.watch) == (30200, (tmp_path / Path("Акторы"),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('varient = "x"', "unknown key varient; did you mean variant?"),
        ("[dodge_parry]\nother = 1", "did you mean other_dr?"),
        ("[worlds.a]\nscop = 1", "did you mean scope?"),
        ("[world.a]\nscope = 'pcs'", "did you mean worlds?"),
        ("[pf1]\nport = 1", "belongs at the top"),
        ("[[attacks]]\nname = 'a'\ndamage = ['1']\nthret = 1", "did you mean threat?"),
        ('variant = "dr"', "variant: should be 'standard', 'armor-as-dr'"),
        ('variant = "dr"', "'class-defense' or 'damage-conversion'; the file"),
        ('ose_variant = "aac"', "should be 'standard' or 'ascending-ac';"),
        ("port = 70000", "port: should be less"),
        ('variant = "ascending-ac"', "ose_variant"),
        ("variant = components", "text needs quotes"),
        ("variant = \u201ccomponents\u201d", "straight quotes"),
        ("port =\u00a01", "no-break space"),
        ("watch = 3", "watch: should be a path"),
        ("\n\nlevel_bonus = false", "line 3: level_bonus belongs in the section [armor_as_dr]"),
        ("[armor_as_dr]\nlevel_bonus = 'maybe'", "should be true or false"),
        ("dodge_parry = {}\ndodge-parry = {}", "in two spellings"),
        ("worlds = 3", "worlds: should be"),
        (r'watch = ["C:\Users\me"]', "single quotes"),
        (r'out = "C:\temp\new"', "single quotes"),
        ('out = "D:\\"', "single quotes"),
        ("[dodge_pary]", "did you mean dodge_parry?"),
    ],
)
def test_mistakes_name_their_cause(tmp_path, text, message):
    """Each message also names the file."""
    with pytest.raises(ConfigError, match=rf"config\.toml: .*{re.escape(message)}"):
        load(tmp_path, text)


def test_a_bad_config_stops_the_command(cli, tmp_path):
    """So does one that was named and is missing, or a bad variable."""
    assert cli("show", CASES, "--config", "missing.toml").code == 2
    assert "did you mean GAMBESON_VARIANT?" in cli("show", CASES, GAMBESON_VARIENT="standard").err
    assert "put __ after ARMOR_AS_DR" in cli("show", CASES, GAMBESON_ARMOR_AS_DR_CRITICALS="x").err
    assert "put __ after WORLDS" in cli("show", CASES, GAMBESON_WORLDS_A_SCOPE="pcs").err
    (tmp_path / "config.toml.txt").touch()
    assert "without .txt" in cli("show", CASES).err
    (tmp_path / "config.toml.txt").unlink()
    refused = cli("show", CASES, GAMBESON_SCOPE="some")
    assert (refused.code, refused.out, "GAMBESON_" in refused.err) == (2, "", True)


@pytest.mark.parametrize("section", ["", "[worlds.my-world]\nvariant = 'standard'\nscope = 'all'"])
def test_a_variable_for_one_world(tmp_path, monkeypatch, section):
    """It is typed as freely as the file, and an underscore stands for the id's hyphen."""
    monkeypatch.setenv("GAMBESON_WORLDS__MY_WORLD__VARIANT", "Dodge Parry")
    monkeypatch.setenv("GAMBESON_WORLDS__MY_WORLD__DODGE_PARRY__OTHER_DR", "Half")
    monkeypatch.setenv("GAMBESON_SCOPE", "PCs")
    monkeypatch.setenv("GAMBESON_WATCH", os.pathsep.join("ab"))
    settings = load(tmp_path, section)
    rules = settings.rules_for("my-world")
    assert (rules.variant, rules.scope) == ("dodge-parry", "pcs")
    assert rules.dodge_parry.other_dr == "half"
    assert settings.rules_for("another").variant == "armor-as-dr"
    assert settings.config.watch == (Path("a"), Path("b"))


@pytest.mark.parametrize(
    "name", ["PORT", "DODGE_PARRY", "WORLDS__W1__VARIANT", "WORLDS__W1__SCOP", "WORLDS__W1"]
)
def test_a_bad_variable_is_blamed(tmp_path, monkeypatch, name):
    """The file is not."""
    monkeypatch.setenv(f"GAMBESON_{name}", "x")
    with pytest.raises(ConfigError, match=r"^GAMBESON_"):
        load(tmp_path, "port = 1")


TWO_ATTACKS = "[[attacks]]\nname = 'Axe'\ndamage = [\n'1d8',\n]\n\n[[attacks]]\nname = 'Rapier'\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "damage = '1d6'\nthreat = 'high'",
            "line 10, the attack 'Rapier': threat: should be a whole number, as in threat = 18",
        ),
        ("damge = ['1d6']", "line 9, the attack 'Rapier': unknown key damge; did you mean damage?"),
        ("", "line 7, the attack 'Rapier': it needs damage, as in damage = ["),
        ("damage = [\n'1d6',\n6]", "line 9, the attack 'Rapier': damage: should be text in quotes"),
        ("damage = '1'\n[[attacks]]\ndamage = '1'", "line 10, attack 3: it needs name"),
    ],
)
def test_a_mistake_in_an_attack(tmp_path, text, message):
    """The message names the line and the attack, and says what to type."""
    with pytest.raises(ConfigError, match=re.escape(message)):
        load(tmp_path, TWO_ATTACKS + text)


def test_what_is_unambiguous_is_accepted(tmp_path):
    """As a stat block has it, and one entry where a list is expected."""
    typed = "Damage = '1d6'\nthreat = '18\u201320'\nmultiplier = 'x3'\nsize = 'Large'"
    typed += "\nenhancement = '+1'"
    config = load(tmp_path, f"watch = 'in'\n{TWO_ATTACKS}{typed}\ntraits = 'silver'").config
    assert config.attacks[1] == ReportAttack("Rapier", ("1d6",), 18, 3, 1, "large", ("silver",))
    assert config.watch == (tmp_path / "in",)

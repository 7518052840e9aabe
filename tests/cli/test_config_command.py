"""`gambeson config`, and the editing of one world's rules."""

import sys
import tomllib

import pytest

from gambeson import ConfigError
from gambeson.config.editing import as_saved, overruled, saved_rules
from gambeson.config.loading import load_settings
from tests.support.actors import CASES, ROOT


def test_each_setting_says_where_it_comes_from(cli, tmp_path):
    """The command line, a variable, a line of the file, or the default."""
    text = "# Mine\nport = 30200\n[worlds.w]\narmor-as-dr.minimum_damage = 2\n[variants.own]"
    (tmp_path / "config.toml").write_text(text)
    shown = cli("config", "--scope", "pcs", GAMBESON_VARIANT="own", GAMBESON_PF1__METRIC="yes")
    lines = [" ".join(line.split()) for line in shown.out.splitlines()]
    assert lines[0] == f"Config file: {tmp_path / 'config.toml'}"
    assert {
        'variant = "own" GAMBESON_VARIANT',
        'scope = "pcs" --scope',
        "pf1.metric = true GAMBESON_PF1__METRIC",
        "port = 30200 line 2",
        "out = (not set) default",
    } <= set(lines)
    assert lines[-5:-3] == [
        "World w; all else is as above",
        "armor_as_dr.minimum_damage = 2 line 4",
    ]


def test_scope_on_the_command_line(cli, tmp_path):
    """It beats a world's section."""
    (tmp_path / "config.toml").write_text('[worlds.cases]\nscope = "all"')
    assert (
        cli("show", CASES / "titan.json", "--scope", "PCs", "--json").rows[0]["variant"]
        == "standard"
    )


def test_edit(cli, tmp_path):
    """It makes the commented file, opens it, and then names a mistake. A broken file opens too."""
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write('# seen\\ncoin_wieght = 1\\n')")
    editor = {"VISUAL": f'"{sys.executable}" "{script}"'}
    assert "did you mean coin_weight?" in cli("config", "edit", **editor).err
    cli("config", "edit", **editor)
    made = next(cli.home.rglob("config.toml")).read_text()
    assert made.startswith((ROOT / "config.toml").read_text())
    assert made.count("# seen") == 2


def draft(settings, world, family, chosen):
    return as_saved(settings).choosing(world, family, chosen)


CHOICE = {
    "variant": "components",
    "scope": "all",
    "armor_as_dr": {"level_bonus": False, "criticals": "defense"},
}


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\nport = 30200 # stays\n",
        "[worlds.other] # theirs\nscope = 'pcs'\n\n# last\n[pf1]\nmetric = true",
        "[worlds.my-world]\nvariant = 'standard' # old\narmor-as-dr.level-bonus = true\n# end\n",
        "[worlds.my-world.armor_as_dr]\nminimum_damage = 1 # one\n"
        "[[attacks]]\nname = 'a'\ndamage = '1'\n",
        "worlds.my-world.variant = 'standard' # dotted\nport = 30200\n",
        "worlds = {my-world = {variant = 'standard'}} # inline\n",
    ],
)
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_saving_a_worlds_rules(tmp_path, text, encoding, newline):
    """Only what differs is written. Comments, line ends, the encoding and all else stay."""
    (path := tmp_path / "config.toml").write_bytes(text.replace("\n", newline).encode(encoding))
    before = load_settings(path)
    draft(before, "my-world", "d20", CHOICE).save()
    saved, after = path.read_bytes().decode(encoding), load_settings(path)
    assert saved.count("\n") == saved.count(newline)
    assert all(line[line.index("#") :] in saved for line in text.splitlines() if "#" in line)
    assert "criticals" not in saved
    rules = saved_rules(after, "my-world", "d20")
    assert (rules["variant"], rules["armor_as_dr"]["level_bonus"]) == ("components", False)
    others = [
        vars(each.config) | {"worlds": each.rules_for("other").scope} for each in (before, after)
    ]
    assert others[0] == others[1]


def test_a_world_whose_id_has_a_dot(tmp_path):
    """The id is one key. An ose world's choice goes to ose_variant."""
    (path := tmp_path / "config.toml").write_text("")
    draft(load_settings(path), 'a.b"]', "descending-AC", {"variant": "standard"}).save()
    assert tomllib.loads(path.read_text()) == {"worlds": {'a.b"]': {"ose_variant": "standard"}}}


@pytest.mark.parametrize(
    "chosen",
    [
        {"out": "x"},
        {"pf1": {"metric": True}},
        {"variant": "ascending-ac"},
        {"variant": "nope"},
        {"scope": {"a": 1}},
        {"armor_as_dr": {"minimum_damage": -1}},
        {"armor_as_dr": 3},
    ],
    ids=str,
)
def test_nothing_else_can_be_chosen(tmp_path, chosen):
    """Neither another setting, nor a wrong value."""
    (path := tmp_path / "config.toml").write_text("port = 30200")
    with pytest.raises(ConfigError):
        draft(load_settings(path), "w", "d20", chosen)


def test_an_edit_made_meanwhile_is_kept(tmp_path):
    """One before the draft is taken in, and one after it stops the saving."""
    (path := tmp_path / "config.toml").write_text("port = 1")
    settings = load_settings(path)
    path.write_text("port = 2")
    made = draft(settings, "w", "d20", CHOICE)
    assert made.settings.config.port == 2
    path.write_text("port = 3")
    with pytest.raises(ConfigError, match="another program"):
        made.save()
    assert path.read_text() == "port = 3"


def test_what_overrules_the_file(tmp_path, monkeypatch):
    """Each is named with the rule that it sets."""
    monkeypatch.setenv("GAMBESON_WORLDS__W__ARMOR_AS_DR__CRITICALS", "confirm")
    (path := tmp_path / "config.toml").write_text("")
    found = overruled(load_settings(path, {"scope": "pcs"}), "w", "d20")
    assert [each.partition(",")[0] for each in found] == [
        "GAMBESON_WORLDS__W__ARMOR_AS_DR__CRITICALS sets criticals",
        "--scope sets scope",
    ]


def test_worlds_whose_ids_are_alike(tmp_path, monkeypatch):
    """A hyphen and an underscore make two worlds, in reading and in saving. Case does not."""
    (path := tmp_path / "config.toml").write_text("[worlds.My-World]\nvariant = 'components'\n")
    assert load_settings(path).rules_for("my_world").variant == "armor-as-dr"
    draft(load_settings(path), "my_world", "d20", {"variant": "standard"}).save()
    draft(load_settings(path), "my-world", "d20", {"scope": "pcs"}).save()
    assert tomllib.loads(path.read_text())["worlds"] == {
        "My-World": {"variant": "components", "scope": "pcs"},
        "my_world": {"variant": "standard"},
    }

"""A world's rules: remembering them, adopting them, and saving them where they last."""

import ast
import os
import re
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from unittest.mock import Mock

import pytest

from gambeson.config.loading import load_settings
from gambeson.config.moving import move_out_of_the_download
from gambeson.config.toml_file import user_folder
from gambeson.server.answers import agreement, rules
from gambeson.server.answers.requests import RefusedError
from gambeson.server.messages import AgreementRequest, Hello, RulesRequest
from gambeson.variants.ready import text_of
from tests.support.actors import ROOT
from tests.support.daemon import environment

OWN = '[variants.grim]\ntitle = "Grim"\n[variants.grim.values]\ndr = "{}"\nac = "base.ac - dr"\n'
OTHER = "Has other formulas"
GRIM = '[worlds.w]\nvariant = "grim"\nscope = "pcs"\narmor_as_dr.level_bonus = false\n'


class Computer:
    def __init__(self, folder, text, world="w"):
        folder.mkdir(exist_ok=True)
        self.path = folder / "config.toml"
        self.path.write_text(text, encoding="utf-8")
        self.hello = Hello(
            token=folder.name, protocol=2, world=world, system="pf1", system_version=""
        )

    def compare(self, remembered="", settings=None, **more):
        request = AgreementRequest(remembered=remembered, **more)
        return agreement.answer(request, self.hello, settings or load_settings(self.path))

    def save(self, settings=None, **request):
        asked = RulesRequest(save=True, **request)
        rules.answer(asked, self.hello, settings or load_settings(self.path), dry_run=False)


@pytest.fixture
def remembered(tmp_path):
    return Computer(tmp_path / "first", GRIM + OWN.format("armor / 2")).compare().to_remember


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty config folder of the user's."""
    for name, value in environment(tmp_path / "home").items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    assert user_folder().is_relative_to(tmp_path)
    return user_folder()


def test_each_difference_is_named(tmp_path, remembered):
    """Nothing is to be stored until a GM lets this computer's rules prevail."""
    second = Computer(tmp_path / "second", 'dodge_parry.other_dr = "half"')
    reply = second.compare(remembered)
    assert [(each.rule, each.world, each.here) for each in reply.differences] == [
        ("Variant", "Grim", "Armor as DR"),
        ("Applies to", "Player characters only", "Everyone"),
        ("Armor as DR: level bonus", "No", "Yes"),
        ("Dodge and Parry: other DR", "Full", "Half"),
        ("Own variant Grim", "Defined", "Missing"),
    ]
    assert reply.to_remember is None
    assert '"other_dr":"half"' in second.compare(remembered, prevails=True).to_remember


@pytest.mark.parametrize(
    "text",
    [
        "",
        '# Mine\nvariant = "components"\ndodge_parry.other_dr = "half"\n'
        '[worlds.x]\nscope = "pcs"\n',
        '[worlds.w]\nvariant = "grim"\n' + OWN.format("1"),
        '[worlds.x]\nvariant = "mine"\n' + OWN.format("1").replace("grim", "mine"),
    ],
)
def test_adopting(tmp_path, remembered, text):
    """The world's rules then hold, other worlds keep theirs, and no formula is lost."""
    second = Computer(tmp_path / "second", text)
    before = load_settings(second.path)
    second.save(adopt=AgreementRequest(remembered=remembered))
    after = load_settings(second.path)
    assert second.compare(remembered, variants_of_actors=["grim"]).differences == []
    assert after.config.variants["grim"].values == {"dr": "armor / 2", "ac": "base.ac - dr"}
    for key in ("variant", "scope", "dodge_parry", "armor_as_dr"):
        assert getattr(after.rules_for("x"), key) == getattr(before.rules_for("x"), key)
    kept = [each.values for each in after.config.variants.values()]
    assert all(each.values in kept for each in before.config.variants.values())


def test_what_cannot_be_adopted(tmp_path, remembered):
    """A namesake in use, an option on the command line, or a newer format. Nothing is saved."""
    text = 'variant = "grim"\n' + OWN.format("1")
    second, adopt = Computer(tmp_path / "second", text), AgreementRequest(remembered=remembered)
    with pytest.raises(RefusedError, match="another variant called grim"):
        second.save(adopt=adopt)
    assert second.path.read_text(encoding="utf-8") == text
    second.path.write_text("")
    with pytest.raises(RefusedError, match="--variant sets variant"):
        second.save(replace(load_settings(second.path), chosen="standard"), adopt=adopt)
    newer = remembered.replace('"format":1', '"format":2')
    assert second.compare(newer).differences
    with pytest.raises(RefusedError, match="newer Gambeson"):
        second.save(adopt=AgreementRequest(remembered=newer))
    assert second.path.read_text() == ""


def test_a_variant_that_is_in_use_through_another_is_not_replaced(tmp_path):
    text = 'variant = "child"\n[variants.child]\nextends = "grim"\nvalues.x = 1\n'
    remembered = Computer(tmp_path / "first", text + OWN.format("1")).compare().to_remember
    second = Computer(tmp_path / "second", text + OWN.format("7"))
    with pytest.raises(RefusedError, match="another variant called grim"):
        second.save(adopt=AgreementRequest(remembered=remembered))


@pytest.mark.parametrize(
    ("before", "after"),
    [('variant = "components"', ""), (GRIM + OWN.format("1"), 'scope = "pcs"')],
)
def test_a_config_that_was_made_afresh_is_no_edit(tmp_path, before, after):
    """It sets no rule at all, or lacks formulas of which the world has the last copy."""
    remembered = Computer(tmp_path / "only", before).compare().to_remember
    reply = Computer(tmp_path / "only", after).compare(remembered)
    assert (reply.differences[0].rule, reply.to_remember) == ("Variant", None)


def test_a_second_gms_own_variant_is_remembered(tmp_path):
    """The first GM, who lacks it, is asked only once an actor has been given it."""
    first = Computer(tmp_path / "first", 'scope = "pcs"')
    second = Computer(tmp_path / "second", 'scope = "pcs"\n' + OWN.format("1"))
    reply = second.compare(first.compare().to_remember)
    assert reply.differences == []
    assert first.compare(reply.to_remember).differences == []
    [missing] = first.compare(reply.to_remember, variants_of_actors=["Grim"]).differences
    assert missing.rule == "Own variant Grim"


def test_the_variant_on_the_sheets(tmp_path):
    """It stands for the rules of a world that remembers nothing yet."""
    computer = Computer(tmp_path / "only", 'variant = "components"\nscope = "pcs"')
    assert computer.compare(variant_on_sheets="components").to_remember
    assert (
        computer.compare(variant_on_sheets="dodge-parry").differences[0].world == "Dodge and Parry"
    )


def test_saving_parses_no_source_code(home, monkeypatch):
    """Requests run in threads, and Python 3.11 may crash when two of those parse at once."""
    monkeypatch.setenv("GAMBESON_PORT", "30111")
    load_settings()  # The daemon does this as it starts, before it has any thread.
    monkeypatch.setattr(ast, "parse", parse := Mock(wraps=ast.parse))
    hello = Hello(token="", protocol=2, world="w", system="pf1", system_version="")
    request = RulesRequest(choice={"scope": "pcs"}, save=True)
    reply = rules.answer(request, hello, replace(load_settings(), source=None), dry_run=False)
    assert "grows with level" in str(reply.sections["armor_as_dr"])
    assert parse.call_count == 0


def test_worlds_that_save_at_once(home):
    """No choice is lost, even while the file is still being made."""
    settings = replace(load_settings(), source=None)

    def save(number):
        hello = Hello(token="", protocol=2, world=f"w{number}", system="pf1", system_version="")
        request = RulesRequest(choice={"scope": "pcs"}, save=True)
        rules.answer(request, hello, settings, dry_run=False)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(save, range(24)))
    assert len(tomllib.loads((home / "config.toml").read_text(encoding="utf-8"))["worlds"]) == 24


def test_a_choice_is_saved_outside_the_download(tmp_path, home, monkeypatch):
    """With all that was saved there. Paths lead where they did, and no file is lost."""
    download = Computer(tmp_path / "download", '# Ours\nwatch = ["exports"]\nscope = "pcs"\n')
    download.path.with_name("Start Gambeson.cmd").touch()
    home.mkdir(parents=True)
    (home / "config.toml").write_text("# Mine\nport = 1")
    monkeypatch.chdir(download.path.parent)
    download.save(load_settings(), choice={"variant": "components"})

    monkeypatch.chdir(tmp_path)
    settings = load_settings()
    assert (settings.rules_for("w").variant, settings.config.scope) == ("components", "pcs")
    assert settings.config.watch == (tmp_path / "download" / "exports",)
    assert (settings.config.port, settings.layers.text[:6]) == (1, "# Mine")
    assert (home / "config-earlier-1.toml").read_text() == "# Mine\nport = 1"
    assert download.path.with_name("config-moved-1.toml").read_text().startswith("# Ours")
    assert download.path.read_bytes() == (ROOT / "config.toml").read_bytes()


@pytest.mark.parametrize(("age", "variant"), [(-60, "components"), (60, "standard")])
def test_an_update_takes_the_config_that_was_saved_last(tmp_path, home, age, variant):
    """Which one was in use depended on the folder that Gambeson was started from."""
    download = Computer(tmp_path / "download", 'variant = "components"')
    download.path.with_name("Start Gambeson.cmd").touch()
    home.mkdir(parents=True)
    (home / "config.toml").write_text('variant = "standard"')
    os.utime(download.path, (time.time() - age,) * 2)
    assert "config-earlier-1.toml" in move_out_of_the_download(download.path, is_in_use=False)
    assert variant in (home / "config.toml").read_text()
    assert variant not in (home / "config-earlier-1.toml").read_text()


def test_an_earlier_download_that_is_gone(cli, tmp_path):
    assert "no longer at" in cli("config", "keep", tmp_path / "moved").err


def test_what_is_not_moved(tmp_path, home):
    """A config outside a download, one that was named, and the example while it sets nothing."""
    computer = Computer(tmp_path / "folder", 'scope = "pcs"')
    assert move_out_of_the_download(computer.path) is None
    computer.path.with_name("Start Gambeson.cmd").touch()
    computer.save(choice={"variant": "standard"})
    assert "standard" in computer.path.read_text()
    computer.path.write_text("# scope = 'pcs'\n[pf1]\n")
    assert move_out_of_the_download(computer.path) is None
    assert not home.exists()


@pytest.mark.parametrize(
    ("first", "second", "difference"),
    [
        ('defender_rolls = "pcs"', "", ("Defender rolls", "Player characters", "Nobody")),
        (
            "",
            "variants.armor-die.attack.reduction = 1",
            ("Own variant Armor die", "Defined", OTHER),
        ),
        (
            "variants.armor-die.attack.reduction = 1",
            "",
            ("Own variant armor-die", "Defined", OTHER),
        ),
    ],
)
def test_the_same_name_is_not_enough(tmp_path, first, second, difference):
    """One computer may have its own variant in place of a ready one. It can adopt the world's."""
    chosen = '\n[worlds.w]\nvariant = "armor-die"\n'
    remembered = Computer(tmp_path / "first", first + chosen).compare().to_remember
    other = Computer(tmp_path / "second", second + chosen)
    assert [(x.rule, x.world, x.here) for x in other.compare(remembered).differences] == [
        difference
    ]
    other.save(adopt=AgreementRequest(remembered=remembered))
    assert other.compare(remembered).differences == []


def test_an_unchanged_copy_of_a_ready_rule_is_no_difference(tmp_path):
    chosen = 'variant = "half-armor"\n'
    copied = chosen + re.sub("help = .*", "", text_of("half-armor"))
    plain, with_copy = Computer(tmp_path / "a", chosen), Computer(tmp_path / "b", copied)
    assert with_copy.compare(plain.compare().to_remember).differences == []
    assert plain.compare(with_copy.compare().to_remember).differences == []

"""The module knows no variant. It shows those that the daemon offers."""

import json
import shutil

from playwright.sync_api import expect

from tests.browser.standin.server import MODULE
from tests.browser.standin.world import OBSERVER
from tests.browser.table import open_panel
from tests.browser.test_overrides_form import open_overrides, save
from tests.support.actors import ROOT, case
from tests.support.daemon import Daemon

TITLE = "Thick <b>skin</b>"
THICK_SKIN = f"""
from dataclasses import dataclass

from gambeson.model.derived import Line, Tally
from gambeson.rules.defenses import Defenses, NumberToHit, Variant


@dataclass(frozen=True)
class Options:
    thickness: int = 3


class ThickSkin(Defenses):
    def __init__(self, variant, creature, options):
        self.skin = Tally([Line("Skin", options.thickness)])
        guard = Tally([Line("Base", 7)]).entry("guard", "Guard")
        super().__init__(variant, creature, [guard, self.skin.entry("soak", "Soak")])

    def _against_weapon(self, *, touch, flat_footed):
        return NumberToHit("Guard", self.values["guard"])

    def physical_reduction(self, hit):
        return self.skin


VARIANT = Variant(
    name="thick-skin",
    title="{TITLE}",
    work_out=ThickSkin,
    options=Options,
    columns={{"guard": "Guard", "soak": "Soak"}},
)
"""


def choices(form):
    return form.get_by_label("Variant").locator("option")


def test_a_variant_is_one_file(tmp_path, monkeypatch, cli, browser, set_table):
    """One new file is enough for the commands, the config, the report, the form and the sheet."""
    package = shutil.copytree(ROOT / "daemon/gambeson", tmp_path / "copy/gambeson")
    (package / "variants/thick_skin.py").write_text(THICK_SKIN, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    (tmp_path / "knight.json").write_text(json.dumps(case("knight")), encoding="utf-8")

    run = cli.as_a_process
    (row,) = run("show", "knight.json", "--variant", "thick-skin", "--json").rows
    assert row["values"] == {"guard": 7, "soak": 3}
    assert run("report", "knight.json", "--out", "page.html").code == 0
    with browser.new_page() as page:
        page.goto((tmp_path / "page.html").as_uri())
        page.locator("#actors select[data-choice=variant]").select_option(label=TITLE)
        expect(page.locator("#actors")).to_contain_text("Soak")

    section = "[thick_skin]\nthickness = 5"
    (tmp_path / "config.toml").write_text(f'variant = "thick-skin"\n{section}', encoding="utf-8")
    (hit,) = run("attack", "knight.json", "--roll", 7, "--damage", "12 slashing", "--json").rows
    assert (hit["against"], hit["taken"]) == (7, 7)

    table = set_table(config=section, kind=Daemon)
    knight = table.add_actor(case("knight"), player=OBSERVER)
    gm = table.join_synced()
    form = open_overrides(gm, knight)
    form.get_by_label("Variant").select_option(label=TITLE)
    save(table, form)
    gm.close()
    panel = open_panel(table.join("player"), knight)
    expect(panel.locator("strong")).to_have_text(TITLE)
    expect(panel.locator("dd")).to_have_text(["7", "5", "3/\u2014"])


def test_the_offer_outlasts_the_daemon(set_table):
    """A GM with no daemon still has the choices that fit, and reconnecting does not save them."""
    table = set_table(system="ose")
    fighter = table.add_actor(case("ose-plate"))
    gm = table.join_synced()
    saved = table.world.settings["gambeson.variants"]
    table.daemon.stop()
    gm.reload()
    gm.wait_for_function("globalThis.standin?.module")
    form = open_overrides(gm, fighter)
    expect(choices(form)).to_have_text(["Automatic", "Standard", "Ascending AC"])
    expect(form.locator(".gambeson-field > span")).to_have_text(["Variant", "Extra modifiers"])
    table.daemon.start()
    table.settle()
    assert table.world.settings["gambeson.variants"] is saved


def test_a_variant_that_is_gone_survives_a_save(table):
    """An override that names no variant on offer is shown by its name, and a Save keeps it."""
    knight = table.add_actor(case("knight"), flags={"gambeson": {"overrides": {"variant": "ours"}}})
    form = open_overrides(table.join_synced(), knight)
    expect(form.get_by_label("Variant")).to_have_value("ours")
    form.get_by_label("Fortification").select_option(label="0")
    save(table, form)
    assert table.flag(knight, "overrides") == {"variant": "ours", "fortification": 0}


def test_the_module_names_no_variant():
    """No file of the module holds a built-in variant's name or title, or a word of the form."""
    files = [path for path in MODULE.rglob("*") if path.is_file()]
    text = "".join(path.read_text(encoding="utf-8") for path in files).lower()
    text = text.replace("list.standard", "")  # A field of pf1's.
    words = ["standard", "armor-as-dr", "armor as dr", "parry", '"components"', "ascending"]
    words += ["deflection", "alchemical", "uncanny"]
    assert [word for word in words if word in text] == []

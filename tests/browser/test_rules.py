"""The Rules window: one choice for the live world and its files."""

import json
import subprocess
import tomllib

from playwright.sync_api import expect

from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import notifications, open_panel, open_window, press
from tests.support.actors import case, save
from tests.support.commands import COMMAND
from tests.support.daemon import wait_for
from tests.support.own import HALF_ARMOR

MINE = HALF_ARMOR.replace('variant = "our-armor"\n', "")


def open_rules(page, actor):
    return open_window(page, actor, "Rules").locator("form")


def shown(table, export):
    command = [*COMMAND, "show", "--json", export]
    done = subprocess.run(
        command, cwd=table.daemon.folder, env=table.daemon.env, capture_output=True
    )
    return json.loads(done.stdout)["values"]


def test_sheets_cards_and_exports_follow_a_choice(set_table, tmp_path):
    """First an option, then a variant of one's own. The file keeps all that it had."""
    table = set_table(config=MINE)
    knight = table.add_actor(case("knight"))
    token = table.add_token(knight, linked=True)
    gm = table.join_synced()
    stamp = {"systemId": "pf1", "exportSource": {"worldId": gm.evaluate("game.world.id")}}
    export = save(tmp_path / "knight.json", case("knight") | {"_stats": stamp})

    form = open_rules(gm, knight)
    expect(form).to_contain_text("Whether DR/armor grows with level.")
    form.get_by_label("Level bonus").select_option(label="No")
    expect(form.get_by_role("status")).to_contain_text("Knight: DR 15/")
    expect(form.get_by_role("status")).to_contain_text("\u2192 13/")
    assert table.daemon.config.read_text(encoding="utf-8") == MINE
    press(form, "Save")
    expect(open_panel(gm, knight)).to_contain_text("13/")
    assert shown(table, export)["dr_armor"] == 13

    form = open_rules(gm, knight)
    expect(form.get_by_label("Level bonus").locator("option:checked")).to_have_text("No")
    form.get_by_label("Variant").select_option(label="Our armor rule")
    expect(form.get_by_label("Level bonus")).to_have_count(0)
    expect(form.get_by_role("status")).to_contain_text("\u2192 AC 30")
    press(form, "Save")
    expect(open_panel(gm, knight)).to_contain_text("Armor DR")
    table.settle()
    message = table.attack([token], entry(d20(15, 15), damage(20, "slashing")))
    expect(gm.locator(f'[data-uuid="{message}"] .gambeson-row')).to_contain_text("Apply 13")
    assert (shown(table, export)["ac"], shown(table, export)["dr"]) == (30, 4)
    saved = table.daemon.config.read_text(encoding="utf-8")
    assert saved.startswith(MINE)
    [section] = tomllib.loads(saved)["worlds"].values()
    assert section == {"variant": "our-armor", "armor_as_dr": {"level_bonus": False}}


def test_with_no_config_file_and_a_second_gm(set_table):
    """The commented file is made in the user's folder. A player cannot ask for any of it."""
    table = set_table()
    table.daemon.stop()
    table.daemon.config.unlink()
    table.daemon.start()
    knight = table.add_actor(case("knight"))
    table.join_synced()
    second, player = table.join("gm2"), table.join("player")
    ask = """import("/modules/gambeson/scripts/connection/relay.js")
        .then(({ relay }) => relay.ask("rules", { choice: { scope: "pcs" }, save: true }))"""
    assert player.evaluate(ask) is None
    form = open_rules(second, knight)
    form.get_by_label("Variant").select_option(label="Dodge and Parry")
    press(form, "Save")
    wait_for(lambda: table.flag(knight)["variant"] == "dodge-parry")
    text = next(table.daemon.folder.rglob("config.toml")).read_text(encoding="utf-8")
    assert text.startswith("# Gambeson's settings")
    assert list(tomllib.loads(text)["worlds"].values()) == [{"variant": "dodge-parry"}]


def test_an_overruled_choice(set_table):
    """The window and the log say so."""
    table = set_table("--variant", "components")
    knight = table.add_actor(case("knight"))
    form = open_rules(table.join_synced(), knight)
    expect(form).to_contain_text("--variant sets variant")
    form.get_by_label("Variant").select_option(label="Standard")
    expect(form.get_by_role("status")).to_contain_text("No character's numbers")
    press(form, "Save")
    wait_for(lambda: "--variant sets variant" in table.daemon.log())


def test_a_variant_that_has_gone_from_the_config(set_table):
    """The GM is told, the world keeps its rules, and the window saves nothing over the mistake."""
    table = set_table(config=HALF_ARMOR)
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.daemon.config.write_text('variant = "our-armor"', encoding="utf-8")
    expect(notifications(gm)).to_contain_text(["no [variants.our-armor]"])
    expect(open_window(gm, knight, "Rules")).to_contain_text("line 1")
    table.settle()
    assert table.flag(knight)["variant"] == "our-armor"


def test_an_open_window_reverts_nothing(set_table):
    """An edit made meanwhile stays, and a slow click on Save right after typing counts."""
    table = set_table(config="# Mine\n")
    knight = table.add_actor(case("knight"))
    form = open_rules(table.join_synced(), knight)
    form.get_by_label("Minimum damage").fill("2")
    edited = 'scope = "pcs"\narmor_as_dr.level_bonus = false\n'
    table.configure(f'variant = "components"\n{edited}', knight, "components")
    form.get_by_label("Ignored per plus").fill("10")
    form.get_by_role("button", name="Save").click(delay=1000)
    expect(form).to_have_count(0)
    [section] = tomllib.loads(table.daemon.config.read_text(encoding="utf-8"))["worlds"].values()
    assert section == {"armor_as_dr": {"minimum_damage": 2, "ignored_per_plus": 10}}


def test_an_untouched_window_follows_an_edit(table):
    knight = table.add_actor(case("knight"))
    form = open_rules(table.join_synced(), knight)
    table.configure('variant = "components"', knight, "components")
    expect(form.get_by_label("Variant").locator(":checked")).to_contain_text("omponents")


def test_an_error_goes_with_its_cause(set_table):
    """From the window and from the strip, and it is told only once."""
    table = set_table(config='variant = "components"')
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.daemon.config.write_text('variant = "compnents"', encoding="utf-8")
    expect(open_panel(gm, knight)).to_contain_text("Config mistake")
    window = open_window(gm, knight, "Rules")
    expect(window).to_contain_text("line 1")
    table.configure(HALF_ARMOR, knight, "our-armor")
    expect(open_panel(gm, knight)).to_contain_text("Connected")
    expect(notifications(gm)).to_have_count(1)

    window.get_by_label("Variant").select_option(label="Armor as DR")
    window.get_by_label("Minimum damage").fill("-1")
    expect(window.get_by_role("status")).to_contain_text("Minimum damage: should be")
    window.get_by_label("Minimum damage").fill("1")
    expect(window.get_by_role("status")).to_contain_text("What would change")

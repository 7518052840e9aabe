"""The panel on the sheet, the overrides form, and taking our data out of a world."""

import re
from typing import get_args

import pytest
from playwright.sync_api import expect

from gambeson.model.modifier import BonusType, Placement
from gambeson.model.overrides import ActorOverrides, ItemOverrides
from gambeson.model.words import ENERGIES
from tests.browser.standin.world import OBSERVER
from tests.browser.table import notifications, open_panel, press, wait_for_state
from tests.support.actors import case

MARKUP = '<img src=x onerror="document.title=1"><b>&amp;'


def expect_numbers(panel, flag):
    numbers = [one for one in flag["breakdown"] if isinstance(one.get("value"), int | float)]
    assert numbers
    expect(panel.locator(".gambeson-numbers dt")).to_have_text([one["label"] for one in numbers])
    expect(panel.locator(".gambeson-numbers dd")).to_have_text([str(n["value"]) for n in numbers])


def open_overrides(page, actor):
    press(open_panel(page, actor), "Overrides")
    return page.locator(".gambeson-overrides")


def save(table, form):
    press(form, "Save")
    expect(form).to_have_count(0)
    table.settle()


@pytest.mark.parametrize("variant", ["armor-as-dr", "dodge-parry", "components", "standard"])
def test_the_panel_shows_the_flag(set_table, variant):
    """Each variant's numbers and every line behind them are shown, once on each of pf1's tabs."""
    table = set_table(config=f'variant = "{variant}"')
    actor = table.add_actor(case("bracers-over-chain"))
    gm = table.join_synced()
    panel, flag = open_panel(gm, actor), table.flag(actor)
    expect_numbers(panel, flag)
    panel.get_by_text("Breakdown").click()
    for selector, key in [(".gambeson-part", "lines"), (".gambeson-ignored", "ignored")]:
        labels = [line["label"] for entry in flag["breakdown"] for line in entry[key]]
        expect(panel.locator(selector)).to_have_count(len(labels))
        if labels:
            expect(panel.locator(selector)).to_contain_text(labels)
    expect(gm.locator(".gambeson-panel")).to_have_count(2)
    expect(panel.locator("[name], [data-action], .gambeson-warning")).to_have_count(0)


def test_an_ose_sheet(set_table):
    """An ose character shows ascending AC, and goes stale when only its THAC0 changes."""
    table = set_table(system="ose")
    fighter = table.add_actor(case("ose-plate"))
    gm = table.join_synced()
    table.assert_current("ascending-ac")
    panel = open_panel(gm, fighter)
    expect_numbers(panel, table.flag(fighter))
    expect(panel).to_contain_text("Ascending AC")
    expect(panel).not_to_contain_text("Stale")
    table.daemon.stop()
    table.update(fighter, {"system.thac0.value": 17})
    expect(panel).to_contain_text("Stale")


def test_a_player_needs_no_connection(table):
    """With the GM gone, an observer still sees the numbers, and no tools; others see nothing."""
    seen = table.add_actor(case("knight"), player=OBSERVER)
    limited = table.add_actor(case("monk"), player=1)
    table.join_synced().close()
    player = table.join("player")
    panel = open_panel(player, seen)
    expect_numbers(panel, table.flag(seen))
    expect(panel.locator("button, .gambeson-status, .gambeson-warning")).to_have_count(0)
    expect(open_panel(player, limited)).to_have_count(0)


def test_stale_numbers_are_marked(table):
    """Whatever would change a number marks the panel stale, and undoing it or damage does not."""
    knight = table.add_actor(case("knight"), player=OBSERVER)
    plate = table.item(knight, "Full Plate")
    table.join_synced().close()
    player = table.join("player")
    panel = open_panel(player, knight)
    table.update(knight, {"system.attributes.hp.offset": -9})
    for uuid, path, new, old in [
        (knight, "system.abilities.dex.value", 8, 16),
        (knight, "system.traits.dr.custom", "5/magic", ""),
        (knight, "flags.gambeson.overrides", {"fortification": 75}, None),
        (plate, "system.armor.material.normal.value", "", "adamantine"),
        (table.item(knight, "Steel Shield"), "system.proficient", True, None),
        (plate, "name", "Plate", table.source(plate)["name"]),
        (plate, "flags.gambeson.overrides", {"force": True}, None),
        (
            table.item(knight, "Fighter"),
            "system.armorProf",
            [],
            ["lgt", "med", "hvy", "shl", "twr"],
        ),
    ]:
        table.update(uuid, {path: new})
        expect(panel).to_contain_text("Stale")
        expect(panel.locator("dd").first).to_have_css("text-decoration-line", "line-through")
        table.update(uuid, {path: old})
        expect(panel).not_to_contain_text("Stale")


def test_the_status_is_live(table):
    """An open sheet follows the connection, and keeps its breakdown open through edits."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    panel = open_panel(gm, knight)
    panel.get_by_text("Breakdown").click()
    expect(panel.locator(".gambeson-status")).to_have_text("Connected")
    table.daemon.kill()
    expect(panel.locator(".gambeson-status")).to_have_text("Not connected")
    table.update(knight, {"system.abilities.dex.value": 8})
    expect(panel).to_contain_text("Stale")
    expect(panel.locator(".gambeson-breakdown")).to_be_visible()


def test_a_second_gm_can_resync(table):
    """Resync in a tab that is not the writer makes the writer send everything."""
    knight = table.add_actor(case("knight"))
    writer, second = table.join_synced(), table.join("gm2")
    panel = open_panel(second, knight)
    expect(panel).to_contain_text("Standing by")
    press(panel, "Resync")
    writer.wait_for_function("standin.sent.length === 2")
    expect(notifications(second)).to_have_count(0)


def test_names_stay_text(table):
    """Markup in a name shows as typed in the panel, the form and a notification."""
    knight = table.add_actor(case("knight"), name=MARKUP)
    table.add_actor(case("monk"), name=MARKUP, flags={"gambeson": {"derived": {"format": 2}}})
    table.update(table.item(knight, "Steel Shield"), {"name": MARKUP})
    gm = table.join_synced()
    expect(open_panel(gm, knight)).to_contain_text(MARKUP)
    expect(open_overrides(gm, knight)).to_contain_text(MARKUP)
    expect(notifications(gm)).to_contain_text([MARKUP])
    expect(gm.locator("img, b")).to_have_count(0)


def test_the_overrides_form(table):
    """One Save stores the actor's and an item's overrides, and clearing them undoes it."""
    knight = table.add_actor(case("knight"))
    plate = table.item(knight, "Full Plate")
    gm = table.join_synced()
    original = table.flag(knight)

    form = open_overrides(gm, knight)
    form.get_by_label("Variant").select_option(label="Dodge and Parry")
    form.get_by_label("Greater immunity").get_by_label("Fire").check()
    press(form, "Add a modifier")
    form.get_by_title("Name").fill("Blessing")
    form.get_by_title("Value").fill("2")
    form.get_by_title("Bonus type").select_option(label="Luck")
    form.get_by_label("Actor or item").select_option(label=table.source(plate)["name"])
    form.get_by_label("Fortification").select_option(label="None")
    form.get_by_label("Ghost touch").select_option(label="Yes")
    save(table, form)
    blessing = {"label": "Blessing", "value": 2, "component": "general", "type": "luck"}
    assert table.flag(knight, "overrides") == {
        "variant": "dodge-parry",
        "greater_immunity": ["fire"],
        "modifiers": [blessing],
    }
    assert table.flag(plate, "overrides") == {"fortification": 0, "ghost_touch": True}
    assert table.flag(knight)["warnings"] == []
    expect(open_panel(gm, knight)).to_contain_text(re.compile("Dodge and Parry.*Blessing"))

    form = open_overrides(gm, knight)
    form.get_by_label("Variant").select_option(label="Automatic")
    form.get_by_label("Greater immunity").get_by_label("Fire").uncheck()
    press(form, "Remove")
    form.get_by_label("Actor or item").select_option(index=2)
    form.get_by_label("Fortification").select_option(label="Automatic")
    form.get_by_label("Ghost touch").select_option(label="Automatic")
    save(table, form)
    assert table.flag(knight, "overrides") is table.flag(plate, "overrides") is None
    assert table.flag(knight) == original


def test_the_form_offers_all_that_the_daemon_takes(table):
    """The form's fields and choices are the daemon's, and saving mends an invalid override."""
    junk = {"gambeson": {"overrides": {"modifiers": "many", "colour": "red"}}}
    knight = table.add_actor(case("knight"), flags=junk)
    gm = table.join_synced()
    assert table.flag(knight)["warnings"]
    form = open_overrides(gm, knight)
    for index, model in [(0, ActorOverrides), (1, ItemOverrides)]:
        form.get_by_label("Actor or item").select_option(index=index)
        expect(form.locator("div > .gambeson-field")).to_have_count(len(model.model_fields))
    press(form, "Add a modifier")
    for choices, words in [
        (form.get_by_title("Adds to").locator("option"), get_args(Placement)),
        (form.get_by_title("Bonus type").locator("option"), ["automatic", *get_args(BonusType)]),
        (form.get_by_label("Greater resistance").locator("label"), ENERGIES),
    ]:
        assert {text.lower() for text in choices.all_text_contents()} == set(words)
    save(table, form)
    assert table.flag(knight)["warnings"] == []


def test_removing_results_and_overrides(table):
    """Removal clears actors and tokens and pauses; overrides go only on their own confirmation."""
    ours = {"gambeson": {"overrides": {"fortification": 25}}}
    knight = table.add_actor(case("knight"), flags={**ours, "other-module": {"kept": True}})
    token = table.actor_of(table.add_token(knight, table.create("Scene", None, {})))
    table.update(token, {"system.abilities.dex.value": 6})
    table.update(table.item(token, "Ring"), {"flags": ours})
    loose = table.create("Item", None, {"name": "Mail", "flags": ours})
    holders = [knight, token, table.item(token, "Ring"), loose]
    writer, gm = table.join_synced(), table.join("gm2")
    gm.evaluate("new (standin.menus.get('Connection and clean-up').type)().render().then(Boolean)")

    press(gm, "Remove results")
    press(gm, "Yes")
    expect(notifications(gm)).to_contain_text(["Results removed: 2"])
    wait_for_state(writer, "Paused")
    table.update(knight, {"system.abilities.dex.value": 12})
    press(gm, "Delete overrides")
    press(gm.locator("dialog"), "No")
    assert all(table.flag(uuid, "overrides") for uuid in holders)
    press(gm, "Delete overrides")
    press(gm, "Yes")
    expect(notifications(gm).last).to_contain_text("Overrides deleted: 3")
    assert not any(table.flag(uuid) or table.flag(uuid, "overrides") for uuid in holders)
    assert table.source(token)["flags"]["other-module"] == {"kept": True}

    press(gm, "Resume")
    table.settle()
    table.assert_current()

"""The strip on the sheet, its breakdown, and taking our data out of a world."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.standin.world import OBSERVER
from tests.browser.table import (
    boxes,
    hold_writes,
    notifications,
    open_panel,
    open_window,
    press,
    stop_clock,
    wait_for_state,
)
from tests.support.actors import CASES, case, levels, pf1, suit

MARKUP = '<img src=x onerror="document.title=1"><b>&amp;'
DEX = "system.abilities.dex.value"
DUSTY = {"identified": False, "unidentified": {"name": "Dusty breastplate"}}
SECRETS = re.compile("adamantine|fortif|ghost|holy|gargantuan", re.IGNORECASE)
# Notes the strip's height and whether it says Stale, after every change to the page.
WATCH = """() => {
    standin.looks = new Set();
    new MutationObserver(() => {
        const strip = document.querySelector(".tab:not([hidden]) .gambeson-panel");
        standin.looks.add(`${strip.offsetHeight} ${strip.textContent.includes("Stale")}`);
    }).observe(document.body, { childList: true, subtree: true });
}"""


def expect_numbers(panel, flag):
    figures = flag["at_the_table"]["figures"]
    assert figures
    expect(panel.locator("dt")).to_have_text([one["label"] for one in figures])
    expect(panel.locator("dd")).to_have_text([one["text"] for one in figures])


def height(locator):
    [box] = boxes(locator)
    return box["height"]


@pytest.mark.parametrize("variant", ["armor-as-dr", "dodge-parry", "components", "standard"])
def test_the_panel_shows_the_flag(set_table, variant):
    """Each variant's values are on the strip, and every line behind them is in the breakdown."""
    table = set_table(config=f'variant = "{variant}"')
    actor = table.add_actor(case("bracers-over-chain"))
    gm = table.join_synced()
    window, flag = open_window(gm, actor, "Breakdown"), table.flag(actor)
    panel = open_panel(gm, actor)
    expect_numbers(panel, flag)
    for selector, key in [(".gambeson-part", "lines"), (".gambeson-ignored", "ignored")]:
        labels = [line["label"] for entry in flag["breakdown"] for line in entry[key]]
        expect(window.locator(selector)).to_have_count(len(labels))
        if labels:
            expect(window.locator(selector)).to_contain_text(labels)
    expect(panel.locator("[name], [data-action], .gambeson-warning")).to_have_count(0)


def test_the_strip_leaves_the_sheet_its_room(table):
    """Only beside pf1's totals, and no taller, even with warnings and the breakdown open."""
    knight = table.add_actor(case("knight"), flags={"gambeson": {"overrides": {"colour": "red"}}})
    cart = table.add_actor(case("monk"), type="vehicle")
    gm = table.join_synced()
    expect(open_window(gm, knight, "Warnings: 1")).to_contain_text("unknown key colour")
    tab = gm.locator("[data-tab=combat]")
    assert height(tab.locator(".gambeson-panel")) <= height(tab.locator(".defenses"))
    assert height(tab.locator(".attacks")) > 40
    assert tab.evaluate("tab => tab.scrollHeight === tab.clientHeight")
    expect(open_panel(gm, cart)).to_have_count(0)
    tabs = gm.locator(".tab:has(.gambeson-panel)")
    assert tabs.evaluate_all("tabs => tabs.map((one) => one.dataset.tab)") == ["summary", "combat"]


@pytest.mark.parametrize(
    ("armor", "dr"),
    [
        (suit("Plate", 9, 2), "11/adamantine (Huge)"),
        (suit("Adamantine plate", 9), "9/\u2014 (Gargantuan)"),
    ],
)
def test_dr_reads_as_in_a_stat_block(table, armor, dr):
    """Defense comes first, and neither the strip nor the breakdown says "Bypassed by none"."""
    actor = table.add_actor(pf1(armor))
    gm = table.join_synced()
    window, panel = open_window(gm, actor, "Breakdown"), open_panel(gm, actor)
    expect(panel.locator("dt").first).to_have_text("Defense")
    expect(panel.locator("dd").nth(2)).to_have_text(dr)
    expect(window).to_contain_text(dr)
    expect(window).not_to_contain_text("none")


def test_a_flag_of_the_last_release(table):
    """With no stat line in the flag, its numbers are shown, the main one first."""
    stored = json.loads((CASES.parent / "released/knight.json").read_text(encoding="utf-8"))
    knight = table.add_actor(stored, player=OBSERVER)
    player = table.join("player")
    dodge = stored["flags"]["gambeson"]["derived"]["values"]["dodge"]
    expect(open_panel(player, knight).locator("dl > div").first).to_have_text(f"Dodge{dodge}")
    expect(open_window(player, knight, "Breakdown")).to_contain_text("Adamantine")
    # Such a flag does not mark what an unidentified item would give away.
    table.update(table.item(knight, "Full Plate"), {"system": DUSTY})
    expect(player.locator("#windows")).not_to_contain_text(SECRETS)


def test_unidentified_armor_keeps_its_secrets(table):
    """A player reads nothing of its material, fortification or overrides. The GM reads all."""
    overrides = {"ghost_touch": True, "modifiers": [{"value": 1, "label": "Holy ward"}]}
    armor = suit("Adamantine Plate of Light Fortification", 6, overrides=overrides, **DUSTY)
    actor = table.add_actor(pf1(levels(1), armor), player=OBSERVER)
    gm, player = table.join_synced(), table.join("player")
    expect(open_window(player, actor, "Breakdown")).to_contain_text("Dusty breastplate")
    assert not SECRETS.search(player.locator("#windows").inner_html())
    expect(open_window(gm, actor, "Breakdown")).to_contain_text(
        re.compile("Gargantuan.*Fortification25%.*ghost touch = true")
    )


def test_an_ordinary_edit_neither_flashes_nor_jumps(table):
    """For the GM and a player the new number replaces the old, at one height and never Stale."""
    actor = table.add_actor(pf1(dex=10), player=OBSERVER)
    table.join_synced().close()  # The first result sets a timer, which no stopped clock would hold.
    pages = [table.join_synced(), table.join("player")]
    panels = [open_panel(page, actor) for page in pages]
    looks = [[f"{height(panel):g} false"] for panel in panels]
    for page in pages:
        page.evaluate(WATCH)
        stop_clock(page)
    table.update(actor, {DEX: 14})
    for panel in panels:
        expect(panel.locator("dd").first).to_have_text("12")
    assert [page.evaluate("[...standin.looks]") for page in pages] == looks


def test_ticking_proficient_while_the_daemon_is_down(table):
    """The old Defense is struck through for the GM and a player, and damage does not undo that."""
    knight = table.add_actor(case("knight"), player=OBSERVER)
    pages = [table.join_synced(), table.join("player")]
    panels = [open_panel(page, knight) for page in pages]
    before = height(panels[0])
    table.daemon.kill()
    wait_for_state(pages[0], "Unreachable")
    table.update(table.item(knight, "Steel Shield"), {"system.proficient": True})
    for panel in panels:
        expect(panel.locator("dd").first).to_have_css("text-decoration-line", "line-through")
    table.update(knight, {"system.attributes.hp.offset": -3})
    pages[1].evaluate("standin.request('ping')")
    assert "Stale" in panels[1].inner_text()
    assert height(panels[0]) == before


def test_an_ose_sheet(set_table):
    """An ose character shows ascending AC, and goes stale when only its THAC0 changes."""
    table = set_table(system="ose")
    fighter = table.add_actor(case("ose-plate"))
    gm = table.join_synced()
    table.assert_current("ascending-ac")
    panel = open_panel(gm, fighter)
    expect_numbers(panel, table.flag(fighter))
    expect(panel).to_contain_text("Ascending AC")
    assert boxes(panel)[0]["y"] - gm.locator(".tab").bounding_box()["y"] < 10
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
    expect(panel.locator("button, .gambeson-status, .gambeson-warning")).to_have_text(["Breakdown"])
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


def test_a_token_goes_stale_with_its_base(table):
    """Even by an edit that leaves Foundry's totals as they were."""
    knight = table.add_actor(case("knight"), player=OBSERVER)
    token = table.actor_of(table.add_token(knight))
    table.join_synced().close()
    panel = open_panel(table.join("player"), token)
    expect(panel).not_to_contain_text("Stale")
    table.update(table.item(knight, "Steel Shield"), {"system.proficient": True})
    expect(panel).to_contain_text("Stale")


def test_a_distant_server_does_not_hold_up_the_strip(table):
    """The GM sees a result while it is written, and the stored one again if that is refused."""
    actor = table.add_actor(pf1())
    gm = table.join_synced()
    panel = open_panel(gm, actor)
    hold_writes(gm)
    table.update(actor, {DEX: 14})
    expect(panel.locator("dd").first).to_have_text("12")
    assert table.flag(actor)["breakdown"][0]["value"] == 10
    table.world.locked.add(actor)
    gm.evaluate("standin.arrive()")
    expect(panel.locator("dd").first).to_have_text("10")
    expect(panel).to_contain_text("Stale")
    assert all("may not be changed" in error for error in table.errors)
    table.errors.clear()


def test_the_status_is_live(table):
    """An open sheet follows the connection, and its breakdown follows the edits."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    panel = open_panel(gm, knight)
    press(panel, "Breakdown")
    expect(panel.locator(".gambeson-status")).to_have_text("Connected")
    table.daemon.kill()
    expect(panel.locator(".gambeson-status")).to_have_text("Not connected")
    table.update(knight, {"system.abilities.dex.value": 8})
    expect(panel).to_contain_text("Stale")
    expect(gm.locator(".window")).to_contain_text("may no longer match")


def test_a_second_gm_can_resync(table):
    """Resync in a tab that is not the writer makes the writer send everything."""
    knight = table.add_actor(case("knight"))
    writer, second = table.join_synced(), table.join("gm2")
    press(open_window(second, knight, "Standing by"), "Resync")
    writer.wait_for_function("standin.sent.filter(({ event }) => event === 'derive').length === 2")
    expect(notifications(second)).to_have_count(0)


def test_names_stay_text(table):
    """Markup in a name shows as typed in the breakdown, the form and a notification."""
    knight = table.add_actor(case("knight"), name=MARKUP)
    table.add_actor(case("monk"), name=MARKUP, flags={"gambeson": {"derived": {"format": 2}}})
    table.update(table.item(knight, "Steel Shield"), {"name": MARKUP})
    gm = table.join_synced()
    for button in ["Breakdown", "Overrides"]:
        expect(open_window(gm, knight, button).locator(".gambeson")).to_contain_text(MARKUP)
        expect(gm.locator("img, b")).to_have_count(0)
    expect(notifications(gm)).to_contain_text([MARKUP])
    expect(gm.locator("img, b")).to_have_count(0)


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
    table.update(knight, {"flags": ours})
    assert table.flag(token, "overrides") == {"fortification": 25}
    table.settle()
    table.assert_current()

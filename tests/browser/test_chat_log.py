"""A round at a glance: its rows' size, the count of open ones, the focus and other windows."""

import pytest
from playwright.sync_api import expect

from tests.browser.combat import SLASH, apply, opened, rows, threat, token_of
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OWNER
from tests.browser.table import boxes, notifications, open_panel

MISS = entry(d20(2), damage(12, "slashing"))
ADDED_HEIGHT = """() => {
    const height = () => document.querySelector("#chat").getBoundingClientRect().height;
    const whole = height();
    document.querySelectorAll("#chat .gambeson").forEach((ours) => ours.remove());
    return whole - height();
}"""


@pytest.mark.parametrize("per_card", [1, 2, 6])
def test_six_attacks_add_at_most_300_pixels(table, per_card):
    """However they are spread over cards, each is one line with one action at most."""
    skeleton = token_of(table, "skeleton")
    table.update(skeleton, {"name": "Skeletal Champion of the Ninth Barrow"})
    gm = table.join_synced()
    attacks = [SLASH] * 5 + [threat(d20(10))]
    for first in range(0, 6, per_card):
        table.attack([skeleton], *attacks[first : first + per_card])
    found = gm.locator(".gambeson-row")
    expect(gm.locator(".gambeson-count")).to_have_text("6 open")
    expect(found.locator("button, input, select")).to_have_count(12)
    assert gm.locator("#chat").bounding_box()["width"] == 300
    assert max(box["height"] for box in boxes(found)) <= 26
    assert 6 * 20 < gm.evaluate(ADDED_HEIGHT) <= 300


def test_the_count_leads_to_what_is_open(table):
    """Also off screen and after a reload. A player's has only their own, and nobody's old cards."""
    own, other = token_of(table, "skeleton", OWNER), token_of(table, "skeleton")
    table.attack([other], SLASH, timestamp=0)
    gm, player = table.join_synced(), table.join("player")
    critical = table.attack([own], threat(d20(10)))
    for _ in range(12):
        table.attack([other], MISS, MISS)
    last = table.attack([other], SLASH)
    gm.reload()
    count = gm.locator(".gambeson-count button")
    expect(count).to_have_text("2 open")
    expect(player.locator(".gambeson-count")).to_have_text("1 open")
    expect(gm.locator(".gambeson-done")).to_have_count(24)
    for message, action in [(critical, "Roll critical defense"), (last, "Apply 3")]:
        count.click()
        expect(rows(gm, message).get_by_role("button", name=action)).to_be_focused()
        expect(rows(gm, message)).to_be_in_viewport()
    apply(table, rows(gm, last), other, 3)
    expect(count).to_have_text("1 open")
    table.delete(critical)
    expect(count).to_be_hidden()


def test_the_focus_outlasts_a_redraw(table):
    """From the roll to Apply, through a tick and in the middle of a number, but never to Undo."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([skeleton], threat(d20(10)))
    row = opened(rows(gm, message))
    gm.evaluate("standin.dice = [20]")
    row.get_by_role("button", name="Roll critical defense").press("Enter")
    expect(row.get_by_role("button", name="Apply 21")).to_be_focused()
    row.get_by_label("Half").press("Space")
    expect(row).to_contain_text("Apply 6 ")
    expect(row.get_by_label("Half")).to_be_focused()

    row.get_by_label("Amount").press("1")
    row.get_by_label("Amount").evaluate("field => (field.dataset.isOld = true)")
    table.update(message, {"flags.another-module.note": 1})
    expect(row.locator("[data-is-old]")).to_have_count(0)
    table.settle()
    expect(row.get_by_label("Amount")).to_be_focused()
    gm.keyboard.type("4\n")
    row.get_by_role("button", name="Apply 14").press("Enter")
    expect(row).to_contain_text("Applied 14 ")
    expect(row.get_by_role("button", name="skeleton")).to_be_focused()


def test_a_popped_out_log(table):
    """Its cards and its count follow the sidebar's, and its buttons work."""
    skeleton = token_of(table, "skeleton")
    old = table.attack([skeleton], SLASH, timestamp=0)
    gm = table.join_synced()
    gm.evaluate("document.querySelector('#chat').hidden = true")
    with gm.expect_popup() as popup:
        gm.evaluate("standin.popOutLog()")
    log = popup.value
    message = table.attack([skeleton], SLASH, roller=gm)
    expect(log.locator(".gambeson-count")).to_have_text("1 open")
    table.create("ActiveEffect", table.actor_of(skeleton), {"statuses": ["helpless"]})
    expect(rows(log, old).get_by_title("The target has changed")).to_be_visible()
    apply(table, rows(log, message), skeleton, 3)
    expect(log.locator(".gambeson-count")).to_be_hidden()


def test_a_result_leaves_what_is_being_typed(table):
    """The strip gets its new numbers, and the sheet is not drawn again for them."""
    token = token_of(table, "knight")
    actors = [table.actor_of(token), f"Actor.{table.source(token)['actorId']}"]
    gm = table.join_synced()
    panels = [open_panel(gm, actor) for actor in actors]
    notes = gm.get_by_placeholder("AC notes")
    for field in notes.all():
        field.fill("Half a thou")
    table.configure('variant = "dodge-parry"', actors[0], "dodge-parry")
    for panel, field in zip(panels, notes.all(), strict=True):
        expect(panel).to_contain_text("Parry")
        expect(field).to_have_value("Half a thou")


@pytest.mark.parametrize(("version", "count"), [("11.12", 0), ("12.0", 1)])
def test_a_newer_pf1(table, version, count):
    """The GM is told once that it is untested, and a player not at all."""
    table.world.version = version
    gm, player = table.join_synced(), table.join("player")
    expect(notifications(gm).filter(has_text="untested with pf1 12")).to_have_count(count)
    gm.reload()
    gm.wait_for_function("globalThis.standin?.module")
    table.settle()
    for page in (gm, player):
        expect(notifications(page)).to_have_count(0)

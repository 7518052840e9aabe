"""A world as the module of 0.2.0 left it, after one of a card's two hits had been applied."""

import json

from playwright.sync_api import expect

from tests.browser.combat import apply, rows, wait_for_health
from tests.browser.table import press
from tests.support.actors import CASES

STORED = CASES.parent / "released-1ed0955" / "world.json"


def load(table):
    """Returns the token and the card."""
    stored = json.loads(STORED.read_bytes())
    table.world.documents |= stored["documents"]
    table.world.settings |= stored["settings"]
    table.daemon.stop()
    table.daemon.env["GAMBESON_TOKEN"] = stored["pairing"]
    table.daemon.start()
    return list(stored["documents"])[-2:]


def test_other_rules_change_nothing_unasked(set_table):
    """Under this scope the skeleton would lose its DR/armor."""
    table = set_table(config='scope = "pcs"')
    load(table)
    expect(table.join().locator(".window")).to_contain_text("Skeleton: Variant")
    assert table.results_written() == []


def test_an_applied_card_opens_whole(table):
    """Its hit can be undone, temporary hit points and all, and the other can be applied."""
    token, message = load(table)
    gm = table.join_synced()
    expect(gm.locator(".window")).to_have_count(0)
    expect(rows(gm, message)).to_contain_text(["Applied 11 damage", "Apply 11 damage"])
    press(rows(gm, message).first, "Undo")
    wait_for_health(table, token, temp=5)
    press(rows(gm, message).last, "Apply 11 damage")
    wait_for_health(table, token, offset=-6)
    apply(table, rows(gm, message).first, token, 11)

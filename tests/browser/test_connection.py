"""Pairing, and how a connection that fails tells the GM its likely cause."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.table import (
    notifications,
    open_panel,
    open_window,
    press,
    requests_sent,
    wait_for_state,
)
from tests.support.actors import case

SET = "([key, value]) => game.settings.set('gambeson', key, value)"


def test_a_wrong_token_gets_nothing(table):
    """A wrong token sends and gets nothing and says so; the right one works with no reload."""
    knight = table.add_actor(case("knight"))
    gm = table.join(token="not-the-token")
    expect(open_panel(gm, knight)).to_contain_text("Wrong token")
    expect(gm.locator(".window")).to_contain_text("That is not the token")
    assert requests_sent(gm) == []
    assert table.flag(knight) is None

    gm.evaluate(SET, ["token", f" {table.daemon.token}\n"])
    table.settle()
    table.assert_current()
    shared = json.dumps([table.world.documents, table.world.settings, table.server.relayed])
    assert table.daemon.token not in shared


def test_a_refused_connection_is_tried_again(table):
    """A tab that was refused connects by itself once another tab has stored the right token."""
    refused = table.join(token="not-the-token")
    wait_for_state(refused, "BadToken")
    table.join().evaluate(SET, ["token", table.daemon.token])
    wait_for_state(refused, "OtherTab")
    expect(refused.locator(".window")).to_have_count(0)


def test_a_renewed_token(table):
    """Renewing the token drops a connected tab, which then says what to do."""
    gm = table.join_synced()
    table.daemon.pair("--renew")
    expect(gm.locator(".window")).to_contain_text("That is not the token")


def test_a_missing_token_or_a_bad_address(table):
    """Without a token or a usable address nothing connects, and the GM is told what to enter."""
    gm = table.join(token="")
    expect(gm.locator(".window")).to_contain_text("gambeson pair")
    gm.evaluate(SET, ["address", "<b>30100</b>"])
    gm.evaluate(SET, ["token", table.daemon.token])
    expect(notifications(gm).last).to_contain_text("“<b>30100</b>” is not an address")
    assert gm.evaluate("standin.connections") == []


def test_pairing_in_one_paste(table):
    """The one field has the focus, each paste replaces the last, and the window then closes."""
    table.add_actor(case("knight"))
    gm, player = table.join(token=""), table.join("player")
    window = gm.locator(".window")
    expect(window.locator("input")).to_be_focused()
    gm.keyboard.insert_text("not-the-token")
    expect(window.get_by_role("status")).to_contain_text("That is not the token")
    gm.keyboard.insert_text(f" {table.daemon.token} ")
    expect(window.get_by_role("status")).to_contain_text("Paired")
    expect(window).to_have_count(0)
    table.settle()
    table.assert_current()
    expect(player.locator(".window")).to_have_count(0)
    expect(notifications(gm)).to_have_count(0)
    expect(table.join().locator(".window")).to_have_count(0)


def test_pairing_while_the_daemon_is_down(table):
    """The window says so, and goes on by itself once the daemon is there."""
    table.daemon.stop()
    window = table.join(token="").locator(".window")
    window.locator("input").fill(table.daemon.token)
    expect(window).to_contain_text("does not answer")
    table.daemon.start()
    expect(window).to_contain_text("Paired")


def test_pairing_can_be_put_off(table):
    """A closed window stays closed through retries, and the strip leads back to it."""
    knight = table.add_actor(case("knight"))
    gm = table.join(token="not-the-token")
    press(gm.locator(".window"), "Close")
    gm.wait_for_function("standin.connections[0].failures >= 2")
    expect(gm.locator(".window")).to_have_count(0)
    press(open_window(gm, knight, "Wrong token"), "Pair")
    gm.get_by_label("Paste the pairing token").fill(table.daemon.token)
    table.settle()
    table.assert_current()


def test_an_unpaired_second_gm(table):
    """They are told that they cannot take over, until they have paired."""
    knight = table.add_actor(case("knight"))
    table.join_synced()
    second = table.join("gm2", token="")
    window = open_window(second, knight, "Not paired")
    expect(window).to_contain_text("cannot take over")
    second.evaluate(SET, ["token", table.daemon.token])
    expect(window).to_contain_text("Yours takes over")


def test_another_protocol_version(table):
    """A module of another version is refused, and the GM is told how to update it."""
    gm = table.join(token="")

    def newer(route):
        source = route.fetch().text().replace("PROTOCOL = 2;", "PROTOCOL = 1;")
        route.fulfill(body=source, content_type="text/javascript")

    gm.route("**/bridge.js", newer)
    gm.reload()
    gm.wait_for_function("globalThis.standin?.module")
    gm.evaluate(SET, ["token", table.daemon.token])
    expect(notifications(gm).last).to_contain_text("what its window says about the module")


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        ("http://127.0.0.1", r"Gambeson is running\.$"),
        ("http://foundry.test", "local network access.*https or localhost"),
        ("https://foundry.test", "allow this site local network access"),
    ],
)
def test_a_silent_daemon_is_explained_once(table, site, cause):
    """The cause that fits the page's address is told once, and retries go on until one works."""
    table.add_actor(case("knight"))
    table.daemon.stop()
    gm = table.join(site=site)
    gm.wait_for_function("standin.connections[0].failures >= 2")
    table.daemon.start()
    table.settle()
    table.assert_current()
    expect(notifications(gm)).to_have_text([re.compile(cause)])
    assert gm.evaluate("standin.connections[0].address") == f"ws://127.0.0.1:{table.daemon.port}"


def test_https_with_a_plain_remote_address(table):
    """The address is used as given, proxy path included, and the need for wss is explained."""
    origin = f"ws://foundry.test:{table.server.port}"
    gm = table.join(site="https://foundry.test", address=f"{origin}/gambeson")
    expect(notifications(gm)).to_have_text([re.compile("https page may not connect.*wss://")])
    (connection,) = gm.evaluate("standin.connections")
    assert (connection["address"], connection["path"]) == (origin, "/gambeson/socket.io/")

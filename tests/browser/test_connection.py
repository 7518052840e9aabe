"""A connection that fails tells the GM its likely cause."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.table import (
    notifications,
    open_panel,
    open_window,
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
    expect(notifications(gm)).to_have_text([re.compile("refused the pairing token")])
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
    expect(notifications(refused)).to_have_count(1)


def test_a_renewed_token(table):
    """Renewing the token drops a connected tab, which then says what to do."""
    gm = table.join_synced()
    table.daemon.pair("--renew")
    expect(notifications(gm)).to_have_text([re.compile("refused the pairing token")])


def test_a_missing_token_or_a_bad_address(table):
    """Without a token or a usable address nothing connects, and the GM is told what to enter."""
    gm = table.join(token="")
    gm.evaluate(SET, ["address", "<b>30100</b>"])
    gm.evaluate(SET, ["token", table.daemon.token])
    expect(notifications(gm).first).to_contain_text("gambeson pair")
    expect(notifications(gm).last).to_contain_text("“<b>30100</b>” is not an address")
    assert gm.evaluate("standin.connections") == []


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
        source = route.fetch().text().replace("PROTOCOL = 1;", "PROTOCOL = 2;")
        route.fulfill(body=source, content_type="text/javascript")

    gm.route("**/bridge.js", newer)
    gm.reload()
    gm.wait_for_function("globalThis.standin?.module")
    gm.evaluate(SET, ["token", table.daemon.token])
    expect(notifications(gm).last).to_contain_text("gambeson module install")


@pytest.mark.parametrize(
    ("site", "cause"),
    [
        ("http://127.0.0.1", r"“gambeson serve” is running\.$"),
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

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from typing import Any

import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from tests.browser.standin.server import SOCKET_IO
from tests.browser.table import PATIENCE, Table, launch
from tests.support.daemon import Daemon, SharedDaemon


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def shared_daemon(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SharedDaemon]:
    with closing(SharedDaemon(lambda: tmp_path_factory.mktemp("shared") / "daemon")) as shared:
        yield shared


@pytest.fixture
def set_table(
    browser: Browser, start_daemon: Callable[..., Daemon], shared_daemon: SharedDaemon
) -> Iterator[Callable[..., Table]]:
    """Starts a world. Whatever is meant for `start_daemon` gets it a daemon of its own.

    Any error on a page fails the test.
    """
    assert SOCKET_IO.is_dir(), "run `npm install` first"
    tables: list[Table] = []

    def start(*arguments: str, system: str = "pf1", config: str = "", **how: Any) -> Table:
        if arguments or config or how:
            daemon = start_daemon(*arguments, config=config, **how)
        else:
            daemon = opened.enter_context(shared_daemon.lend())
        tables.append(opened.enter_context(closing(Table(browser, daemon, system))))
        return tables[-1]

    with ExitStack() as opened:
        yield start
    for table in tables:
        assert table.errors == []


@pytest.fixture
def table(set_table: Callable[..., Table]) -> Table:
    return set_table()


@pytest.fixture
def open_report(browser, cli, tmp_path):
    """Opens the command's page from disk. Any other request or any error fails the test."""
    path, page = tmp_path / "report.html", browser.new_page(has_touch=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    def open_it(*arguments):
        assert cli("report", *arguments).code == 0
        page.goto(path.as_uri())
        page.wait_for_selector("body.ready")
        return page

    yield open_it
    page.close()
    assert (set(requests), errors) == ({path.as_uri()}, [])

from collections.abc import Callable, Iterator

import pytest
from playwright.sync_api import Browser, expect, sync_playwright

from tests.browser.standin.server import SOCKET_IO
from tests.browser.table import PATIENCE, Table, launch
from tests.support.daemon import Daemon


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def set_table(
    browser: Browser, start_daemon: Callable[..., Daemon]
) -> Iterator[Callable[..., Table]]:
    """Starts a daemon with these arguments, and a world. Any error on a page fails the test."""
    assert SOCKET_IO.is_dir(), "run `npm install` first"
    tables: list[Table] = []

    def start(*arguments: str, system: str = "pf1", config: str = "") -> Table:
        tables.append(Table(browser, start_daemon(*arguments, config=config), system))
        return tables[-1]

    yield start
    for table in tables:
        table.close()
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

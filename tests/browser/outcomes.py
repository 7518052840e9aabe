"""What the daemon made of a card, whatever words the rows put on it."""

from playwright.sync_api import Page

from tests.browser.standin.world import Data
from tests.browser.table import Table
from tests.support.daemon import wait_for


def outcomes(table: Table, page: Page, message: str, target: str) -> list[Data]:
    """For each entry of the card, as the writer's tab gives it to this one."""
    script = """async ([messageId, target]) => {
        const { relay } = await import("/modules/gambeson/scripts/connection/relay.js");
        await standin.request("ping");
        return relay.ask("resolve", { messageId, targets: [target] });
    }"""
    table.settle()
    arguments = [message.split(".")[1], target]
    wait_for(lambda: page.evaluate(script, arguments))
    return list(page.evaluate(script, arguments))


def taken(table: Table, page: Page, message: str, target: str) -> list[int]:
    return [outcome["taken"] for outcome in outcomes(table, page, message, target)]

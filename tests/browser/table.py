"""A gaming table for a test: one world, the daemon, and each user's browser."""

import copy
import dataclasses
import json
import shutil
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, Locator, Page, Playwright

import gambeson
from tests.browser.standin import cards
from tests.browser.standin.server import MODULE, Server
from tests.browser.standin.world import Data, World, Write
from tests.support.daemon import Daemon, wait_for

PATIENCE = 30
"""Seconds. Long enough for a loaded machine; no passing test waits that long."""

LONGSWORD = {"item": {"type": "weapon"}, "action": {"ability": {"critMult": 2}}}
ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",  # With none at hand, Chromium would work hard at imitating one.
    # A site that is not local to the page but is served from here. No other name resolves.
    "--host-resolver-rules=MAP foundry.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def launch(playwright: Playwright) -> Browser:
    """The Chromium on PATH, or else Playwright's own. Its headless shell needs half the work."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    path = next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=path, args=ARGUMENTS)


def without_nulls(value: Any) -> Any:
    """A missing key and a null mean the same."""
    if isinstance(value, list):
        return [without_nulls(one) for one in value]
    if isinstance(value, dict):
        return {key: without_nulls(one) for key, one in value.items() if one is not None}
    return value


class Table:
    def __init__(
        self, browser: Browser, daemon: Daemon, system: str, module: Path = MODULE
    ) -> None:
        self.daemon = daemon
        self.world = World(system)
        self.server = Server(self.world, module)
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self._browser = browser
        self._browsers: dict[str, BrowserContext] = {}
        self.scene = self.create("Scene", None, {})

    def close(self) -> None:
        for context in self._browsers.values():
            context.close()
        self.server.stop()

    def join(
        self,
        user: str = "gm",
        site: str = "http://127.0.0.1",
        daemon: Daemon | None = None,
        **settings: str,
    ) -> Page:
        """Opens a tab. A user's tabs share one browser, and a GM's browser is paired.

        With a `daemon` of its own, the tab is on another computer.
        """
        origin = f"{site}:{self.server.port}"
        computer, daemon = f"{user} {daemon.port}" if daemon else user, daemon or self.daemon
        if computer not in self._browsers:
            token = daemon.token if user.startswith("gm") else ""
            settings = {"token": token, "address": f"ws://127.0.0.1:{daemon.port}", **settings}
            self._browsers[computer] = self._open_browser(origin, settings)
        page = self._browsers[computer].new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._note)
        page.goto(f"{origin}/game.html?user={user}")
        page.wait_for_function("globalThis.standin?.module")
        return page

    def join_synced(self) -> Page:
        """The GM's tab, once the world is up to date."""
        page = self.join()
        self.settle()
        return page

    def settle(self) -> None:
        """Waits until there is a writer, every tab has heard everything, and none has work left."""
        pages = [page for context in self._browsers.values() for page in context.pages]
        probe = """async () => {
            await standin.request("ping");
            return [standin.module.bridge.isWriter, standin.module.sync.isBusy];
        }"""

        def is_settled() -> bool:
            before = len(self.world.writes)
            writers, busy = zip(*[page.evaluate(probe) for page in pages], strict=True)
            return sum(writers) == 1 and not any(busy) and len(self.world.writes) == before

        wait_for(is_settled)

    def configure(self, config: str, uuid: str, variant: str) -> None:
        """Edits config.toml, and waits until that actor and all others have followed."""
        self.daemon.config.write_text(config, encoding="utf-8")
        wait_for(lambda: self.flag(uuid)["variant"] == variant)
        self.settle()

    def create(self, kind: str, parent: str | None, data: Data) -> str:
        return self._operate("create", kind, parent, data)

    def update(self, uuid: str, changes: Data) -> None:
        self._operate("update", uuid, changes, {})

    def delete(self, uuid: str) -> None:
        self._operate("delete", uuid)

    def set_setting(self, key: str, value: Any) -> None:
        self._operate("set_setting", key, value)

    def add_actor(self, source: Data, player: int = 0, **fields: Any) -> str:
        """`player` is the player's level of ownership."""
        fields = {"_id": None, "ownership": {"player": player}, **fields}
        return self.create("Actor", None, {**source, **fields})

    def add_token(self, base: str, scene: str | None = None, linked: bool = False) -> str:
        data = {"name": self.source(base)["name"], "actorId": base[6:], "actorLink": linked}
        return self.create("Token", scene or self.scene, data)

    def actor_of(self, token: str) -> str:
        source = self.source(token)
        base = f"Actor.{source['actorId']}"
        return base if source["actorLink"] else f"{token}.{base}"

    def item(self, actor: str, name: str) -> str:
        item = next(item for item in self.source(actor)["items"] if name in item["name"])
        return f"{actor}.Item.{item['_id']}"

    def attack(self, targets: list[str], *entries: Data, tags: str = "", **fields: Any) -> str:
        """Posts an attack card. `item` and `action` stand for the message's live getters.

        It is rolled in the tab `roller`, or else in the GM's first. With no tab open, it is a card
        from before the module was enabled.
        """
        fields = {**LONGSWORD, **fields}
        shown = {
            token: {
                "name": self.source(token)["name"],
                "attributes": self.world.prepare(self.actor_of(token)).get("attributes", {}),
            }
            for token in targets
        }
        title = fields.pop("title", "Longsword")
        system = {"actor": fields.pop("attacker", None), "rolls": {"attacks": entries}}
        system |= {"save": fields.pop("save")} if "save" in fields else {}
        roller = fields.pop("roller", None)
        message = {
            "type": "action",
            "author": "gm",
            "content": cards.card(title, list(entries), shown, fields["action"], tags),
            "system": system | ({"targets": targets} if targets else {}),
        }
        return self.post(message | fields, roller)

    def post(self, message: Data, roller: Page | None = None) -> str:
        message = {"timestamp": time.time() * 1000, **message}
        tabs = self._browsers["gm"].pages if "gm" in self._browsers else []
        if roller := roller or next(iter(tabs), None):
            script = "message => standin.request('ping').then(() => standin.post(message))"
            return str(roller.evaluate(script, json.loads(json.dumps(message))))
        return self.create("ChatMessage", None, message)

    def source(self, uuid: str) -> Data:
        return self.server.call(lambda: copy.deepcopy(self.world.source(uuid)))

    def flag(self, uuid: str, key: str = "derived") -> Any:
        return without_nulls(self.source(uuid)["flags"]).get("gambeson", {}).get(key)

    def results_written(self) -> list[Write]:
        """The writes of results since the last call."""
        writes = [write for write in self.world.writes if write.is_result]
        self.world.writes.clear()
        return writes

    def assert_current(self, variant: str = "armor-as-dr") -> None:
        """Every flag equals a fresh derivation, made here without the module or the bridge."""
        for uuid in self.world.actor_uuids():
            fresh = dataclasses.asdict(gambeson.derive(self.source(uuid), variant=variant))
            stored = self.flag(uuid)
            assert stored.pop("seen"), uuid
            assert stored.pop("at_the_table")["figures"], uuid
            fresh = without_nulls(json.loads(json.dumps(fresh)))
            for key in stored | fresh:
                assert stored.get(key) == fresh.get(key), (uuid, stored.get(key), fresh.get(key))

    def _operate(self, operation: str, *arguments: Any) -> Any:
        return self.server.call(lambda: self.server.operate("gm", operation, *arguments))

    def _open_browser(self, origin: str, settings: dict[str, str]) -> BrowserContext:
        stored = {f"gambeson.{key}": json.dumps(value) for key, value in settings.items()}
        context = self._browser.new_context(viewport={"width": 1100, "height": 1400})
        # Playwright's `storage_state` would open a page of its own to do this.
        context.add_init_script(f"""
            if (location.origin === {json.dumps(origin)} && !localStorage.length) {{
                Object.assign(localStorage, {json.dumps(stored)});
            }}
        """)
        context.set_default_timeout(PATIENCE * 1000)
        if origin.startswith("https"):
            # The stand-in has no certificate, so Playwright plays the https front.
            local = f"http://127.0.0.1:{self.server.port}"
            context.grant_permissions(["local-network-access"])
            context.route(
                f"{origin}/**",
                lambda route: route.fulfill(
                    response=route.fetch(url=route.request.url.replace(origin, local))
                ),
            )
        return context

    def _note(self, message: ConsoleMessage) -> None:
        if message.text.startswith("Gambeson"):
            (self.errors if message.type == "error" else self.warnings).append(message.text)


def open_panel(page: Page, uuid: str) -> Locator:
    """Opens an actor's sheet, and gives the panel on its first tab."""
    page.evaluate("uuid => standin.renderSheet(uuid)", uuid)
    return page.locator(f'.sheet[data-uuid="{uuid}"] .tab:not([hidden]) .gambeson-panel')


def boxes(locator: Locator) -> list[dict[str, float]]:
    """Where each element is. One that was drawn anew while it was measured is measured again."""
    found: list[Any] = []

    def is_measured() -> bool:
        found[:] = [each.bounding_box() for each in locator.all()]
        return bool(found) and None not in found

    wait_for(is_measured)
    return found


def press(scope: Page | Locator, name: str) -> None:
    scope.get_by_role("button", name=name).click()


def open_window(page: Page, uuid: str, button: str) -> Locator:
    """By a button of the strip. It closes the windows that were open."""
    page.evaluate("document.querySelectorAll('.window > .close').forEach((one) => one.click())")
    press(open_panel(page, uuid), button)
    return page.locator(".window")


def wait_for_state(page: Page, state: str) -> None:
    page.wait_for_function("state => standin.module.bridge.state === state", arg=state)


def requests_sent(page: Page, event: str = "derive") -> list[Data]:
    """What that tab has sent to the daemon since the last call."""
    return [one for one in page.evaluate("standin.sent.splice(0)") if one["event"] == event]


def notifications(page: Page) -> Locator:
    return page.locator("#notifications li")


def stop_clock(page: Page) -> None:
    """Time then moves only by hand, so that a slow machine makes no difference."""
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def hold_replies(page: Page) -> None:
    page.evaluate("void (standin.gate = new Promise((open) => (standin.open = open)))")


def release_replies(page: Page) -> None:
    """After the tab has heard all that has happened in the world so far."""
    page.evaluate("standin.request('ping').then(standin.open)")


def hold_writes(page: Page) -> None:
    """As a distant server would. `standin.arrive()` lets them through."""
    page.evaluate("""() => {
        const { request } = standin;
        const trip = new Promise((arrive) => (standin.arrive = arrive));
        standin.request = (...args) => trip.then(() => request(...args));
    }""")

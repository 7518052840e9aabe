from dataclasses import replace
from types import SimpleNamespace

from aiohttp.test_utils import TestServer

from gambeson.config.settings import Settings
from gambeson.server.bridge import Bridge
from gambeson.variants.standard import STANDARD_RULES
from tests.bridge.test_bridge import Client, scenario


class OwnVariant(Settings):
    @property
    def choices(self):
        return {"ours": replace(STANDARD_RULES, name="ours", title="Our rules")}


@scenario
async def test_a_new_offer_reaches_every_connection():
    """When the settings bring other variants, the writer and a waiting tab are both told."""
    bridge = Bridge(Settings(), lambda: "token", dry_run=False)
    async with TestServer(bridge.app) as server:
        daemon = SimpleNamespace(url=f"http://127.0.0.1:{server.port}", token="token")
        async with Client(daemon) as writer, Client(daemon) as waiting:
            bridge.configure(OwnVariant())
            for client in (writer, waiting):
                event, role = await client.next()
                assert (event, role["variants"]) == (
                    "role",
                    [{"name": "ours", "title": "Our rules"}],
                )
        await bridge.close()

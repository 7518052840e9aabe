"""Long work holds up nobody else. The tests go by the order of events, and time nothing."""

import asyncio

import aiohttp

from tests.bridge.test_bridge import Client, live, scenario
from tests.support.actors import buff, case, pf1
from tests.support.daemon import Daemon, wait_for


def heavy(number):
    """Just within the budget, with formulas that no other has."""
    ones = "+1" * 990
    return pf1(*(buff("Long", "ac", f"0*{number}{n:02}{ones}") for n in range(90)))


@scenario
async def test_a_heavy_batch_holds_up_neither_others_nor_stopping(start_daemon):
    """It would take minutes, and is still unanswered when all else has been done."""
    daemon = start_daemon(kind=Daemon)
    async with Client(daemon, world="heavy") as busy, Client(daemon) as other:
        batch = asyncio.create_task(busy.derive(*map(heavy, range(100))))
        await asyncio.to_thread(wait_for, lambda: "derived" in daemon.log(), 120)
        [result] = (await other.derive(case("knight")))["results"]
        async with aiohttp.ClientSession() as web, web.get(f"{daemon.url}/healthz") as health:
            assert (health.status, result["derived"]["values"]["defense"]) == (200, 24)
        assert await asyncio.to_thread(daemon.stop) == 0
        assert daemon.log().count("world=heavy") < 50
        assert not batch.done() or batch.exception()
        batch.cancel()


@scenario
async def test_an_edit_overtakes_a_report(start_daemon):
    """On the same connection. The report still arrives."""
    async with Client(start_daemon()) as client:
        sides = {"party": [live(case("knight"))], "opponents": [live(case("dragon"))]}
        report = asyncio.create_task(client.socket.call("report", sides))
        await asyncio.sleep(0)
        assert (await client.derive(case("monk")))["results"][0]["derived"]
        assert not report.done()
        assert "</html>" in (await report)["page"]
        refused = await client.socket.call("report", sides | {"party": []})
        assert refused["error"]["code"] == "bad_actor"


@scenario
async def test_other_replies_keep_their_order(start_daemon):
    """A quick request does not overtake a slow one."""
    async with Client(start_daemon()) as client:
        answered = []
        for name, actor in (("slow", heavy(0)), ("quick", case("knight"))):
            request = {"actors": [live(actor, name)]}
            await client.socket.emit("derive", request, callback=answered.append)
        await asyncio.to_thread(wait_for, lambda: len(answered) == 2, 120)
        assert [reply["results"][0]["uuid"] for reply in answered] == ["slow", "quick"]

from tests.bridge.test_bridge import Client, scenario
from tests.support.actors import pf1


@scenario
async def test_a_world_knows_the_system_of_its_own_actors(start_daemon):
    """Whatever an export of another system has left on them."""
    leftover = {"systemId": "D35E", "systemVersion": "0.1"}
    actors = [pf1(natural=3) | {"_stats": each} for each in (leftover, {"exportSource": leftover})]
    async with Client(start_daemon()) as client:
        results = (await client.derive(*actors))["results"]
    assert [each["derived"]["values"]["dr_armor"] for each in results] == [3, 3]

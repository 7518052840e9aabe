"""The real daemon over real sockets."""

import asyncio
import json
import os
import signal
import ssl
import subprocess
import sys
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import wraps
from pathlib import Path

import aiohttp
import pytest
import socketio

from gambeson.server.messages import ACTOR_LIMIT, MESSAGE_LIMIT
from tests.support.actors import case, pf1, save
from tests.support.daemon import Daemon, free_port, wait_for
from tests.support.processes import WINDOWS, python_of


def hello(daemon, **changes):
    return {
        "token": daemon.token,
        "protocol": 2,
        "world": "cases",
        "system": "pf1",
        "system_version": "11.11",
    } | changes


def live(actor, uuid="Actor.a"):
    return {"uuid": uuid, "actor": json.dumps(actor)}


class Client:
    def __init__(self, daemon, **changes):
        self.socket = socketio.AsyncClient(reconnection=False, handle_sigint=False)
        self.events = asyncio.Queue()
        self.socket.on("*", lambda event, data: self.events.put_nowait((event, data)))
        self.socket.on("connect_error", lambda data: self.events.put_nowait(("refused", data)))
        self.socket.on("disconnect", lambda _: self.events.put_nowait(("disconnect", None)))
        self._url, self._auth = daemon.url, hello(daemon, **changes)

    async def __aenter__(self):
        await self.socket.connect(self._url, auth=self._auth, transports=["websocket"], wait=False)
        self.first = await self.next()
        return self

    async def __aexit__(self, *_):
        await self.socket.disconnect()

    async def next(self):
        return await asyncio.wait_for(self.events.get(), 20)

    async def derive(self, *actors):
        return await self.socket.call("derive", {"actors": [live(actor) for actor in actors]})


def in_own_loop(coroutine):
    """In a thread, because Playwright keeps an event loop running in the main one."""

    def run():
        # Under Wine, the usual loop of Windows waits for ever to send to a peer that has hung up.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(coroutine)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()


def scenario(test):
    return wraps(test)(lambda **fixtures: in_own_loop(test(**fixtures)))


@scenario
async def test_each_actor_gets_a_result_or_a_named_error(start_daemon):
    """One bad actor does not spoil its batch, and a 3 MB actor is fine."""
    newer = pf1() | {"flags": {"gambeson": {"derived": {"format": 2}}}}
    actors = [
        pf1(dex="x"),
        pf1(kind="trap"),
        newer,
        pf1() | {"x": "x" * ACTOR_LIMIT},
        case("knight") | {"x": "é" * 500_000},
    ]
    async with Client(start_daemon()) as client:
        *failures, knight = (await client.derive(*actors))["results"]
    assert [each["error"]["code"] for each in failures] == [
        "bad_actor",
        "unsupported",
        "newer_format",
        "too_large",
    ]
    assert knight["derived"]["values"]["dr_armor"] == 15


@scenario
async def test_attacks_are_resolved(start_daemon):
    """The attacker's size and feats count, and a trap may attack too."""
    attack = {"roll": 20, "damage": [{"amount": 20, "types": ["piercing"]}]}
    async with Client(start_daemon()) as client:
        for attacker, dc in ((case("dragon"), 30), (pf1(kind="trap"), 20)):
            request = {
                "target": live(case("duelist")),
                "attacker": live(attacker),
                "attacks": [attack],
            }
            [outcome] = (await client.socket.call("attack", request))["outcomes"]
            assert (outcome["critical_dc"], outcome["pending"]) == (dc, "defense")


@scenario
async def test_bad_requests_get_named_errors(start_daemon):
    """The connection stays usable."""
    bad = [
        ("derive", None, "bad_message"),
        ("derive", "text", "bad_message"),
        ("derive", ({}, {}), "bad_message"),
        ("derive", {"actors": [live({})] * 101}, "bad_message"),
        ("derive", b"bytes", "bad_message"),
        ("derive", {"actors": [live(pf1()) | {"seen": {"ac": 1e300}}]}, "bad_message"),
        ("attack", {"target": live(pf1()), "attacks": [{"roll": 21}]}, "bad_message"),
        ("attack", {"target": live([]), "attacks": []}, "unsupported"),
        ("shutdown", {}, "unknown_event"),
    ]
    async with Client(start_daemon()) as client:
        for event, data, code in bad:
            assert (await client.socket.call(event, data))["error"]["code"] == code
        assert (await client.derive(pf1()))["results"][0]["derived"]


@scenario
async def test_refusals(start_daemon):
    """The token is checked first, and is never logged."""
    daemon = start_daemon()
    wrong = [
        ({"token": "wrong-é"}, "bad_token"),
        ({"token": None, "protocol": 9}, "bad_token"),
        ({"protocol": 1}, "bad_version"),
        ({"world": 5}, "bad_message"),
    ]
    for changes, code in wrong:
        async with Client(daemon, **changes) as client:
            assert (client.first[0], client.first[1]["data"]["code"]) == ("refused", code)
    assert daemon.token not in daemon.log()
    assert "wrong-" not in daemon.log()


async def raw_exchange(daemon, *packets, greeting=None):
    """What the daemon sends after these packets, until it closes the connection."""
    url = f"{daemon.url}/socket.io/?EIO=4&transport=websocket"
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(url, origin="https://page.example") as ws,
    ):
        await ws.receive()
        if greeting:
            await ws.send_str(greeting)
            await ws.receive()
        try:
            for packet in packets:
                await ws.send_str(packet)
        except ConnectionError:
            return []
        async with asyncio.timeout(20):
            return [message.data async for message in ws if message.data != "1"]


@scenario
async def test_a_stranger_gets_no_data_and_causes_no_work(start_daemon):
    """Requests without the token end the connection, as does silence."""
    daemon = start_daemon()
    request = "421" + json.dumps(["derive", {"actors": [live(case("knight"))]}])
    exchanges = [
        [request],
        ['40{"token":"x"}', request],
        ["40" + json.dumps(hello(daemon) | {"x": "x" * 5000})],
        [],
    ]
    replies = await asyncio.gather(*(raw_exchange(daemon, *packets) for packets in exchanges))
    assert [reply[:2] for each in replies for reply in each] == ["44"]
    assert "Knight" not in daemon.log()


@pytest.mark.parametrize("compress", [0, 15])
@scenario
async def test_strangers_take_little_memory(start_daemon, compress):
    """Four messages of 29 MB, packed or not, raise the daemon's peak by less than one of them."""
    daemon = start_daemon(kind=Daemon)
    before = peak_memory(daemon)
    url = f"{daemon.url}/socket.io/?EIO=4&transport=websocket"
    async with aiohttp.ClientSession() as session:
        for _ in range(4):
            async with session.ws_connect(url, compress=compress) as ws:
                with suppress(ConnectionError):
                    await ws.send_str("40" + "x" * 29_000_000)
                assert {message.data[0] async for message in ws if is_text(message)} <= {"0", "1"}
    assert peak_memory(daemon) - before < 10_000_000


def is_text(message):
    return message.type == aiohttp.WSMsgType.TEXT


def peak_memory(daemon):
    if WINDOWS:
        return python_of(daemon.process).memory_info().peak_wset
    if sys.platform != "linux":
        pytest.skip("the peak is read from /proc")
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


@scenario
async def test_a_paired_client_may_send_32_mb(start_daemon):
    """The stranger's limit ends with the pairing."""
    large = pf1(natural=5) | {"padding": "x" * 16_000_000}
    async with Client(start_daemon()) as client:
        results = (await client.derive(large, large))["results"]
    assert [result["derived"]["values"]["dr_armor"] for result in results] == [5, 5]


@scenario
async def test_malformed_and_oversized_packets_end_only_that_connection(start_daemon):
    """Other clients are still served."""
    daemon = start_daemon()
    greeting = "40" + json.dumps(hello(daemon, world="other"))
    async with Client(daemon) as bystander:
        for packet in (
            "42{",
            "42[]",
            "4x",
            "42" + "[" * 100_000,
            '42["derive","' + "x" * MESSAGE_LIMIT + '"]',
        ):
            await raw_exchange(daemon, packet, greeting=greeting)
        assert (await bystander.derive(pf1()))["results"][0]["derived"]


@scenario
async def test_one_writer_per_world(start_daemon):
    """The next takes over when it leaves, and each world has its own rules."""
    daemon = start_daemon(config='[worlds.other]\nvariant = "components"')
    async with (
        Client(daemon) as first,
        Client(daemon) as second,
        Client(daemon, world="other") as other,
    ):
        assert [client.first[1]["writer"] for client in (first, second, other)] == [
            True,
            False,
            True,
        ]
        assert (await second.derive(pf1()))["error"]["code"] == "not_writer"
        await first.socket.disconnect()
        assert (await second.next())[1]["writer"]
        replies = [await client.derive(pf1()) for client in (second, other)]
    assert [reply["results"][0]["derived"]["variant"] for reply in replies] == [
        "armor-as-dr",
        "components",
    ]


@scenario
async def test_the_daemon_asks_for_live_actors(start_daemon, tmp_path):
    """After a watched export of either generation, and after a config edit."""
    (folder := tmp_path / "exports").mkdir()
    daemon = start_daemon("--watch", folder)
    older = pf1() | {"flags": {"exportSource": {"world": "cases", "system": "pf1"}}}
    async with Client(daemon) as client:
        save(folder / "monk.json", case("monk"))
        assert await client.next() == (
            "refresh",
            {"uuids": [case("monk")["_stats"]["exportSource"]["uuid"]]},
        )
        save(folder / "fvtt-Actor-old-AbL69Z4rsKuwqsWt(1).json", older)
        assert await client.next() == ("refresh", {"uuids": ["Actor.AbL69Z4rsKuwqsWt"]})
        daemon.config.write_text('scope = "pcs"')
        assert await client.next() == ("refresh", {"uuids": None})


@scenario
async def test_a_dry_run_gives_nothing_to_write(start_daemon):
    """It logs the change instead, with the actor's name as plain text."""
    daemon = start_daemon("--dry-run")
    async with Client(daemon) as client:
        [result] = (await client.derive(pf1() | {"name": "A\x1b[2J\nB"}))["results"]
    assert (result["derived"], result["error"], client.first[1]["dry_run"]) == (None, None, True)
    assert "would write" in daemon.log()
    assert "\x1b" not in daemon.log()
    assert "\nB" not in daemon.log()


@scenario
async def test_a_renewed_token_ends_the_old_one(start_daemon):
    """At once, without a restart."""
    daemon = start_daemon()
    old = daemon.pair()
    async with Client(daemon, token=old) as client:
        assert client.first[0] == "role"
        new = daemon.pair("--renew")
        assert (await client.next())[0] == "disconnect"
    async with Client(daemon, token=old) as stale, Client(daemon, token=new) as fresh:
        assert (stale.first[0], fresh.first[0]) == ("refused", "role")


@pytest.mark.parametrize("number", [signal.SIGINT] if WINDOWS else [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly(start_daemon, tmp_path, number):
    """With a client connected, and with the log as JSON on request."""

    async def stop_while_connected(daemon):
        async with Client(daemon):
            return await asyncio.to_thread(daemon.stop, number)

    daemon = start_daemon("--log-format", "json", "--watch", tmp_path / "later", kind=Daemon)
    assert "gambeson pair" in daemon.log()
    assert in_own_loop(stop_while_connected(daemon)) == 0
    events = [
        json.loads(line)["event"] for line in daemon.log().splitlines() if line.startswith("{")
    ]
    assert {"connected", "stopped"} <= set(events)


def test_healthz_and_a_port_in_use(start_daemon, cli):
    """A second daemon and the doctor both recognise the first."""
    daemon = start_daemon()
    with urllib.request.urlopen(f"{daemon.url}/healthz") as reply:
        assert json.load(reply)["status"] == "ok"
    second = cli.as_a_process("serve", "--port", daemon.port)
    assert (second.code, "is in use" in second.err) == (2, True)
    assert "Gambeson is running" in cli("doctor", "--port", daemon.port).out


def test_beyond_loopback_needs_tls(cli):
    """It is refused before anything listens."""
    refused = cli.as_a_process("serve", "--host", "0.0.0.0", "--port", free_port())
    assert (refused.code, "behind_tls_proxy" in refused.err) == (2, True)


def test_tls(start_daemon, tmp_path):
    """With a certificate the bridge speaks TLS."""
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    request += f" -addext subjectAltName=IP:127.0.0.1 -config {os.devnull}"
    subprocess.run(
        [*request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    daemon = start_daemon(config=f"tls_cert = '{cert}'\ntls_key = '{key}'")
    wait_for(lambda: "wss://" in daemon.log())
    context = ssl.create_default_context(cafile=cert)
    with urllib.request.urlopen(
        f"https://127.0.0.1:{daemon.port}/healthz", context=context
    ) as reply:
        assert reply.status == 200

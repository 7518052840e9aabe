"""The bridge, from a Node client that builds its requests with the module's own code."""

import json
import shutil
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import psutil

from gambeson import foundry_totals
from tests.benchmarks.timing import row, start
from tests.support.actors import ROOT
from tests.support.daemon import Daemon, free_port, wait_for

HERE = Path(__file__).parent
MODULE_BATCH = 25


def client(paths, url, token, count, batch=1, pause=0, world="benchmark", event="derive"):
    actors = [{"path": str(p), "seen": asdict(foundry_totals(p.read_bytes()))} for p in paths]
    plan = {"url": url, "token": token, "world": world, "event": event, "actors": actors}
    plan |= {"count": count, "batch": batch, "pause": pause}
    command = [shutil.which("node"), HERE / "client.mjs"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    with process.stdin:
        process.stdin.write(json.dumps(plan).encode())
    return process


def send(*plan, **more):
    """Milliseconds from the start of building each request to its reply."""
    with client(*plan, **more) as process:
        return json.load(process.stdout)


def ordinary(inputs):
    """One actor of median size, so that the slowest edits are slow because of other work."""
    paths = sorted(inputs.originals, key=lambda path: path.stat().st_size)
    return [paths[len(paths) // 2]]


def percentile_99(times):
    return statistics.quantiles(times, n=100)[-1]


@contextmanager
def daemon(inputs, name, *args):
    running = Daemon(inputs.folder / name, args).start()
    try:
        yield running
    finally:
        running.stop()


@contextmanager
def bare_server(inputs):
    port = free_port()
    process = start(inputs, [sys.executable, HERE / "bare_server.py", port])
    try:
        with socket.socket() as probe:
            wait_for(lambda: probe.connect_ex(("127.0.0.1", port)) == 0)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()


def ratios(inputs):
    paths, watched = inputs.originals, inputs.folder / "watched"
    watched.mkdir()
    with bare_server(inputs) as bare, daemon(inputs, "live", "--watch", watched) as ours:
        edits, echoes = send(paths, ours.url, ours.token, 2700), send(paths, bare, None, 2700)
        for name, measure in (("median", statistics.median), ("99th percentile", percentile_99)):
            yield row(f"one live edit, {name}", measure(edits), measure(echoes), 1.5, "ms")

        sync = sum(send(paths, ours.url, ours.token, 2000, MODULE_BATCH)) / 1000
        yield row("first sync of 2,000 actors", sync, sum(send(paths, bare, None, 2000)) / 1000, 1)

        one = ordinary(inputs)
        idle = send(one, ours.url, ours.token, 400, pause=5)
        inputs.files(5000, "backlog").rename(watched / "backlog")
        wait_for(lambda: "] wrote " in ours.log())
        busy = send(one, ours.url, ours.token, 400, pause=5)
        done = ours.log().count("] wrote ")
        assert done < 5000, f"the watcher was not busy throughout: {done} files"
        yield row(
            "an edit during 5,000 files, 99th percentile",
            percentile_99(busy),
            percentile_99(idle),
            3,
            "ms",
        )
    shutil.rmtree(watched)


def under_load(inputs):
    """Idle and busy take turns. Another world's work is repeated for as long as the edits last."""
    loads = {
        "another world's sync": {"batch": MODULE_BATCH},
        "a report": {"batch": 100, "event": "report"},
    }
    with daemon(inputs, "busy") as ours:
        to = (ours.url, ours.token)
        for number, (name, load) in enumerate(loads.items()):
            idle, busy = [], []
            for turn in range(3):
                idle += send(ordinary(inputs), *to, 400, pause=5)
                world = f"other-{number}-{turn}"
                with client(inputs.originals, *to, 10**9, world=world, **load) as other:
                    wait_for(lambda world=world: world in ours.log())
                    busy += send(ordinary(inputs), *to, 400, pause=5)
                    assert other.poll() is None, "the other world has stopped"
                    other.kill()
                wait_for(lambda: psutil.cpu_percent(0.5) < 25, 120)
            work = f"an edit during {name}, 99th percentile"
            yield row(work, percentile_99(busy), percentile_99(idle), 3, "ms")


def soak(inputs):
    (watched := inputs.folder / "quiet").mkdir()
    with daemon(inputs, "soak", "--watch", watched) as ours:
        process = psutil.Process(ours.process.pid)
        time.sleep(1)
        process.cpu_percent()
        time.sleep(20)
        yield f"{'idle daemon':<46}{process.cpu_percent():.1f}% of one core"
        inputs.files(20_000, "many", [ROOT / "tests/cases/actors/ghost.json"]).rename(watched / "m")
        wait_for(lambda: ours.log().count("] wrote ") == 20_000 or time.sleep(1), 600)
        time.sleep(5)
        process.cpu_percent()
        for _ in range(200):
            with (watched / "m" / "20270102.log").open("a") as log:
                log.write("a line\n")
            time.sleep(0.05)
        yield f"{'a growing log beside 20,000 files':<46}{process.cpu_percent():.1f}% of one core"
        sizes = []
        for _ in range(4):
            send(inputs.originals, ours.url, ours.token, 25_000)
            sizes.append(f"{process.memory_info().rss / 2**20:.0f}")
        yield f"{'memory after each 25,000 of 100,000 edits':<46}{', '.join(sizes)} MB"

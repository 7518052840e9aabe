"""From the double-click to a daemon that listens, once Gambeson is installed."""

import statistics
import subprocess
import time

from tests.benchmarks.timing import GAMBESON
from tests.support.daemon import free_port
from tests.support.download import OTHERS, unpack


def warm_start(inputs):
    launcher = unpack(inputs.folder / "download") / OTHERS
    (foundry := inputs.folder / "foundry" / "Data" / "worlds").mkdir(parents=True)
    env = inputs.env | {"FOUNDRY_VTT_DATA_PATH": str(foundry.parents[1])}

    def until_listening(*command):
        began = time.perf_counter()
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        command = [*command, f"--port={free_port()}"]
        with subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, **output) as process:
            assert any(b"is listening" in line for line in process.stdout), "it did not start"
            taken = time.perf_counter() - began
            process.terminate()
        return taken

    first = until_listening(launcher)
    turns = [(until_listening(launcher), until_listening(GAMBESON, "start")) for _ in range(7)]
    warm, direct = map(statistics.median, zip(*turns, strict=True))
    yield f"{'the launcher, first and later starts':<46}{first:.1f} s and {warm:.2f} s"
    yield f"{'gambeson start, without it':<46}{direct:.2f} s"

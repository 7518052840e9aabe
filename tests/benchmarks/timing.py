import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

GAMBESON = Path(sys.executable).with_name("gambeson")


def start(inputs, command):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(list(map(str, command)), cwd=inputs.folder, env=inputs.env, **quiet)


def medians(inputs, *commands, runs=3, before=None):
    """Seconds for each whole process. They take turns, so that they share any noise."""
    times = [[] for _ in commands]
    for _ in range(runs):
        for command, taken in zip(commands, times, strict=True):
            if before:
                before()
            began = time.perf_counter()
            if start(inputs, command).wait():
                sys.exit(f"failed: {command}")
            taken.append(time.perf_counter() - began)
    return [statistics.median(taken) for taken in times]


def peak_megabytes(inputs, command):
    """Of the largest process, workers included."""
    running = start(inputs, command)
    parent, peak = psutil.Process(running.pid), 0
    while running.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, *(p.memory_info().rss for p in (parent, *parent.children())))
        time.sleep(0.02)
    return peak / 2**20


def row(work, ours, baseline, target, unit="s"):
    ratio = ours / baseline
    verdict = "met" if ratio <= target else "MISSED"
    figures = f"{ours:.3g} {unit} against {baseline:.3g} {unit}"
    return f"{work:<55}{figures:<28}{ratio:5.2f}x, target {target}x: {verdict}"

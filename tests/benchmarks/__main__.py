"""Times Gambeson beside its baselines: python -m tests.benchmarks CORPUS [GROUP...]"""

import os
import platform
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import batch, launcher, live, scaling, table
from tests.benchmarks.inputs import Inputs

GROUPS = {
    "batch": batch.ratios,
    "pack": batch.pack,
    "encounter": batch.encounter,
    "house-rules": batch.house_rules,
    "faults": batch.faults,
    "start": batch.start_up,
    "memory": batch.memory,
    "live": live.ratios,
    "load": live.under_load,
    "table": table.ratios,
    "soak": live.soak,
    "scaling": scaling.times,
    "launcher": launcher.warm_start,
}


def main():
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(GROUPS):
        sys.exit(f"{__doc__}\nGroups: {', '.join(GROUPS)}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory(prefix="gambeson-benchmark-") as folder:
        inputs = Inputs(Path(sys.argv[1]).resolve(), Path(folder))
        for group in dict.fromkeys(sys.argv[2:]) or GROUPS:
            for line in GROUPS[group](inputs):
                print(line, flush=True)


main()

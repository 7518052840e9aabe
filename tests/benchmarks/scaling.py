"""Every other command on a small and a large input. None may grow faster than its input."""

import json

from tests.benchmarks.timing import GAMBESON, medians
from tests.support.actors import ROOT


def times(inputs):
    yaml = sorted((inputs.corpus / "pf1").rglob("*.yaml"))
    library = inputs.corpus / "pf1" / "exports" / "every_class.json"
    actor = json.loads(library.read_bytes())
    tenfold = inputs.folder / "tenfold.json"
    tenfold.write_text(json.dumps(actor | {"items": actor["items"] * 10}))
    files = (inputs.files(500), inputs.files(5000))
    against = ["encounter", ROOT / "examples" / "party", "--against"]
    own = ["show", "--variant", "class-defense"]
    pairs = {
        "show (table), 500 and 5,000 actors": (["show"], files),
        "diff (text), 500 and 5,000 actors": (["diff"], files),
        "explain, 500 and 5,000 actors": (["explain"], files),
        "check, 500 and 5,000 actors": (["check"], files),
        "weapons, 500 and 5,000 actors": (["weapons"], files),
        "encounter, 4 against 500 and 5,000": (against, files),
        "show, own variant, 500 and 5,000 actors": (own, files),
        "report, 500 and 5,000 actors": (["report", "--out", "report.html"], files),
        "show, 100 and 1,000 YAML actors": (
            ["show"],
            [inputs.files(n, "yaml", yaml) for n in (100, 1000)],
        ),
        "show, NeDB of 500 and 5,000": (["show"], [inputs.nedb(n) for n in (500, 5000)]),
        "explain, 949 and 9,490 items": (["explain"], (library, tenfold)),
        "check, 949 and 9,490 items": (["check"], (library, tenfold)),
        "weapons, 949 and 9,490 items": (["weapons"], (library, tenfold)),
        "encounter, 949 and 9,490 items": (against, (library, tenfold)),
        "attack, 949 and 9,490 items": (
            ["attack", "--roll=20", "--damage=9 slashing"],
            (library, tenfold),
        ),
    }
    for work, (command, paths) in pairs.items():
        small, large = medians(inputs, *([GAMBESON, *command, path] for path in paths), runs=1)
        yield f"{work:<46}{small:.2f} s and {large:.2f} s"

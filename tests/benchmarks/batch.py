"""The file commands, as whole processes."""

import json
import shutil
import sys

from gambeson.variants.ready import READY
from tests.benchmarks.timing import GAMBESON, medians, peak_megabytes, row
from tests.support.actors import ROOT
from tests.support.packs import CLI

LOAD = """
import json, os, sys
for name in sorted(os.listdir(sys.argv[1])):
    with open(os.path.join(sys.argv[1], name), encoding="utf-8") as file:
        actor = json.load(file)
"""
DUMP = """
    with open(os.path.join(sys.argv[2], name), "w", encoding="utf-8") as file:
        json.dump(actor, file, indent=2)
"""


def ratios(inputs):
    files, out = inputs.files(5000), inputs.folder / "out"
    load = [sys.executable, "-c", LOAD, files]

    def clear():
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    yield row(
        "diff --json, 5,000 actors",
        *medians(inputs, [GAMBESON, "diff", "--json", files], load, runs=5),
        0.4,
    )
    dump = [sys.executable, "-c", LOAD + DUMP, files, out]
    derive = [GAMBESON, "derive", files, "--out", out]
    times = medians(inputs, dump, derive, runs=1, before=clear)
    yield row("derive --out, the same", *reversed(times), 0.2)
    current = medians(inputs, [GAMBESON, "diff", "--json", out], [*load[:-1], out])
    yield row("diff --json, the same with current flags", *current, 0.5)

    clear()


def pack(inputs):
    pack, out = inputs.leveldb, inputs.folder / "unpacked"

    def clear():
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

    fvtt = [shutil.which("node"), CLI.with_name("fvtt.mjs"), "package", "unpack", pack.name]
    fvtt += ["--id", "x", "--type", "Module", "--in", pack.parent, "--out", out]
    times = medians(inputs, [GAMBESON, "show", "--json", pack], fvtt, before=clear)
    yield row("show --json, LevelDB pack of 5,000", *times, 0.2)
    clear()


def encounter(inputs):
    files = inputs.bestiary
    sides = [ROOT / "examples" / "party", "--against", files]
    encounters, report_against, report, show = medians(
        inputs,
        [GAMBESON, "encounter", "--json", *sides],
        [GAMBESON, "report", *sides],
        [GAMBESON, "report", files],
        [GAMBESON, "show", "--json", files],
    )
    yield row("encounter --json, 4 against 2,400", encounters, show, 6)
    yield row("report --against, the same", report_against, show, 8)
    yield row("report, 2,400 monsters", report, show, 3)


def house_rules(inputs):
    """Each ready rule, against the same encounter under Armor as DR."""
    command = [GAMBESON, "encounter", ROOT / "examples" / "party", "--against", inputs.bestiary]
    commands = ([*command, "--json", "--variant", name] for name in ("armor-as-dr", *READY))
    armor_as_dr, *ready = medians(inputs, *commands)
    for name, seconds in zip(READY, ready, strict=True):
        yield row(f"encounter --json, {name}", seconds, armor_as_dr, 2)


def faults(inputs):
    """Inputs that could cost far more than their size."""
    cases, numbers = ROOT / "tests" / "cases", inputs.folder / "numbers"
    numbers.mkdir()
    (numbers / "series.json").write_text(json.dumps([7] * 2_000_000, separators=",:"))
    knight = shutil.copy(cases / "actors" / "knight.json", numbers)
    commands = (
        [GAMBESON, "show", path]
        for path in (cases / "faults" / "slow-formula.json", numbers, knight)
    )
    slow, skipped, plain = medians(inputs, *commands, runs=11)
    yield row("show, slow-formula.json", slow, plain, 3)
    yield row("show, beside 4 MB of numbers", skipped, plain, 1.5)


def start_up(inputs):
    [export] = (inputs.corpus / "pf1" / "exports").glob("*bujon*")
    (config := inputs.folder / "chosen.toml").write_text('variant = "dodge-parry"')
    show, baseline = (
        [GAMBESON, "show", export],
        [sys.executable, "-c", "from pydantic import BaseModel"],
    )
    plain, configured, pydantic = medians(
        inputs, show, [*show, "--config", config], baseline, runs=21
    )
    yield row("show, one export", plain, pydantic, 2.5)
    yield row("show, one export, with a config", configured, pydantic, 3.5)


def memory(inputs):
    large, small = (
        peak_megabytes(inputs, [GAMBESON, "diff", inputs.files(n)]) for n in (10_000, 1000)
    )
    yield row("peak memory of diff, 10,000 against 1,000", large, small, 1.5, "MB")
    shutil.rmtree(inputs.files(10_000))

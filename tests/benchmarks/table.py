"""What a GM waits for, timed inside Chromium on the stand-in page, with the real daemon."""

import json
import random
import statistics
import time
from contextlib import closing, contextmanager
from itertools import cycle

from playwright.sync_api import sync_playwright

from tests.benchmarks.live import daemon
from tests.benchmarks.timing import row
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import Table, launch, open_panel
from tests.support.actors import ROOT

ATTACKS, TARGETS = 5, 4
WARM_UP, ROUNDS = 3, 15
PAUSE_MS = 300
"""Longer than a burst, so that each edit is the first of one."""
STOPWATCH = ROOT / "tests" / "browser" / "stopwatch.js"


def ratios(inputs):
    by_size = sorted(inputs.originals, key=lambda path: path.stat().st_size)
    with daemon(inputs, "table") as ours, sync_playwright() as playwright:
        browser = launch(playwright)
        for name, at in (("ordinary", len(by_size) // 2), ("large", len(by_size) - 5)):
            # Neighbours in size: the edited actor, three more targets, two attackers.
            paths = [by_size[at + step] for step in (0, -1, 1, -2, 2, -3)]
            with closing(Table(browser, ours, "pf1")) as table:
                yield from _rows(table, paths, f"{name} ({paths[0].stat().st_size // 1000} KB)")
                assert not table.errors + table.warnings, table.errors + table.warnings


def _rows(table, paths, name):
    actors = [table.add_actor(_as_loaded(path)) for path in paths]
    targets, attackers = actors[:TARGETS], cycle(actors[TARGETS:])
    tokens = [table.add_token(actor, linked=True) for actor in targets]
    actor, dice = targets[0], random.Random(1)
    page = table.join_synced()
    page.add_script_tag(path=STOPWATCH)
    page.add_style_tag(content=".message:not(:last-child) { display: none }")
    open_panel(page, actor)

    def timed(what):
        page.wait_for_timeout(PAUSE_MS)
        return page.evaluate(f"uuid => stopwatch.{what}(uuid)", actor)

    def card():
        page.wait_for_timeout(PAUSE_MS)
        page.evaluate("rows => stopwatch.awaitCard(rows)", ATTACKS * TARGETS)
        rolls = [(dice.randint(1, 20), dice.randint(5, 30)) for _ in range(ATTACKS)]
        swings = [entry(d20(die, 20), damage(amount, "slashing")) for die, amount in rolls]
        table.attack(tokens, *swings, attacker=next(attackers))
        return page.evaluate("stopwatch.card")

    with _timing_totals(table.world, actor) as totals:
        rounds = [(timed("plain"), timed("edit"), card()) for _ in range(WARM_UP + ROUNDS)]
    plain, edit, rows = map(statistics.median, zip(*rounds[WARM_UP:], strict=True))
    yield row(f"an edit to its new number, {name}", edit, plain, 3, "ms")
    yield row(f"a card to its rows, {name}", rows, plain, 3, "ms")
    share = statistics.median(totals)
    yield (
        f"  less the {share:.2g} ms of each actor update in which the stand-in works out totals: "
        f"{(edit - 2 * share) / (plain - share):.2f}x and {rows / (plain - share):.2f}x"
    )


def _as_loaded(path):
    """Foundry renames `data` when it loads an old actor."""
    source = json.loads(path.read_bytes())
    for document in [source, *source["items"]]:
        document.setdefault("system", document.pop("data", {}))
    return source


@contextmanager
def _timing_totals(world, actor):
    """The stand-in uses our engine where pf1 would prepare the actor. Milliseconds of each use."""
    prepare, times = world.prepare, []

    def timed(uuid):
        began = time.perf_counter()
        prepared = prepare(uuid)
        if uuid == actor:
            times.append((time.perf_counter() - began) * 1000)
        return prepared

    world.prepare = timed
    yield times
    del world.prepare

"""How much work an actor costs, and what happens when that is too much."""

import sys
from contextlib import contextmanager

from tests.support.actors import case, save


@contextmanager
def counting():
    """Calls, which unlike seconds are the same on every machine."""
    calls = [0]

    def profile(_frame, event, _argument):
        calls[0] += event in ("call", "c_call")

    sys.setprofile(profile)
    try:
        yield calls
    finally:
        sys.setprofile(None)


def assert_past_the_budget(cli, folder, command, actor):
    """The message names the limit, and the rest of the batch is done."""
    save(folder / "a.json", actor)
    save(folder / "b.json", case("knight"))
    done = cli(command, ".", "--json")
    assert (done.code, len(done.rows)) == (2, 1)
    assert "a.json: its items, changes and formulas are past the limit of 200,000" in done.err

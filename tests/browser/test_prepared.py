"""Defenses that another module adds to the prepared actor, and not to the stored one."""

from playwright.sync_api import expect

from tests.browser.outcomes import taken
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OBSERVER
from tests.browser.table import open_panel, wait_for_state
from tests.support.actors import item, pf1


def amount(value, kind):
    return {"amount": value, "types": [kind, ""], "operator": True}


GRANTED = {
    "Stoneskin": {"dr": [amount(10, "adamantine") | {"addedBy": "another-module"}]},
    "Resist Fire": {"eres": [amount(20, "fire")]},
    "Acid Ward": {"di": ["acid"]},
    "Brittle": {"dv": ["cold"]},
    "Statue": {"hardness": 8},
}


def add_subject(table):
    table.world.granted = GRANTED
    source = pf1(
        *[item("buff", name, active=False) for name in GRANTED],
        dr={"value": [amount(3, "silver")], "custom": ""},
        eres={"value": [], "custom": "fire 5"},
        di=["sonic"],
    )
    return table.add_actor(source, OBSERVER)


def switch(table, actor, name, on):
    table.update(table.item(actor, name), {"system.active": on})


def is_stale(page, actor):
    script = """async (uuid) => {
        const { isStale } = await import("/modules/gambeson/scripts/actors/derived.js");
        await standin.request("ping");
        return isStale(standin.find(uuid));
    }"""
    return page.evaluate(script, actor)


def test_prepared_defenses_count_once(table):
    """Each kind counts on the card beside the stored ones, and none of it is ever stored."""
    actor = add_subject(table)
    token = table.add_token(actor, linked=True)
    stored = table.source(actor)["system"]
    gm = table.join_synced()

    def blows(*kinds):
        message = table.attack([token], *[entry(d20(15), damage(30, kind)) for kind in kinds])
        return taken(table, gm, message, token)

    kinds = ["slashing", "fire", "acid", "cold", "sonic"]
    assert blows(*kinds) == [30 - 3, 30 - 5, 30, 30, 0]
    for name in ["Stoneskin", "Resist Fire", "Acid Ward", "Brittle"]:
        switch(table, actor, name, on=True)
    assert blows(*kinds) == [30 - 10, 30 - 20, 0, 45, 0]
    expect(open_panel(gm, actor)).to_contain_text("10/adamantine")
    switch(table, actor, "Statue", on=True)
    assert blows("force") == [30 - 8]
    assert table.source(actor)["system"] == stored


def test_a_change_of_prepared_defenses_is_noticed(table):
    """With the stored actor as it was, every client tells each change, but not another order."""
    actor = add_subject(table)
    switch(table, actor, "Stoneskin", on=True)
    switch(table, actor, "Acid Ward", on=True)
    gm, player = table.join_synced(), table.join("player")
    table.daemon.stop()
    wait_for_state(gm, "Unreachable")

    player.evaluate(
        """(uuid) => {
            const { di, dr } = standin.find(uuid).system.traits;
            dr.value.reverse()[0].addedBy = "a client of its own";
            di.total = new Set([...di.total].reverse());
        }""",
        actor,
    )
    assert [is_stale(page, actor) for page in (gm, player)] == [False, False]
    changes = [GRANTED[name] for name in ("Resist Fire", "Brittle", "Statue")]
    changes += [{"dr": [amount(15, "adamantine")]}, {"di": ["fire"]}, {}]
    for turn, change in enumerate(changes):
        table.world.granted = GRANTED | {"Stoneskin": GRANTED["Stoneskin"] | change}
        table.update(actor, {"flags.another-module.turn": turn})
        assert [is_stale(page, actor) for page in (gm, player)] == [bool(change)] * 2

"""A long, seeded fight in which everything goes wrong."""

import random
import re

from tests.browser.combat import hit_points, token_of
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OWNER
from tests.browser.table import wait_for_state
from tests.support.actors import case
from tests.support.daemon import wait_for

CARDS, ATTACKS_PER_CARD, OUTAGES = 50, 10, {10: 15, 27: 32, 42: 45}
KINDS = [("slashing",), ("bludgeoning",), ("fire",), ("bludgeoning", "nonlethal")]

WATCH = """async () => {
    const { relay } = await import("/modules/gambeson/scripts/connection/relay.js");
    const ask = relay.ask.bind(relay);
    standin.open = new Set();
    relay.ask = (service, request) => {
        const asked = ask(service, request);
        if (service === "act") standin.open.add(asked);
        return asked.finally(() => standin.open.delete(asked));
    };
}"""
# Nothing is awaited between the clicks, so that those of different users overlap.
CLICK = """async ([message, clicks, waits]) => {
    await standin.request("ping");
    const card = () => document.querySelector(`[data-uuid="${message}"]`);
    while (waits && !card().querySelector(".gambeson-steps, .gambeson-applied")) {
        await new Promise(requestAnimationFrame);
    }
    for (const [name, choice, token] of clicks) {
        if (name === "pf1") canvas.tokens.controlled = [{ document: standin.find(token) }];
        const selector = name === "pf1" ? "[data-action=applyDamage]" : "button";
        const found = [...card().querySelectorAll(selector)]
            .filter((one) => name === "pf1" || one.textContent.startsWith(name));
        found[choice % found.length]?.click();
    }
}"""
SHOWN = """async (message) => {
    await standin.request("ping");
    const rows = document.querySelectorAll(`[data-uuid="${message}"] .gambeson-row`);
    return [...rows].map((row) => (
        ["strong", ".gambeson-applied"].map((part) => row.querySelector(part)?.textContent)
    ));
}"""


def test_hit_points_equal_the_applied_rows(table):
    """After 500 attacks, both routes, undos and daemon kills, with two GMs and a player."""
    dice = random.Random(13)
    tokens = {
        "monk": table.add_token(table.add_actor(case("monk"), OWNER), linked=True),
        "skeleton": token_of(table, "skeleton", OWNER),
        "werewolf": token_of(table, "werewolf", OWNER),
    }
    for name, token in tokens.items():
        table.update(token, {"name": name})
        table.update(table.actor_of(token), {"system.attributes.hp.temp": 50})
    pages = [table.join_synced(), table.join("gm2"), table.join("player")]
    for page in pages:
        page.evaluate(WATCH)
        # Only the last card is on screen, as in a chat log that follows the fight.
        page.add_style_tag(content=".message:not(:last-child) { display: none }")

    messages, is_up = [], True
    for number in range(CARDS):
        token = dice.choice(list(tokens.values()))
        swings = [
            entry(d20(dice.randint(1, 18), 8), damage(dice.randint(1, 30), *dice.choice(KINDS)))
            for _ in range(ATTACKS_PER_CARD)
        ]
        messages.append(table.attack([token], *swings))
        for turn in range(2):
            for page in dice.sample(pages, 3):
                names = dice.choices(["Apply", "pf1", "Undo"], k=2)
                clicks = [[name, dice.randrange(60), token] for name in names]
                page.evaluate(CLICK, [messages[-1], clicks, is_up and not turn])
            if number in OUTAGES and is_up:
                table.daemon.kill()
                is_up = False
            for page in pages:
                page.evaluate(
                    "async () => { while (standin.open.size) await Promise.all(standin.open); }"
                )
        if number in OUTAGES.values():
            table.daemon.start()
            wait_for_state(pages[0], "Connected")
            is_up = True

    table.daemon.kill()
    gm = pages[1]
    gm.reload()
    gm.set_viewport_size({"width": 1100, "height": 1400})
    gm.add_style_tag(content=".message { position: fixed; top: 0 }")
    wait_for(lambda: gm.locator(".gambeson-row").count() == CARDS * ATTACKS_PER_CARD)
    shown = [row for message in messages for row in gm.evaluate(SHOWN, message) if row[1]]
    for name, token in tokens.items():
        health = hit_points(table, token)
        lost = 50 - health["temp"] - health.get("offset", 0) + health.get("nonlethal", 0)
        assert lost == sum(int(re.findall(r"\d+", text)[0]) for who, text in shown if who == name)

    records = [
        record for message in messages for record in (table.flag(message, "rows") or {}).values()
    ]
    landings = [landing for record in records for landing in record.get("landings", {}).values()]
    assert len(shown) > 100
    assert sum("undone" in landing for landing in landings) > 30
    assert sum("pressed" in landing["choices"] for landing in landings) > 50
    assert sum("pressed" not in landing["choices"] for landing in landings) > 50
    assert sum("kept" not in landing["choices"] for landing in landings) > 20

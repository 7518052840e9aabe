"""A long, seeded fight in which everything goes wrong."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from gambeson import Attack, Damage, resolve_attack
from tests.browser.combat import hit_points
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OWNER
from tests.browser.table import wait_for_state
from tests.support.actors import case

ROUNDS, ATTACKS_PER_CARD, OUTAGES = 42, 8, {10: 14, 22: 26, 34: 37}
TARGETS = ("monk", "skeleton", "werewolf", "ooze", "ghost", "rats", "wasps")
KINDS = [("slashing",), ("bludgeoning",), ("fire",), ("bludgeoning", "nonlethal")]
BONUS, TEMPORARY = 12, 50

# Whoever is asked for an amount types the one that the test has set for that card.
WATCH = """async () => {
    const { relay } = await import("/modules/gambeson/scripts/connection/relay.js");
    const ask = relay.ask.bind(relay);
    standin.open = new Set();
    relay.ask = (service, request) => {
        const asked = ask(service, request);
        if (service === "act") standin.open.add(asked);
        return asked.finally(() => standin.open.delete(asked));
    };
    new MutationObserver(() => {
        const field = document.querySelector(".gambeson-amount input[type=text]");
        if (!field) return;
        field.value = standin.typed;
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }).observe(document.querySelector("#windows"), { childList: true });
}"""
# Nothing is awaited between the clicks, so that those of different users overlap.
CLICK = """async ([messages, clicks, token, typed, waits]) => {
    await standin.request("ping");
    standin.typed = typed;
    const cards = () => messages.map((uuid) => document.querySelector(`[data-uuid="${uuid}"]`));
    const isResolved = (card) => card.querySelector(".gambeson-badge:not(.gambeson-warning)");
    while (waits && !cards().every(isResolved)) await new Promise((go) => setTimeout(go, 20));
    canvas.tokens.controlled = [{ document: standin.find(token) }];
    for (const [name, card, choice] of clicks) {
        // What a sneak attack deals would otherwise depend on whose click came first.
        const halvesItsHit = (one) => messages.length > 1 && !card
            && one.matches('[data-index="0"] [data-ratio="0.5"]');
        const selector = name === "pf1" ? "[data-action=applyDamage]" : "button";
        const found = [...cards()[card].querySelectorAll(selector)]
            .filter((one) => !halvesItsHit(one))
            .filter((one) => name === "pf1" || one.textContent.startsWith(name));
        found[choice % found.length]?.click();
    }
}"""
FINISH = """async () => {
    do {
        await Promise.all(standin.open);
        await standin.request("ping");
    } while (standin.open.size);
}"""


class Round(NamedTuple):
    """An attack card. If a sneak attack follows on a card of its own, its first attack hits."""

    target: str
    enhancement: int
    swings: list[tuple[int, Damage]]
    precision: int | None
    typed: int
    messages: list[str]


@pytest.mark.long
def test_hit_points_equal_what_the_rules_give(table):
    """After over 300 attacks, both routes, undos and daemon kills, with two GMs and a player."""
    dice = random.Random(13)
    tokens = {
        name: table.add_token(table.add_actor(case(name), OWNER), linked=name == "monk")
        for name in TARGETS
    }
    for token in tokens.values():
        table.update(table.actor_of(token), {"system.attributes.hp.temp": TEMPORARY})
    rogue = table.add_actor(case("duelist"))
    pages = [table.join_synced(), table.join("gm2"), table.join("player")]
    for page in pages:
        page.evaluate(WATCH)
        # Only the last cards are on screen, as in a chat log that follows the fight.
        page.add_style_tag(content=".message:not(:nth-last-child(-n + 2)) { display: none }")
        # They are laid out but not painted, which would be much of the work.
        page.add_style_tag(content="body { opacity: 0 }")

    rounds, is_up = [], True
    for number in range(ROUNDS):
        name = TARGETS[number % len(TARGETS)]
        rounds.append(now := roll(table, dice, name, tokens[name], rogue))
        for turn in range(3):
            for page in dice.sample(pages, 3):
                clicks = [
                    [button, dice.randrange(len(now.messages)), dice.randrange(60)]
                    for button in dice.choices(["Apply", "pf1", "Undo"], [3, 3, 2], k=2)
                ]
                page.evaluate(
                    CLICK, [now.messages, clicks, tokens[name], now.typed, is_up and not turn]
                )
            if number in OUTAGES and is_up:
                table.daemon.kill()
                is_up = False
            for page in pages:
                page.evaluate(FINISH)
        if number in OUTAGES.values():
            table.daemon.start()
            wait_for_state(pages[0], "Connected")
            table.settle()
            is_up = True

    due, seen = Counter(), Counter()
    for each in rounds:
        due[each.target] += dealt(table, each, seen)
    assert {name: lost(table, token) for name, token in tokens.items()} == {
        name: due[name] for name in TARGETS
    }
    assert all(due[name] for name in TARGETS)
    least = {"Apply": 50, "pf1": 50, "typed": 15, "undone": 30, "sneak attack with its hit": 8}
    assert {kind: min(seen[kind], count) for kind, count in least.items()} == least


def roll(table, dice, name, token, attacker):
    swings = [
        (dice.randint(1, 18), Damage(dice.randint(1, 30), dice.choice(KINDS)))
        for _ in range(ATTACKS_PER_CARD)
    ]
    enhancement, precision = dice.randint(0, 1), dice.choice([None, dice.randint(1, 20)])
    if precision:
        swings[0] = 18, swings[0][1]
    entries = [entry(d20(die, BONUS), damage(part.amount, *part.types)) for die, part in swings]
    weapon = {"attacker": attacker, "action": {"enhancementBonus": enhancement}}
    messages = [table.attack([token], *entries, **weapon)]
    if precision:
        sneak_attack = entry(None, damage(precision, "precision"))
        messages.append(
            table.attack([token], sneak_attack, attacker=attacker, item={"type": "feat"})
        )
    return Round(name, enhancement, swings, precision, dice.randint(1, 9), messages)


def lost(table, token):
    health = hit_points(table, token)
    return TEMPORARY - health["temp"] - health.get("offset", 0) + health.get("nonlethal", 0)


def applied(table, message, seen):
    """By index, how each row that stands was applied. No amount is taken from the records."""
    found = {}
    for key, record in (table.flag(message, "rows") or {}).items():
        for landing in record.get("landings", {}).values():
            choices = landing["choices"]
            route = (
                "typed" if choices.get("is_typed") else "pf1" if "pressed" in choices else "Apply"
            )
            seen["undone" if "undone" in landing else route] += 1
            if "undone" not in landing:
                assert found.setdefault(int(key.rpartition("_")[2]), choices) is choices
    return found


def dealt(table, fought, seen):
    """What `resolve_attack` gives for the rows that stand, or what the test has typed for them."""
    hits, *sneak_attacks = (applied(table, message, seen) for message in fought.messages)

    def taken(index, *more, half=False):
        half = half or hits.get(index, {}).get("half", False)
        parts = (fought.swings[index][1], *more)
        attack = Attack(damage=parts, enhancement=fought.enhancement, half=half)
        return resolve_attack(case(fought.target), attack).taken

    total = sum(fought.typed if x.get("is_typed") else taken(at) for at, x in hits.items())
    for choices in (each[0] for each in sneak_attacks if each):
        if choices.get("is_typed"):
            total += fought.typed
            continue
        seen["sneak attack with its hit"] += 1
        precision, half = Damage(fought.precision, ("precision",)), choices.get("half", False)
        total += taken(0, precision, half=half) - taken(0, half=half)
    return total

"""The facts of a pf1 card, as the module sends them, become attacks."""

import pytest

from gambeson import resolve_attack
from gambeson.model.attack import Attack, Damage
from gambeson.server.answers.recent import MOST_REMEMBERED
from gambeson.server.messages import BATCH_LIMIT
from gambeson.systems.pf1.attacks.card import CardFacts
from gambeson.systems.pf1.attacks.card_entry import read_card
from tests.bridge.test_bridge import Client, live, scenario
from tests.support.actors import case, pf1

SWING = {"attack": {"natural": 15, "total": 20}, "damage": [{"total": 12, "types": ["slashing"]}]}


def read(*entries, **facts):
    return read_card(CardFacts.model_validate({"entries": entries, **facts}))


def test_a_threat():
    """Both dice, the threat range, the multiplier and the extra damage are taken from the card."""
    threat = SWING | {
        "attack": {"natural": 19, "total": 27, "critical": 18},
        "confirmation": {"natural": 7, "total": 19},
        "critical_damage": [{"total": 7.5}],
    }
    (entry,) = read(threat, action={"multiplier": 3, "enhancement": 2})
    assert entry.multiplier == 3
    assert entry.attack == Attack(
        roll=19,
        bonus=8,
        threat=18,
        multiplier=3,
        damage=(Damage(12, ("slashing",)),),
        critical_extra=(Damage(7),),
        enhancement=2,
        confirmation_roll=7,
        confirmation_bonus=12,
    )


@pytest.mark.parametrize(
    ("kind", "traits"),
    [("weapon", ()), ("attack", ()), ("spell", ("spell",)), ("consumable", ()), ("feat", ())],
)
def test_only_a_spell_is_a_spell(kind, traits):
    """So the untyped damage of a feat or an item meets DR."""
    assert read(SWING, item={"type": kind}, action={})[0].attack.traits == traits


def test_a_maneuver_whose_action_is_gone():
    """The card's own list of CMDs then tells."""
    assert [read(SWING, shows_cmd=cmd)[0].attack.maneuver for cmd in (True, False)] == [True, False]


def test_nonlethal_is_decided_for_each_entry():
    """A tag or a type marks one entry, and the action's flag marks all."""
    typed = SWING | {"damage": [{"total": 3, "types": ["nonlethal"]}]}
    entries = [SWING, SWING | {"tags": ["nonlethal"]}, typed]
    for flag, expected in ((False, [0, 12, 3]), (True, [12, 12, 3])):
        attacks = [each.attack for each in read(*entries, nonlethal=flag)]
        assert [resolve_attack(pf1(), each).nonlethal for each in attacks] == expected


def test_a_second_arrow_misfires_with_the_first():
    """It shares the roll and the cover, but is halved by itself."""
    misfire = {"natural": 2, "total": 22, "misfire": True}
    first = SWING | {"attack": misfire, "choices": {"defense_modifier": 4, "half": True}}
    _, second = read(first, SWING | {"attack": None})
    arrow = second.attack
    assert (arrow.roll, arrow.defense_modifier, arrow.half) == (1, 4, False)
    assert second.attack_roll.misfire


@scenario
async def test_a_request_holds_a_card_or_attacks(start_daemon):
    """Either gives the same outcome. Both, neither or an absurd roll is a named error."""
    card = {"card": {"entries": [SWING]}}
    ready = {"attacks": [{"roll": 15, "bonus": 5, "damage": [{"amount": 12, "types": ["s"]}]}]}
    absurd = {"card": {"entries": [{"damage": [{"total": 1e300}]}]}}
    async with Client(start_daemon()) as client:
        one, other, *refused = [
            await client.socket.call("attack", {"target": live(case("skeleton")), **request})
            for request in (card, ready, card | ready, {}, absurd)
        ]
    [row], [outcome] = one["rows"], other["outcomes"]
    assert (row["steps"], row["taken"]) == (outcome["steps"], outcome["taken"])
    assert row["taken"] == 3
    assert [reply["error"]["code"] for reply in refused] == ["bad_message"] * 3


@scenario
async def test_a_target_that_the_daemon_has_had(start_daemon):
    """It need not be sent again, until it or the world's settings change or it is forgotten."""
    whole = live(case("skeleton")) | {"seen": {"inputs": "one"}}
    known = {"uuid": whole["uuid"], "seen": whole["seen"]}
    others = [live(pf1(), f"Actor.{n}") | {"seen": {"inputs": "x"}} for n in range(MOST_REMEMBERED)]
    async with Client(start_daemon()) as client:

        async def taken(target, **more):
            request = {"target": target, "card": {"entries": [SWING]}, **more}
            reply = await client.socket.call("attack", request)
            return reply["error"]["code"] if "error" in reply else reply["rows"][0]["taken"]

        assert await taken(known) == "unknown_actor"
        await client.socket.call("derive", {"actors": [whole]})
        assert await taken(known) == 3
        assert await taken(known | {"seen": {"inputs": "two"}}) == "unknown_actor"
        assert await taken(known, settings={"metric": True}) == "unknown_actor"
        for batch in (others[:BATCH_LIMIT], others[BATCH_LIMIT:]):
            await client.socket.call("derive", {"actors": batch})
        assert [await taken(each) for each in (known, whole, known)] == ["unknown_actor", 3, 3]

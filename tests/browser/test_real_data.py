"""The stand-in plays what pf1 itself made: its prepared totals, and messages of a real world."""

import copy
import json

import pytest
from playwright.sync_api import expect

from tests.browser.outcomes import outcomes
from tests.browser.standin.world import expand, merge
from tests.support.actors import item, pf1
from tests.support.truth import TRUTH, truth_rows

PREPARED = [row for row in truth_rows("defenses.jsonl") if "prepared" in row]
OTHER_AC = {"attributes.ac.normal.total": 77}
WEAPON, SPELL, FEAT = {"type": "weapon"}, {"type": "spell"}, {"type": "feat"}


@pytest.fixture
def table(set_table):
    return set_table(config='variant = "standard"')


def add(table, row):
    uuid = f"Actor.truth{PREPARED.index(row)}"
    table.world.totals[uuid] = row["prepared"]
    return table.add_actor(row["actor"], _id=uuid.removeprefix("Actor."))


def revived(roll):
    """With the getter that pf1's class for a d20 has."""
    (die,) = [each for each in roll["terms"][0]["results"] if each["active"]]
    return roll | {"natural": die["result"]}


def play(table, name, target, source=None, attacker=None, **action):
    """Posts a real message, aimed at our token. It holds no item or action, so we give those."""
    file = TRUTH / "messages" / f"{name}.json"
    if not file.is_file():
        pytest.skip("pf1's own messages are absent; GAMBESON_TRUTH can name the folder above them")
    message = json.loads(file.read_bytes())
    system = message["system"]
    for rolls in system["rolls"]["attacks"]:
        rolls |= {key: revived(rolls[key]) for key in ("attack", "critConfirm") if rolls.get(key)}
    for listed in system.get("targets", [])[:1]:
        message["content"] = message["content"].replace(listed, target)
    system |= {"targets": [target], "actor": attacker}
    live = {"item": source, "action": action if source else None}
    return table.post(message | live | {"_id": None, "author": "gm"})


def verdict(outcome):
    is_miss = outcome["verdict"] in ("miss", "misfire")
    return "critical" if outcome["critical_multiplier"] else "miss" if is_miss else "hit"


def results(table, page, name, target, *source, **action):
    """The verdict and the damage of each entry, once the real markup has got a row for each."""
    message = play(table, name, target, *source, **action)
    found = outcomes(table, page, message, target)
    card = f'[data-uuid="{message}"] .chat-card'
    expect(page.locator(card)).to_be_attached()
    # In one step, because the card is drawn anew when its rulings are stored.
    page.evaluate("card => document.querySelector(card).scrollIntoView()", card)
    rows = page.locator(f"{card} .gambeson-row")
    expect(rows).to_have_count(len(found))
    return [(verdict(each), each["taken"]) for each in found]


def token_of(table, *items, ac=10, **traits):
    return table.add_token(table.add_actor(pf1(*items, natural=ac - 10, **traits)))


def test_pf1s_own_totals(table):
    """Our breakdown explains all of pf1's totals, and says so when Foundry has another."""
    table.world.version = "10.8"  # Whose code prepared them. A few totals are different in 11.
    actors = [add(table, row) for row in PREPARED]
    table.join_synced()
    for uuid, row in zip(actors, PREPARED, strict=True):
        assert table.flag(uuid)["standard"] == row["standard"]
        assert "Foundry" not in json.dumps(table.flag(uuid))

    table.world.totals[actors[0]] = merge(copy.deepcopy(PREPARED[0]["prepared"]), expand(OTHER_AC))
    table.update(actors[0], {"flags.another-module.is_on": True})
    table.settle()
    assert table.flag(actors[0])["standard"]["ac"] == 77
    assert "Foundry" in json.dumps(table.flag(actors[0]))


def test_real_attacks_meet_pf1s_own_numbers(table):
    """Each total is held against the AC, touch AC or CMD that pf1 prepared."""
    low = next(row for row in PREPARED if 8 <= row["standard"]["ac"] <= 22)
    high = next(row for row in PREPARED if 23 <= row["standard"]["ac"] <= 26)
    assert min(low["standard"]["touch"], high["standard"]["touch"]) > 8
    low, high = (table.add_token(add(table, row), linked=True) for row in (low, high))
    gm = table.join_synced()
    # 22 and 7, for 13 and 9.
    assert results(table, gm, "full-attack-ammunition", low, WEAPON) == [("hit", 13), ("miss", 0)]
    assert results(table, gm, "full-attack-ammunition", high, WEAPON) == [("miss", 0)] * 2
    # A natural 20 confirmed with 29, for 17 + 17 + 15. Then 26, for 20.
    spear = results(table, gm, "full-attack-critical", high, WEAPON, ability={"critMult": 3})
    assert spear == [("critical", 49), ("hit", 20)]
    # 7 and 8.
    assert results(table, gm, "touch-attack-targeted", low, WEAPON, touch=True) == [("miss", 0)]
    assert results(table, gm, "spell-touch-attack", low, SPELL, touch=True) == [("miss", 0)]


def test_real_damage_meets_defenses(table):
    """Each roll's own total and types go through DR, resistance and the target's nature."""
    lists = {"dr": {"custom": "5/magic"}, "eres": {"custom": "fire 10"}}
    tough, clumsy = token_of(table, ac=29, **lists), token_of(table, ac=30, dex=3, **lists)
    ooze = token_of(table, item("feat", "Ooze Traits"))
    gm = table.join_synced()
    # 28, 29 and 29, for 33, 36 and 31.
    plain = results(table, gm, "full-attack-targeted", tough, WEAPON)
    assert plain == [("miss", 0), ("hit", 36 - 5), ("hit", 31 - 5)]
    magic = results(table, gm, "full-attack-targeted", tough, WEAPON, enhancementBonus=1)
    assert magic == [("miss", 0), ("hit", 36), ("hit", 31)]
    assert results(table, gm, "spell-two-targets", tough, SPELL)[0][1] == 58 - 10
    assert results(table, gm, "full-attack-critical", ooze, WEAPON) == [("hit", 17), ("hit", 20)]
    assert results(table, gm, "sneak-attack-own-card", ooze, FEAT)[0][1] == 0
    # 8 and 7 reach a touch AC of 6. A weapon's 2 untyped meet DR, and acid does not.
    assert results(table, gm, "spell-touch-attack", clumsy, SPELL, touch=True) == [("hit", 2)]
    assert results(table, gm, "touch-attack-targeted", clumsy, WEAPON, touch=True) == [("hit", 0)]


def test_what_else_a_real_message_tells(table):
    """Its ammunition counts, as do its spell level and template once its item is gone."""
    fey = token_of(table, dr={"custom": "10/cold iron"})
    ghost = token_of(table, item("feat", "Incorporeal"))
    swarm = token_of(table, item("feat", "Swarm Traits"), size="tiny")
    arrows = item("loot", "Cold iron arrows") | {"_id": "id00000000000017"}
    archer = table.add_actor(pf1(arrows))
    gm = table.join_synced()
    assert results(table, gm, "full-attack-ammunition", fey, WEAPON)[0] == ("hit", 13 - 10)
    assert results(table, gm, "full-attack-ammunition", fey, WEAPON, archer)[0] == ("hit", 13)
    assert results(table, gm, "spell-two-targets", ghost)[0][1] == 58 / 2
    assert results(table, gm, "spell-two-targets", swarm)[0][1] == 58 * 1.5
    # This maneuver has a template too, but is no area effect.
    assert results(table, gm, "awesome-blow-no-roll", swarm, FEAT, actionType="mcman") == [
        ("hit", 22)
    ]

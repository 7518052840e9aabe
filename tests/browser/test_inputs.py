"""The digest by which any client tells that a result is stale."""

import copy
import json
import subprocess

import pytest

import gambeson
from tests.browser.standin.server import MODULE
from tests.browser.standin.world import expand, merge
from tests.support.actors import case


def digests(*actors):
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import {{ inputsDigest }} from "{(MODULE / "scripts/actors/inputs.js").as_uri()}";
        for (const one of JSON.parse(readFileSync(0, "utf8"))) console.log(inputsDigest(one, 0));
    """
    command = ["node", "--input-type=module", "--eval", script]
    return subprocess.check_output(command, input=json.dumps(actors), text=True).split()


def edits(value):
    """Copies that each differ in one number, tick or text."""
    if isinstance(value, dict):
        for key in value.keys() - {"_stats", "type"}:
            yield from (value | {key: edited} for edited in edits(value[key]))
    elif isinstance(value, list):
        for at, one in enumerate(value):
            yield from ([*value[:at], edited, *value[at + 1 :]] for edited in edits(one))
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        yield from (0, value + 3)
    elif isinstance(value, str):
        yield ""


@pytest.mark.parametrize("name", ["knight", "werewolf", "barkskin-ranger", "ose-plate"])
def test_whatever_changes_a_result_is_noticed(name):
    """Any edit that changes the result changes the digest or Foundry's totals."""
    actor = case(name)
    result, totals = gambeson.derive(actor), gambeson.foundry_totals(actor)
    quiet = [one for one in edits(actor) if gambeson.foundry_totals(one) == totals]
    telling = [one for one in quiet if gambeson.derive(one) != result]
    before, *after = digests(actor, *telling)
    assert after
    assert before not in after


def test_what_play_uses_up_is_left_out():
    """Hit points, charges, slots, arrows, bookkeeping and order do not count."""
    actor = case("knight")
    actor["items"] += [
        {"type": "spell", "system": {"preparation": {"value": 2}}},
        {"type": "loot", "system": {"subType": "ammo", "quantity": 20}},
        {"type": "weapon", "system": {"quantity": 3, "actions": [{"name": "Throw"}]}},
    ]
    played = copy.deepcopy(actor)
    spent = {
        "system.attributes.hp": {"offset": -9, "temp": 2, "nonlethal": 4},
        "system.attributes.spells.spellbooks.primary.spells.spell1.value": 0,
        "_stats.modifiedTime": 5,
        "flags": {"gambeson.derived.format": 1, "other-module.round": 2},
    }
    merge(played, expand(spent))
    *_, spell, arrows, daggers = played["items"]
    spell["system"]["preparation"]["value"] = 1
    arrows["system"]["quantity"] = 0
    daggers["system"]["quantity"] = 2
    daggers["system"]["actions"][0]["uses"] = {"self": {"value": 0}}
    for item in played["items"]:
        merge(item, expand({"sort": 7, "system.uses.value": 1}))
    played["items"] = [dict(reversed(item.items())) for item in reversed(played["items"])]
    before, after = digests(actor, played)
    assert before == after

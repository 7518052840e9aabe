"""What ammunition, a weapon's abilities, magic and an area make of an attack."""

import pytest
from playwright.sync_api import expect

from tests.browser.combat import opened, rows
from tests.browser.outcomes import taken
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import hold_replies, release_replies
from tests.support.actors import item, pf1, suit
from tests.support.daemon import wait_for

QUIVER = [
    item("loot", "Arrow"),
    item("loot", "Arrows (+1d6 fun)"),
    item("loot", "+2 Arrow"),
    item("loot", "Arrow +3"),
    item("loot", "Fine arrow", enh=4),
    item("loot", "Cold Iron Arrow"),
    item("loot", "Grey arrow", material={"normal": {"value": "coldIron"}}),
    item("loot", "Silver arrow, repainted", overrides={"material": "Cold iron"}),
    item("loot", "Holy arrow"),
]


def token_of(table, *items, **traits):
    return table.add_token(table.add_actor(pf1(*items, **traits)))


def feature(name):
    return item("feat", name)


def weapon(name, **overrides):
    return {"type": "weapon", "name": name, "flags": {"gambeson": {"overrides": overrides}}}


def test_ammunition(table):
    """Its own plus and material count. A launcher adds only magic and its alignment."""
    archer = table.add_actor(pf1(*QUIVER))
    ids = [one["_id"] for one in table.source(archer)["items"]] + ["deleted"]
    shots = [entry(d20(15), damage(12, "piercing"), ammo={"id": each}) for each in ids]
    targets = {
        kind: token_of(table, dr={"value": [], "custom": f"10/{kind}"})
        for kind in ("magic", "cold iron", "good")
    }
    gm = table.join_synced()

    def bypassing(kind, **action):
        action = {"actionType": "rwak", **action}
        message = table.attack([targets[kind]], *shots, attacker=archer, action=action)
        amounts = taken(table, gm, message, targets[kind])
        assert len(amounts) == len(shots)
        assert set(amounts) <= {2, 12}
        return [at for at, amount in enumerate(amounts) if amount == 12]

    everything = list(range(len(shots)))
    assert bypassing("magic") == [2, 3, 4]
    assert bypassing("magic", enhancementBonus=1) == everything
    assert bypassing("cold iron", enhancementBonus=3, normalMaterial="coldIron") == [3, 4, 5, 6, 7]
    assert bypassing("good", enhancementBonus=2) == [8]
    assert bypassing("good", alignments={"good": True}) == everything


def test_weapon_abilities(table):
    """Brilliant energy and ghost touch are read from the name, and overrides beat what is read."""
    knight = token_of(table, suit("Plate", 6, enh=1), natural=2)
    ghost = token_of(table, feature("Incorporeal"))
    gm = table.join_synced()

    def blow(target, wielded):
        swing = entry(d20(15, 10), damage(20, "slashing"))
        message = table.attack([target], swing, item=wielded, action={"enhancementBonus": 1})
        return taken(table, gm, message, target)[0]

    assert blow(knight, weapon("Sword")) == 20 - 7 - 2
    assert blow(knight, weapon("+1 Brilliant Energy Sword")) == 20 - 2
    assert blow(knight, weapon("Sword", material="adamantine")) == 20
    assert blow(ghost, weapon("Sword")) == 10
    assert blow(ghost, weapon("Ghost-Touch Sword")) == 20
    assert blow(ghost, weapon("Ghost Touch Sword", ghost_touch=False)) == 10
    assert blow(ghost, weapon("Sword", ghost_touch=True, fortification="damaged")) == 20


def test_magic_that_is_no_spell(table):
    """It does half to the incorporeal, and still meets DR/magic."""
    ghost = token_of(table, feature("Incorporeal"))
    gargoyle = token_of(table, dr={"value": [], "custom": "10/magic"})
    gm = table.join_synced()
    sources = [
        ({"type": "feat", "system": {"abilityType": "su"}}, 10),
        ({"type": "feat", "system": {"abilityType": "sp"}}, 10),
        ({"type": "consumable", "subType": "wand"}, 10),
        ({"type": "consumable", "subType": "scroll"}, 10),
        ({"type": "feat", "system": {"abilityType": "ex"}}, 0),
        ({"type": "consumable", "subType": "poison"}, 0),
    ]
    for source, expected in sources:
        message = table.attack([ghost, gargoyle], entry(None, damage(20, "slashing")), item=source)
        assert taken(table, gm, message, ghost) == [expected], source
        assert taken(table, gm, message, gargoyle) == [10], source


def test_an_area_against_a_swarm(table):
    """A template or a splash does half as much again, but not a blow that only measures."""
    swarm = token_of(table, feature("Swarm Traits"), size="tiny")
    gm = table.join_synced()
    cone = {"measureTemplate": {"type": "cone"}}
    cases = [
        (None, {}, 20),
        (None, {"action": cone}, 30),
        (d20(15), {"action": {"actionType": "twak", "splash": True}}, 30),
        (d20(15), {"item": {"type": "weapon", "system": {"weaponSubtype": "splash"}}}, 30),
        (d20(15), {"action": cone | {"actionType": "mwak"}}, 20),
    ]
    for roll, fields, expected in cases:
        message = table.attack([swarm], entry(roll, damage(20, "fire")), **fields)
        assert taken(table, gm, message, swarm) == [expected], fields


def test_bane_counts_by_the_targets_of_whoever_rolled(table):
    """A +1 bane weapon is +3 against its foe, whatever the GM has targeted then or later."""
    fey = token_of(table, dr={"value": [], "custom": "10/cold iron"})
    gm, player = table.join_synced(), table.join("player")
    sword = {"author": "player", "roller": player, "action": {"enhancementBonus": 1, "baneOf": fey}}
    for aiming, expected in [(player, 12), (gm, 2)]:
        for page in (gm, player):
            page.evaluate(
                "uuids => void (standin.targeted = uuids)", [fey] if page is aiming else []
            )
        message = table.attack([fey], entry(d20(15), damage(12, "slashing")), **sword)
        assert taken(table, gm, message, fey) == [expected]


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_hit_outlasts_its_attacker(table, is_stale):
    """A Large, good attacker still passes 11 points of DR once it is deleted.

    That holds too if the attacker's own numbers were out of date when it rolled.
    """
    target = token_of(table, natural=6, dr={"value": [], "custom": "5/good"})
    base = table.add_actor(pf1(item("race", "Angel", creatureSubtypes=["good"])))
    giant = table.add_token(base)
    table.update(table.actor_of(giant), {"system.traits.size": "lg"})
    gm = table.join_synced()
    if is_stale:
        hold_replies(gm)
        table.update(table.actor_of(giant), {"system.attributes.naturalAC": 1})
    message = table.attack(
        [target], entry(d20(15), damage(40, "slashing")), attacker=table.actor_of(giant)
    )
    if is_stale:
        release_replies(gm)
    row = opened(rows(gm, message))
    expect(row).to_contain_text("Apply 40 ")
    wait_for(lambda: table.flag(message, "rows"))
    table.delete(giant)
    table.delete(base)
    row.get_by_label("Half").click()
    expect(row).to_contain_text("Apply 20 ")

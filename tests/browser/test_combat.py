"""Attack cards, resolved by the daemon and applied exactly once."""

import json
import re

import pytest
from playwright.sync_api import expect

from gambeson.systems.pf1.attacks.card import CardFacts
from gambeson.systems.pf1.attacks.card_entry import read_card
from tests.browser.combat import (
    SLASH,
    SYSTEM_APPLY,
    apply,
    ask,
    click_pf1,
    hit_points,
    opened,
    press_at_once,
    rows,
    threat,
    token_of,
    type_into,
    wait_for_health,
)
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OBSERVER, OWNER
from tests.browser.table import (
    hold_replies,
    notifications,
    press,
    release_replies,
    requests_sent,
    stop_clock,
)
from tests.support.actors import case
from tests.support.daemon import wait_for


def test_a_card_is_resolved_per_attack_and_target(table):
    """The card shows Defense, a row with reasons for each pair, and pf1's buttons too."""
    skeleton, other = token_of(table, "skeleton"), token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([skeleton, other], SLASH, entry(d20(11), damage(12, "slashing")))
    found = rows(gm, message)
    expect(found.locator(".gambeson-badge")).to_have_text(["Hit", "Hit", "Miss", "Miss"])
    card = table.flag(table.actor_of(skeleton))["card"]
    numbers = [str(card[key]) for key in ["normal", "touch", "flat_footed"]]
    assert numbers[0] == "12"
    expect(gm.locator(".target .ac .value")).to_have_text(numbers * 2)
    expect(opened(found.first).locator(".gambeson-steps")).to_contain_text("DR")
    expect(gm.locator(f"{SYSTEM_APPLY}:visible")).to_have_count(4)
    expect(found.last.locator("button")).to_have_text(["Skeleton"])
    apply(table, found.first, skeleton, 3)
    assert hit_points(table, other) == {}
    assert all(re.fullmatch(r"\w+", key) for key in table.flag(message, "rows"))


def test_a_new_card_waits_for_nothing(table):
    """It has its rows with no time passing and before it is seen, at the cost of one write."""
    targets = [token_of(table, "skeleton") for _ in range(4)]
    gm = table.join_synced()
    gm.evaluate("document.querySelector('#chat').hidden = true")
    stop_clock(gm)
    message = table.attack(targets, *[SLASH] * 5)
    expect(rows(gm, message)).to_contain_text(["Apply 3 damage"] * 20)
    assert len(requests_sent(gm, "attack")) == 4
    wait_for(lambda: table.flag(message, "rows"))
    table.settle()
    writes = [write.hook for write in table.world.writes if write.uuid == message]
    assert writes == ["createChatMessage", "updateChatMessage"]
    assert sum("kept" in record for record in table.flag(message, "rows").values()) == 20


def test_a_slow_daemon_leaves_no_card_empty(table):
    """The last known defenses are shown until the answer comes."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    hold_replies(gm)
    row = rows(gm, table.attack([skeleton], SLASH))
    expect(opened(row)).to_contain_text(re.compile("Not resolved.*Last known defenses"))
    release_replies(gm)
    expect(row).to_contain_text("Apply 3 damage")


def test_each_card_has_its_attacker_as_it_is(table):
    """An attacker that has shrunk since its last card no longer gets past armor by its size."""
    skeleton, dragon = token_of(table, "skeleton"), table.add_actor(case("dragon"))
    gm = table.join_synced()
    for size, taken in [("huge", 7), ("med", 3)]:
        table.update(dragon, {"system.traits.size": size})
        message = table.attack([skeleton], SLASH, attacker=dragon)
        expect(rows(gm, message)).to_contain_text(f"Apply {taken} ")


def test_a_real_monster_takes_reduced_damage(table, corpus):
    """The bestiary's hobgoblin stops 4 points of a plain sword, and none of a magic one."""
    source = json.loads((corpus / "pf1/bestiary-0.78/hobgoblin.json").read_text(encoding="utf-8"))
    for document in [source, *source["items"]]:
        document["system"] = document.pop("data")
    source["_stats"] = {"systemId": "pf1"}
    hobgoblin = table.add_token(table.add_actor(source))
    gm = table.join_synced()
    for enhancement, taken in [(0, 8), (1, 12)]:
        message = table.attack([hobgoblin], SLASH, action={"enhancementBonus": enhancement})
        apply(table, rows(gm, message), hobgoblin, taken)


def test_the_weapon_and_the_attacker_count(table):
    """Material, alignment and the attacker's size reach the daemon and change the damage."""
    skeleton, wolf = token_of(table, "skeleton"), token_of(table, "werewolf")
    dragon = table.add_actor(case("dragon"))
    gm = table.join_synced()
    expect(rows(gm, table.attack([skeleton], SLASH, attacker=dragon))).to_contain_text("Apply 7 ")
    blow = entry(d20(18), damage(20, "slashing"))
    expect(rows(gm, table.attack([wolf], blow))).to_contain_text("Apply 6 ")
    item = {"type": "attack", "subType": "natural", "alignments": {"good": True, "evil": True}}
    action = {"normalMaterial": "mithral", "addonMaterial": ["x"], "alignments": {"evil": False}}
    message = table.attack([wolf], blow, item=item, action=action)
    expect(rows(gm, message)).to_contain_text("Apply 16 ")
    cards = {sent["card"]["id"]: sent["card"] for sent in requests_sent(gm, "attack")}
    (read,) = read_card(CardFacts.model_validate(cards[message.split(".")[1]]))
    assert read.attack.traits == ("mithral", "x", "alchemicalSilver", "good", "natural")


def test_a_row_can_be_adjusted(table):
    """Cover, flat-footed and half damage each change the outcome, and outlast a reload."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    row = rows(gm, table.attack([skeleton], entry(d20(12), damage(30, "bludgeoning"))))
    expect(row).to_contain_text("Apply 26 damage")
    type_into(opened(row).get_by_label("Defense"), "2")
    expect(row.locator(".gambeson-badge")).to_have_text("Miss")
    gm.get_by_label("Flat-footed").click()
    expect(row.locator(".gambeson-badge")).to_have_text("Hit")
    row.get_by_label("Half").click()
    expect(row).to_contain_text("Apply 11 damage")
    gm.reload()
    expect(opened(row).get_by_label("Defense")).to_have_value("2")
    apply(table, row, skeleton, 11)


@pytest.mark.parametrize(
    ("dice", "verdict", "taken"), [([20], "Hit", 1), ([1, 50], "Hit", 1), ([1, 51], "Critical", 11)]
)
def test_critical_defense_and_fortification(table, dice, verdict, taken):
    """Each roll is a button, made once and stored, and Apply follows what the dice say."""
    source = case("skeleton") | {"flags": {"gambeson": {"overrides": {"fortification": 50}}}}
    skeleton = table.add_token(table.add_actor(source))
    gm = table.join_synced()
    gm.evaluate("dice => { standin.dice = dice; }", dice)
    blow = threat({"total": 19, "options": {}}) | {"damage": [damage(10, "slashing")]}
    row = rows(gm, table.attack([skeleton], blow))
    for button in ["Roll critical defense", "Roll fortification"][: len(dice)]:
        press(row, button)
    expect(row.locator(".gambeson-badge")).to_contain_text(verdict)
    assert gm.evaluate("standin.rolled") == ["1d20", "1d100"][: len(dice)]
    gm.reload()
    apply(table, row, skeleton, taken)
    assert gm.evaluate("standin.rolled") == []


def test_confirmation_rolls(set_table):
    """Where criticals are confirmed, the card's own d20 counts, or else a button rolls one."""
    table = set_table(config='variant = "standard"')
    monk = token_of(table, "monk")
    gm = table.join_synced()
    expect(rows(gm, table.attack([monk], threat(d20(15, 30))))).to_contain_text("Apply 40 damage")
    expect(rows(gm, table.attack([monk], threat(d20(2))))).to_contain_text("Apply 30 damage")
    row = rows(gm, table.attack([monk], threat({"total": 22, "options": {}})))
    gm.evaluate("standin.dice = [15]")
    press(row, "Roll to confirm")
    apply(table, row, monk, 40)


def test_two_tabs_apply_once(table):
    """Apply pressed at the same moment by two tabs, a second GM and the owner counts once."""
    skeleton = token_of(table, "skeleton", OWNER)
    writer = table.join_synced()
    others = [table.join(user) for user in ["gm", "gm2", "player"]]
    message = table.attack([skeleton], SLASH)
    for page in [writer, *others]:
        expect(rows(page, message)).to_contain_text("Apply 3 damage")
    press_at_once("Apply", writer, others)
    others[0].reload()
    for page in [writer, *others]:
        expect(rows(page, message)).to_contain_text("Applied 3 damage")
    # Not even once the same hit would come to another amount.
    table.create("ActiveEffect", table.actor_of(skeleton), {"statuses": ["helpless"]})
    assert ask(others[0], "act", message, index=0, target=skeleton, apply=7) == "applied"
    assert hit_points(table, skeleton) == {"offset": -3}


def test_two_tabs_roll_once(table):
    """A check that the GM and the owner both press at the same moment is rolled once."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    message = table.attack([skeleton], threat(d20(10)))
    for page in [gm, player]:
        expect(rows(page, message)).to_contain_text("Roll defense")
    gm.evaluate("standin.dice = [1, 20]")
    press_at_once("Roll critical defense", gm, [player])
    expect(rows(player, message).locator(".gambeson-badge")).to_have_text("Critical")
    assert gm.evaluate("standin.rolled") == ["1d20"]


def test_an_owner_applies_and_others_stay_hidden(table):
    """A player acts on their own target, and gets nothing about another, on screen or in data."""
    own, watched = token_of(table, "skeleton", OWNER), token_of(table, "monk", OBSERVER)
    hidden = token_of(table, "werewolf")
    table.join_synced()
    player = table.join("player")
    message = table.attack([own, watched, hidden], entry(d20(18), damage(30, "slashing")))
    row = rows(player, message)
    expect(row).to_contain_text(["Apply 21 damage"])
    expect(row).to_have_count(1)
    expect(player.locator(".target .ac")).to_have_count(2)
    expect(opened(row).locator("label")).to_have_text(["Half"])
    row.get_by_label("Half").click()
    apply(table, row, own, 6)

    assert ask(player, "act", message, index=0, target=hidden, apply=16) == "changed"
    assert hit_points(table, hidden) == {}
    received = json.dumps([packet for user, packet in table.server.relayed if user == "player"])
    assert own in received
    assert hidden not in received
    stored = json.dumps(table.flag(message, "rows"))
    assert not re.search(r"Defense|DR |steps|verdict|silver", stored)


def test_a_blind_roll_stays_blind(table):
    """The owner of a target gets no row for a roll that is hidden from them."""
    own = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    message = table.attack([own], SLASH, whisper=["gm"], blind=True)
    expect(rows(gm, message)).to_contain_text("Apply 3 damage")
    expect(player.locator(".message")).to_have_text("???")
    assert ask(player, "resolve", message, targets=[own]) is None
    assert table.warnings == []


def test_a_row_is_resolved_again_on_request(table):
    """The row then follows its target, and Apply never takes an amount that it did not show."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    row = rows(gm, table.attack([skeleton], SLASH))
    expect(row).to_contain_text("Apply 3 damage")
    gm.evaluate("void (standin.outdated = document.querySelector('.gambeson-primary'))")
    table.create("ActiveEffect", table.actor_of(skeleton), {"statuses": ["helpless"]})
    expect(row.get_by_title("The target has changed")).to_be_visible()
    press(opened(row), "Resolve again")
    expect(row).to_contain_text("Apply 7 damage")
    gm.evaluate("standin.outdated.click()")
    expect(notifications(gm)).to_contain_text(["nothing was done"])
    apply(table, row, skeleton, 7)


def test_a_card_without_targets_uses_the_selection(table):
    """Selected tokens other than the attacker get rows, and an applied row stays."""
    skeleton, attacker = token_of(table, "skeleton"), token_of(table, "knight")
    gm = table.join_synced()
    gm.evaluate("uuids => standin.select(uuids)", [attacker])
    message = table.attack([], SLASH, speaker={"token": attacker.split(".")[-1]})
    expect(gm.locator(".gambeson-rows")).to_contain_text("Select a token")
    gm.evaluate("uuids => standin.select(uuids)", [attacker, skeleton])
    apply(table, rows(gm, message), skeleton, 3)
    gm.reload()
    expect(rows(gm, message)).to_contain_text("Applied 3 damage")


def test_pausing_gives_the_card_back(table):
    """Paused, pf1's buttons are its own, and numbers whose result was removed are struck out."""
    skeleton = table.add_actor(case("skeleton"))
    gm = table.join_synced()
    token = table.add_token(skeleton, linked=True)
    message = table.attack([token], SLASH)
    row = rows(gm, message)
    expect(row).to_contain_text("Apply 3 damage")
    table.set_setting("gambeson.paused", True)
    expect(row).to_contain_text("Not resolved")
    click_pf1(gm, message, [token])
    wait_for_health(table, token, offset=-12)
    table.update(skeleton, {"flags.gambeson.derived": None})
    expect(row).to_have_count(0)
    expect(gm.locator(".target .gambeson-outdated")).to_have_count(3)


def test_a_dry_run_resolves_no_card(set_table):
    """In a dry run pf1's buttons apply pf1's amount, and the message is not written to."""
    table = set_table("--dry-run")
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([skeleton], SLASH)
    click_pf1(gm, message, [skeleton])
    wait_for_health(table, skeleton, offset=-12)
    expect(rows(gm, message)).to_have_count(0)
    assert table.source(message)["flags"] == {}
    player = table.join("player")
    table.settle()
    assert (
        table.source(table.attack([skeleton], SLASH, author="player", roller=player))["flags"] == {}
    )


def test_a_vehicle_among_the_targets(table):
    """A target without a result takes pf1's amount, and the others get their rows."""
    wagon = table.add_token(table.add_actor(case("monk"), type="vehicle"))
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([wagon, skeleton], SLASH)
    expect(rows(gm, message)).to_contain_text("Apply 3 damage")
    click_pf1(gm, message, [wagon])
    wait_for_health(table, wagon, offset=-12)
    assert table.warnings == []


def test_manyshot_maneuvers_misfires_and_spells(table):
    """A second arrow follows the first, a maneuver meets CMD, a misfire misses, a spell hits."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    arrows = rows(gm, table.attack([skeleton], SLASH, entry(None, damage(14, "piercing"))))
    expect(arrows).to_contain_text(["Apply 3 damage", "Apply 5 damage"])
    type_into(opened(arrows.first).get_by_label("Defense"), "4")
    expect(arrows.locator(".gambeson-badge")).to_have_text(["Miss", "Miss"])

    cmd = table.flag(table.actor_of(skeleton))["card"]["maneuver"]
    trips = [entry(d20(10, cmd - 10)), entry(d20(10, cmd - 11))]
    trip = table.attack([skeleton], *trips, action={"actionType": "mcman"})
    expect(rows(gm, trip).locator(".gambeson-badge")).to_have_text(["Hit", "Miss"])
    expect(gm.locator(".cmd .normal .value")).to_have_text(str(cmd))

    shot = entry(d20(2, 20, isMisfire=True), damage(12, "piercing"))
    expect(rows(gm, table.attack([skeleton], shot))).to_contain_text("Misfire")

    fireball = table.attack([skeleton], entry(None, damage(21, "fire")), item={"type": "spell"})
    opened(rows(gm, fireball)).get_by_label("Half").click()
    apply(table, rows(gm, fireball), skeleton, 10)


def test_nonlethal_damage(set_table):
    """Damage that is tagged, typed or too low to count is applied as nonlethal."""
    table = set_table(config='variant = "standard"')
    wizard = token_of(table, "clumsy-wizard")
    gm = table.join_synced()
    gone = {"item": None, "action": None}
    for part, tags, amount in [
        (damage(5, "bludgeoning"), "nonlethal", 5),
        (damage(3, "bludgeoning", "nonlethal"), "", 3),
        (damage(-2, "bludgeoning"), "nonlethal", 1),
    ]:
        row = rows(gm, table.attack([wizard], entry(d20(18), part), tags=tags, **gone))
        press(row, f"Apply {amount} nonlethal")
        expect(row).to_contain_text("Applied")
    wait_for(lambda: hit_points(table, wizard).get("nonlethal") == 9)
    assert hit_points(table, wizard) == {"nonlethal": 9}
    table.daemon.kill()
    gm.reload()
    expect(row).to_contain_text("Applied 1 nonlethal")


def test_healing_and_odd_cards_stay_as_they_were(table):
    """Healing is left alone, and so are unexpected markup and data, with one warning each."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    cure = entry(None, damage(9, "positive"))
    healing = table.attack([skeleton], cure, action={"isHealing": True})
    content = table.source(healing)["content"]
    untouched = [healing, table.attack([skeleton], cure, action=None, content=content)]
    assert table.warnings == []
    for _ in range(2):
        redesigned = content.replace("chat-attack", "strike").replace('value="-', 'value="')
        untouched.append(table.attack([skeleton], SLASH, content=redesigned))
        untouched.append(table.attack([skeleton], entry({"total": 15}, damage(4, "fire"))))
    table.settle()
    is_as_stored = """(uuid) => {
        const { body } = new DOMParser().parseFromString(standin.find(uuid).content, "text/html");
        return document.querySelector(`[data-uuid="${uuid}"]`).innerHTML === body.innerHTML;
    }"""
    assert all(gm.evaluate(is_as_stored, message) for message in untouched)
    assert len(table.warnings) == 2


def test_only_cards_on_screen_are_resolved(table):
    """Of old cards only those in view are resolved, the last Apply in sight and names as text."""
    skeleton = token_of(table, "skeleton")
    table.update(skeleton, {"name": "<b>Bones</b>"})
    messages = [table.attack([skeleton], SLASH, timestamp=0) for _ in range(100)]
    gm = table.join_synced()
    expect(rows(gm, messages[0])).to_contain_text("Apply 3 damage")
    expect(rows(gm, messages[-1]).locator("button")).to_have_count(0)
    gm.evaluate("ui.chat.scrollBottom()")
    expect(rows(gm, messages[-1])).to_contain_text(re.compile("<b>Bones</b>.*Apply 3 damage"))
    expect(rows(gm, messages[-1]).locator(".gambeson-primary")).to_be_in_viewport()

"""The GM can overrule and undo a row, and a row keeps what it said."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.combat import (
    SLASH,
    apply,
    ask,
    hit_points,
    rows,
    threat,
    token_of,
    type_into,
    wait_for_health,
)
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OBSERVER, OWNER
from tests.browser.table import hold_replies, notifications, press, release_replies

BADGE = ".gambeson-badge"
FIREBALL = entry(None, damage(21, "fire"))
SPELL = {"type": "spell"}


def test_the_gm_overrules_a_row(table):
    """Verdict, DR and amount are the GM's to set, and no player's."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    miss = entry(d20(3), damage(12, "slashing"))
    message = table.attack([skeleton], miss, action={"ability": {"critMult": 3}})
    row = rows(gm, message)
    for verdict, shown in [
        ("hit", "Apply 3 "),
        ("miss", "Miss: the GM"),
        ("critical", "Apply 27 "),
    ]:
        row.get_by_label("Verdict").select_option(verdict)
        expect(row).to_contain_text(shown)
    row.get_by_label("Ignore DR").click()
    expect(row).to_contain_text("Apply 36 ")
    assert ask(player, "act", message, index=0, target=skeleton, adjust={"amount": 0}) is False
    row.get_by_label("Amount").press_sequentially("17")
    row.get_by_role("button", name="Apply 36").click(delay=400)
    expect(row).to_contain_text(re.compile("Critical hit.*made it 17.*Ignore DR.*Applied 17 "))
    wait_for_health(table, skeleton, offset=-17)


def test_undo_gives_back_what_was_taken(set_table):
    """Temporary hit points, hit points and overflowing nonlethal damage, whatever came since."""
    table = set_table(config='variant = "standard"')
    wizard = token_of(table, "clumsy-wizard", OWNER)
    actor = table.actor_of(wizard)
    table.update(actor, {"system.attributes.hp": {"temp": 5, "nonlethal": 36}})
    gm, player = table.join_synced(), table.join("player")
    mixed = entry(d20(18), damage(10, "bludgeoning", "nonlethal"), damage(3, "fire"))
    message = table.attack([wizard], mixed)
    row = rows(gm, message)
    press(row, "Apply 13 damage (10 nonlethal)")
    # The stand-in's maximum is 40: 4 fit as nonlethal, and 5 of the other 9 are temporary.
    expect(row).to_contain_text("Applied 13 damage (4 nonlethal)")
    assert hit_points(table, wizard) == {"temp": 0, "nonlethal": 40, "offset": -4}
    expect(rows(player, message)).to_contain_text("Applied")
    expect(rows(player, message).locator("button")).to_have_count(0)
    table.update(actor, {"system.attributes.hp.offset": -11})
    press(row, "Undo")
    wait_for_health(table, wizard, temp=5, nonlethal=36, offset=-7)
    expect(row).to_contain_text("Apply 13 damage")


def test_an_applied_row_keeps_its_working(table):
    """Cover holds for the whole full attack, and a row applied before it stays as it was."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    swing = entry(d20(13), damage(30, "slashing"))
    message = table.attack([skeleton], threat(d20(10)), swing, swing)
    found = rows(gm, message)
    gm.evaluate("standin.dice = [20]")
    press(found.first, "Roll critical defense")
    type_into(gm.get_by_label("Defense"), "1")
    expect(found.last).to_contain_text("Defense 13")
    rows(player, message).first.get_by_label("Half").click()
    apply(table, found.first, skeleton, 6)
    type_into(gm.get_by_label("Defense"), "4")
    expect(found.locator(BADGE)).to_have_text(["Hit", "Miss", "Miss"])
    table.create("ActiveEffect", table.actor_of(skeleton), {"statuses": ["helpless"]})
    gm.reload()
    kept = r"Defense 13.*DR.*Rolled 20.*Defense \+1 · Halved by Player.*Applied 6 damage"
    expect(found.first).to_contain_text(re.compile(kept))


def test_a_save_halves_and_one_button_applies_all(table):
    """A save that reaches the DC ticks Half, and Apply all takes each row's own amount."""
    saved, failed = token_of(table, "skeleton"), token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([saved, failed], FIREBALL, item=SPELL)
    poisoned = table.attack([saved], SLASH)
    saves = {f"{saved}.save.ref": 15, f"{failed}.save.ref": 14}
    for each in (message, poisoned):
        table.update(
            each, {"system.save": {"dc": 15, "type": "ref"}, "flags.pf1.targetDefense": saves}
        )
    expect(rows(gm, message).first.get_by_label("Half")).to_be_checked()
    expect(rows(gm, message)).to_contain_text(["Apply 10 ", "Apply 21 "])
    expect(rows(gm, poisoned).get_by_label("Half")).not_to_be_checked()
    press(gm, "Apply all 2 hits")
    expect(rows(gm, message)).to_contain_text(["Halved by the save", "Applied 21 "])
    wait_for_health(table, saved, offset=-10)
    wait_for_health(table, failed, offset=-21)


def test_an_old_miss_stays_a_miss(table):
    """Even one that nobody looked at, and even when adjusted, until the GM resolves it again."""
    skeleton = token_of(table, "skeleton")
    actor = table.actor_of(skeleton)
    ward = {"label": "Ward", "value": 4, "component": "deflection", "type": "deflection"}
    table.update(actor, {"flags.gambeson.overrides": {"modifiers": [ward]}})
    gm = table.join_synced()
    gm.evaluate("document.querySelector('#chat').hidden = true")
    message = table.attack([skeleton], SLASH)
    gm.wait_for_function("uuid => standin.find(uuid)?.flags.gambeson", arg=message)
    table.update(actor, {"flags.gambeson.overrides": {"modifiers": []}})
    gm.reload()
    row = rows(gm, message)
    expect(row).to_contain_text(re.compile("Miss.*Defense 16.*has changed"))
    type_into(gm.get_by_label("Defense"), "1")
    expect(row).to_contain_text(re.compile("Miss.*Defense 17"))
    press(row, "Resolve again")
    expect(row).to_contain_text(re.compile("Hit.*Defense 13.*Apply 3"))
    expect(row).not_to_contain_text("has changed")


def test_targets_are_added_and_never_guessed(table):
    """A card whose target is deleted ignores the selection, until the GM adds it."""
    gone, other = token_of(table, "skeleton"), token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([gone], SLASH)
    expect(rows(gm, message)).to_contain_text("Apply 3")
    table.delete(gone)
    gm.evaluate("uuids => standin.select(uuids)", [other])
    expect(rows(gm, message)).to_have_count(0)
    press(gm, "Add selected tokens")
    expect(rows(gm, message)).to_have_count(1)
    gm.evaluate("standin.select([])")
    apply(table, rows(gm, message), other, 3)


def test_a_double_click_presses_one_button(table):
    """The Apply that replaces a roll button does not get the second click."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    row = rows(gm, table.attack([skeleton], threat(d20(10))))
    gm.evaluate("standin.dice = [20]")
    press(row, "Roll critical defense")
    row.get_by_role("button", name="Apply 21").hover()
    gm.mouse.down(click_count=2)
    gm.mouse.up(click_count=2)
    row.get_by_label("Half").click()
    apply(table, row, skeleton, 6)


def test_a_typed_number_swallows_no_click(table):
    """However slow the click that ends the typing is."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    row = rows(gm, table.attack([skeleton], entry(d20(15), damage(30, "slashing"))))
    expect(row).to_contain_text("Apply 21")
    gm.get_by_label("Defense").fill("2")
    row.get_by_label("Half").click(delay=600)
    expect(row).to_contain_text(re.compile("Defense 14.*Apply 6"))
    gm.get_by_label("Defense").fill("1")
    row.get_by_label("Amount").click(delay=600)
    expect(row).to_contain_text("Defense 13")
    expect(row.get_by_label("Amount")).to_be_focused()


def test_a_failed_apply_never_lands_later(table):
    """The answer of a daemon that hung is dropped, once the user has been told."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    row = rows(player, table.attack([skeleton], entry(d20(15), damage(30, "slashing"))))
    expect(row).to_contain_text("Apply 21")
    hold_replies(gm)
    press(row, "Apply 21")
    expect(notifications(player)).to_contain_text(["No answer"])
    release_replies(gm)
    table.settle()
    assert hit_points(table, skeleton) == {}


def test_a_hit_that_does_nothing_says_why(table):
    """Immunity and a hit that reduction absorbs are not shown as plain hits."""
    skeleton = token_of(table, "skeleton")
    table.update(table.actor_of(skeleton), {"system.traits.di": ["cold"]})
    gm = table.join_synced()
    frost = table.attack([skeleton], entry(None, damage(9, "cold")), item=SPELL)
    scratch = table.attack([skeleton], entry(d20(15), damage(2, "slashing")))
    expect(rows(gm, frost).locator(BADGE)).to_have_text("Immune")
    expect(rows(gm, scratch).locator(BADGE)).to_have_text("No damage")


@pytest.mark.parametrize(("level", "is_shown"), [(0, False), (OBSERVER, True)])
def test_an_obscured_roll_stays_obscured(table, level, is_shown):
    """Only a player who may observe the attacker is sent its die and bonus."""
    skeleton = token_of(table, "skeleton", OWNER)
    attacker = table.actor_of(token_of(table, "monk", level))
    table.set_setting("pf1.obscureInlineRolls", True)
    gm, player = table.join_synced(), table.join("player")
    message = table.attack([skeleton], entry(d20(13, 7), damage(12, "slashing")), attacker=attacker)
    apply(table, rows(player, message), skeleton, 3)
    expect(rows(gm, message)).to_contain_text("13 + 7")
    received = [packet for user, packet in table.server.relayed if user == "player"]
    assert ("13 + 7" in json.dumps([received, table.source(message)["flags"]])) is is_shown


def test_a_sneak_attack_by_itself_meets_what_is_left(table):
    """A hit of 7 leaves 2 of 9 points of reduction, for that attacker alone."""
    skeleton = token_of(table, "skeleton")
    rogue, other = (table.actor_of(token_of(table, "monk")) for _ in range(2))
    gm = table.join_synced()
    stab = table.attack([skeleton], entry(d20(15), damage(7, "slashing")), attacker=rogue)
    expect(rows(gm, stab)).to_contain_text("No damage")
    sneak = entry(None, damage(12, "precision"))
    expect(rows(gm, table.attack([skeleton], sneak, attacker=other))).to_contain_text("Apply 3 ")
    expect(rows(gm, table.attack([skeleton], sneak, attacker=rogue))).to_contain_text("Apply 10 ")

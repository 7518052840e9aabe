"""The GM can overrule and undo a row, and a row keeps what it said."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.combat import (
    SLASH,
    apply,
    ask,
    click_pf1,
    hit_points,
    opened,
    rows,
    threat,
    token_of,
    type_into,
    wait_for_health,
)
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OBSERVER, OWNER
from tests.browser.table import notifications, press
from tests.support.actors import item, pf1

BADGE = ".gambeson-badge"
HEAVY = entry(d20(15), damage(30, "slashing"))
FIREBALL = entry(None, damage(21, "fire"))
SPELL = {"type": "spell"}
REFLEX_HALF = {"save": {"description": "Reflex half"}}


def test_the_gm_overrules_a_row(table):
    """Verdict, DR and amount are the GM's to set, and no player's."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    miss = entry(d20(3), damage(12, "slashing"))
    message = table.attack([skeleton], miss, action={"ability": {"critMult": 3}})
    row = opened(rows(gm, message))
    for verdict, shown in [
        ("hit", "Apply 3 "),
        ("miss", "Miss: the GM"),
        ("critical", "Apply 27 "),
    ]:
        row.get_by_label("Verdict").select_option(verdict)
        expect(row).to_contain_text(shown)
    row.get_by_label("Ignore DR").click()
    expect(row).to_contain_text("Apply 36 ")
    assert ask(player, "act", message, index=0, target=skeleton, adjust={"amount": 0}) == "changed"
    row.get_by_label("Amount").press_sequentially("17")
    row.get_by_role("button", name="Apply 36").click(delay=400)
    expect(row).to_contain_text(re.compile("Critical.*Applied 17 .*made it 17"))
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
    expect(rows(player, message).get_by_role("button", name="Undo")).to_have_count(0)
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
    type_into(opened(found.last).get_by_label("Defense"), "1")
    expect(found.last).to_contain_text("Defense 13")
    opened(rows(player, message).first).get_by_label("Half").click()
    apply(table, found.first, skeleton, 6)
    type_into(gm.get_by_label("Defense"), "4")
    expect(found.locator(BADGE)).to_have_text(["Hit", "Miss", "Miss"])
    table.create("ActiveEffect", table.actor_of(skeleton), {"statuses": ["helpless"]})
    gm.reload()
    kept = r"Applied 6 damage.*Defense 13.*DR.*Rolled 20.*Defense \+1 · Halved by Player"
    expect(opened(found.first)).to_contain_text(re.compile(kept))


def test_a_save_halves_and_one_button_applies_all(table):
    """A save that reaches the DC ticks Saved, and Apply all takes each row's own amount."""
    saved, failed = token_of(table, "skeleton"), token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([saved, failed], FIREBALL, item=SPELL, action=REFLEX_HALF)
    poisoned = table.attack([saved], SLASH)
    saves = {f"{saved}.save.ref": 15, f"{failed}.save.ref": 14}
    for each in (message, poisoned):
        table.update(
            each, {"system.save": {"dc": 15, "type": "ref"}, "flags.pf1.targetDefense": saves}
        )
    expect(opened(rows(gm, message).first).get_by_label("Saved")).to_be_checked()
    expect(rows(gm, message)).to_contain_text(["Apply 10 ", "Apply 21 "])
    expect(rows(gm, message).locator(BADGE)).to_have_text(["Saved", "Failed"])
    expect(rows(gm, poisoned)).to_contain_text("Apply 3 ")
    press(gm, "Apply all 2 hits")
    expect(rows(gm, message)).to_contain_text(["Reflex save made: half damage", "Applied 21 "])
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
    gm.wait_for_function("uuid => standin.find(uuid)?.flags.gambeson.rows", arg=message)
    table.update(actor, {"flags.gambeson.overrides": {"modifiers": []}})
    gm.reload()
    row = opened(rows(gm, message))
    expect(row).to_contain_text(re.compile("Miss.*Defense 16.*has changed"))
    type_into(gm.get_by_label("Defense"), "1")
    expect(row).to_contain_text(re.compile("Miss.*Defense 17"))
    press(row, "Resolve again")
    expect(row).to_contain_text(re.compile("Hit.*Apply 3.*Defense 13"))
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
    opened(row).get_by_label("Half").click()
    apply(table, row, skeleton, 6)


def test_a_typed_number_swallows_no_click(table):
    """However slow the click that ends the typing is."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    row = rows(gm, table.attack([skeleton], entry(d20(15), damage(30, "slashing"))))
    expect(row).to_contain_text("Apply 21")
    opened(row).get_by_label("Defense").fill("2")
    row.get_by_label("Half").click(delay=600)
    expect(row).to_contain_text(re.compile("Apply 6.*Defense 14"))
    gm.get_by_label("Defense").fill("1")
    row.get_by_label("Amount").click(delay=600)
    expect(row).to_contain_text("Defense 13")
    expect(row.get_by_label("Amount")).to_be_focused()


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
    expect(opened(rows(gm, message))).to_contain_text("13 + 7")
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


def test_a_sneak_attack_follows_its_hit(table):
    """Its card changes when the hit's does, here from a threat to a critical of 7 + 7."""
    skeleton = token_of(table, "skeleton")
    rogue = table.actor_of(token_of(table, "monk"))
    gm = table.join_synced()
    stab = entry(d20(20), damage(3, "slashing"), critConfirm=d20(9), critDamage=[damage(4, "s")])
    hit = rows(gm, table.attack([skeleton], stab, attacker=rogue))
    sneak = rows(gm, table.attack([skeleton], entry(None, damage(12, "precision")), attacker=rogue))
    expect(sneak).to_contain_text("Waits for its hit")
    gm.evaluate("standin.dice = [1]")
    press(hit, "Roll critical defense")
    apply(table, sneak, skeleton, 3 + 4 + 12 - 9)


def test_a_save_is_read_from_its_own_message(table):
    """With its die, and even for a card without targets. One after Apply is pointed out."""
    rogue = table.add_token(table.add_actor(pf1(item("feat", "Evasion"))))
    gm = table.join_synced()
    gm.evaluate("uuids => standin.select(uuids)", [rogue])
    message = table.attack(
        [], FIREBALL, item=SPELL, action=REFLEX_HALF, save={"dc": 25, "type": "ref"}
    )
    row = rows(gm, message)
    expect(row.locator(BADGE)).to_have_text("No save yet")
    apply(table, row, rogue, 21)
    check = {
        "type": "check",
        "content": "Reflex",
        "speaker": {"token": rogue.split(".")[-1]},
        "system": {"reference": message, "subject": {"save": "ref"}},
        "rolls": [d20(20, 2)],
    }
    table.post(check)
    expect(row).to_contain_text("A save was rolled after this was applied")
    expect(gm.locator(".gambeson-count")).to_have_text("1 open")
    press(row, "Let it stand")
    expect(gm.locator(".gambeson-count")).to_be_hidden()
    expect(row).not_to_contain_text("A save was rolled")
    press(row, "Undo")
    expect(row.locator(BADGE)).to_have_text("Saved")
    wait_for_health(table, rogue)


def test_a_dismissed_warning_keeps_its_stored_name(table):
    """A world holds it as `stands`. Under any other name the daemon would refuse the undone row."""
    rogue = table.add_token(table.add_actor(pf1(item("feat", "Evasion"))))
    gm = table.join_synced()
    save = {"dc": 25, "type": "ref"}
    message = table.attack([rogue], FIREBALL, item=SPELL, action=REFLEX_HALF, save=save)
    row = rows(gm, message)
    apply(table, row, rogue, 21)
    check = {"reference": message, "subject": {"save": "ref"}}
    speaker = {"token": rogue.split(".")[-1]}
    table.post(
        {"type": "check", "content": "", "speaker": speaker, "system": check, "rolls": [d20(20)]}
    )
    expect(row).to_contain_text("A save was rolled")
    [(key, record)] = table.flag(message, "rows").items()
    [attempt_id] = record["landings"]
    table.update(message, {f"flags.gambeson.rows.{key}.stands": attempt_id})
    expect(row).not_to_contain_text("A save was rolled")
    press(row, "Undo")
    expect(row.locator(BADGE)).to_have_text("Saved")


def test_an_amount_is_not_called_halved(table):
    """Half changes nothing once an Amount is typed, whichever comes first."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([skeleton], HEAVY)
    row = opened(rows(gm, message))
    type_into(row.get_by_label("Amount"), "17")
    expect(row.get_by_label("Half")).to_be_disabled()
    click_pf1(gm, message, [skeleton], ratio=0.5)
    expect(row).to_contain_text(re.compile("Applied 17 .*in place of all that"))
    expect(row).not_to_contain_text("Halved")


def test_an_amount_just_before_apply_all(table):
    """It is stored first, even on a row that had nothing to apply."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    found = rows(gm, table.attack([skeleton], SLASH, entry(d20(15), damage(2, "slashing")), SLASH))
    opened(found.nth(1)).get_by_label("Amount").press_sequentially("5")
    press(gm, "Apply all 2 hits")
    expect(found).to_contain_text(["Applied 3 ", "Applied 5 ", "Applied 3 "])
    wait_for_health(table, skeleton, offset=-11)
    expect(notifications(gm)).to_have_count(0)


def test_amounts_that_are_odd(table):
    """Each that is not valid gets its own reason and applies nothing. 0 closes the row."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    row = opened(rows(gm, table.attack([skeleton], SLASH)))
    for typed, reason in [
        ("-5", "below 0"),
        ("2.5", "not a whole number"),
        ("100000", "not from 0"),
    ]:
        row.get_by_label("Amount").fill(typed)
        press(row, "Apply 3")
        expect(notifications(gm).last).to_contain_text(reason)
        expect(row.get_by_role("alert").first).to_contain_text(reason)
    row.get_by_label("Amount").fill("0")
    press(row, "Apply 3")
    expect(row).to_contain_text("Applied 0 damage")
    expect(notifications(gm)).to_have_count(3)
    assert hit_points(table, skeleton) == {}


def test_a_token_that_got_rows_by_mistake(table):
    """After Undo, Apply all passes it over, and it can be taken off and put back."""
    meant, mistaken = token_of(table, "skeleton"), token_of(table, "werewolf")
    gm = table.join_synced()
    message = table.attack([meant], HEAVY, HEAVY)
    found = rows(gm, message)
    click_pf1(gm, message, [mistaken])
    expect(found.nth(1)).to_contain_text("Applied 16 ")
    press(opened(found.nth(1)), "Remove target")
    expect(notifications(gm)).to_contain_text(["Undo that first"])
    press(found.nth(1), "Undo")
    press(gm, "Apply all 2 hits")
    wait_for_health(table, meant, offset=-42)
    press(found.nth(1), "Remove target")
    expect(found).to_contain_text(["Applied 21 "] * 2)
    expect(found).to_have_count(2)
    wait_for_health(table, mistaken)
    press(opened(found.first), "Add selected tokens")
    expect(found).to_have_count(4)


def test_a_full_attack_that_is_split(table):
    """An attack that went to one target is no longer open for the other, nor in Apply all."""
    first, second = token_of(table, "skeleton"), token_of(table, "skeleton")
    gm = table.join_synced()
    found = rows(gm, table.attack([first, second], SLASH, HEAVY))
    apply(table, found.nth(0), first, 3)
    expect(gm.get_by_role("button", name="Apply all 2 hits")).to_be_visible()
    apply(table, found.nth(3), second, 21)
    expect(gm.locator(".gambeson-done")).to_have_count(4)
    expect(gm.locator(".gambeson-count")).to_be_hidden()

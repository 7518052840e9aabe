"""Without the daemon, a tab applies what it was shown, or asks. It never works an amount out."""

import re

from playwright.sync_api import expect

from tests.browser.combat import (
    SLASH,
    apply,
    click_pf1,
    hit_points,
    kill,
    opened,
    rows,
    threat,
    token_of,
    type_amount,
    use_dialog,
    wait_for_health,
)
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OWNER
from tests.browser.table import hold_replies, notifications, press, release_replies
from tests.support.actors import case, pf1, suit
from tests.support.daemon import wait_for

STAB = entry(d20(15, 10), damage(5, "bludgeoning"), damage(12, "precision"))


def test_a_row_that_was_shown_keeps_its_amount(table):
    """A rogue on an ooze, a sap on a skeleton and a ghost on a knight, for a GM and a player."""
    ooze, skeleton = token_of(table, "ooze", OWNER), token_of(table, "skeleton")
    knight = table.add_token(table.add_actor(pf1(suit("Plate", 9, 2))))
    ghost = table.add_actor(case("ghost"))
    gm, player = table.join_synced(), table.join("player")
    stab = table.attack([ooze], STAB, STAB)
    sap = table.attack([skeleton], entry(d20(15), damage(20, "bludgeoning")), tags="nonlethal")
    touch = table.attack([knight], entry(d20(15, 20), damage(14, "slashing")), attacker=ghost)
    expect(rows(player, stab)).to_contain_text(["Apply 5 "] * 2)
    expect(rows(gm, touch)).to_contain_text("Apply 14 ")
    kill(table, gm)

    expect(opened(rows(player, stab).first)).to_contain_text("stays as it was shown")
    apply(table, rows(player, stab).first, ooze, 5)
    click_pf1(gm, stab, [ooze], index=1)
    wait_for_health(table, ooze, offset=-10)
    click_pf1(gm, sap, [skeleton])
    expect(rows(gm, sap)).to_contain_text("Applied 0 ")
    click_pf1(gm, touch, [knight])
    wait_for_health(table, knight, offset=-14)
    assert hit_points(table, skeleton) == {}
    press(rows(gm, touch), "Undo")
    wait_for_health(table, knight)
    apply(table, rows(gm, touch), knight, 14)


def test_each_of_pf1s_buttons_has_its_amount(table):
    """Whole, half and critical on a threat. The working is there once the daemon is back."""
    whole, half, critical = tokens = [token_of(table, "skeleton") for _ in range(3)]
    gm = table.join_synced()
    message = table.attack(tokens, threat(d20(10)))
    found = rows(gm, message)
    expect(found).to_contain_text(["Threat"] * 3)
    kill(table, gm)
    click_pf1(gm, message, [whole])
    click_pf1(gm, message, [half], ratio=0.5)
    click_pf1(gm, message, [critical], kind="critical")
    expect(found).to_contain_text(["Applied 21 ", "Applied 6 ", "Applied 31 "])
    for token, taken in zip(tokens, (21, 6, 31), strict=True):
        wait_for_health(table, token, offset=-taken)
    table.daemon.start()
    expect(found.locator(".gambeson-badge")).to_have_text(
        ["Threat → Hit"] * 2 + ["Threat → Critical"]
    )
    expect(opened(found.nth(1))).to_contain_text("halved = 15")


def test_any_other_card_asks(table):
    """Beside the last known defenses. Closing the window, or a slip, applies nothing."""
    skeleton = token_of(table, "skeleton")
    table.update(table.actor_of(skeleton), {"system.traits.di": ["cold"]})
    gm = table.join_synced()
    kill(table, gm)
    message = table.attack([skeleton], SLASH, SLASH)
    found, window = rows(gm, message), gm.locator(".window")
    expect(found).to_contain_text(["Not resolved"] * 2)
    expect(gm.locator(".gambeson-count")).to_have_text("2 open")
    click_pf1(gm, message, [skeleton])
    known = "Rolled: 12 slashing.*DR 4/armor.*DR 5/bludgeoning.*Immune to: cold.*undead"
    expect(window).to_contain_text(re.compile(known))
    expect(window.get_by_label("takes")).to_have_value("")
    type_amount(gm, "2.5")
    expect(window).to_contain_text("not a whole number")
    press(window, "Close")

    use_dialog(gm, message, [skeleton], Reduction=5)
    expect(window).to_contain_text("pf1's dialog came to 7")
    type_amount(gm, 4)
    expect(notifications(gm).last).to_have_text("Applied damage to 1 targets")
    press(found.last, "Type amount")
    window.get_by_label("Nonlethal").click()
    type_amount(gm, 2)
    wait_for_health(table, skeleton, offset=-4, nonlethal=2)
    table.daemon.start()
    table.settle()
    expect(found).to_contain_text(["TypedApplied 4 damage", "TypedApplied 2 nonlethal"])


def test_a_row_whose_choices_have_changed_asks(table):
    """A save that is rolled meanwhile takes its amount away, until the daemon is back."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    fireball = {
        "action": {"save": {"description": "Reflex half"}},
        "save": {"dc": 15, "type": "ref"},
    }
    message = table.attack([skeleton], entry(None, damage(21, "fire")), **fireball)
    for page in (gm, player):
        expect(rows(page, message)).to_contain_text("Apply 21 ")
    kill(table, gm)
    table.update(message, {"flags.pf1.targetDefense": {f"{skeleton}.save.ref": 15}})
    for page in (gm, player):
        expect(rows(page, message)).to_contain_text("Not resolved")
    table.update(table.actor_of(skeleton), {"system.attributes.naturalAC": 3})
    expect(rows(player, message)).to_contain_text("Stale")
    expect(player.locator(".target .gambeson-outdated")).to_have_count(3)
    table.daemon.start()
    for page in (gm, player):
        expect(rows(page, message)).to_contain_text("Apply 10 ")
        expect(page.locator(".gambeson-outdated")).to_have_count(0)


def test_a_daemon_that_hangs(table):
    """A row that was shown lands once, and after 20 seconds a new one comes by itself."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    shown = rows(player, table.attack([skeleton], SLASH))
    expect(shown).to_contain_text("Apply 3 ")
    gm.clock.install()
    hold_replies(gm)
    press(shown, "Apply 3")
    message = table.attack([skeleton], SLASH)
    gm.wait_for_function("standin.held > 1")
    gm.clock.run_for(20_000)
    wait_for_health(table, skeleton, offset=-3)
    for page in (gm, player):
        expect(rows(page, message)).to_contain_text(re.compile("Not resolved|Stale"))
    release_replies(gm)
    for page in (gm, player):
        expect(rows(page, message)).to_contain_text("Apply 3 ")
    assert hit_points(table, skeleton) == {"offset": -3}


def test_a_hit_that_would_have_to_make_up_for_its_sneak_attack(table):
    """Its critical button was worked out before that landed, so it asks."""
    skeleton, rogue = token_of(table, "skeleton"), table.add_actor(case("monk"))
    gm = table.join_synced()
    hit = table.attack([skeleton], threat(d20(10)), attacker=rogue)
    expect(rows(gm, hit)).to_contain_text("Threat")
    sneak = table.attack([skeleton], entry(None, damage(10, "precision")), attacker=rogue)
    expect(rows(gm, sneak)).to_contain_text("Waits for its hit")
    knows_of_it = """async (id) => {
        const { answers } = await import("/modules/gambeson/scripts/cards/answers.js");
        const message = game.messages.get(id);
        const [target] = message.system.targets;
        return answers.rowAt({ message, index: 0, target }).has_sneak_attack;
    }"""
    wait_for(lambda: gm.evaluate(knows_of_it, hit.split(".")[1]))
    kill(table, gm)
    click_pf1(gm, sneak, [skeleton])
    wait_for_health(table, skeleton, offset=-10)
    click_pf1(gm, hit, [skeleton], kind="critical")
    type_amount(gm, 31)
    expect(rows(gm, hit)).to_contain_text("TypedApplied 31 ")


def test_a_save_after_a_typed_amount(table):
    """It is pointed out, though nobody can tell what it would have changed."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    kill(table, gm)
    message = table.attack(
        [skeleton], entry(None, damage(21, "fire")), save={"dc": 15, "type": "ref"}
    )
    press(rows(gm, message), "Type amount")
    type_amount(gm, 21)
    wait_for_health(table, skeleton, offset=-21)
    table.update(message, {"flags.pf1.targetDefense": {f"{skeleton}.save.ref": 15}})
    expect(rows(gm, message)).to_contain_text("A save was rolled after this amount was typed")


def test_a_gm_who_leaves_without_answering(table):
    """The player's row does not wait for that answer."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    message = table.attack([skeleton], SLASH)
    expect(rows(player, message)).to_contain_text("Apply 3 ")
    hold_replies(gm)
    table.update(message, {"flags.another-module.note": 1})
    gm.wait_for_function("standin.held > 1")
    gm.close()
    player.wait_for_function("!game.users.activeGM")
    press(rows(player, message), "Apply 3")
    wait_for_health(table, skeleton, offset=-3)
    # Half as long as the relay would wait for a GM who is still there.
    expect(rows(player, message)).to_contain_text("Applied 3 ", timeout=15_000)

"""pf1's own buttons and a row's Apply lead to the same hit, which lands once."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.combat import (
    SLASH,
    apply,
    click_pf1,
    hit_points,
    rows,
    threat,
    token_of,
    wait_for_health,
)
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OWNER
from tests.browser.table import notifications, press, wait_for_state
from tests.support.actors import case

HEAVY = entry(d20(15), damage(30, "slashing"))
BOTH = pytest.mark.parametrize("is_down", [False, True], ids=["up", "down"])


def kill(table, gm):
    table.daemon.kill()
    wait_for_state(gm, "Unreachable")


@BOTH
def test_a_plain_click_applies_the_variants_amount(table, is_down):
    """Whole, half and critical, less 9 points of reduction, and never a second time."""
    whole, half, critical = tokens = [token_of(table, "skeleton") for _ in range(3)]
    gm = table.join_synced()
    if is_down:
        kill(table, gm)
    message = table.attack(tokens[:2], threat(d20(10)))
    click_pf1(gm, message, [whole])
    wait_for_health(table, whole, offset=-21)
    click_pf1(gm, message, [half], ratio=0.5)
    wait_for_health(table, half, offset=-6)
    click_pf1(gm, message, [critical], kind="critical")
    wait_for_health(table, critical, offset=-31)
    click_pf1(gm, message, [whole])
    expect(notifications(gm).last).to_contain_text("already applied")
    if is_down:
        table.daemon.start()
        table.settle()
    shown = ["Applied 21 ", re.compile("Halved by Gamemaster.*Applied 6 "), "Applied 31 "]
    expect(rows(gm, message)).to_contain_text(shown)
    expect(gm.get_by_role("button", name="Apply")).to_have_count(0)
    assert hit_points(table, whole) == {"offset": -21}


@pytest.mark.parametrize(
    ("is_down", "typed", "taken"), [(False, 7, 19), (False, 0, 26), (True, 5, 21)]
)
def test_the_dialog_includes_the_variants_reduction(table, is_down, typed, taken):
    """Armor's 4 come off as well as what the dialog took off, and its DR 5 does not count twice."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    if is_down:
        kill(table, gm)
    message = table.attack([skeleton], HEAVY)
    click_pf1(gm, message, [skeleton], modifiers=["Shift"])
    gm.get_by_label("Reduction").fill(str(typed))
    press(gm, "Deal")
    expect(rows(gm, message)).to_contain_text(f"Applied {taken} ")
    wait_for_health(table, skeleton, offset=-taken)


def test_the_flag_knows_the_kind_of_damage(table):
    """With the daemon down a row names, and pf1's button takes off, only what meets that hit."""
    skeleton, wolf = token_of(table, "skeleton"), token_of(table, "werewolf")
    table.update(table.actor_of(skeleton), {"system.traits.di": ["cold"]})
    gm = table.join_synced()
    kill(table, gm)
    spell, silver = {"item": {"type": "spell"}}, {"action": {"normalMaterial": "mithral"}}
    for token, kind, fields, words, taken in [
        (skeleton, "fire", spell, "none", 20),
        (skeleton, "cold", spell, "cold: immune", 0),
        (skeleton, "bludgeoning", {"action": {"enhancementBonus": 1}}, "none", 20),
        (wolf, "slashing", silver, r"[^,]*\(-4\)", 16),
    ]:
        message = table.attack([token], entry(None, damage(20, kind)), **fields)
        expect(rows(gm, message)).to_contain_text(re.compile(f"reduction: {words}$"))
        click_pf1(gm, message, [token])
        expect(rows(gm, message)).to_contain_text(f"Applied {taken} ")


def test_what_the_last_release_stored(table):
    """Its applied rows stay applied, and its flags still name a reduction."""
    skeleton = table.add_token(table.add_actor(case("skeleton")), linked=True)
    gm = table.join_synced()
    stored = {f"{skeleton.replace('.', '_')}_0": {"target": skeleton, "half": True, "applied": 6}}
    message = table.attack([skeleton], HEAVY, HEAVY, flags={"gambeson": {"rows": stored}})
    expect(rows(gm, message)).to_contain_text(["Applied 6 damage", "Apply 21 damage"])
    click_pf1(gm, message, [skeleton])
    expect(notifications(gm)).to_contain_text(["already applied"])
    assert hit_points(table, skeleton) == {}
    kill(table, gm)
    table.update(table.actor_of(skeleton), {"flags.gambeson.derived.at_the_table": None})
    reduction = table.flag(table.actor_of(skeleton))["card"]["reduction"]
    expect(rows(gm, message).last).to_contain_text(reduction)


def test_with_no_gm_online(table):
    """What a player applies alone shows as applied to the GM, who can undo it."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    derived = table.flag(table.actor_of(skeleton))
    gm.close()
    player.wait_for_function("!game.users.activeGM")
    message = table.attack([skeleton], SLASH)
    click_pf1(player, message, [skeleton])
    wait_for_health(table, skeleton, offset=-3)
    row = rows(table.join_synced(), message)
    expect(row).to_contain_text("Applied 3 damage")
    assert table.flag(table.actor_of(skeleton)) == derived
    press(row, "Undo")
    wait_for_health(table, skeleton)
    apply(table, row, skeleton, 3)


def test_two_tabs_without_a_writer(table):
    """With the daemon down both of a GM's tabs hear a request, and only one carries it out."""
    skeleton = token_of(table, "skeleton", OWNER)
    tabs = [table.join_synced(), table.join()]
    player, second = table.join("player"), table.join("gm2")
    for tab in tabs:
        kill(table, tab)
    message = table.attack([skeleton], HEAVY)
    table.update(table.actor_of(skeleton), {"system.attributes.hp.offset": -30})
    click_pf1(player, message, [skeleton])
    wait_for_health(table, skeleton, offset=-51)
    press(second, "Undo")
    wait_for_health(table, skeleton, offset=-30)
    for tab in tabs * 3:
        tab.evaluate("standin.request('ping')")
    offsets = [
        write for write in table.world.writes if "offset" in str(write.changes.get("system"))
    ]
    assert len(offsets) == 3
    stored = next(iter(table.flag(message, "rows").values()))
    assert len(stored["landings"]) == 1
    expect(notifications(player)).to_have_count(0)


def test_other_modules_have_their_say(table):
    """They get pf1's context, and the row shows what was really taken, or stays open."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    gm.evaluate("""() => void Hooks.on("pf1ApplyDamage", (actor, options) => {
        const { action, attackIndex, instances, isCritical, item, message, reduction } = options;
        standin.context = [message.uuid, item.type, !!action, attackIndex, isCritical];
        standin.context.push(reduction > 0, !instances);
        options.reduction += standin.absorbs;
    })""")
    message = table.attack([skeleton], SLASH, HEAVY)
    row = rows(gm, message).last
    gm.evaluate("standin.absorbs = 99")
    press(row, "Apply 21")
    expect(notifications(gm)).to_contain_text(["nothing was done"])
    assert gm.evaluate("standin.context") == [message, "weapon", True, 1, False, True, True]
    gm.evaluate("standin.absorbs = 5")
    press(row, "Apply 21")
    expect(row).to_contain_text("Applied 16 damage")
    assert hit_points(table, skeleton) == {"offset": -16}

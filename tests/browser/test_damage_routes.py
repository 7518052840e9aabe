"""pf1's own buttons and a row's Apply lead to the same hit, which lands once."""

import pytest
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
from tests.browser.table import notifications, press
from tests.support.actors import case, pf1

HEAVY = entry(d20(15), damage(30, "slashing"))


def test_a_plain_click_applies_the_variants_amount(table):
    """Whole, half and critical, less 9 points of reduction, and never a second time."""
    whole, half, critical = tokens = [token_of(table, "skeleton") for _ in range(3)]
    gm = table.join_synced()
    message = table.attack(tokens[:2], threat(d20(10)))
    click_pf1(gm, message, [whole])
    wait_for_health(table, whole, offset=-21)
    click_pf1(gm, message, [half], ratio=0.5)
    wait_for_health(table, half, offset=-6)
    click_pf1(gm, message, [critical], kind="critical")
    wait_for_health(table, critical, offset=-31)
    click_pf1(gm, message, [whole])
    expect(notifications(gm).last).to_contain_text("already applied")
    found = rows(gm, message)
    expect(found).to_contain_text(["Applied 21 ", "Applied 6 ", "Applied 31 "])
    expect(found.locator(".gambeson-badge")).to_have_text(
        ["Threat → Hit"] * 2 + ["Threat → Critical"]
    )
    expect(opened(found.nth(1))).to_contain_text("Halved by Gamemaster")
    expect(gm.get_by_role("button", name="Apply")).to_have_count(0)
    assert hit_points(table, whole) == {"offset": -21}


@pytest.mark.parametrize(("typed", "taken"), [(7, 19), (0, 26)])
def test_the_dialog_includes_the_variants_reduction(table, typed, taken):
    """Armor's 4 come off as well as what the dialog took off, and its DR 5 does not count twice."""
    skeleton = token_of(table, "skeleton")
    gm = table.join_synced()
    message = table.attack([skeleton], HEAVY)
    use_dialog(gm, message, [skeleton], Reduction=typed)
    expect(rows(gm, message)).to_contain_text(f"Applied {taken} ")
    wait_for_health(table, skeleton, offset=-taken)


def test_the_dialogs_boxes_and_its_announcement(table):
    """Nonlethal and As Wounds count, and it tells of the targets that took damage."""
    guards = [table.add_token(table.add_actor(pf1(natural=9))) for _ in range(3)]
    gm = table.join_synced()
    message = table.attack(guards, HEAVY)
    use_dialog(gm, message, guards[:2], tick="Nonlethal")
    expect(notifications(gm)).to_have_text(["Applied damage to 2 targets"])
    wait_for_health(table, guards[1], nonlethal=21)

    table.set_setting("pf1.woundsAndVigor", True)
    table.settle()
    use_dialog(gm, message, guards[2:], tick="As Wounds")
    expect(rows(gm, message)).to_contain_text(
        ["Applied 21 nonlethal"] * 2 + ["Applied 21 as wounds"]
    )
    attributes = table.source(table.actor_of(guards[2]))["system"]["attributes"]
    assert (attributes["wounds"], attributes.get("vigor")) == ({"offset": -21}, None)


@pytest.mark.parametrize("is_on_the_scene", [True, False])
def test_with_nothing_selected(table, is_on_the_scene):
    """The user's own character takes it once, by its token on the card's scene or by none."""
    hero = table.add_actor(case("skeleton"), OWNER)
    here = table.create("Scene", None, {})
    elsewhere = table.add_token(hero, linked=True)
    target = table.add_token(hero, here, linked=True) if is_on_the_scene else hero
    table.join_synced()
    player = table.join("player")
    player.evaluate("uuid => void (game.user.character = standin.find(uuid))", hero)
    message = table.attack([], HEAVY, speaker={"scene": here.removeprefix("Scene.")})
    click_pf1(player, message, [])
    expect(rows(player, message)).to_contain_text("Applied 21 ")
    assert [record["target"] for record in table.flag(message, "rows").values()] == [target]
    click_pf1(player, message, [elsewhere])
    expect(notifications(player)).to_contain_text(["already applied"])
    expect(rows(player, message)).to_have_count(1)
    assert hit_points(table, elsewhere) == {"offset": -21}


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
    gm.reload()
    expect(opened(rows(gm, message).last)).to_contain_text(reduction)


def test_a_save_that_the_last_release_overruled(table):
    """Its unticked Half still stands against a save that was made."""
    skeleton = token_of(table, "skeleton")
    stored = {f"{skeleton.replace('.', '_')}_0": {"target": skeleton, "half": False}}
    fireball = {
        "action": {"save": {"description": "Reflex half"}},
        "save": {"dc": 15, "type": "ref"},
    }
    burn = entry(None, damage(21, "fire"))
    message = table.attack([skeleton], burn, burn, flags={"gambeson": {"rows": stored}}, **fireball)
    table.update(message, {"flags.pf1.targetDefense": {f"{skeleton}.save.ref": 15}})
    expect(rows(table.join_synced(), message)).to_contain_text(["Apply 21 ", "Apply 10 "])


def test_with_no_gm_online(table):
    """What a player applies alone shows as applied to the GM, who can undo it."""
    skeleton = token_of(table, "skeleton", OWNER)
    gm, player = table.join_synced(), table.join("player")
    derived = table.flag(table.actor_of(skeleton))
    gm.close()
    player.wait_for_function("!game.users.activeGM")
    message = table.attack([skeleton], SLASH)
    click_pf1(player, message, [skeleton])
    type_amount(player, 3)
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
    type_amount(player, 21)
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
    expect(row).to_contain_text("5 of the 21 did not reach its hit points")
    assert hit_points(table, skeleton) == {"offset": -16}


def test_two_linked_tokens_of_one_actor_are_one_target(table):
    """Both are targeted, but they share their hit points, so the hit lands once."""
    skeleton = table.add_actor(case("skeleton"))
    first, second = (table.add_token(skeleton, linked=True) for _ in range(2))
    gm = table.join_synced()
    row = rows(gm, table.attack([first, second], SLASH))
    expect(row).to_have_count(1)
    apply(table, row, first, 3)
    expect(row).to_have_count(1)
    gm.evaluate("uuids => standin.select(uuids)", [first, second])
    expect(rows(gm, table.attack([], SLASH))).to_have_count(1)

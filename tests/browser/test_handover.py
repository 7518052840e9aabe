"""A world passes between computers, each with a daemon and a config of its own."""

import pytest
from playwright.sync_api import expect

from tests.browser.combat import hit_points, opened, rows, threat
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import open_panel, press, wait_for_state
from tests.support.actors import case
from tests.support.daemon import wait_for
from tests.support.own import HALF_ARMOR

BLOW = entry(d20(15, 20), damage(20, "slashing"))


@pytest.fixture
def table(set_table):
    return set_table(config=HALF_ARMOR)


def hand_over(table, start_daemon):
    """Returns the knight, its token, and the tab of a second GM whose daemon has the defaults."""
    knight = table.add_actor(case("knight"))
    token = table.add_token(knight, linked=True)
    first = table.join_synced()
    second = table.join("gm2", daemon=start_daemon())
    table.results_written()
    first.close()
    wait_for_state(second, "OtherRules")
    return knight, token, second


def test_no_number_changes_unasked(table, start_daemon):
    """The second GM is asked, and adopts the world's own variant. The first comes back in peace."""
    knight, token, second = hand_over(table, start_daemon)
    before = table.flag(knight)
    expect(open_panel(second, knight)).to_contain_text("Rules differ")
    window = second.locator(".window")
    expect(window.locator("tr").nth(1)).to_have_text("VariantOur armor ruleArmor as DR")
    row = rows(second, table.attack([token], BLOW, roller=second, author="gm2"))
    expect(row).to_contain_text("Not resolved")

    press(window, "Keep the world's rules")
    expect(row).to_contain_text("Apply 13 ")
    first = table.join()
    wait_for_state(first, "Connected")
    table.settle()
    expect(first.locator(".window")).to_have_count(0)
    assert (table.results_written(), table.flag(knight)) == ([], before)


def test_the_second_gm_may_bring_other_rules(table, start_daemon):
    """Then it is the first who is asked on coming back."""
    knight, _, second = hand_over(table, start_daemon)
    press(second.locator(".window"), "Switch the world")
    wait_for(lambda: table.flag(knight)["variant"] == "armor-as-dr")
    first = table.join()
    expect(first.locator(".window")).to_contain_text("VariantArmor as DROur armor rule")
    assert table.flag(knight)["variant"] == "armor-as-dr"


def test_a_token_under_the_second_gms_own_variant(set_table, start_daemon):
    table = set_table()
    token = table.add_token(table.add_actor(case("knight")))
    table.join_synced().close()
    table.join("gm2", daemon=start_daemon(config='[variants.mine]\nvalues.ac = "base.ac + 5"'))
    actor = table.actor_of(token)
    table.update(actor, {"flags.gambeson.overrides.variant": "mine"})
    wait_for(lambda: table.flag(actor)["variant"] == "mine")
    table.settle()
    expect(table.join().locator(".window")).to_contain_text("Own variant mine")
    assert table.flag(actor)["variant"] == "mine"


def test_a_gms_own_config(table):
    """An edit made while the daemon was stopped applies unasked. A config that is lost does not."""
    knight = table.add_actor(case("knight"))
    gm = table.join_synced()
    table.daemon.stop()
    edited = HALF_ARMOR.replace('variant = "our-armor"', 'variant = "components"')
    table.daemon.config.write_text(edited, encoding="utf-8")
    table.daemon.start()
    wait_for(lambda: table.flag(knight)["variant"] == "components")
    table.settle()
    table.daemon.stop()
    table.daemon.config.unlink()
    table.daemon.start()
    press(gm.locator(".window"), "Keep the world's rules")
    table.settle()
    assert table.flag(knight)["variant"] == "components"
    assert "other rules" in table.daemon.log()


def test_a_world_from_the_last_release(table, start_daemon):
    """It remembers nothing, but its sheets tell the variant."""
    knight = table.add_actor(case("knight"))
    table.join_synced().close()
    del table.world.settings["gambeson.rules"]
    second = table.join("gm2", daemon=start_daemon())
    press(second.locator(".window"), "Keep the world's rules")
    expect(second.locator(".window")).to_contain_text("there is no variant 'our-armor'")
    assert table.flag(knight)["variant"] == "our-armor"
    wait_for_state(table.join(), "Connected")


@pytest.mark.parametrize(
    ("config", "difference"),
    [
        ("armor_as_dr.level_bonus = false", "Knight: DR/armor"),
        ('scope = "pcs"', "Skeleton: Variantstandardarmor-as-dr"),
    ],
)
def test_the_options_of_a_world_from_the_last_release(set_table, start_daemon, config, difference):
    """Its numbers betray them, though both daemons have the same variant."""
    table = set_table(config=config)
    table.add_actor(case("knight"))
    table.add_actor(case("skeleton"))
    table.join_synced().close()
    del table.world.settings["gambeson.rules"]
    table.results_written()
    second = table.join("gm2", daemon=start_daemon())
    expect(second.locator(".window")).to_contain_text(difference)
    press(second.locator(".window"), "Keep the world's rules")
    expect(second.locator(".window")).to_contain_text("the world's options are not known")
    wait_for_state(table.join(), "Connected")
    table.settle()
    assert table.results_written() == []


@pytest.mark.parametrize("is_running", [True, False])
def test_one_gm_on_two_computers(set_table, start_daemon, is_running):
    """Only one rolls and applies, whether or not the other's daemon runs, until it has left."""
    table, other = set_table(), start_daemon()
    skeleton = table.add_token(table.add_actor(case("skeleton"), player=3))
    assert other.token
    if not is_running:
        other.stop()
    first = table.join_synced()
    second, player = table.join(daemon=other), table.join("player")
    wait_for_state(second, "OtherComputer" if is_running else "Unreachable")
    for page in (first, second):
        page.evaluate("standin.dice = [1]")
    message = table.attack([skeleton], threat(d20(10)), BLOW)
    press(rows(player, message).first, "Roll critical defense")
    press(rows(player, message).first, "Apply 31")
    opened(rows(second, message).last).get_by_label("Half").click()
    press(rows(second, message).last, "Apply 1 ")
    expect(rows(player, message)).to_contain_text(["Applied 31 ", "Applied 1 "])
    wait_for(lambda: hit_points(table, skeleton) == {"offset": -32})
    assert [page.evaluate("standin.rolled") for page in (first, second)] == [["1d20"], []]

    first.close()
    if not is_running:
        other.start()
    wait_for_state(second, "Connected")
    expect(rows(player, table.attack([skeleton], BLOW, roller=second))).to_contain_text("Apply 11 ")

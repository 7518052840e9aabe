"""Each ready house rule, from the Rules window to Apply and Undo, with a player rolling."""

import pytest
from playwright.sync_api import expect

from tests.browser.combat import click_pf1, opened, rows, wait_for_health
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.standin.world import OWNER
from tests.browser.table import notifications, open_panel, open_window, press
from tests.support.actors import levels, pf1, suit

# AC 18 and touch 10.
GUARD = pf1(levels(9, hp=90), suit("Mail", 8, equipmentSubtype="heavyArmor"), kind="character")
# pf1's own die would miss. The guard's 4 stands for a 17, which is 17 in all.
SWORD = entry(d20(2, 0), damage(20, "slashing"))


@pytest.mark.parametrize(
    ("title", "strip", "dice", "health"),
    [
        ("Half of armor as DR", "Armor DR4", [4], {"offset": -16}),
        (
            "DR by damage type",
            "DR6, 4 against piercing, 2 against bludgeoning",
            [4],
            {"offset": -14},
        ),
        ("Glancing blows", "Damage takenhalf, all on a roll of 18+", [4], {"offset": -10}),
        ("Armor die", "DR1d8", [4, 7], {"offset": -13}),
        ("Class defense bonus", "Defense bonus5", [3], {"offset": -20}),
        ("Damage conversion", "Converted8", [3], {"offset": -12, "nonlethal": 8}),
    ],
)
def test_from_the_rules_window_to_undo(set_table, title, strip, dice, health):
    table = set_table(config="# Mine\n")
    guard = table.add_actor(GUARD, OWNER)
    token = table.add_token(guard, linked=True)
    gm, player = table.join_synced(), table.join("player")
    form = open_window(gm, guard, "Rules").locator("form")
    expect(form).to_contain_text("gambeson config copy")
    form.get_by_label("Variant").select_option(label=title)
    form.get_by_label("Defender rolls").select_option(label="Player characters")
    press(form, "Save")
    expect(open_panel(gm, guard)).to_contain_text(strip)
    figure = open_panel(gm, guard).locator(".gambeson-figures > div", has_text=strip)
    expect(figure).to_be_in_viewport(ratio=1)
    table.settle()

    gm.evaluate("dice => { standin.dice = dice; }", dice)
    message = table.attack([token], SWORD)
    row = rows(player, message)
    expect(row.locator(".gambeson-badge")).to_have_text("Attacked")
    for button in ["Roll to defend", "Roll armor 1d8"][: len(dice)]:
        press(row, button)
    press(row, "Apply")
    wait_for_health(table, token, **health)
    assert gm.evaluate("standin.rolled") == ["1d20", "1d8"][: len(dice)]
    press(rows(gm, message), "Undo")
    wait_for_health(table, token)


def test_the_gm_rolls_for_an_absent_player(set_table):
    """pf1's own button rolls the armor die that is left, and the row shows it."""
    table = set_table(config='variant = "armor-die"\ndefender_rolls = "pcs"')
    token = table.add_token(table.add_actor(GUARD, OWNER), linked=True)
    gm = table.join_synced()
    gm.evaluate("standin.dice = [4, 7]")
    message = table.attack([token], SWORD)
    row = rows(gm, message)
    press(row, "Roll to defend")
    expect(row).to_contain_text("Armor 1d8")
    click_pf1(gm, message, [token])
    wait_for_health(table, token, offset=-13)
    expect(row).to_contain_text("Applied 13")
    expect(opened(row)).to_contain_text("House rule: DR 7, as 1d8 shows 7")

    gm.evaluate("standin.dice = [2]")
    click_pf1(gm, table.attack([token], SWORD), [token], ratio=0.5)
    wait_for_health(table, token, offset=-13 - (10 - 2))
    expect(notifications(gm)).to_have_count(0)

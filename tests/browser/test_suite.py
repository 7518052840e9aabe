"""Beside Nevela's Automation Suite, a target loses what its row says."""

import pytest
from playwright.sync_api import expect

from tests.browser.combat import (
    apply,
    click_pf1,
    opened,
    rows,
    threat,
    type_into,
    use_dialog,
    wait_for_health,
)
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import press
from tests.support.actors import item, pf1

SUITE = "nevelas-automation-suite"
HEAVY = entry(d20(15), damage(30, "slashing"))


@pytest.fixture
def table(set_table):
    table = set_table()
    table.world.has_suite = True
    return table


def buff(name, *, active, **effects):
    return item("buff", name, active=active) | {"flags": {SUITE: {"itemReactiveEffects": effects}}}


def stoneskin(*, active):
    pool = {"enabled": True, "preset": "stoneskin", "remaining": 70, "capacity": 70}
    return buff("Stoneskin", active=active, absorption=pool)


def guard(table, *items):
    """With DR/armor 4 and DR 5/silver."""
    dr = {"value": [{"amount": 5, "types": ["alchemicalSilver", ""], "operator": True}]}
    return table.add_token(table.add_actor(pf1(*items, natural=4, dr=dr)), linked=True)


def test_a_plain_click_keeps_the_gms_word(table):
    """Amount, Half and Ignore DR count, and its on-hit effects hear of what was taken."""
    target = guard(table)
    gm = table.join_synced()
    message = table.attack([target], *[HEAVY] * 5)
    found = rows(gm, message)
    type_into(opened(found.nth(1)).get_by_label("Amount"), "2")
    opened(found.nth(2)).get_by_label("Half").click()
    opened(found.nth(3)).get_by_label("Ignore DR").click()
    for index, taken in enumerate([21, 2, 6, 30, 6]):
        click_pf1(gm, message, [target], index=index, ratio=0.5 if index == 4 else 1)
        expect(found.nth(index)).to_contain_text(f"Applied {taken} ")
    wait_for_health(table, target, offset=-65)
    gm.wait_for_function("standin.onHit.length === 5")
    assert gm.evaluate("standin.onHit") == [21, 2, 6, 30, 6]


def test_nothing_is_taken_off_twice(table):
    """Not DR, for a pool that is switched off, and not the variant's, for its critical immunity."""
    immunity = buff("Iron Body", active=True, grantedDefenses={"criticalImmunity": True})
    plain, immune = guard(table, stoneskin(active=False)), guard(table, immunity)
    gm = table.join_synced()
    row = rows(gm, table.attack([plain], HEAVY))
    expect(row).not_to_contain_text("Not counted")
    apply(table, row, plain, 21)
    row = rows(gm, table.attack([immune], threat(d20(10))))
    expect(row).to_contain_text("Not counted: Iron Body")
    gm.evaluate("standin.dice = [1]")
    press(row, "Roll critical defense")
    apply(table, row, immune, 31)


def test_a_pool_is_named_and_not_spent(table):
    """By any way to apply a hit, even one that the pool would have swallowed whole."""
    target = guard(table, stoneskin(active=True))
    gm = table.join_synced()
    message = table.attack([target], HEAVY, entry(d20(15), damage(10, "slashing")), HEAVY)
    found = rows(gm, message)
    expect(found).to_contain_text(["Not counted: Stoneskin"] * 3)
    apply(table, found.last, target, 21)
    click_pf1(gm, message, [target], index=1)
    wait_for_health(table, target, offset=-22)
    use_dialog(gm, message, [target], Reduction=5)
    wait_for_health(table, target, offset=-43)
    pool = table.source(table.item(table.actor_of(target), "Stoneskin"))["flags"][SUITE]
    assert pool["itemReactiveEffects"]["absorption"]["remaining"] == 70

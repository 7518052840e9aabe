"""Everything fits in both themes. With SCREENSHOTS=docs/images, this takes the docs' pictures."""

import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.combat import opened
from tests.browser.standin.cards import d20, damage, entry
from tests.browser.table import boxes, open_panel, press
from tests.support.actors import EXAMPLES

OVERFLOWING = """() => [...document.querySelectorAll(".gambeson, .gambeson div")]
    .filter((node) => node.scrollWidth > node.clientWidth + 1)
    .map((node) => node.className)"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_nothing_overflows(table, tmp_path, theme):
    """The strip, a card and the windows stay inside their frames."""
    knight, giant = (
        table.add_actor(json.loads((EXAMPLES / name).read_text(encoding="utf-8")))
        for name in ["party/human-knight.json", "monsters/quarry-giant.json"]
    )
    gm = table.join_synced()
    gm.emulate_media(color_scheme=theme)
    panel = open_panel(gm, knight)
    press(panel, "Breakdown")
    press(panel, "Overrides")
    press(gm, "Add")
    press(panel, "Connected")
    critical = {"critConfirm": {"total": 23, "options": {}}}
    target = table.add_token(knight, linked=True)
    table.attack(
        [target],
        entry(d20(20, 14), damage(19, "bludgeoning"), **critical),
        entry(d20(12, 9), damage(21, "bludgeoning")),
        entry(d20(18, 4), damage(18, "bludgeoning")),
        entry(d20(6, 4), damage(16, "bludgeoning")),
        entry(d20(17, 4), damage(18, "bludgeoning", "nonlethal"), damage(4, "fire")),
        attacker=giant,
        title="Quarry Giant: Greatclub",
    )
    found = gm.locator(".gambeson-row")
    expect(found.locator(".gambeson-badge")).to_have_text(["Threat", "Hit", "Hit", "Miss", "Hit"])
    press(found.nth(1), "Apply")
    expect(gm.get_by_role("button", name="Undo")).to_be_visible()
    opened(found.nth(2))
    expect(gm.locator(".gambeson-count")).to_have_text("3 open")
    assert gm.evaluate(OVERFLOWING) == []

    folder = Path(os.environ.get("SCREENSHOTS", tmp_path))
    gm.mouse.move(0, 0)
    for name, selector in [("panel", ".sheet"), ("card", "#chat")]:
        [box] = boxes(gm.locator(selector))
        gm.screenshot(path=folder / f"{name}-{theme}.png", clip=box, full_page=True)
    gm.screenshot(path=tmp_path / "page.png", full_page=True)

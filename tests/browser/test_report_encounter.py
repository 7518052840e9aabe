"""The party against its opponents, from the command and from Foundry's button."""

import pytest
from playwright.sync_api import expect

from tests.browser.report import PHONE, row
from tests.browser.table import notifications, open_window, press, requests_sent
from tests.support.actors import item, levels, ose, pf1, save, suit

BUTTON = "Download the encounter report"
ATTACKERS = "#incoming tbody th bdi"


def fighter(name, bonus, damage, *gear, **fields):
    """With 42 hit points and one attack, which always rolls that damage."""
    action = {
        "name": "Swing",
        "actionType": "mwak",
        "attackBonus": str(bonus),
        "ability": {"critRange": 20, "critMult": 2},
        "damage": {"parts": [{"formula": str(damage), "types": ["bludgeoning"]}]},
    }
    club = item("attack", "Club", subType="weapon", proficient=True, actions=[action])
    return pf1(levels(1, bab="low", hp=42), club, *gear, **fields) | {"name": name}


KNIGHT = fighter("Knight", 0, 6, suit("Plate", 10), kind="character")
WIZARD = fighter("Wizard", 0, 1, kind="character")
GOBLIN = fighter("Goblin", 9, 4, dr="2/-")
# Its size takes 1 from its bonus.
GIANT = fighter("Giant", 10, 10, size="lg")


@pytest.fixture
def open_encounter(open_report, tmp_path):
    def open_it(*opponents, party=(WIZARD, KNIGHT), options=()):
        for side, actors in (("party", party), ("foes", opponents)):
            for number, actor in enumerate(actors):
                save(tmp_path / side / f"{number}.json", actor)
        return open_report("party", "--against", "foes", *options)

    return open_it


def test_both_directions(open_encounter):
    """Each cell is under its own character, and says in signs all that its shade does."""
    page = open_encounter(GOBLIN, GIANT)
    expect(page.locator("#incoming thead button")).to_have_text(["Attacker", "Wizard", "Knight"])
    expect(page.locator(ATTACKERS)).to_have_text(["Giant", "Goblin"])
    # +9 against AC 20 deals (1/2 + 1/40) x 10, which takes 8 rounds. Defense 10 is hit on a 2.
    on_knight = row(page, "#incoming", "Giant").last
    for text in ("●●○○", "standard 8", "95% hit", "◆ armor bypassed"):
        expect(on_knight).to_contain_text(text)
    expect(row(page, "#incoming", "Goblin").last).to_contain_text("✕ cannot hurt")
    expect(row(page, "#outgoing", "Goblin")).to_contain_text(["✕ cannot hurt", "55% hit"])
    expect(page.locator("#threats p")).to_contain_text(
        [
            "Wizard in 4",
            "Knight has its armor bypassed by 1 of 2: Giant.",
            "Knight cannot be hurt by 1 of 2: Goblin.",
            "Wizard cannot hurt 1 of 2: Goblin.",
        ]
    )


def test_missiles_that_run_out(open_encounter):
    """One javelin hurts, so its thrower is not among those who cannot."""
    action = {"actionType": "twak", "damage": {"parts": [{"formula": "5"}]}}
    javelin = item("weapon", "Javelin", equipped=True, quantity=1, actions=[action])
    thrower = pf1(levels(1, hp=42), javelin) | {"name": "Thrower"}
    page = open_encounter(thrower, party=(WIZARD,))
    expect(row(page, "#incoming", "Thrower").locator("strong")).to_have_text("◇ runs out")
    expect(page.locator("#threats p")).to_have_text(
        [
            "The opponents run out of missiles before anyone drops.",
            "Nobody's armor is bypassed.",
            "Whoever has an attack can hurt every target.",
        ]
    )


def test_the_readers_variant(open_encounter):
    """Cells and findings follow it, except for a target that keeps its own."""
    loyal = KNIGHT | {
        "name": "Loyal",
        "flags": {"gambeson": {"overrides": {"variant": "armor-as-dr"}}},
    }
    page = open_encounter(GOBLIN, party=(KNIGHT, loyal))
    page.get_by_role("radio", name="AC components").check()
    # (1/2 + 1/40) x 4 a round.
    expect(row(page, "#incoming", "Goblin").locator("strong")).to_have_text(["20", "✕ cannot hurt"])
    expect(page.locator("#threats")).not_to_contain_text("Knight cannot be hurt")


def test_like_findings(open_encounter):
    """Characters of whom the same is true share a line."""
    page = open_encounter(GIANT, party=(KNIGHT, KNIGHT | {"name": "Squire"}))
    expect(page.locator("#threats")).to_contain_text(
        "Knight, Squire have their armor bypassed by 1"
    )


def test_pairs_without_a_forecast(open_encounter):
    """An unarmed opponent and one of another game are said to be so, and count in no finding."""
    troll = ose(kind="monster") | {"name": "Troll"}
    page = open_encounter(pf1() | {"name": "Statue"}, troll, party=[KNIGHT])
    expect(page.locator("#incoming td")).to_have_text(["no attack", "another game"])
    expect(page.locator("#threats")).not_to_contain_text("Knight")


def test_many_opponents(open_encounter):
    """They come in batches, sort and filter, fit a phone, and their names stay text."""
    odd = '<b class="injected">Ørn</b>'
    page = open_encounter(
        *(GIANT | {"name": f"Giant {n}"} for n in range(14)), GOBLIN | {"name": odd}
    )
    page.set_viewport_size(PHONE)
    expect(page.locator(ATTACKERS)).to_have_count(12)
    expect(page.locator("#threats summary")).to_have_text(
        "Knight has its armor bypassed by 14 of 15"
    )
    for _ in range(2):
        press(page.locator("#incoming"), "Knight")
    expect(page.locator(ATTACKERS).first).to_have_text(odd)
    assert page.locator("#incoming .scroller").evaluate("(it) => it.scrollWidth <= it.clientWidth")
    page.get_by_label("Opponent", exact=True).fill("orn")
    expect(page.locator("#outgoing tbody th bdi")).to_have_text([odd])
    expect(page.locator(".injected")).to_have_count(0)


def test_the_button(table, browser, tmp_path):
    """A GM gets the page for the scene in view, with like tokens once. A player gets nothing."""
    knight, goblin, giant = map(table.add_actor, (KNIGHT, GOBLIN, GIANT))
    for base in (knight, goblin, goblin):
        table.add_token(base)
    table.add_token(giant, scene=table.create("Scene", None, {}))
    gm = table.join_synced()
    window = open_window(gm, knight, "Rules")
    press(window, BUTTON)
    expect(notifications(gm).last).to_contain_text("an NPC's token on the scene")

    gm.evaluate("uuid => void (canvas.scene = standin.find(uuid))", table.scene)
    with gm.expect_download() as download:
        press(window, BUTTON)
    download.value.save_as(tmp_path / download.value.suggested_filename)
    with browser.new_page() as page:
        page.goto((tmp_path / "encounter.html").as_uri())
        expect(page.locator(ATTACKERS)).to_have_text(["Goblin"])
        expect(page.locator("#incoming thead button")).to_have_text(["Attacker", "Knight"])

    requests_sent(gm, "report")
    ask = """async (sceneId) => {
        const { relay } = await import("/modules/gambeson/scripts/connection/relay.js");
        return relay.ask("report", { sceneId });
    }"""
    assert table.join("player").evaluate(ask, table.scene.removeprefix("Scene.")) is None
    assert requests_sent(gm, "report") == []


def test_a_variant_that_cannot_be_worked_out(open_encounter, tmp_path):
    """It costs the unarmored only its own cells, and each place gives the reason."""
    (tmp_path / "config.toml").write_text('[variants.odd]\nvalues.x = "10 / armor"')
    page = open_encounter(GOBLIN, options=("--variant", "odd"))
    reason = "x of the variant odd cannot be worked out, because it divides by zero"
    expect(page.locator(".notice", has_text=reason)).to_contain_text("Wizard")
    # +9 hits the knight's AC 20 on an 11 or more.
    expect(row(page, "#incoming", "Goblin")).to_contain_text([reason, "50% hit"])
    expect(row(page, ".actors", "Wizard")).to_contain_text(["10"] * 4 + ["\u2013"] * 2)
    expect(row(page, ".actors", "Knight")).to_contain_text(["20", "10", "20", "10", "20", "1"])
    page.locator(".actors").get_by_role("button", name="Wizard").click()
    expect(page.locator(".breakdown")).to_contain_text(reason)
    page.get_by_role("button", name="Show its charts").click()
    expect(page.locator("#matchup")).to_contain_text(reason)
    expect(page.locator("#legend li")).to_have_count(4)

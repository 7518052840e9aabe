"""The party against its opponents, from the command and from Foundry's button."""

import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.report import PHONE, row, sheets
from tests.browser.table import notifications, open_window, press, requests_sent
from tests.support.actors import item, levels, ose, pf1, save, suit
from tests.support.fighters import bestiary, party_of_four, striker

BUTTON = "Download the encounter report"
MONSTERS = ".monsters > tbody > tr > th button"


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


def pairs(page, direction):
    return page.locator(f".pairs.{direction} tbody tr")


def test_the_verdict_comes_first(open_encounter):
    """It is on the first screen of a phone, with a line for each character."""
    party = party_of_four()
    page = open_encounter(striker("Ogre", 76, 16, cr=4), party=party)
    page.set_viewport_size(PHONE)
    # The party deals 38 a round. The ogre deals 15.2, or 13.3 with the knight's DR 8.
    expect(page.locator("h1")).to_have_text(
        "Easier: the party wins in 2 rounds and loses 7% of its hit points "
        "(standard: 2 rounds, 8%)."
    )
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    expect(row(page, "#members", "Knight")).to_have_text(
        ["3.8 → 1.9 ▼ \u221250%", "9.5 → 9.5 same"]
    )


def test_a_row_opens_both_directions(open_encounter):
    """Each character has its own line, with what has changed."""
    page = open_encounter(GOBLIN, GIANT)
    press(page.locator(".monsters"), "Giant")
    # +9 against AC 20 deals (1/2 + 1/40) x 10, which takes 8 rounds. Defense 10 is hit on a 2.
    for text in ("Knight", "bypassed", "95%was 50%", "▲", "was 8"):
        expect(pairs(page, "incoming").last).to_contain_text(text)
    for name in ("Giant", "Goblin"):
        press(page.locator(".monsters"), name)
    expect(pairs(page, "incoming").last).to_contain_text("cannot hurt")
    expect(pairs(page, "outgoing")).to_contain_text(["cannot hurt", "55%"])


def test_missiles_that_run_out(open_encounter):
    """One javelin hurts, so its thrower is not said to be harmless."""
    action = {"actionType": "twak", "damage": {"parts": [{"formula": "5"}]}}
    javelin = item("weapon", "Javelin", equipped=True, quantity=1, actions=[action])
    page = open_encounter(pf1(levels(1, hp=42), javelin) | {"name": "Thrower"}, party=(WIZARD,))
    press(page.locator(".monsters"), "Thrower")
    expect(pairs(page, "incoming").locator("strong")).to_have_text("runs out")


def test_the_readers_variant(open_encounter):
    """The figures follow it, except for a target that keeps its own."""
    own = {"gambeson": {"overrides": {"variant": "armor-as-dr"}}}
    page = open_encounter(GOBLIN, party=(KNIGHT, KNIGHT | {"name": "Loyal", "flags": own}))
    page.get_by_role("radio", name="AC components").check()
    press(page.locator(".monsters"), "Goblin")
    # (1/2 + 1/40) x 4 a round.
    expect(pairs(page, "incoming")).to_contain_text(["20was 20", "cannot hurt"])


def test_opponents_without_a_forecast(open_encounter):
    """One of another game is said to be so, and never to be harmless."""
    troll = ose(kind="monster") | {"name": "Troll"}
    page = open_encounter(troll, party=[KNIGHT])
    expect(page.locator("h1")).to_have_text("No verdict: the two sides are from different games.")
    page = open_encounter(troll, pf1(levels(1, hp=9)) | {"name": "Statue"}, party=[KNIGHT])
    expect(page.locator("#fight")).to_contain_text("Left out: Troll (of another game).")
    press(page.locator(".monsters"), "Statue")
    expect(pairs(page, "incoming")).to_contain_text("no attack")


def test_a_bestiary_opens_on_fair_monsters(open_encounter):
    """Its figures are those of `tests/fights/test_bestiary.py`, and its headings stay in view."""
    page = open_encounter(*bestiary(), party=party_of_four())
    expect(page.locator("h1")).to_contain_text("15 of 25 fights get easier, and 0 harder")
    expect(page.locator("h1")).to_contain_text("4% of its hit points (standard: 4%)")
    expect(page.locator(MONSTERS)).to_contain_text([f"Beast 4{letter}" for letter in "abcde"])
    expect(page.locator(MONSTERS)).to_have_count(15)
    expect(row(page, "#variants", "Knight").first).to_have_text("▼ \u221229% / same")
    expect(page.locator("#nearest")).to_contain_text("Nearest to standard: AC components")
    page.set_viewport_size(PHONE)
    assert page.locator(MONSTERS).nth(4).bounding_box()["y"] < 2 * PHONE["height"]
    page.locator(".more").first.click()
    page.locator(MONSTERS).last.scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Plays like")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_one_filter_governs_the_page(open_encounter):
    """Names are found at any CR, and stay text. A reload keeps the filter."""
    odd = '<b class="injected">Ørn</b>'
    page = open_encounter(*bestiary(), striker(odd, 40, 16, cr=20), party=party_of_four())
    page.get_by_label("From CR").select_option("7")
    page.reload()
    expect(page.locator(MONSTERS)).to_have_text([f"Beast 7{letter}" for letter in "abcde"])
    expect(page.locator("h1")).to_contain_text("Most often about the same: 0 of 5")
    expect(row(page, "#variants", "Knight").first).to_contain_text("\u22126%")

    page.goto(page.url.partition("#")[0])
    page.get_by_label("Names").fill("orn, 1a")
    press(page.locator(".monsters"), "CR")
    expect(page.locator(MONSTERS)).to_have_text(["Beast 1a", odd])
    expect(page.locator("#against")).to_contain_text("2 monsters named like")
    expect(page.locator(".injected")).to_have_count(0)
    page.get_by_label("Names").fill("dragon")
    expect(page.locator("h1")).to_have_text("No verdict: no monster matches.")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_a_large_party_prints_whole(open_encounter, tmp_path):
    """Each name stays in one piece, and what is folded away on the screen is printed."""
    party = [KNIGHT | {"name": f"Knight{letter}"} for letter in "ABCDEFGHIJK"]
    for number in range(3):
        save(tmp_path / "foes" / f"lost{number}.json.txt", GOBLIN)
    printed = " ".join(sheets(open_encounter(GIANT, party=party)))
    assert "lost2.json.txt" in printed
    details = printed.partition("Giant on")[2].partition("Which rules?")[0]
    assert [details.count(each["name"]) for each in party] == [2] * 11


def test_the_button(table, browser, tmp_path):
    """A GM gets the page for the scene in view, where each token counts. A player gets nothing."""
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
        expect(page.locator("#against")).to_have_text("Against Goblin \u00d72.")
        expect(page.locator("#members tbody th")).to_have_text(["Knight"])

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
    press(page.locator(".monsters"), "Goblin")
    expect(pairs(page, "incoming")).to_contain_text([reason, "50%"])
    expect(page.locator("h1")).to_contain_text(reason)
    press(page.locator(".monsters"), "Goblin")
    expect(row(page, ".actors", "Wizard")).to_contain_text(["10"] * 4 + ["\u2013"] * 2)
    expect(row(page, ".actors", "Knight")).to_contain_text(["20", "10", "20", "10", "20", "1"])
    page.locator(".actors").get_by_role("button", name="Wizard").click()
    expect(page.locator(".breakdown")).to_contain_text(reason)
    page.get_by_role("button", name="Show its charts").click()
    expect(page.locator("#matchup")).to_contain_text(reason)
    expect(page.locator("#legend li")).to_have_count(4)

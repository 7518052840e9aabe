import pytest
from playwright.sync_api import expect

from tests.support.actors import EXAMPLES, pf1, save, suit

NAMES = ".actors tbody th button"


@pytest.fixture
def open_report(browser, cli, tmp_path):
    """Opens the command's page from disk. Any other request or any error fails the test."""
    path, page = tmp_path / "report.html", browser.new_page()
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    def open_it(*arguments):
        assert cli("report", *arguments).code == 0
        page.goto(path.as_uri())
        page.wait_for_selector("body.ready")
        return page

    yield open_it
    page.close()
    assert (requests, errors) == ([path.as_uri()], [])


def row(page, table, name):
    return page.locator(f"{table} tbody tr", has_text=name).first.locator("td")


def plotted(page):
    """The lines that the chart library holds: for each chart, for each variant, y by x."""
    return page.evaluate("""() => Bokeh.index.roots
        .filter((view) => view.model.renderers)
        .map((view) => view.model.renderers
            .filter((each) => each.glyph.type === "Line")
            .map((each) => each.data_source.data)
            .map(({ x, y }) => Object.fromEntries(x.map((bonus, n) => [bonus, y[n]]))))""")


def test_a_finding_leads_to_its_odds(open_report):
    """Its name picks the actor and the attack, and charts and numbers show the exact odds."""
    page = open_report(EXAMPLES)
    immune = page.locator(".finding.immune:visible p", has_text="Dagger:").first
    immune.get_by_role("button", name="Human Knight").click()
    expect(row(page, "#readout", "Armor as DR").last).to_have_text("■ immune")
    page.get_by_role("radio", name="Giant's club").check()
    page.get_by_label("At attack bonus").fill("10")
    # 11/20 hit and 3/320 are critical, for 8 and 27: 4.578125.
    expect(row(page, "#readout", "Armor as DR")).to_contain_text(
        ["55%", "0.9%", "1\u201315", "4.58"]
    )
    hit, damage = plotted(page)
    assert (hit[1]["10"], damage[1]["10"]) == (0.55, 4.5781)


def test_many_immune_actors(open_report, tmp_path):
    """A long list is folded into a count, and opens to name them all."""
    for number in range(5):
        save(tmp_path / f"{number}.json", pf1(suit("Plate", 10)) | {"name": f"Guard {number}"})
    folded = open_report(".").locator("details:visible").first
    folded.get_by_text("Dagger: 5 actors").click()
    expect(folded.get_by_role("button")).to_have_text([f"Guard {number}" for number in range(5)])


def test_a_click_on_a_chart(open_report):
    """It moves the numbers to that attack bonus."""
    page = open_report(EXAMPLES / "party" / "dwarf-cleric.json")
    chart = page.locator("#hit-chart")
    chart.click(position={"x": chart.bounding_box()["width"] - 15, "y": 50})
    expect(page.locator("#bonus-shown")).to_have_text("+20")


def test_the_table(open_report):
    """It sorts, filters, follows the variant and opens a breakdown."""
    page = open_report(EXAMPLES / "party")
    for first in ("Elf Wizard", "Human Knight"):
        page.get_by_role("button", name="AC", exact=True).click()
        expect(page.locator(NAMES).first).to_have_text(first)
    expect(row(page, ".actors", "Knight")).to_contain_text(
        ["29", "15", "27", "26", "20", "14", "11"]
    )
    page.locator("#filter").fill("KNIG")
    expect(page.locator(NAMES)).to_have_text(["Human Knight"])
    page.locator(NAMES).click()
    expect(page.locator(".breakdown")).to_contain_text("not counted: Shield of Faith is higher")
    page.get_by_role("radio", name="Dodge and Parry").check()
    expect(page.locator(".breakdown")).to_contain_text("Armor Rating")
    expect(page.locator("#findings h3:visible")).to_have_text(["Dodge and Parry, for 4 characters"])
    page.locator("#kind").select_option("npcs")
    expect(page.locator("#matches")).to_have_text("No actor matches.")


def test_users_text_stays_text(open_report, tmp_path):
    """HTML or a closing script tag in a name of an actor, item or attack appears as typed."""
    name = '</script><!--<b class="injected">{{ 1 }}</b> $$x$$ &amp;'
    save(tmp_path / "odd.json", pf1(suit(name, 9), kind="character") | {"name": name})
    (tmp_path / "config.toml").write_text(f"[[attacks]]\nname = '{name}'\ndamage = ['1d3']")
    page = open_report("odd.json")
    page.get_by_role("radio", name=name).check()
    page.locator(NAMES).click()
    for place in (NAMES, ".who", "#target", "#matchup", ".groups", ".breakdown"):
        expect(page.locator(place).first).to_contain_text(name)
    expect(page.locator(".injected")).to_have_count(0)


@pytest.mark.parametrize(
    ("arguments", "legend", "columns"),
    [
        (["old-school"], ["Standard", "Ascending AC"], "Ascending AC"),
        (
            ["party", "--variant", "components"],
            ["Standard", "Armor as DR", "Dodge and Parry", "AC components"],
            "AC components",
        ),
    ],
)
def test_every_variant_that_fits(open_report, arguments, legend, columns):
    """The charts hold each, and the table opens on the one in play."""
    page = open_report(EXAMPLES / arguments[0], *arguments[1:])
    expect(page.locator("#legend li")).to_have_text(legend)
    expect(page.locator(".groups th").nth(1)).to_have_text(columns)


def test_a_phone(open_report):
    """Only the tables scroll sideways, in the dark theme too."""
    page = open_report(EXAMPLES)
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.locator(NAMES).first.click()
    page.wait_for_function("() => document.documentElement.scrollWidth === 360")
    assert page.locator(".breakdown").bounding_box()["width"] < 360


def test_a_bestiary(open_report, corpus, tmp_path):
    """The page stays under 5 MB and draws rows in batches, until every actor is shown."""
    page = open_report(corpus / "pf1")
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    expect(page.locator(NAMES)).to_have_count(50)
    while (more := page.locator(".more")).is_visible():
        more.click()
    assert page.locator(NAMES).count() == page.locator("#target option").count() > 400

import re
import zlib
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.report import NAMES, row
from tests.support.actors import EXAMPLES, pf1, save, suit


def plotted(page, chart, place, bonus):
    """A line's value at an attack bonus, read off the screen against the labels of the axes."""
    return page.locator(chart).evaluate(
        """(chart, [place, bonus]) => {
            const labelled = (selector) => [...chart.querySelectorAll(selector)];
            const tick = labelled(".bonuses text").find((each) => each.textContent === bonus);
            const { x, width } = tick.getBoundingClientRect();
            const line = labelled("polyline")[place];
            const { y } = [...line.points]
                .map((point) => point.matrixTransform(line.getScreenCTM()))
                .find((point) => Math.abs(point.x - x - width / 2) < 2);
            const [zero, next] = labelled(".level line").map((at) => at.getBoundingClientRect().y);
            return (parseFloat(labelled(".level")[1].textContent) * (zero - y)) / (zero - next);
        }""",
        [place, bonus],
    )


def printed_paths(pdf):
    """For each sheet, the colours of its paths of 20 segments or more, in the order drawn."""
    for stream in re.findall(rb"(?s)/FlateDecode[^>]*>> stream\n(.*?)\nendstream", pdf):
        # `m`, `l`, `c` and `h` build a path, `S` or `f` paints it, and `RG` sets the colour.
        parts = re.split(rb"(?m)(?:^[-\d. ]*[mlch]\n){20,}[Sf]\n", zlib.decompress(stream))[:-1]
        last_set = [rgb for part in parts for rgb in re.findall(rb"(?m)^(.*?) RG", part)[-1:]]
        yield " ".join(bytes(round(255 * float(n)) for n in rgb.split()).hex() for rgb in last_set)


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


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
    assert plotted(page, "#hit-chart", 1, "+10") == pytest.approx(55, abs=0.001)
    assert plotted(page, "#damage-chart", 1, "+10") == pytest.approx(4.578125, abs=0.0001)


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
    expect(page.get_by_label("At attack bonus")).to_have_value("20")


def test_a_mouse_drags_over_a_chart(open_report):
    """The attack bonus follows it while its button is down, and only then."""
    page = open_report(EXAMPLES / "party" / "dwarf-cleric.json")
    ticks, bonus = page.locator("#damage-chart"), page.locator("#bonus")
    page.mouse.move(*middle(ticks.get_by_text("+5")))
    page.mouse.down()
    expect(bonus).to_have_value("5")
    page.mouse.move(*middle(ticks.get_by_text("+15")))
    expect(bonus).to_have_value("15")
    page.mouse.up()
    page.mouse.move(*middle(ticks.get_by_text("+10")))
    expect(bonus).to_have_value("15")


def test_a_finger_on_a_chart(open_report):
    """A swipe scrolls the page and leaves the attack bonus alone; a tap picks one."""
    page = open_report(EXAMPLES / "party" / "dwarf-cleric.json")
    page.set_viewport_size({"width": 360, "height": 740})
    tick, bonus = page.locator("#hit-chart").get_by_text("+15"), page.locator("#bonus")
    bonus.fill("3")
    x, y = middle(tick)
    start = page.evaluate("scrollY")
    screen = page.context.new_cdp_session(page)
    for kind, rise in [("touchStart", 0), *(("touchMove", step) for step in (5, 40, 80))]:
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]}
        screen.send("Input.dispatchTouchEvent", touch)
    page.wait_for_function("(start) => scrollY > start", arg=start)
    screen.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    expect(bonus).to_have_value("3")
    tick.tap()
    expect(bonus).to_have_value("15")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_charts_print(open_report, paper):
    """One sheet holds all four lines of both charts, in the light colours from a dark screen."""
    page = open_report(EXAMPLES / "party")
    page.emulate_media(color_scheme="dark")
    both_charts = " ".join(["c9c2b3", "1d5c96", "bd5a00", "7b3f98"] * 2)
    assert sum(both_charts in sheet for sheet in printed_paths(page.pdf(format=paper))) == 1


def test_many_variants(open_report):
    """Of twelve lines, each has a colour, and no two have the same dashes or mark one point."""
    page = open_report(EXAMPLES / "party" / "dwarf-cleric.json")
    lines = page.locator("#hit-chart").evaluate("""async (holder) => {
        const { Chart } = await import("report/chart.js");
        const bonuses = [...Array(21).keys()];
        holder.replaceChildren();
        new Chart(holder, { format: String }).draw(bonuses, Array(13).fill(bonuses));
        return [...holder.querySelectorAll(".line:not(.band)")].map((line) => {
            const { stroke, strokeDasharray } = getComputedStyle(line.querySelector("polyline"));
            const markers = [...line.querySelectorAll(".marker")];
            return [stroke, strokeDasharray, markers.map((each) => each.getBoundingClientRect().x)];
        });
    }""")
    colours, dashes, markers = zip(*lines, strict=True)
    assert "none" not in colours
    assert len(set(dashes)) == 12
    assert all(markers)
    places = sorted(x for line in markers for x in line)
    assert min(right - left for left, right in pairwise(places)) > 10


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
